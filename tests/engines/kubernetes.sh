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
echo "$token,test,test,system:masters" >tokens.csv
background apiserver kube-apiserver --etcd-servers http://127.0.0.1:23790 --bind-address 127.0.0.1 --secure-port 26443 \
    --advertise-address 127.0.0.1 --endpoint-reconciler-type none --token-auth-file tokens.csv --cert-dir certificates \
    --service-account-key-file accounts.key --service-account-signing-key-file accounts.key --service-account-issuer test \
    --service-cluster-ip-range 10.96.0.0/24
export KUBECONFIG=$work/kubeconfig KUBECACHEDIR=$work/cache
kubectl config set-cluster test --server https://127.0.0.1:26443 --certificate-authority certificates/apiserver.crt
kubectl config set-credentials test --token "$token"
kubectl config set-context test --cluster test --user test --namespace search
kubectl config use-context test
within 120 kubectl get --raw /readyz

# A pod that breaks the strictest security profile gives a warning, and here a warning is an error.
kubectl create namespace search
kubectl label namespace search pod-security.kubernetes.io/warn=restricted
apply() { kubectl apply --warnings-as-errors --validate=strict --kustomize "$root/deploy/kubernetes"; }
apply
"$root/deploy/kubernetes/fill-secret.sh"
kubectl scale deployment coinperm-worker --replicas 20
apply
expect "the number of workers" "$(kubectl get deployment coinperm-worker --output 'jsonpath={.spec.replicas}')" 20

for key in token worker-token pin tls.crt tls.key; do
    kubectl get secret coinperm --output json | jq -j ".data[\"$key\"] | @base64d" >"$key"
done
COINPERM_TOKEN=$(<token) start_coordinator --tls-cert tls.crt --tls-key tls.key
remote=(--coordinator "$address" --pin "$(<pin)" --state elsewhere)
"$coinperm" submit --size 3 --name job --token-file token "${remote[@]}" >/dev/null
"$coinperm" worker --exit-when-idle --token-file worker-token "${remote[@]}"
expect "the count with the Secret's keys" "$("$coinperm" status job --json | jq -r .perfect)" 10944
