# Workers hold nothing of value, so they give way to every other pod.
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: coinperm-worker
value: -10
preemptionPolicy: Never
