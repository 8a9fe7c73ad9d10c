# METADATA
# description: Rules for the plans of Databricks bundles.
package builtin.databricks

# What the plan writes, for the keys that match. An entry that is skipped or deleted has no new value.
_written(pattern) := [{"address": key, "value": entry.new_state.value} |
	some key, entry in input.plan
	regex.match(pattern, key)
]

# The list in a permissions or grants entry, which older plans name after the entry.
_listed(value, old_name) := [item |
	some name in ["__embed__", old_name]
	some item in value[name]
]
