package builtin.aws

import data.builtin.lib

# METADATA
# title: IAM policies do not allow every action
# related_resources:
# - https://docs.aws.amazon.com/IAM/latest/UserGuide/best-practices.html
# custom:
#   id: aws-iam-all-actions
#   severity: critical
#   remedy: List the actions that are needed in place of "*".
deny_iam_all_actions contains lib.finding(resource, "allows every action") if {
	some resource in lib.resources_in(_identity_policy_holders)
	some statement in _identity_statements(resource)
	some action in _as_list(statement.Action)
	action in {"*", "*:*"}
}

# METADATA
# title: IAM policies do not allow all of a service on every resource
# related_resources:
# - https://docs.aws.amazon.com/IAM/latest/UserGuide/best-practices.html
# custom:
#   id: aws-iam-whole-service
#   severity: high
#   remedy: List the actions in place of "service:*", or name the resources in place of "*".
deny_iam_whole_service contains lib.finding(resource, "allows all of a service's actions on every resource") if {
	some resource in lib.resources_in(_identity_policy_holders)
	some statement in _identity_statements(resource)
	_allows_whole_service(statement)
	"*" in _as_list(statement.Resource)
}

# METADATA
# title: AdministratorAccess is attached to nothing
# related_resources:
# - https://docs.aws.amazon.com/IAM/latest/UserGuide/best-practices.html
# custom:
#   id: aws-iam-administrator
#   severity: high
#   remedy: Attach a policy that allows only what is needed.
deny_iam_administrator contains lib.finding(resource, "attaches AdministratorAccess") if {
	some resource in lib.resources_in([
		"aws_iam_policy_attachment",
		"aws_iam_role_policy_attachment",
		"aws_iam_user_policy_attachment",
		"aws_iam_group_policy_attachment",
		"aws_iam_role",
	])
	_attaches_administrator(resource.change.after)
}

# METADATA
# title: IAM roles cannot be assumed by everyone
# related_resources:
# - https://docs.aws.amazon.com/IAM/latest/UserGuide/reference_policies_elements_principal.html
# custom:
#   id: aws-iam-open-trust
#   severity: critical
#   remedy: Name the principals in assume_role_policy, or add a Condition that limits who they can be.
deny_iam_open_trust contains lib.finding(role, "can be assumed by any principal") if {
	some role in lib.resources("aws_iam_role")
	_allows_everyone(role.change.after.assume_role_policy)
}

# METADATA
# title: Keys, queues, topics, secrets and repositories are not shared with everyone
# related_resources:
# - https://docs.aws.amazon.com/IAM/latest/UserGuide/reference_policies_elements_principal.html
# custom:
#   id: aws-public-resource-policy
#   severity: critical
#   remedy: Name the principals, or add a Condition that limits who they can be.
deny_public_resource_policy contains lib.finding(resource, "has a policy that allows any principal") if {
	some resource in lib.resources_in([
		"aws_ecr_repository_policy",
		"aws_kms_key",
		"aws_kms_key_policy",
		"aws_secretsmanager_secret_policy",
		"aws_sns_topic",
		"aws_sns_topic_policy",
		"aws_sqs_queue",
		"aws_sqs_queue_policy",
	])
	_allows_everyone(resource.change.after.policy)
}

_identity_policy_holders := [
	"aws_iam_policy",
	"aws_iam_role_policy",
	"aws_iam_user_policy",
	"aws_iam_group_policy",
	"aws_iam_role",
]

_identity_statements(resource) := [statement |
	some inline in resource.change.after.inline_policy
	some statement in _allowing(inline.policy)
] if {
	resource.type == "aws_iam_role"
} else := _allowing(resource.change.after.policy)

_allowing(document) := [statement |
	is_string(document)
	document != ""
	some statement in _as_list(json.unmarshal(document).Statement)
	statement.Effect == "Allow"
]

# IAM takes one value wherever it takes a list.
_as_list(value) := value if {
	is_array(value)
} else := [value]

_allows_whole_service(statement) if {
	some action in _as_list(statement.Action)
	endswith(action, ":*")
}

_allows_whole_service(statement) if "NotAction" in object.keys(statement)

_attaches_administrator(values) if _is_administrator(values.policy_arn)

_attaches_administrator(values) if {
	some arn in values.managed_policy_arns
	_is_administrator(arn)
}

_is_administrator(arn) if endswith(arn, ":iam::aws:policy/AdministratorAccess")

_allows_everyone(document) if {
	some statement in _allowing(document)
	_names_everyone(statement)
	count(object.get(statement, "Condition", {})) == 0
}

_names_everyone(statement) if statement.Principal == "*"

_names_everyone(statement) if "*" in _as_list(statement.Principal.AWS)

_names_everyone(statement) if "NotPrincipal" in object.keys(statement)
