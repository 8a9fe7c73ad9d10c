package builtin.aws_test

import data.builtin.testing

_policy_types := ["aws_iam_policy", "aws_iam_role_policy", "aws_iam_user_policy", "aws_iam_group_policy"]

_administrator := "arn:aws-us-gov:iam::aws:policy/AdministratorAccess"

test_iam_all_actions if testing.expect("aws-iam-all-actions", _policy_types, {
	"pass": [{"policy": _allow({"Action": "s3:GetObject"})}, {"policy": _policy({"Effect": "Deny", "Action": "*"})}],
	"fail": [
		{"policy": _allow({"Action": ["s3:GetObject", "*"]})},
		{"policy": `{"Statement": {"Effect": "Allow", "Action": "*:*"}}`},
	],
	"indeterminate": [{"policy": unknown}],
})

test_iam_all_actions_inline if testing.expect("aws-iam-all-actions", ["aws_iam_role"], {
	"pass": [{"inline_policy": []}, {"inline_policy": [{"policy": null}]}],
	"fail": [{"inline_policy": [{"policy": _allow({"Action": "*"})}]}],
	"indeterminate": [{"inline_policy": unknown}],
})

test_iam_whole_service if testing.expect("aws-iam-whole-service", _policy_types, {
	"pass": [
		{"policy": _allow({"Action": "s3:*", "Resource": "arn:aws:s3:::logs"})},
		{"policy": _allow({"Action": "ec2:Describe*", "Resource": "*"})},
	],
	"fail": [
		{"policy": _allow({"Action": ["s3:*"], "Resource": ["*"]})},
		{"policy": _allow({"NotAction": "iam:CreateUser", "Resource": "*"})},
	],
	"indeterminate": [{"policy": unknown}],
})

test_iam_administrator if testing.expect(
	"aws-iam-administrator",
	[
		"aws_iam_policy_attachment",
		"aws_iam_role_policy_attachment",
		"aws_iam_user_policy_attachment",
		"aws_iam_group_policy_attachment",
	],
	{
		"pass": [{"policy_arn": "arn:aws:iam::aws:policy/ReadOnlyAccess"}],
		"fail": [
			{"policy_arn": _administrator},
			[testing.created("aws_iam_role", {"managed_policy_arns": [_administrator]})],
		],
		"indeterminate": [{"policy_arn": unknown}],
	},
)

test_iam_open_trust if testing.expect("aws-iam-open-trust", ["aws_iam_role"], {
	"pass": [
		{"assume_role_policy": _allow({"Principal": {"Service": "ec2.amazonaws.com"}})},
		{"assume_role_policy": _allow({"Principal": "*", "Condition": {"StringEquals": {"aws:PrincipalOrgID": "o-1"}}})},
	],
	"fail": [
		{"assume_role_policy": _allow({"Principal": {"AWS": ["*"]}})},
		{"assume_role_policy": _allow({"Principal": {"AWS": "*"}, "Condition": {}})},
	],
	"indeterminate": [{"assume_role_policy": unknown}],
})

test_public_resource_policy if testing.expect(
	"aws-public-resource-policy",
	[
		"aws_ecr_repository_policy",
		"aws_kms_key",
		"aws_kms_key_policy",
		"aws_secretsmanager_secret_policy",
		"aws_sns_topic",
		"aws_sns_topic_policy",
		"aws_sqs_queue",
		"aws_sqs_queue_policy",
	],
	{
		"pass": [{"policy": null}, {"policy": _allow({"Principal": {"AWS": "111122223333"}})}],
		"fail": [{"policy": _allow({"Principal": "*"})}, {"policy": _allow({"NotPrincipal": {"AWS": "111122223333"}})}],
		"indeterminate": [{"policy": unknown}],
	},
)

_policy(statement) := json.marshal({"Version": "2012-10-17", "Statement": [statement]})

_allow(statement) := _policy(object.union(statement, {"Effect": "Allow"}))
