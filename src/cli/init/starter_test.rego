package main_test

import data.main

test_an_encrypted_volume_passes if volume_verdict({"encrypted": true}) == "pass"

test_a_plain_volume_fails if volume_verdict({"encrypted": false}) == "fail"

test_a_deleted_volume_passes if volume_verdict(null) == "pass"

test_an_unknown_is_indeterminate if volume_verdict({"encrypted": planverdict.unknown()}) == "indeterminate"

volume_verdict(after) := verdict if {
	volume := {"address": "aws_ebs_volume.data", "mode": "managed", "type": "aws_ebs_volume", "change": {"after": after}}
	verdict := planverdict.verdict(main.deny_unencrypted_volume) with input as {"resource_changes": [volume]}
}
