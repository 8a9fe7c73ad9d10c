package builtin.databricks

import data.builtin.lib

# METADATA
# title: Nothing can be managed by every user of the workspace
# related_resources:
# - https://docs.databricks.com/dev-tools/bundles/permissions.html
# custom:
#   id: databricks-managed-by-everyone
#   severity: high
#   remedy: Give CAN_MANAGE to a team's group or a service principal, and at most CAN_VIEW or CAN_RUN to users.
deny_managed_by_everyone contains lib.finding(permissions, "lets every user of the workspace manage it") if {
	some permissions in _written(`^resources\.[^.]+\..+\.permissions$`)
	_lets_everyone_manage(permissions.value)
}

_lets_everyone_manage(value) if {
	some permission in _listed(value, "permissions")
	permission.group_name == "users"
	some level in ["level", "permission_level"]
	permission[level] == "CAN_MANAGE"
}

# Secret scopes have a list of their own.
_lets_everyone_manage(value) if {
	some acl in value.acls
	acl.principal == "users"
	acl.permission == "MANAGE"
}

# METADATA
# title: No data can be changed by every user of the account
# related_resources:
# - https://docs.databricks.com/catalog-explorer/manage-permissions.html
# custom:
#   id: databricks-writable-by-everyone
#   severity: high
#   remedy: Grant these privileges to a team's group, not to account users.
deny_writable_by_everyone contains lib.finding(grants, "lets every user of the account change its data") if {
	some grants in _written(`^resources\.[^.]+\..+\.grants$`)
	some grant in _listed(grants.value, "grants")
	grant.principal == "account users"
	some privilege in grant.privileges
	privilege in {"ALL_PRIVILEGES", "MANAGE", "MODIFY", "WRITE_FILES", "WRITE_VOLUME"}
}
