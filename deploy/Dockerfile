# From the top of the repository: docker build -f deploy/Dockerfile -t coinperm .

# Any image with Rust 1.94 or later, a C compiler and a static C library.
ARG BUILDER=rust:1-bookworm
FROM ${BUILDER} AS build
WORKDIR /source
# Results record this. Give it with --build-arg COINPERM_COMMIT=$(git rev-parse HEAD).
ARG COINPERM_COMMIT
COPY . .
RUN deploy/build-static.sh && mkdir -p /image/state /image/join

FROM scratch
COPY --from=build /source/dist/coinperm /bin/coinperm
# A new volume takes the owner of the folder that it is mounted on.
COPY --from=build --chown=65532:65532 /image/ /
USER 65532:65532
ENV PATH=/bin COINPERM_STATE=/state
WORKDIR /state
EXPOSE 7625 8080
ENTRYPOINT ["coinperm"]
CMD ["--help"]
