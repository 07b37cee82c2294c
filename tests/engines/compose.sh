#!/bin/bash
# The image and the Compose file, on a real Docker engine: the whole 5×5 census, through three faults.
# shellcheck source=tests/engines/common.sh
source "$(dirname "$0")/common.sh"
docker info >/dev/null 2>&1 || skip "no Docker engine is running"
((EUID == 0)) || skip "making the builder image needs root"
debian_packages debootstrap curl jq
conda_packages compose docker-compose

project=coinperm-test-$$
export COINPERM_IMAGE=$project COINPERM_DASHBOARD_PORT=0
compose() { docker-compose --project-name "$project" --file "$root/deploy/compose.yaml" "$@"; }
ask() { compose exec -T coordinator coinperm "$@"; }
tidy() {
    compose logs --tail 10 2>&1 | cut -c1-200
    compose down --volumes --timeout 5
    docker image rm "$project" "$project-build" "$project-builder"
} 2>/dev/null

# The builder is made from Debian and this machine's Rust, so that the test needs no image registry.
debian_system builder gcc,libc6-dev
sysroot=$(rustc --print sysroot)
cp -R "$sysroot/bin" "$sysroot/lib" builder/usr/local/
mkdir builder/.cargo
cargo vendor --locked --manifest-path "$root/Cargo.toml" builder/vendor 2>vendor.log | sed 's|builder/vendor|/vendor|' >builder/.cargo/config.toml
tar -C builder -c . | docker import - "$project-builder"
rm -r builder
for stage in "--target=build --tag=$project-build" "--tag=$project"; do
    # shellcheck disable=SC2086
    docker build --force-rm --network none $stage --build-arg "BUILDER=$project-builder" --file "$root/deploy/Dockerfile" "$root" >>build.log 2>&1
done
echo "the image has $(docker image inspect --format '{{.Size}}' "$project") bytes"
expect "the image's user" "$(docker image inspect --format '{{.Config.User}}' "$project")" 65532:65532

compose up --detach --no-build --scale worker=3
# Under numbering 2 it would be complete before the faults were over.
ask submit --size 5 --numbering 1 --name census >/dev/null
within 120 holds '.progress.workers == 3 and .perfect != "0"' ask status census

compose cp coordinator:/state/token .
compose cp coordinator:/state/tls-cert.pem .
dashboard() {
    curl --silent --noproxy '*' --cacert tls-cert.pem --output /dev/null --write-out '%{http_code}' "$@" \
        "https://$(compose port coordinator 8080)/runs/census"
}
expect "the dashboard's answer without the token" "$(dashboard)" 401
expect "its answer with it" "$(dashboard --config - <<<"user = anyone:$(<token)")" 200

mapfile -t workers < <(compose ps --quiet worker)
docker kill "${workers[0]}"
docker network disconnect "${project}_default" "${workers[1]}"
within 60 holds '.progress.workers == 1' ask status census
compose restart coordinator
within 60 holds '.status == "running"' ask status census
docker network connect "${project}_default" "${workers[1]}"
within 60 holds '.progress.workers == 2' ask status census

within 1800 holds '.status == "complete"' ask status census
totals='{covered, perfect, perfect_classes}'
expect "the census" "$(ask status census --json | jq -c "$totals")" "$(jq -c "$totals" "$root/results/5x5-0123-perfect.json")"
expect "the coordinator" "$(docker inspect --format '{{.State.Health.Status}}' "$(compose ps --quiet coordinator)")" healthy
