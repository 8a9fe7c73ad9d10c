# A third style of policy: it walks `planned_values`, uses `every`, and reads JSON inside strings.
package main

planned contains resource if {
	walk(input.planned_values.root_module, [path, resource])
	path[count(path) - 2] == "resources"
	resource.mode == "managed"
}

as_list(value) := value if is_array(value)

as_list(value) := [value] if not is_array(value)

statements(resource) := as_list(json.unmarshal(resource.values.policy).Statement)

deny contains msg if {
	some resource in planned
	startswith(resource.type, "aws_iam_")
	some statement in statements(resource)
	statement.Effect == "Allow"
	some action in as_list(statement.Action)
	endswith(action, "*")
	msg := sprintf("wildcard-action: %s allows %s", [resource.address, action])
}

deny contains msg if {
	some resource in planned
	resource.type == "aws_iam_policy"
	is_string(resource.values.policy)
	not names_its_resources(resource)
	msg := sprintf("wildcard-resource: %s applies to every resource", [resource.address])
}

names_its_resources(resource) if {
	every statement in statements(resource) {
		not "*" in as_list(statement.Resource)
	}
}

deny contains msg if {
	some resource in planned
	resource.type == "aws_security_group"
	is_array(resource.values.ingress)
	not is_closed(resource.values.ingress)
	msg := sprintf("open-ingress: %s is open to the internet", [resource.address])
}

is_closed(rules) if {
	every rule in rules {
		every cidr in rule.cidr_blocks {
			not net.cidr_contains(cidr, "8.8.8.8")
		}
	}
}

deny contains msg if {
	some resource in planned
	is_object(resource.values.tags)
	not has_required_tags(resource.values.tags)
	msg := sprintf("required-tags: %s lacks a required tag", [resource.address])
}

has_required_tags(tags) if {
	every name in ["Owner", "Environment"] {
		tags[name] != ""
	}
}
