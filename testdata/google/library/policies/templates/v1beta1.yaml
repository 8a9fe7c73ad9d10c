apiVersion: templates.gatekeeper.sh/v1beta1
kind: ConstraintTemplate
metadata:
  name: banned-members
spec:
  crd:
    spec:
      names:
        kind: BannedMembers
  targets:
    - target: validation.gcp.forsetisecurity.org
      libs:
        - |
          package lib.iam

          members(asset) = {member | member := asset.iam_policy.bindings[_].members[_]}
      rego: |
        package templates.gcp.BannedMembers

        import data.lib.iam

        violation[{"msg": message, "details": {}}] {
          iam.members(input.review)[input.parameters.members[_]]
          message := sprintf("%v is open to a banned member", [input.review.name])
        }
---
apiVersion: templates.gatekeeper.sh/v1beta1
kind: ConstraintTemplate
metadata:
  name: key-rotation
spec:
  crd:
    spec:
      names:
        kind: KeyRotation
  targets:
    - target: validation.resourcechange.terraform.cloud.google.com
      rego: |
        package templates.gcp.KeyRotation

        violation[{"msg": message, "details": {}}] {
          input.review.type == "google_kms_crypto_key"
          input.review.change.after.rotation_period != input.parameters.period
          message := sprintf("%v rotates at another pace", [input.review.address])
        }
---
apiVersion: templates.gatekeeper.sh/v1beta1
kind: ConstraintTemplate
metadata:
  name: no-spanner
spec:
  crd:
    spec:
      names:
        kind: NoSpanner
  targets:
    - target: validation.gcp.forsetisecurity.org
      rego: |
        package templates.gcp.NoSpanner

        violation[{"msg": "Spanner is not allowed", "details": {}}] {
          input.review.asset_type == "spanner.googleapis.com/Instance"
        }
