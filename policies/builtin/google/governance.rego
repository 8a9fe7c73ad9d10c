# METADATA
# description: Rules for the Google provider.
# entrypoint: true
package builtin.google

import data.builtin.lib

# METADATA
# title: Google resources carry the labels in data.planverdict.required_labels
# related_resources:
# - https://cloud.google.com/resource-manager/docs/labels-overview
# custom:
#   id: google-missing-label
#   severity: low
#   remedy: Add the label to the resource, or to the provider's default_labels.
deny_missing_label contains lib.finding(resource, sprintf("has no %s label", [label])) if {
	some label in lib.parameters.required_labels
	some resource in lib.resources_matching(`^google_`)
	lib.supports(resource, "terraform_labels")
	not lib.has_entry(resource, "labels", label)
	not lib.has_entry(resource, "resource_labels", label)
	not lib.has_entry(resource, "terraform_labels", label)
}

# METADATA
# title: Google resources are in data.planverdict.allowed_regions.google
# related_resources:
# - https://cloud.google.com/compute/docs/regions-zones
# custom:
#   id: google-region-not-allowed
#   severity: medium
#   remedy: Move the resource to an allowed region.
deny_region_not_allowed contains lib.finding(resource, sprintf("is in %s, which is not allowed", [place])) if {
	regions := lib.parameters.allowed_regions.google
	allowed := {lower(region) | some region in regions} | {"global"}
	some resource in lib.resources_matching(`^google_`)
	some attribute in ["location", "region", "zone"]
	lib.has_text(resource, attribute)
	place := resource.change.after[attribute]

	# A zone is its region and a letter.
	not regex.replace(lower(place), `-[a-z]$`, "") in allowed
}
