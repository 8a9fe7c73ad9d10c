package builtin.aws

import data.builtin.lib

_databases := ["aws_db_instance", "aws_rds_cluster", "aws_docdb_cluster", "aws_neptune_cluster"]

# METADATA
# title: RDS, DocumentDB and Neptune databases are encrypted
# related_resources:
# - https://docs.aws.amazon.com/AmazonRDS/latest/UserGuide/Overview.Encryption.html
# custom:
#   id: aws-database-unencrypted
#   severity: high
#   remedy: Set storage_encrypted = true.
deny_database_unencrypted contains lib.finding(database, "is not encrypted") if {
	some database in lib.resources_in(_databases)
	not database.change.after.storage_encrypted == true
	not _is_replica(database)
}

# METADATA
# title: RDS and Redshift databases have no public address
# related_resources:
# - https://docs.aws.amazon.com/AmazonRDS/latest/UserGuide/USER_VPC.WorkingWithRDSInstanceinaVPC.html
# custom:
#   id: aws-database-public
#   severity: critical
#   remedy: Set publicly_accessible = false.
deny_database_public contains lib.finding(database, "is publicly accessible") if {
	some database in lib.resources_in(["aws_db_instance", "aws_rds_cluster_instance", "aws_redshift_cluster"])
	database.change.after.publicly_accessible == true
}

# METADATA
# title: RDS, DocumentDB and Neptune databases keep backups for a week
# related_resources:
# - https://docs.aws.amazon.com/AmazonRDS/latest/UserGuide/USER_WorkingWithAutomatedBackups.html
# custom:
#   id: aws-database-short-backups
#   severity: medium
#   remedy: Set backup_retention_period to 7 or more.
deny_database_short_backups contains lib.finding(database, "keeps backups for less than 7 days") if {
	some database in lib.resources_in(_databases)
	not lib.at_least(database, "backup_retention_period", 7)
	not _is_replica(database)
}

# METADATA
# title: RDS, DocumentDB and Neptune databases have deletion protection
# related_resources:
# - https://docs.aws.amazon.com/AmazonRDS/latest/UserGuide/USER_DeleteInstance.html
# custom:
#   id: aws-database-deletable
#   severity: medium
#   remedy: Set deletion_protection = true.
deny_database_deletable contains lib.finding(database, "has no deletion protection") if {
	some database in lib.resources_in(_databases)
	not database.change.after.deletion_protection == true
	not _is_replica(database)
}

# METADATA
# title: Databases take a snapshot when they are deleted
# related_resources:
# - https://docs.aws.amazon.com/AmazonRDS/latest/UserGuide/USER_DeleteInstance.html
# custom:
#   id: aws-database-no-final-snapshot
#   severity: medium
#   remedy: Set skip_final_snapshot = false and a final_snapshot_identifier.
deny_database_no_final_snapshot contains lib.finding(database, "would be deleted without a final snapshot") if {
	some database in lib.resources_in(array.concat(_databases, ["aws_redshift_cluster"]))
	database.change.after.skip_final_snapshot == true
	not _is_replica(database)
}

# METADATA
# title: DynamoDB tables have point-in-time recovery
# related_resources:
# - https://docs.aws.amazon.com/amazondynamodb/latest/developerguide/Point-in-time-recovery.html
# custom:
#   id: aws-dynamodb-no-recovery
#   severity: medium
#   remedy: Add a point_in_time_recovery block with enabled = true.
deny_dynamodb_no_recovery contains lib.finding(table, "has no point-in-time recovery") if {
	some table in lib.resources("aws_dynamodb_table")
	not table.change.after.point_in_time_recovery[0].enabled == true
}

# METADATA
# title: DynamoDB tables are encrypted with a KMS key in your account
# related_resources:
# - https://docs.aws.amazon.com/amazondynamodb/latest/developerguide/EncryptionAtRest.html
# custom:
#   id: aws-dynamodb-no-kms
#   severity: low
#   remedy: Add a server_side_encryption block with enabled = true and a kms_key_arn.
deny_dynamodb_no_kms contains lib.finding(table, "is not encrypted with a KMS key in your account") if {
	some table in lib.resources("aws_dynamodb_table")
	not table.change.after.server_side_encryption[0].enabled == true
}

# METADATA
# title: DynamoDB tables have deletion protection
# related_resources:
# - https://docs.aws.amazon.com/amazondynamodb/latest/developerguide/WorkingWithTables.Basics.html
# custom:
#   id: aws-dynamodb-deletable
#   severity: medium
#   remedy: Set deletion_protection_enabled = true.
deny_dynamodb_deletable contains lib.finding(table, "has no deletion protection") if {
	some table in lib.resources("aws_dynamodb_table")
	not table.change.after.deletion_protection_enabled == true
}

# METADATA
# title: ElastiCache replication groups are encrypted at rest and in transit
# related_resources:
# - https://docs.aws.amazon.com/AmazonElastiCache/latest/dg/encryption.html
# custom:
#   id: aws-elasticache-unencrypted
#   severity: high
#   remedy: Set at_rest_encryption_enabled and transit_encryption_enabled to true.
deny_elasticache_unencrypted contains lib.finding(group, "is not encrypted both at rest and in transit") if {
	some group in lib.resources("aws_elasticache_replication_group")
	not _cache_encrypted(group)
}

# METADATA
# title: OpenSearch domains are encrypted
# related_resources:
# - https://docs.aws.amazon.com/opensearch-service/latest/developerguide/encryption-at-rest.html
# custom:
#   id: aws-opensearch-unencrypted
#   severity: high
#   remedy: Add an encrypt_at_rest block with enabled = true.
deny_opensearch_unencrypted contains lib.finding(domain, "is not encrypted") if {
	some domain in lib.resources_in(["aws_opensearch_domain", "aws_elasticsearch_domain"])
	not domain.change.after.encrypt_at_rest[0].enabled == true
}

# A replica holds no data of its own, and takes its encryption from its source.
_is_replica(database) if lib.has_text(database, "replicate_source_db")

_is_replica(database) if lib.has_text(database, "replication_source_identifier")

# Newer providers plan the first flag as a string.
_cache_encrypted(group) if {
	group.change.after.at_rest_encryption_enabled in {true, "true"}
	group.change.after.transit_encryption_enabled == true
}
