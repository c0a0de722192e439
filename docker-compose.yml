# One container by default, and several with the profile `machines`. See docs/machines.md.

x-settings: &settings
  ABREAST_ALLOWED_HOSTS:
  ABREAST_METRICS_TOKEN:
  ABREAST_LLM_PROVIDER:
  ABREAST_LLM_BASE_URL:
  ABREAST_LLM_MODEL:
  ABREAST_LLM_API_KEY:
  ABREAST_LLM_TIMEOUT:
  ABREAST_LLM_MAX_TOKENS:
  ABREAST_LLM_CONTEXT_TOKENS:

# The image runs as the user `abreast`, and its health check asks /health.
x-image: &image
  build:
    context: .
    args:
      - PIP_EXTRA_INDEX_URL
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  extra_hosts:
    # The name by which a container reaches a model server on this computer.
    - host.docker.internal:host-gateway

x-machine: &machine
  <<: *image
  profiles: [machines]
  deploy:
    replicas: 2
  environment:
    <<: *settings
    ABREAST_DATABASE_URL: postgresql://abreast@postgres/abreast
    # Apart from the URL, so that none of its characters needs escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:-}
    ABREAST_CHROMA_URL: http://chroma:8000
    ABREAST_RUN_JOBS: "false"
  networks: [default, stores]
  volumes:
    - files:/data
    - models:/models
  depends_on:
    postgres:
      condition: service_healthy
    chroma:
      condition: service_healthy
    prepare:
      condition: service_completed_successfully

services:
  abreast:
    <<: *image
    ports:
      # Loopback only: for others, put a proxy with HTTPS in front.
      - "127.0.0.1:${ABREAST_PORT:-8000}:8000"
    environment: *settings
    volumes:
      - data:/data
      - models:/models

  server:
    <<: *machine
    ports:
      - "127.0.0.1:8001-8002:8000"

  worker:
    <<: *machine
    command: [worker, --port, "8000"]

  prepare:
    <<: *image
    profiles: [machines]
    command: [prepare]
    restart: "no"
    healthcheck:
      disable: true
    volumes:
      - models:/models

  postgres:
    image: postgres:17
    profiles: [machines]
    user: postgres
    restart: unless-stopped
    stop_grace_period: 30s
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: abreast
      # Without one, PostgreSQL refuses to start and says so.
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    networks: [stores]
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=abreast]
      interval: 5s
      retries: 12

  # From Abreast's own image, so that the server has the client's version and is not root.
  chroma:
    <<: *image
    profiles: [machines]
    entrypoint: [chroma, run, --path, /data, --host, 0.0.0.0, --port, "8000"]
    networks: [stores]
    volumes:
      - vectors:/data
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.urlopen('http://127.0.0.1:8000/api/v2/heartbeat', timeout=5)
      interval: 10s
      start_period: 1m

networks:
  # Chroma has no log-in, so neither store can be reached from outside.
  stores:
    internal: true

volumes:
  data:
  models:
  files:
  database:
  vectors:
