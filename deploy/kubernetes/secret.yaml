# fill-secret.sh puts the keys in, and the pods wait until it has. Applying this again leaves them alone.
apiVersion: v1
kind: Secret
metadata:
  name: coinperm
type: Opaque
