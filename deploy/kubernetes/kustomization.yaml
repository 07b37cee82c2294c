apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - secret.yaml
  - coordinator.yaml
  - workers.yaml
# With these two lines, workers give way to every other pod. Only the cluster's administrator may apply them.
# components:
#   - low-priority
labels:
  - pairs:
      app.kubernetes.io/name: coinperm
    includeSelectors: true
images:
  # Set these to where you pushed the image.
  - name: coinperm
    newName: coinperm
    newTag: 0.1.0
