apiVersion: templates.gatekeeper.sh/v1alpha1
kind: ConstraintTemplate
metadata:
  name: bucket-key
spec:
  crd:
    spec:
      names:
        kind: BucketKey
      validation:
        openAPIV3Schema:
          properties:
            exempt:
              type: array
              items:
                type: string
  targets:
    validation.gcp.forsetisecurity.org:
      rego: |
        package templates.gcp.BucketKey

        import data.validator.gcp.lib

        deny[{"msg": message, "details": {"bucket": input.asset.name}}] {
          input.asset.asset_type == "storage.googleapis.com/Bucket"
          bucket := input.asset.resource.data
          not exempt(bucket.name)
          lib.field_or(lib.field_or(bucket, "encryption", {}), "defaultKmsKeyName", "") == ""
          message := sprintf("%v has no key", [input.asset.name])
        }

        exempt(name) {
          input.constraint.spec.parameters.exempt[_] == name
        }
