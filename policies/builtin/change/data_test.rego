package builtin.change_test

import data.builtin.change
import data.builtin.testing

unknown := testing.unknown

# Terraform always knows a change's actions, so only a test can make the first four rules indeterminate.
test_destroys_data if {
	every type in change.data_stores {
		_by_actions("change-destroys-data", type, [["forget"], ["update"], ["delete", "create"]], [["delete"]])
	}
}

test_replaces_data if _by_actions(
	"change-replaces-data", "aws_db_instance",
	[["create"], ["delete"], ["create", "forget"]],
	[["delete", "create"], ["create", "delete"]],
)

test_destroys_key if {
	every type in change.keys {
		_by_actions("change-destroys-key", type, [["update"], ["forget"]], [["delete"], ["create", "delete"]])
	}
}

test_destroys_audit_log if {
	every type in change.audit_logs {
		_by_actions("change-destroys-audit-log", type, [["create", "delete"]], [["delete"]])
	}
}

test_removes_protection if {
	every type, flag in change.protections {
		testing.expect("change-removes-protection", [type], {
			"pass": [_update(type, flag, true, true), _update(type, flag, false, unknown)],
			"fail": [_update(type, flag, true, false), _update(type, flag, true, null)],
			"indeterminate": [_update(type, flag, true, unknown)],
		})
	}
}

test_shortens_retention if {
	every type, days in change.retentions {
		testing.expect("change-shortens-retention", [type], {
			"pass": [_update(type, days, 14, 14), _update(type, days, 14, 30), _update(type, days, null, 1)],
			"fail": [_update(type, days, 14, 7)],
			"indeterminate": [_update(type, days, 14, unknown)],
		})
	}
}

test_zero_days_is_for_ever_only_in_a_log_group if {
	type := "aws_cloudwatch_log_group"
	testing.expect("change-shortens-retention", [type], {
		"pass": [_update(type, "retention_in_days", 14, 0)],
		"fail": [_update(type, "retention_in_days", 0, 365), _update("aws_db_instance", "backup_retention_period", 7, 0)],
		"indeterminate": [_update(type, "retention_in_days", 0, unknown)],
	})
}

test_removes_key if {
	every type, path in change.key_references {
		testing.expect("change-removes-key", [type], {
			"pass": [_rekey(type, path, "old", "new"), _rekey(type, path, "", null)],
			"fail": [_rekey(type, path, "old", null), _rekey(type, path, "old", "")],
			"indeterminate": [_rekey(type, path, "old", unknown)],
		})
	}
}

_by_actions(id, type, passing, failing) if testing.expect(id, [type], {
	"pass": [[testing.changed(type, actions, {}, {})] | some actions in passing],
	"fail": [[testing.changed(type, actions, {}, unknown)] | some actions in failing],
	"indeterminate": [[testing.changed(type, unknown, {}, {})]],
})

_update(type, name, before, after) := [testing.changed(type, ["update"], {name: before}, {name: after})]

_rekey(type, path, before, after) := _update(type, path[0], before, after) if {
	count(path) == 1
} else := _update(type, path[0], [{path[2]: before}], [{path[2]: after}])
