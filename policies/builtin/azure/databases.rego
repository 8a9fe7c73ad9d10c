package builtin.azure

import data.builtin.lib

# METADATA
# title: SQL, PostgreSQL and Cosmos DB servers have no public endpoint
# related_resources:
# - https://learn.microsoft.com/azure/azure-sql/database/connectivity-settings
# custom:
#   id: azure-database-public
#   severity: high
#   remedy: Set public_network_access_enabled = false, and connect through a private endpoint.
deny_database_public contains lib.finding(server, "has a public endpoint") if {
	some server in lib.resources_in([
		"azurerm_cosmosdb_account",
		"azurerm_mssql_server",
		"azurerm_postgresql_flexible_server",
		"azurerm_postgresql_server",
	])
	not server.change.after.public_network_access_enabled == false
}

# METADATA
# title: Database firewalls admit neither the internet nor all of Azure
# related_resources:
# - https://learn.microsoft.com/azure/azure-sql/database/firewall-configure
# custom:
#   id: azure-database-open-firewall
#   severity: critical
#   remedy: Give the addresses of your own networks. A range that starts at 0.0.0.0 admits other Azure customers.
deny_database_open_firewall contains lib.finding(rule, "admits the internet or all of Azure") if {
	some rule in lib.resources_in([
		"azurerm_mssql_firewall_rule",
		"azurerm_mysql_flexible_server_firewall_rule",
		"azurerm_postgresql_firewall_rule",
		"azurerm_postgresql_flexible_server_firewall_rule",
	])
	rule.change.after.start_ip_address == "0.0.0.0"
}

# METADATA
# title: SQL servers are audited
# related_resources:
# - https://learn.microsoft.com/azure/azure-sql/database/auditing-overview
# custom:
#   id: azure-sql-unaudited
#   severity: low
#   remedy: Add an azurerm_mssql_server_extended_auditing_policy for the server.
deny_sql_unaudited contains lib.finding(server, "has no auditing policy") if {
	some server in lib.resources("azurerm_mssql_server")
	not _audited(server)
}

# METADATA
# title: MySQL servers keep backups for a week
# related_resources:
# - https://learn.microsoft.com/azure/mysql/flexible-server/concepts-backup-restore
# custom:
#   id: azure-database-short-backups
#   severity: medium
#   remedy: Set backup_retention_days to 7 or more.
deny_database_short_backups contains lib.finding(server, "keeps backups for less than 7 days") if {
	some server in lib.resources("azurerm_mysql_flexible_server")
	not lib.at_least(server, "backup_retention_days", 7)
}

# METADATA
# title: Redis caches require TLS
# related_resources:
# - https://learn.microsoft.com/azure/azure-cache-for-redis/cache-configure
# custom:
#   id: azure-redis-plaintext
#   severity: high
#   remedy: Set non_ssl_port_enabled = false.
deny_redis_plaintext contains lib.finding(cache, "accepts connections without TLS") if {
	some cache in lib.resources("azurerm_redis_cache")
	cache.change.after.non_ssl_port_enabled == true
}

_audited(server) if {
	some policy in lib.resources("azurerm_mssql_server_extended_auditing_policy")
	policy.change.after.server_id == server.change.after.id
	policy.change.after.enabled == true
}
