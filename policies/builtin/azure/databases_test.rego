package builtin.azure_test

import data.builtin.testing

test_database_public if testing.expect(
	"azure-database-public",
	[
		"azurerm_cosmosdb_account",
		"azurerm_mssql_server",
		"azurerm_postgresql_flexible_server",
		"azurerm_postgresql_server",
	],
	{
		"pass": [{"public_network_access_enabled": false}],
		"fail": [{"public_network_access_enabled": true}],
		"indeterminate": [{"public_network_access_enabled": unknown}],
	},
)

test_database_open_firewall if testing.expect(
	"azure-database-open-firewall",
	[
		"azurerm_mssql_firewall_rule",
		"azurerm_mysql_flexible_server_firewall_rule",
		"azurerm_postgresql_firewall_rule",
		"azurerm_postgresql_flexible_server_firewall_rule",
	],
	{
		"pass": [{"start_ip_address": "192.0.2.1"}],
		"fail": [{"start_ip_address": "0.0.0.0"}],
		"indeterminate": [{"start_ip_address": unknown}],
	},
)

test_sql_unaudited if testing.expect("azure-sql-unaudited", ["azurerm_mssql_server"], {
	"pass": [_audit("a", "a", true), _audit(unknown, unknown, true)],
	"fail": [{"id": unknown}, _audit("a", "b", true), _audit(unknown, unknown, false)],
	"indeterminate": [_audit(unknown, testing.other_unknown, true)],
})

test_database_short_backups if testing.expect("azure-database-short-backups", ["azurerm_mysql_flexible_server"], {
	"pass": [{"backup_retention_days": 7}],
	"fail": [{"backup_retention_days": 1}],
	"indeterminate": [{"backup_retention_days": unknown}],
})

test_redis_plaintext if testing.expect("azure-redis-plaintext", ["azurerm_redis_cache"], {
	"pass": [{"non_ssl_port_enabled": false}],
	"fail": [{"non_ssl_port_enabled": true}],
	"indeterminate": [{"non_ssl_port_enabled": unknown}],
})

_audit(server, audited, enabled) := [
	testing.created("azurerm_mssql_server", {"id": server}),
	testing.created("azurerm_mssql_server_extended_auditing_policy", {"server_id": audited, "enabled": enabled}),
]
