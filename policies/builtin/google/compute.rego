package builtin.google

import data.builtin.lib

# METADATA
# title: Firewalls keep administration and database ports off the internet
# related_resources:
# - https://cloud.google.com/firewall/docs/firewalls
# custom:
#   id: google-open-admin-port
#   severity: critical
#   remedy: Replace 0.0.0.0/0 and ::/0 in source_ranges with your own networks, or narrow the ports.
deny_open_admin_port contains lib.finding(firewall, "opens an administration or database port to the internet") if {
	some firewall in lib.resources("google_compute_firewall")
	not firewall.change.after.disabled == true
	some allowed in firewall.change.after.allow
	_reaches_admin_port(allowed)
	some range in firewall.change.after.source_ranges
	lib.is_everywhere(range)
	not firewall.change.after.direction == "EGRESS"
}

# METADATA
# title: Subnetworks have flow logs
# related_resources:
# - https://cloud.google.com/vpc/docs/flow-logs
# custom:
#   id: google-subnet-no-flow-logs
#   severity: low
#   remedy: Add a log_config block.
deny_subnet_no_flow_logs contains lib.finding(subnet, "has no flow logs") if {
	some subnet in lib.resources("google_compute_subnetwork")
	not subnet.change.after.log_config[0]
	not _cannot_log(subnet)
}

# METADATA
# title: Compute instances have no public address
# related_resources:
# - https://cloud.google.com/compute/docs/ip-addresses
# custom:
#   id: google-instance-public-ip
#   severity: medium
#   remedy: Remove the access_config block, and reach the instance through a load balancer, IAP or Cloud NAT.
deny_instance_public_ip contains lib.finding(instance, "has a public IP address") if {
	some instance in lib.resources_in(["google_compute_instance", "google_compute_instance_template"])
	some interface in instance.change.after.network_interface
	interface.access_config[0]
}

# METADATA
# title: GKE nodes have no public address
# related_resources:
# - https://cloud.google.com/kubernetes-engine/docs/concepts/network-isolation
# custom:
#   id: google-gke-public-nodes
#   severity: high
#   remedy: Add a private_cluster_config block with enable_private_nodes = true.
deny_gke_public_nodes contains lib.finding(cluster, "has nodes with public IP addresses") if {
	some cluster in lib.resources("google_container_cluster")
	not cluster.change.after.private_cluster_config[0].enable_private_nodes == true
}

# METADATA
# title: GKE control planes are not open to the internet
# related_resources:
# - https://cloud.google.com/kubernetes-engine/docs/concepts/network-isolation
# custom:
#   id: google-gke-open-control-plane
#   severity: high
#   remedy: List your networks in master_authorized_networks_config, or set enable_private_endpoint = true.
deny_gke_open_control_plane contains lib.finding(cluster, "has a control plane that is open to the internet") if {
	some cluster in lib.resources("google_container_cluster")
	not cluster.change.after.private_cluster_config[0].enable_private_endpoint == true
	not cluster.change.after.control_plane_endpoints_config[0].ip_endpoints_config[0].enabled == false
	not _limits_control_plane(cluster)
}

# METADATA
# title: GKE clusters do not use legacy authorization
# related_resources:
# - https://cloud.google.com/kubernetes-engine/docs/how-to/hardening-your-cluster
# custom:
#   id: google-gke-legacy-abac
#   severity: high
#   remedy: Set enable_legacy_abac = false.
deny_gke_legacy_abac contains lib.finding(cluster, "uses legacy authorization") if {
	some cluster in lib.resources("google_container_cluster")
	cluster.change.after.enable_legacy_abac == true
}

_reaches_admin_port(allowed) if lower(allowed.protocol) == "all"

_reaches_admin_port(allowed) if {
	lower(allowed.protocol) in {"tcp", "6"}
	_lists_admin_port(allowed)
}

# No list means every port.
_lists_admin_port(allowed) if object.get(allowed, "ports", null) in {null, []}

_lists_admin_port(allowed) if {
	some ports in allowed.ports
	lib.names_admin_port(ports)
}

_cannot_log(subnet) if {
	subnet.change.after.purpose in {
		"GLOBAL_MANAGED_PROXY",
		"INTERNAL_HTTPS_LOAD_BALANCER",
		"PRIVATE_SERVICE_CONNECT",
		"REGIONAL_MANAGED_PROXY",
	}
}

_limits_control_plane(cluster) if {
	some authorized in cluster.change.after.master_authorized_networks_config
	not _authorizes_everyone(authorized)
}

_authorizes_everyone(authorized) if {
	some block in authorized.cidr_blocks
	lib.is_everywhere(block.cidr_block)
}
