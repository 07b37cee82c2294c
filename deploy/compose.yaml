# From this folder: docker compose up --build --detach --scale worker=3

x-common: &common
  image: ${COINPERM_IMAGE:-coinperm}
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  coordinator:
    <<: *common
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command: coordinator --listen 0.0.0.0:7625 --advertise coordinator --join-file /join/join --http 0.0.0.0:8080
    environment:
      COINPERM_COORDINATOR: https://coordinator:7625
      # Left empty, a token is made in the volume.
      COINPERM_TOKEN: ${COINPERM_TOKEN:-}
    volumes:
      - state:/state
      - join:/join
    ports:
      - 127.0.0.1:${COINPERM_DASHBOARD_PORT:-8080}:8080
    healthcheck:
      test: [CMD, coinperm, status]
      interval: 5s
      timeout: 20s
      start_period: 20s

  worker:
    <<: *common
    command: worker --join /join/join
    # Workers see the pin and the worker token, and nothing of the state.
    volumes:
      - join:/join:ro
    depends_on:
      coordinator:
        condition: service_healthy

volumes:
  state:
  join:
