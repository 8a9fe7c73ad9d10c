# What planverdict assumes of providers. docs/inference.md describes the format, and `--facts FILE` adds rows.
# Where several rows say the same kind of thing about one attribute, the last one holds.
format_version = 1

# Any provider

fact "an attribute that is named like a secret is one" {
  types = "*"
  attributes = [
    "*password*", "*secret*", "*token*", "*private_key*", "*passphrase*", "*credential*", "*access_key*",
    "*api_key*", "*auth*_key*", "*shared_key*", "*connection_string*", "*raw_key*", "*header*.value",
  ]
  sensitive = true
}

fact "a created resource's id is a string that is not empty" {
  types      = ["aws_*", "google_*", "azurerm_*", "tls_*", "local_*", "random_*", "null_resource"]
  attributes = "id"
  becomes    = some_text()
}

fact "an attribute that is named like an id, an ARN, a name or an address range holds strings" {
  types = ["aws_*", "data.aws_*", "google_*", "azurerm_*"]
  attributes = [
    "*_id", "*_ids", "*arn", "*arns", "name", "*.name", "*_name", "bucket", "*.bucket", "*_bucket", "role", "roles",
    "member", "members", "policy", "assume_role_policy", "*security_groups", "cidr_block", "*cidr_blocks",
  ]
  holds = "strings"
}

fact "some attributes that are named like an id or a name hold numbers or booleans" {
  types = ["aws_*", "data.aws_*", "google_*", "azurerm_*"]
  attributes = [
    "*accept_role_session_name", "*add_column_name", "*archived_log_dest_id*", "*field_id", "*field_ids",
    "*order_id", "*override_artifact_name", "*read_table_space_name", "*schema_id", "*severity_id", "source_id",
    "*.source_id", "*spec_id", "*status_id", "*version_id", "*version_ids", "*transport_stream_id", "*bundle_ids",
    "*app_id", "*app_installation_id", "*autogenerate_revision_name", "*backup_run_id", "*vlan_id",
    "*authentication_name", "*validate_certificate_name", "*rule_id", "transaction_id",
  ]
  holds = "anything"
}

fact "some of the AWS provider's network ids are numbers" {
  types      = ["aws_*", "data.aws_*"]
  attributes = "*network_id"
  holds      = "anything"
}

fact "the AWS provider's port ranges, retention periods and storage sizes are numbers" {
  types = "aws_*"
  attributes = [
    "from_port", "to_port", "ingress.*_port", "egress.*_port", "retention_in_days", "backup_retention_period",
    "allocated_storage",
  ]
  holds = "numbers"
}

fact "the usual switches for encryption, exposure and protection are booleans" {
  types = ["aws_*", "google_*", "azurerm_*"]
  attributes = [
    "*_device.encrypted", "storage_encrypted", "publicly_accessible", "enable_key_rotation", "multi_az",
    "block_public_*", "ignore_public_acls", "restrict_public_buckets", "force_destroy", "versioning.enabled",
    "uniform_bucket_level_access", "public_network_access_enabled", "https_traffic_only_enabled",
  ]
  holds = "booleans"
}

fact "a volume's size is a number" {
  types      = "aws_ebs_volume"
  attributes = "size"
  holds      = "numbers"
}

fact "a volume's or a file system's encrypted is a boolean" {
  types      = ["aws_ebs_volume", "aws_efs_file_system"]
  attributes = "encrypted"
  holds      = "booleans"
}

fact "tags, labels and environment variables are maps of strings" {
  types = ["aws_*", "google_*", "azurerm_*"]
  attributes = [
    "tags", "labels", "volume_tags", "resource_labels", "environment.variables", "environment_variables",
    "app_settings", "root_block_device.tags", "ebs_block_device.tags", "tag_specifications.tags",
  ]
  holds = "map_of_strings"
}

fact "the AWS, Google and Azure providers store nested blocks as lists" {
  types            = ["aws_*", "google_*", "azurerm_*"]
  attributes       = "*"
  blocks_are_lists = true
}

# terraform_data

fact "terraform_data stores its arguments exactly as they are given" {
  types      = "terraform_data"
  attributes = ["input*", "triggers_replace*"]
  keeps      = "everything"
}

fact "terraform_data's output is its input" {
  types      = "terraform_data"
  attributes = "output"
  becomes    = self.input
}

fact "terraform_data's id is a UUID" {
  types      = "terraform_data"
  attributes = "id"
  becomes    = "${some_token()}-${some_token()}-${some_token()}"
}

# random, tls, null and local

fact "the random, null and local providers store an argument as it is given" {
  types      = ["random_*", "null_resource", "local_file", "local_sensitive_file"]
  attributes = "*"
  keeps      = "text"
}

fact "the random provider leaves a prefix that is not set null" {
  types      = "random_*"
  attributes = "prefix"
  keeps      = "everything"
}

fact "keepers and triggers are maps of strings" {
  types      = ["random_*", "null_resource"]
  attributes = ["keepers", "triggers"]
  holds      = "map_of_strings"
}

fact "a random_id is its prefix and then digits or letters" {
  types      = "random_id"
  attributes = ["hex", "dec", "b64_std", "b64_url"]
  becomes    = self.prefix == null ? some_token() : "${self.prefix}${some_token()}"
}

fact "a random_pet with the usual separator is lower-case words and hyphens" {
  types      = "random_pet"
  attributes = "id"
  becomes = (
    self.length < 1 ? anything() : self.separator != "-" ? some_text() :
    self.prefix == null ? some_token() : self.prefix != "" ? "${self.prefix}-${some_token()}" : some_text()
  )
}

fact "a random string or password is not empty" {
  types      = ["random_string", "random_password"]
  attributes = "result"
  becomes    = self.special == false ? some_token() : some_text()
}

fact "a random_uuid is a UUID" {
  types      = "random_uuid*"
  attributes = ["id", "result"]
  becomes    = "${some_token()}-${some_token()}-${some_token()}"
}

fact "a random_integer is a number" {
  types      = "random_integer"
  attributes = "result"
  becomes    = some_number()
}

fact "a generated private key says PRIVATE KEY, as PEM does" {
  types      = "tls_private_key"
  attributes = ["private_key_pem", "private_key_pem_pkcs8"]
  becomes    = "${some_text()}PRIVATE KEY${some_text()}"
}

# AWS: what it keeps of an argument

fact "the AWS provider stores an argument as it is given, unless that is null, empty or JSON" {
  types      = ["aws_*", "data.aws_*"]
  attributes = "*"
  keeps      = "value"
}

fact "AWS may respell a document, a key, a version, a protocol, a time or a DNS name, but does not empty it" {
  types = ["aws_*", "data.aws_*"]
  attributes = [
    "*json", "*definition", "*definitions", "*policy", "*policies", "*document", "*pattern", "*body", "*properties",
    "*content", "user_data*", "*public_key", "*private_key", "*certificate", "*certificate_chain", "*version",
    "*protocol", "*window", "*_time", "*_date", "*domain", "*domain_name", "*subject_alternative_names",
    "*ipv6_cidr_block", "*ipv6_cidr_blocks", "cidr_ipv6", "engine", "*rules",
  ]
  keeps = "presence"
}

fact "AWS takes a name, an id or an ARN here, and may store another of the three" {
  types = "aws_*"
  attributes = [
    "function_name", "cluster", "task_definition", "iam_role", "iam_instance_profile", "replicate_source_db",
    "target_key_id", "secret_id", "event_bus_name", "log_destination", "log_group_name", "service_role",
    "*snapshot_identifier", "source_security_group_id", "referenced_security_group_id", "key_id",
  ]
  keeps = "presence"
}

fact "AWS may store the names of databases and caches in lower case" {
  types = [
    "aws_db_*", "aws_rds_*", "aws_docdb_*", "aws_neptune_*", "aws_redshift_*", "aws_elasticache_*", "aws_dms_*",
    "aws_dax_*", "aws_memorydb_*", "aws_glue_catalog_*",
  ]
  attributes = ["name", "*_name", "*.name", "*identifier", "cluster_id", "replication_*_id", "endpoint_id", "parameter.value"]
  keeps      = "presence"
}

fact "Route 53 may change a name's case, its last dot and a record's quoting" {
  types      = "aws_route53*"
  attributes = ["name", "*.name", "records"]
  keeps      = "presence"
}

fact "AWS keeps a KMS key's ARN, and may replace the key's id or alias by it" {
  types      = "aws_*"
  attributes = ["*kms*_id", "*kms*_arn", "*kms_key", "*kms_key_identifier", "*encryption_key*"]
  keeps      = "key_arn"
}

fact "SNS, SQS and a bucket's default encryption store a key's id, alias or ARN as it is given" {
  types      = ["aws_sns_topic", "aws_sqs_queue", "aws_s3_bucket_server_side_encryption_configuration"]
  attributes = "*kms_master_key_id"
  keeps      = "value"
}

fact "a policy that names its Version keeps its structure, though the service may add keys at the top" {
  types      = "aws_*"
  attributes = ["policy", "policy_document", "access_policies", "resource_policy"]
  keeps      = "open_policy"
}

fact "an IAM policy that names its Version keeps its structure" {
  types      = "aws_iam_*"
  attributes = ["policy", "assume_role_policy", "inline_policy.policy"]
  keeps      = "policy"
}

fact "parameters, secrets and objects are stored to the letter" {
  types      = ["aws_ssm_parameter", "aws_secretsmanager_secret_version", "aws_s3_object"]
  attributes = ["value", "insecure_value", "secret_string", "content"]
  keeps      = "text"
}

fact "a service that speaks S3's protocol may not hand back a bucket's newer settings" {
  types      = ["aws_s3_bucket_replication_configuration", "aws_s3_bucket_server_side_encryption_configuration"]
  attributes = [
    "rule.blocked_encryption_types", "rule.delete_marker_replication", "rule.existing_object_replication",
    "rule.filter", "rule.priority", "rule.source_selection_criteria",
  ]
  keeps = "nothing"
}

fact "other resources add to these collections" {
  types = ["aws_iam_role", "aws_autoscaling_group", "aws_default_network_acl", "aws_network_acl", "aws_vpc_endpoint"]
  attributes = [
    "managed_policy_arns", "target_group_arns", "load_balancers", "subnet_ids", "route_table_ids", "security_group_ids",
  ]
  keeps = "presence"
}

# AWS: what it computes

fact "a created resource's ARN starts with arn: and its partition" {
  types      = "aws_*"
  attributes = "arn"
  becomes    = "arn:${partition}:${some_text()}"
}

fact "tags_all has every tag" {
  types      = "aws_*"
  attributes = "tags_all"
  becomes    = merge(anything(), self.tags)
}

fact "a bucket without a name gets its prefix and a generated suffix" {
  types      = "aws_s3_bucket"
  attributes = "bucket"
  becomes    = is_known(self.bucket_prefix) ? "${self.bucket_prefix}${some_token()}" : some_token()
}

fact "a bucket's id is its name" {
  types      = "aws_s3_bucket"
  attributes = "id"
  becomes    = self.bucket
}

fact "a bucket's ARN ends with its name" {
  types      = "aws_s3_bucket"
  attributes = "arn"
  becomes    = "arn:${partition}:s3:::${self.bucket}"
}

fact "a KMS key has a key_id" {
  types      = ["aws_kms_key", "aws_kms_replica_key"]
  attributes = "key_id"
  becomes    = some_token()
}

fact "a KMS key's id is its key_id" {
  types      = ["aws_kms_key", "aws_kms_replica_key"]
  attributes = "id"
  becomes    = self.key_id
}

fact "a KMS key's ARN ends with key/ and its id" {
  types      = ["aws_kms_key", "aws_kms_replica_key", "aws_kms_external_key"]
  attributes = "arn"
  becomes    = "arn:${partition}:kms:${some_token()}:key/${self.id}"
}

fact "a generated name is letters, digits and a few marks" {
  types = [
    "aws_iam_role", "aws_iam_policy", "aws_iam_instance_profile", "aws_sns_topic", "aws_sqs_queue",
    "aws_cloudwatch_log_group", "aws_kms_alias", "aws_secretsmanager_secret",
  ]
  attributes = "name"
  becomes    = is_known(self.name_prefix) ? "${self.name_prefix}${some_token()}" : some_token()
}

fact "an IAM role's, user's or group's id is its name" {
  types      = ["aws_iam_role", "aws_iam_user", "aws_iam_group", "aws_iam_instance_profile"]
  attributes = "id"
  becomes    = is_filled(self.name) ? self.name : some_token()
}

fact "an IAM ARN ends with the path and the name" {
  types      = ["aws_iam_role", "aws_iam_user", "aws_iam_group", "aws_iam_policy", "aws_iam_instance_profile"]
  attributes = "arn"
  becomes    = "arn:${partition}:iam::${some_token()}${self.path}${self.name}"
}

fact "an IAM policy's or an SNS topic's id is its ARN" {
  types      = ["aws_iam_policy", "aws_sns_topic"]
  attributes = "id"
  becomes    = self.arn
}

fact "an SNS topic's ARN ends with its name" {
  types      = "aws_sns_topic"
  attributes = "arn"
  becomes    = "arn:${partition}:sns:${some_token()}:${self.name}"
}

fact "an SQS queue's ARN ends with its name" {
  types      = "aws_sqs_queue"
  attributes = "arn"
  becomes    = "arn:${partition}:sqs:${some_token()}:${self.name}"
}

fact "an SQS queue's url is its id" {
  types      = "aws_sqs_queue"
  attributes = "url"
  becomes    = self.id
}

fact "a log group's ARN ends with its name" {
  types      = "aws_cloudwatch_log_group"
  attributes = "arn"
  becomes    = "arn:${partition}:logs:${some_token()}:log-group:${self.name}"
}

fact "a DynamoDB table's ARN ends with its name" {
  types      = "aws_dynamodb_table"
  attributes = "arn"
  becomes    = "arn:${partition}:dynamodb:${some_token()}:table/${self.name}"
}

fact "a VPC's id starts with vpc-" {
  types      = "aws_vpc"
  attributes = "id"
  becomes    = "vpc-${some_token()}"
}

fact "a subnet's id starts with subnet-" {
  types      = "aws_subnet"
  attributes = "id"
  becomes    = "subnet-${some_token()}"
}

fact "a security group's id starts with sg-" {
  types      = ["aws_security_group", "aws_default_security_group"]
  attributes = "id"
  becomes    = "sg-${some_token()}"
}

fact "a VPC comes with a route table, a network ACL and a security group" {
  types      = "aws_vpc"
  attributes = ["default_route_table_id", "main_route_table_id", "default_network_acl_id", "default_security_group_id"]
  becomes    = some_token()
}

fact "aws_iam_policy_document renders its arguments as an IAM policy" {
  types      = "data.aws_iam_policy_document"
  attributes = ["json", "minified_json"]
  becomes    = iam_policy_document(arguments)
}

fact "an account, a partition and a region have names that are not empty" {
  types      = ["data.aws_caller_identity", "data.aws_partition", "data.aws_region"]
  attributes = ["id", "account_id", "partition", "dns_suffix", "name", "region"]
  becomes    = some_token()
}

# Google Cloud

fact "Google may expand a name to a path or a link, but does not empty it" {
  types      = "google_*"
  attributes = "*"
  keeps      = "presence"
}

fact "Google stores labels, roles, ranges, ports and a bucket's settings as they are given" {
  types = "google_*"
  attributes = [
    "labels", "resource_labels", "role", "source_ranges", "destination_ranges", "source_tags", "target_tags",
    "allow.ports", "deny.ports", "ip_cidr_range", "public_access_prevention", "storage_class", "rotation_period",
    "encryption.default_kms_key_name", "logging.log_bucket", "description", "display_name", "account_id", "dataset_id",
  ]
  keeps = "value"
}

