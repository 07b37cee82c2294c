apiVersion: v1
kind: Service
metadata:
  name: coinperm
spec:
  selector:
    app.kubernetes.io/component: coordinator
  ports:
    - name: grpc
      port: 7625
    - name: dashboard
      port: 8080
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: coinperm-coordinator
spec:
  # One process owns a state folder.
  replicas: 1
  serviceName: coinperm
  selector:
    matchLabels:
      app.kubernetes.io/component: coordinator
  template:
    metadata:
      labels:
        app.kubernetes.io/component: coordinator
    spec:
      automountServiceAccountToken: false
      # The Service would otherwise add variables that begin with COINPERM_.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        fsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: coordinator
          image: coinperm
          args:
            - coordinator
            - --listen=0.0.0.0:7625
            - --http=0.0.0.0:8080
            - --advertise=coinperm
            - --tls-cert=/tls/tls.crt
            - --tls-key=/tls/tls.key
          env:
            - name: COINPERM_TOKEN
              valueFrom:
                secretKeyRef: {name: coinperm, key: token}
            # These two are for the readiness probe and for kubectl exec.
            - name: COINPERM_PIN
              valueFrom:
                secretKeyRef: {name: coinperm, key: pin}
            - name: COINPERM_COORDINATOR
              value: https://localhost:7625
          ports:
            - {name: grpc, containerPort: 7625}
            - {name: dashboard, containerPort: 8080}
          # The kubelet's own gRPC probe does not speak TLS.
          readinessProbe:
            exec:
              command: [coinperm, status]
            timeoutSeconds: 20
          livenessProbe:
            tcpSocket:
              port: grpc
            initialDelaySeconds: 10
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: state, mountPath: /state}
            - {name: tls, mountPath: /tls, readOnly: true}
      volumes:
        - name: tls
          secret:
            secretName: coinperm
            items:
              - {key: tls.crt, path: tls.crt}
              - {key: tls.key, path: tls.key}
  volumeClaimTemplates:
    # SQLite wants a block volume, not NFS.
    - metadata:
        name: state
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 10Gi
