package builtin.aws_test

import data.builtin.testing

test_kms_no_rotation if testing.expect("aws-kms-no-rotation", ["aws_kms_key"], {
	"pass": [
		_key("SYMMETRIC_DEFAULT", true),
		_key("RSA_2048", false),
		{"customer_master_key_spec": "SYMMETRIC_DEFAULT", "custom_key_store_id": "cks-1"},
	],
	"fail": [_key("SYMMETRIC_DEFAULT", false)],
	"indeterminate": [_key("SYMMETRIC_DEFAULT", unknown)],
})

test_sns_unencrypted if testing.expect("aws-sns-unencrypted", ["aws_sns_topic"], {
	"pass": [{"kms_master_key_id": "alias/aws/sns"}],
	"fail": [{"kms_master_key_id": null}, {"kms_master_key_id": ""}],
	"indeterminate": [{"kms_master_key_id": unknown}],
})

test_sqs_unencrypted if testing.expect("aws-sqs-unencrypted", ["aws_sqs_queue"], {
	"pass": [{"sqs_managed_sse_enabled": true}, {"sqs_managed_sse_enabled": unknown, "kms_master_key_id": "key"}],
	"fail": [{"sqs_managed_sse_enabled": false, "kms_master_key_id": null}],
	"indeterminate": [{"sqs_managed_sse_enabled": false, "kms_master_key_id": unknown}],
})

test_log_group_no_kms if testing.expect("aws-log-group-no-kms", ["aws_cloudwatch_log_group"], {
	"pass": [{"kms_key_id": "key"}],
	"fail": [{"kms_key_id": null}, {"kms_key_id": ""}],
	"indeterminate": [{"kms_key_id": unknown}],
})

test_cloudtrail_unreliable if testing.expect("aws-cloudtrail-unreliable", ["aws_cloudtrail"], {
	"pass": [_trail(true, true)],
	"fail": [_trail(false, unknown), _trail(true, false)],
	"indeterminate": [_trail(true, unknown)],
})

_key(spec, rotates) := {"customer_master_key_spec": spec, "enable_key_rotation": rotates}

_trail(logs, signs) := {"enable_logging": logs, "enable_log_file_validation": signs}
