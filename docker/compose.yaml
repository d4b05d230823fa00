name: minefleet

# No `image`: builds that run side by side must not write one tag. They share their layers.
x-minefleet: &minefleet
  pull_policy: build
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  restart: unless-stopped
  # The practice world may take 30 s to save.
  stop_grace_period: 1m
  logging:
    driver: local

x-redis-url: &redis-url
  MINEFLEET_REDIS_URL: redis://:${REDIS_PASSWORD:?Set it in .env}@redis:6379/0

x-worker: &worker
  <<: *minefleet
  environment: *redis-url
  volumes: ["sign-ins:/home/minefleet/.cache/minefleet/sign-ins"]
  depends_on:
    orchestrator:
      condition: service_healthy

services:
  redis:
    image: redis:8
    # The password goes in on stdin, which keeps it out of the process list. With `exec`, the
    # signal to stop reaches Redis and not the shell.
    command:
      - sh
      - -c
      - |
        exec docker-entrypoint.sh redis-server - --appendonly yes --appendfsync always <<END
        requirepass $$REDISCLI_AUTH
        END
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Set it in .env}
    volumes: ["redis:/data"]
    init: true
    restart: unless-stopped
    stop_grace_period: 1m
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 5s

  # Shares the settings, and runs the thinking loop, Flower and the dashboard.
  orchestrator:
    <<: *minefleet
    command: ["up", "/etc/minefleet/fleet.toml"]
    # For the models' keys, whatever their names. Workers call no model, and get none.
    env_file:
      - path: .env
        required: false
    environment:
      <<: *redis-url
      MINEFLEET_SERVER: ${SERVER:?Set it in .env}:25565
      MINEFLEET_RCON: ${SERVER}:25575
      MINEFLEET_RCON_PASSWORD: ${RCON_PASSWORD:?Set it in .env}
      MINEFLEET_WEB_PASSWORD: ${WEB_PASSWORD:?Set it in .env}
    volumes: ["./fleet.toml:/etc/minefleet/fleet.toml:ro", "orchestrator:/data"]
    ports: ["127.0.0.1:5555:5555", "127.0.0.1:8080:8080"]
    depends_on:
      redis:
        condition: service_healthy
      practice:
        condition: service_healthy
        required: false
      minecraft:
        condition: service_healthy
        required: false

  alice:
    <<: *worker
    command: ["worker", "alice"]
    healthcheck:
      test: ["CMD", "minefleet", "health", "alice"]

  bob:
    <<: *worker
    command: ["worker", "bob"]
    healthcheck:
      test: ["CMD", "minefleet", "health", "bob"]

  practice:
    <<: *minefleet
    profiles: ["practice"]
    command: ["world", "--listen", "0.0.0.0", "--port", "25565", "--rcon-port", "25575"]
    environment:
      MINEFLEET_RCON_PASSWORD: ${RCON_PASSWORD}
    volumes: ["practice:/data"]
    ports: ["127.0.0.1:25565:25565"]
    healthcheck:
      test: ["CMD", "python", "-c", "import socket; socket.create_connection(('127.0.0.1', 25565))"]

  minecraft:
    image: itzg/minecraft-server
    profiles: ["minecraft"]
    environment:
      EULA: ${EULA:-}
      VERSION: 1.21.4
      # Anyone who reaches an offline server can take any name, so its port stays on loopback.
      ONLINE_MODE: "false"
      SPAWN_PROTECTION: "0"
      RCON_PASSWORD: ${RCON_PASSWORD}
    volumes: ["minecraft:/data"]
    ports: ["127.0.0.1:25565:25565"]
    restart: unless-stopped
    stop_grace_period: 2m

volumes:
  sign-ins:
  redis:
  orchestrator:
  practice:
  minecraft:
