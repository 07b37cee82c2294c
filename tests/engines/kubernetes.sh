#!/bin/bash
# The manifests against a real API server, where no pod runs, and their Secret against real processes.
# shellcheck source=tests/engines/common.sh
source "$(dirname "$0")/common.sh"
debian_packages jq openssl
conda_packages kubernetes kubernetes-server=1.34 kubernetes-client=1.34 etcd
build

background etcd etcd --data-dir etcd --listen-client-urls http://127.0.0.1:23790 --advertise-client-urls http://127.0.0.1:23790 \
    --listen-peer-urls http://127.0.0.1:23800
openssl genrsa -out accounts.key 2048
token=$(openssl rand -hex 16)
tenant_token=$(openssl rand -hex 16)
printf '%s\n' "$token,test,test,system:masters" "$tenant_token,tenant,tenant" >tokens.csv
background apiserver kube-apiserver --etcd-servers http://127.0.0.1:23790 --bind-address 127.0.0.1 --secure-port 26443 \
    --advertise-address 127.0.0.1 --endpoint-reconciler-type none --token-auth-file tokens.csv --cert-dir certificates \
    --service-account-key-file accounts.key --service-account-signing-key-file accounts.key --service-account-issuer test \
    --service-cluster-ip-range 10.96.0.0/24 --authorization-mode RBAC
export KUBECONFIG=$work/kubeconfig KUBECACHEDIR=$work/cache
kubectl config set-cluster test --server https://127.0.0.1:26443 --certificate-authority certificates/apiserver.crt
kubectl config set-credentials test --token "$token"
kubectl config set-context test --cluster test --user test --namespace search
kubectl config use-context test
within 120 kubectl get --raw /readyz

# A pod that breaks the strictest security profile gives a warning, and here a warning is an error.
kubectl create namespace search
kubectl label namespace search pod-security.kubernetes.io/warn=restricted
apply() { kubectl apply --warnings-as-errors --validate=strict --kustomize "$@"; }

# A tenant has every right in one namespace, and none beyond it.
kubectl create role tenant --verb '*' --resource '*.*'
kubectl create rolebinding tenant --role tenant --user tenant
kubectl config set-credentials tenant --token "$tenant_token"
within 30 kubectl auth can-i create secrets --user tenant
apply "$root/deploy/kubernetes" --user tenant
"$root/deploy/kubernetes/fill-secret.sh" --user tenant
kubectl scale deployment coinperm-worker --replicas 20

cp -R "$root/deploy/kubernetes" manifests
sed -i -e 's/^# components:/components:/' -e 's/^#   - low-priority/  - low-priority/' manifests/kustomization.yaml
apply manifests
class=$(kubectl get deployment coinperm-worker --output 'jsonpath={.spec.template.spec.priorityClassName}')
expect "the workers' priority, if asked for," "$(kubectl get priorityclass "$class" --output 'jsonpath={.value}')" -10
expect "the number of workers" "$(kubectl get deployment coinperm-worker --output 'jsonpath={.spec.replicas}')" 20

for key in token worker-token pin tls.crt tls.key; do
    kubectl get secret coinperm --output json | jq -j ".data[\"$key\"] | @base64d" >"$key"
done
COINPERM_TOKEN=$(<token) start_coordinator --tls-cert tls.crt --tls-key tls.key
remote=(--coordinator "$address" --pin "$(<pin)" --state elsewhere)
"$coinperm" submit --size 3 --name job --token-file token "${remote[@]}" >/dev/null
"$coinperm" worker --exit-when-idle --token-file worker-token "${remote[@]}"
expect "the count with the Secret's keys" "$("$coinperm" status job --json | jq -r .perfect)" 10944
expect "the count with the Secret's certificate as --ca-cert" \
    "$("$coinperm" status job --coordinator "localhost:${address##*:}" --ca-cert tls.crt --token-file token --json | jq -r .perfect)" 10944
