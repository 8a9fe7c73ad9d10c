# METADATA
# description: Rules on what a change takes away.
# entrypoint: true
package builtin.change

import data.builtin.lib

# METADATA
# title: Nothing that holds data is destroyed
# related_resources:
# - https://developer.hashicorp.com/terraform/language/modules/develop/refactoring
# custom:
#   id: change-destroys-data
#   severity: critical
#   remedy: >-
#     If the resource was renamed, add a moved block. To keep it outside Terraform, add a removed block with destroy =
#     false. If the data is meant to go, add a waiver.
deny_destroys_data contains lib.finding(resource, "holds data and would be destroyed") if {
	some resource in input.resource_changes
	resource.type in data_stores
	resource.change.actions == ["delete"]
}

# METADATA
# title: Nothing that holds data is replaced
# related_resources:
# - https://developer.hashicorp.com/terraform/language/meta-arguments/lifecycle
# custom:
#   id: change-replaces-data
#   severity: critical
#   remedy: >-
#     Undo the change that forces replacement, which `planverdict show` marks, or move the data first and add a
#     waiver.
deny_replaces_data contains lib.finding(resource, "holds data and would be replaced by an empty one") if {
	some resource in input.resource_changes
	resource.type in data_stores
	"delete" in resource.change.actions
	"create" in resource.change.actions
}

# METADATA
# title: No encryption key is destroyed or replaced
# related_resources:
# - https://developer.hashicorp.com/terraform/language/meta-arguments/lifecycle
# custom:
#   id: change-destroys-key
#   severity: critical
#   remedy: Keep the key until nothing is encrypted with it, then add a waiver.
deny_destroys_key contains lib.finding(resource, "would be destroyed, and what it encrypts lost") if {
	some resource in input.resource_changes
	resource.type in keys
	"delete" in resource.change.actions
}

# METADATA
# title: No audit log is removed
# related_resources:
# - https://developer.hashicorp.com/terraform/language/meta-arguments/lifecycle
# custom:
#   id: change-destroys-audit-log
#   severity: high
#   remedy: Keep the trail or sink, or add a waiver once its successor is running.
deny_destroys_audit_log contains lib.finding(resource, "records activity and would be destroyed") if {
	some resource in input.resource_changes
	resource.type in audit_logs
	resource.change.actions == ["delete"]
}

# METADATA
# title: Deletion protection is not switched off
# related_resources:
# - https://developer.hashicorp.com/terraform/language/meta-arguments/lifecycle
# custom:
#   id: change-removes-protection
#   severity: high
#   remedy: Leave the protection on, or add a waiver for the planned deletion.
deny_removes_protection contains lib.finding(resource, sprintf("would have %s switched off", [attribute])) if {
	some resource in _updated
	attribute := protections[resource.type]
	resource.change.before[attribute] == true
	not resource.change.after[attribute] == true
}

# METADATA
# title: Backups and logs are not kept for less time than before
# related_resources:
# - https://developer.hashicorp.com/terraform/language/meta-arguments/lifecycle
# custom:
#   id: change-shortens-retention
#   severity: medium
#   remedy: Restore the earlier period, or add a waiver. What is older than the new period is deleted.
deny_shortens_retention contains lib.finding(resource, sprintf("would have a shorter %s", [attribute])) if {
	some resource in _updated
	attribute := retentions[resource.type]
	_shortened(resource.type, resource.change.before[attribute], resource.change.after[attribute])
}

# METADATA
# title: Nothing stops using its encryption key
# related_resources:
# - https://developer.hashicorp.com/terraform/language/meta-arguments/lifecycle
# custom:
#   id: change-removes-key
#   severity: high
#   remedy: Keep the key, or name its successor.
deny_removes_key contains lib.finding(resource, "would no longer be encrypted with its key") if {
	some resource in _updated
	path := key_references[resource.type]
	earlier := object.get(resource.change.before, path, null)
	not earlier in {null, ""}
	not lib.has_text(resource, path)
}

_updated := [resource |
	some resource in input.resource_changes
	resource.change.actions == ["update"]
]

# For a log group, 0 days means for ever.
_shortened(type, before, after) if {
	is_number(before)
	is_number(after)
	after < before
	[type, after] != ["aws_cloudwatch_log_group", 0]
}

_shortened("aws_cloudwatch_log_group", 0, after) if {
	is_number(after)
	after > 0
}
