package builtin.databricks

import data.builtin.lib

# METADATA
# title: Nothing that holds data is deleted or recreated
# related_resources:
# - https://docs.databricks.com/dev-tools/bundles/resources.html
# custom:
#   id: databricks-data-destroyed
#   severity: critical
#   remedy: Undo the change that forces it, or unbind the resource first. If the loss is intended, waive this finding.
deny_data_destroyed contains lib.finding({"address": key}, sprintf("is %sd, which loses its data", [entry.action])) if {
	some key, entry in input.plan
	["resources", group, _] = split(key, ".")
	group in _groups_with_data
	entry.action in {"delete", "recreate"}
	not entry.gone
}

# A pipeline takes its streaming tables and materialised views with it.
_groups_with_data := {
	"catalogs",
	"database_instances",
	"pipelines",
	"postgres_branches",
	"postgres_projects",
	"registered_models",
	"schemas",
	"secret_scopes",
	"volumes",
}
