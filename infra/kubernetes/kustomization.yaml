# A control worker and one GPU pool, for a Temporal server and an S3 store that exist already.
# Set the image and the address, create the Secret that docs/fleet.md shows, then: kubectl apply -k infra/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [control.yaml, gpu-pool.yaml]
images:
  - { name: spellsweep, newName: registry.example.com/spellsweep, newTag: 0.1.0 }
configMapGenerator:
  - name: spellsweep
    literals:
      - TEMPORAL_ADDRESS=temporal-frontend.temporal:7233
      - TEMPORAL_NAMESPACE=default
      - AWS_REGION=us-east-1
