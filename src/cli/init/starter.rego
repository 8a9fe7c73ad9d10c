package main

# METADATA
# title: EBS volumes are encrypted
# custom:
#   id: volume-unencrypted
#   severity: high
#   remedy: Set encrypted = true.
deny_unencrypted_volume contains message if {
	some resource in input.resource_changes
	resource.mode == "managed"
	resource.type == "aws_ebs_volume"

	# A resource that is being deleted has no values to judge.
	resource.change.after != null

	# Write the condition as if every value were known. Where one is not, the verdict is indeterminate.
	not resource.change.after.encrypted == true

	message := sprintf("%s is not encrypted", [resource.address])
}
