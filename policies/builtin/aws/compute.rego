package builtin.aws

import data.builtin.lib

# METADATA
# title: EBS volumes are encrypted
# related_resources:
# - https://docs.aws.amazon.com/ebs/latest/userguide/ebs-encryption.html
# custom:
#   id: aws-ebs-unencrypted
#   severity: high
#   remedy: Set encrypted = true.
deny_ebs_unencrypted contains lib.finding(volume, "is not encrypted") if {
	some volume in lib.resources("aws_ebs_volume")
	not volume.change.after.encrypted == true
}

# METADATA
# title: EC2 instances have an encrypted root volume
# related_resources:
# - https://docs.aws.amazon.com/ebs/latest/userguide/ebs-encryption.html
# custom:
#   id: aws-instance-root-unencrypted
#   severity: high
#   remedy: Set encrypted = true in a root_block_device block.
deny_instance_root_unencrypted contains lib.finding(instance, "has a root volume that is not encrypted") if {
	some instance in lib.resources("aws_instance")
	not instance.change.after.root_block_device[0].encrypted == true
}

# METADATA
# title: EC2 instances require session tokens for their metadata
# related_resources:
# - https://docs.aws.amazon.com/AWSEC2/latest/UserGuide/configuring-instance-metadata-service.html
# custom:
#   id: aws-instance-imdsv1
#   severity: high
#   remedy: Set http_tokens = "required" in a metadata_options block.
deny_instance_imdsv1 contains lib.finding(instance, "serves instance metadata without a session token") if {
	some instance in lib.resources_in(["aws_instance", "aws_launch_template"])
	not instance.change.after.metadata_options[0].http_tokens == "required"
	not instance.change.after.metadata_options[0].http_endpoint == "disabled"
}

# METADATA
# title: EFS file systems are encrypted
# related_resources:
# - https://docs.aws.amazon.com/efs/latest/ug/encryption-at-rest.html
# custom:
#   id: aws-efs-unencrypted
#   severity: high
#   remedy: Set encrypted = true.
deny_efs_unencrypted contains lib.finding(file_system, "is not encrypted") if {
	some file_system in lib.resources("aws_efs_file_system")
	not file_system.change.after.encrypted == true
}

# METADATA
# title: EKS API servers are not open to the internet
# related_resources:
# - https://docs.aws.amazon.com/eks/latest/userguide/cluster-endpoint.html
# custom:
#   id: aws-eks-public-endpoint
#   severity: high
#   remedy: Set endpoint_public_access = false, or list your networks in public_access_cidrs.
deny_eks_public_endpoint contains lib.finding(cluster, "has an API server that is open to the internet") if {
	some cluster in lib.resources("aws_eks_cluster")
	some network in cluster.change.after.vpc_config
	network.endpoint_public_access == true
	not _limits_public_access(network)
}

# METADATA
# title: Lambda function URLs require authentication
# related_resources:
# - https://docs.aws.amazon.com/lambda/latest/dg/urls-auth.html
# custom:
#   id: aws-lambda-public-url
#   severity: high
#   remedy: Set authorization_type = "AWS_IAM".
deny_lambda_public_url contains lib.finding(url, "can be called without authentication") if {
	some url in lib.resources("aws_lambda_function_url")
	url.change.after.authorization_type == "NONE"
}

# No list at all means 0.0.0.0/0.
_limits_public_access(network) if {
	is_array(network.public_access_cidrs)
	count(network.public_access_cidrs) > 0
	every cidr in network.public_access_cidrs {
		not lib.is_everywhere(cidr)
	}
}
