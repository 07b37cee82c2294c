apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - secret.yaml
  - coordinator.yaml
  - workers.yaml
labels:
  - pairs:
      app.kubernetes.io/name: coinperm
    includeSelectors: true
images:
  # Set these to where you pushed the image.
  - name: coinperm
    newName: coinperm
    newTag: 0.1.0