fact "these Google resources store their name as it is given" {
  types = [
    "google_storage_bucket", "google_kms_key_ring", "google_kms_crypto_key", "google_compute_network",
    "google_compute_subnetwork", "google_compute_firewall", "google_compute_instance", "google_compute_disk",
    "google_sql_database_instance", "google_container_cluster",
  ]
  attributes = "name"
  keeps      = "value"
}

fact "Google stores an IAM member as it is given" {
  types      = ["google_*_iam_member", "google_*_iam_binding"]
  attributes = ["member", "members"]
  keeps      = "value"
}

fact "Google stores a bucket's location in upper case" {
  types      = "google_storage_bucket"
  attributes = "location"
  keeps      = "upper_case"
}

fact "a self_link is a URL" {
  types      = "google_*"
  attributes = "self_link"
  becomes    = "${some_text()}://${some_text()}"
}

fact "a Google bucket's id is its name" {
  types      = "google_storage_bucket"
  attributes = "id"
  becomes    = is_filled(self.name) ? self.name : some_token()
}

fact "a Google bucket's url is gs:// and its name" {
  types      = "google_storage_bucket"
  attributes = "url"
  becomes    = "gs://${self.name}"
}

fact "a key ring's id is its path" {
  types      = "google_kms_key_ring"
  attributes = "id"
  becomes    = "projects/${some_token()}/locations/${self.location}/keyRings/${self.name}"
}

fact "a crypto key's id is its path" {
  types      = "google_kms_crypto_key"
  attributes = "id"
  becomes    = "projects/${some_token()}/keyRings/${some_token()}/cryptoKeys/${self.name}"
}

fact "a service account's email is its account_id at its project" {
  types      = "google_service_account"
  attributes = "email"
  becomes    = "${self.account_id}@${some_token()}.iam.gserviceaccount.com"
}

fact "a service account's member is serviceAccount: and its email" {
  types      = "google_service_account"
  attributes = "member"
  becomes    = "serviceAccount:${self.email}"
}

# Azure

fact "the Azure provider stores an argument as it is given, unless that is null, empty or JSON" {
  types      = "azurerm_*"
  attributes = "*"
  keeps      = "value"
}

fact "Azure may change the case or the spelling of a location, an id, a scope or a document, but does not empty it" {
  types = "azurerm_*"
  attributes = [
    "*location", "*locations", "*_id", "*_ids", "*scope", "*scopes", "*resource_group_name", "*json", "*content",
    "*custom_data", "*user_data", "*public_key", "*certificate*", "*version", "*protocol", "*sku*", "*_time", "*_date",
    "*parameters", "*settings", "*metadata", "policy_rule", "*_uri", "*_url",
  ]
  keeps = "presence"
}

fact "Azure writes these references as it writes the id of what they refer to" {
  types      = "azurerm_*"
  attributes = ["subnet_id", "network_security_group_id", "network_interface_id", "storage_account_id", "key_vault_id", "server_id"]
  keeps      = "value"
}

fact "the id of an Azure Resource Manager resource starts with its subscription" {
  types = [
    "azurerm_resource_group", "azurerm_storage_account", "azurerm_key_vault", "azurerm_virtual_network",
    "azurerm_subnet", "azurerm_network_security_group", "azurerm_network_interface", "azurerm_disk_encryption_set",
    "azurerm_mssql_server", "azurerm_log_analytics_workspace", "azurerm_user_assigned_identity",
  ]
  attributes = "id"
  becomes    = "/subscriptions/${some_text()}"
}

fact "a Key Vault key's id is a URL" {
  types      = "azurerm_key_vault_key"
  attributes = ["id", "versionless_id"]
  becomes    = "https://${some_token()}/keys/${some_token()}"
}

# Any provider, again

fact "timeouts are not stored as other blocks are" {
  types      = "*"
  attributes = "timeouts*"
  keeps      = "nothing"
}
