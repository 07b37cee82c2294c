apiVersion: apps/v1
kind: Deployment
metadata:
  name: coinperm-worker
spec:
  # There is no count of replicas here, so that applying this again does not undo kubectl scale.
  selector:
    matchLabels:
      app.kubernetes.io/component: worker
  template:
    metadata:
      labels:
        app.kubernetes.io/component: worker
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict: "true"
    spec:
      # A worker hands in what it has within two seconds of SIGTERM.
      terminationGracePeriodSeconds: 10
      tolerations:
        - {key: cloud.google.com/gke-spot, operator: Exists, effect: NoSchedule}
        - {key: kubernetes.azure.com/scalesetpriority, operator: Exists, effect: NoSchedule}
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: worker
          image: coinperm
          args: [worker, --patience=10m]
          env:
            - name: COINPERM_COORDINATOR
              value: https://coinperm:7625
            - name: COINPERM_TOKEN
              valueFrom:
                secretKeyRef: {name: coinperm, key: worker-token}
            - name: COINPERM_PIN
              valueFrom:
                secretKeyRef: {name: coinperm, key: pin}
            # Faulty hardware is then shut out by node, whichever pod runs there.
            - name: COINPERM_ID
              valueFrom:
                fieldRef: {fieldPath: spec.nodeName}
          # The number of threads follows the CPU limit.
          resources:
            requests: {cpu: "2", memory: 128Mi}
            limits: {cpu: "2", memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
