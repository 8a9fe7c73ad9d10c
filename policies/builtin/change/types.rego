package builtin.change

# METADATA
# description: Resource types whose contents go with them.
data_stores := {
	"aws_backup_vault",
	"aws_cloudwatch_log_group",
	"aws_cognito_user_pool",
	"aws_db_instance",
	"aws_docdb_cluster",
	"aws_dynamodb_table",
	"aws_ebs_volume",
	"aws_ecr_repository",
	"aws_efs_file_system",
	"aws_elasticache_replication_group",
	"aws_elasticsearch_domain",
	"aws_fsx_lustre_file_system",
	"aws_fsx_windows_file_system",
	"aws_kinesis_stream",
	"aws_msk_cluster",
	"aws_neptune_cluster",
	"aws_opensearch_domain",
	"aws_rds_cluster",
	"aws_redshift_cluster",
	"aws_s3_bucket",
	"aws_secretsmanager_secret",
	"aws_sqs_queue",
	"azurerm_container_registry",
	"azurerm_cosmosdb_account",
	"azurerm_cosmosdb_sql_container",
	"azurerm_cosmosdb_sql_database",
	"azurerm_log_analytics_workspace",
	"azurerm_managed_disk",
	"azurerm_mssql_database",
	"azurerm_mssql_server",
	"azurerm_mysql_flexible_database",
	"azurerm_mysql_flexible_server",
	"azurerm_postgresql_flexible_server",
	"azurerm_postgresql_flexible_server_database",
	"azurerm_recovery_services_vault",
	"azurerm_redis_cache",
	"azurerm_storage_account",
	"azurerm_storage_container",
	"azurerm_storage_share",
	"google_alloydb_cluster",
	"google_artifact_registry_repository",
	"google_bigquery_dataset",
	"google_bigquery_table",
	"google_bigtable_instance",
	"google_bigtable_table",
	"google_compute_disk",
	"google_compute_region_disk",
	"google_filestore_instance",
	"google_firestore_database",
	"google_project",
	"google_redis_instance",
	"google_secret_manager_secret",
	"google_spanner_database",
	"google_spanner_instance",
	"google_sql_database",
	"google_sql_database_instance",
	"google_storage_bucket",
}

# METADATA
# description: Resource types that are, or hold, encryption keys.
keys := {
	"aws_kms_external_key",
	"aws_kms_key",
	"aws_kms_replica_key",
	"azurerm_key_vault",
	"azurerm_key_vault_key",
	"google_kms_crypto_key",
}

# METADATA
# description: Resource types that record who did what.
audit_logs := {
	"aws_cloudtrail",
	"aws_config_configuration_recorder",
	"aws_flow_log",
	"azurerm_monitor_diagnostic_setting",
	"azurerm_mssql_server_extended_auditing_policy",
	"google_logging_folder_sink",
	"google_logging_organization_sink",
	"google_logging_project_sink",
	"google_organization_iam_audit_config",
	"google_project_iam_audit_config",
}

# METADATA
# description: For each type, the flag that guards it against deletion.
protections := {
	"aws_db_instance": "deletion_protection",
	"aws_docdb_cluster": "deletion_protection",
	"aws_dynamodb_table": "deletion_protection_enabled",
	"aws_instance": "disable_api_termination",
	"aws_lb": "enable_deletion_protection",
	"aws_neptune_cluster": "deletion_protection",
	"aws_rds_cluster": "deletion_protection",
	"google_bigquery_table": "deletion_protection",
	"google_bigtable_instance": "deletion_protection",
	"google_compute_instance": "deletion_protection",
	"google_container_cluster": "deletion_protection",
	"google_spanner_database": "deletion_protection",
	"google_sql_database_instance": "deletion_protection",
}

# METADATA
# description: For each type, how long it keeps backups or logs.
retentions := {
	"aws_cloudwatch_log_group": "retention_in_days",
	"aws_db_instance": "backup_retention_period",
	"aws_docdb_cluster": "backup_retention_period",
	"aws_neptune_cluster": "backup_retention_period",
	"aws_rds_cluster": "backup_retention_period",
	"aws_redshift_cluster": "automated_snapshot_retention_period",
	"azurerm_log_analytics_workspace": "retention_in_days",
	"azurerm_mysql_flexible_server": "backup_retention_days",
	"azurerm_postgresql_flexible_server": "backup_retention_days",
	"google_logging_project_bucket_config": "retention_days",
}

# METADATA
# description: For each type that can drop its key in place, where it names the key.
key_references := {
	"aws_cloudtrail": ["kms_key_id"],
	"aws_cloudwatch_log_group": ["kms_key_id"],
	"aws_secretsmanager_secret": ["kms_key_id"],
	"aws_sns_topic": ["kms_master_key_id"],
	"aws_sqs_queue": ["kms_master_key_id"],
	"azurerm_managed_disk": ["disk_encryption_set_id"],
	"google_bigquery_dataset": ["default_encryption_configuration", 0, "kms_key_name"],
	"google_pubsub_topic": ["kms_key_name"],
	"google_storage_bucket": ["encryption", 0, "default_kms_key_name"],
}
