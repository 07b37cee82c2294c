apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - priority-class.yaml
patches:
  - target: {kind: Deployment, name: coinperm-worker}
    patch: |
      - op: add
        path: /spec/template/spec/priorityClassName
        value: coinperm-worker
