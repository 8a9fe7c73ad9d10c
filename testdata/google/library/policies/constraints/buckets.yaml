apiVersion: constraints.gatekeeper.sh/v1alpha1
kind: BucketKey
metadata:
  name: buckets_have_keys
  annotations:
    description: Buckets are encrypted with a key of our own.
spec:
  severity: high
  match:
    target: ["organization/*"]
  parameters:
    exempt: [public-site]
