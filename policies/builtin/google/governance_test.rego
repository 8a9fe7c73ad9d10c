package builtin.google_test

import data.builtin.lib
import data.builtin.testing

# For every test file of the package.
unknown := testing.unknown

test_missing_label if {
	cases := {
		"pass": [
			{"labels": {"owner": "data"}, "terraform_labels": unknown},
			{"labels": null, "terraform_labels": {"owner": "data"}},
			[testing.created("google_container_cluster", {"resource_labels": {"owner": "data"}, "terraform_labels": {}})],
			[testing.created("google_compute_network", {})],
		],
		"fail": [{"labels": null, "terraform_labels": {}}],
		"indeterminate": [{"labels": unknown, "terraform_labels": unknown}],
	}

	parameters := {"required_labels": ["owner"]}
	testing.expect("google-missing-label", ["google_storage_bucket"], cases) with lib.parameters as parameters
}

test_region_not_allowed if {
	cases := {
		"pass": [
			{"location": "EUROPE-WEST1"},
			{"location": "eu"},
			[testing.created("google_compute_disk", {"zone": "europe-west1-b"})],
		],
		"fail": [{"location": "europe-west10"}, [testing.created("google_compute_subnetwork", {"region": "us-east1"})]],
		"indeterminate": [{"location": unknown}],
	}

	parameters := {"allowed_regions": {"google": ["europe-west1", "EU"]}}
	testing.expect("google-region-not-allowed", ["google_storage_bucket"], cases) with lib.parameters as parameters
}
