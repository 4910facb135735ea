# Gateways and workers, on a Kafka that you already run. See docs/operations/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [gateway.yaml, worker.yaml]
images:
  - {name: berth, newName: registry.example/berth, newTag: 0.1.0}
# The map's name follows its content, so a change to the file restarts the pods.
configMapGenerator:
  - {name: berth, files: [berth.yaml=berth.conf]}
