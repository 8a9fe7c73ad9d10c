package main

deny contains msg if {
	some rc in input.resource_changes
	rc.name == "log"
	rc.change.after.input.retention_in_days < 30
	msg := sprintf("%s must keep logs for at least 30 days", [rc.address])
}
