# One container by default, and several with the profile `machines`. See docs/operating.md.

# Taken from your shell or .env: every setting but the four that the image makes itself.
x-settings: &settings {
  ABREAST_ALLOWED_HOSTS, ABREAST_ROOT_PATH, ABREAST_DATABASE_URL, ABREAST_CHROMA_URL,
  ABREAST_RUN_JOBS, ABREAST_HEARTBEAT_SECONDS, ABREAST_GLOSSARY_FILE, ABREAST_LOG_LEVEL,
  ABREAST_LOG_FORMAT, ABREAST_REQUIRE_LOGIN, ABREAST_SESSION_HOURS, ABREAST_METRICS_TOKEN,
  ABREAST_API_KEY, ABREAST_SERVER_URL, ABREAST_MAX_UPLOAD_MB, ABREAST_MAX_REQUEST_MB,
  ABREAST_MAX_PAGES, ABREAST_MAX_TYPESET_PAGES, ABREAST_MAX_MEGAPIXELS, ABREAST_MAX_UNPACKED_MB,
  ABREAST_MAX_TEXT_MB, ABREAST_MAX_READER_MEMORY_MB, ABREAST_MAX_ITEMS, ABREAST_MAX_MEMORIES,
  ABREAST_MAX_QUEUED_DOCUMENTS, ABREAST_MAX_QUEUED_JOBS, ABREAST_MAX_REQUESTS_PER_SECOND,
  ABREAST_MAX_OPEN_REQUESTS, ABREAST_MAX_MESSAGE_LENGTH, ABREAST_MAX_ASPECTS,
  ABREAST_GRID_MAX_DOCUMENTS, ABREAST_GRID_MAX_ASPECTS, ABREAST_PARSE_TIMEOUT,
  ABREAST_CACHED_PASSAGES, ABREAST_EMBEDDER_MODEL, ABREAST_RERANKER_MODEL, ABREAST_READER_MODEL,
  ABREAST_ENTAILMENT_MODEL, ABREAST_CHOOSER_MODEL, ABREAST_DEVICE, ABREAST_THREADS,
  ABREAST_LLM_PROVIDER, ABREAST_LLM_BASE_URL, ABREAST_LLM_MODEL, ABREAST_LLM_API_KEY,
  ABREAST_LLM_TIMEOUT, ABREAST_LLM_RETRIES, ABREAST_LLM_CONCURRENCY, ABREAST_LLM_SCREENING,
  ABREAST_LLM_MAX_TOKENS, ABREAST_LLM_CONTEXT_TOKENS, ABREAST_COMPARISON_ENABLED,
  ABREAST_COMPARISON_SIMILARITY_THRESHOLD, ABREAST_COMPARISON_CHUNKS_PER_DOC,
  ABREAST_COMPARISON_MAX_PAIRS, ABREAST_COMPARISON_MAX_DOCUMENTS, ABREAST_REPETITION_HIGH_THRESHOLD,
  ABREAST_REPETITION_OTHER_DEPTH_THRESHOLD, ABREAST_REPETITION_MEDIUM_THRESHOLD,
  ABREAST_REPETITION_LOW_THRESHOLD, ABREAST_REPETITION_NOVELTY_THRESHOLD,
  ABREAST_REPETITION_CHECK_PARAGRAPHS, ABREAST_REPETITION_CHECK_TABLES,
  ABREAST_REPETITION_CHECK_EQUATIONS, ABREAST_REPETITION_NEVER_SKIP, ABREAST_REPORT_STRUCTURED,
  ABREAST_REPORT_CONCURRENCY, ABREAST_REPORT_PARALLEL_CHAPTERS, ABREAST_REPORT_MAX_DOCUMENTS,
  ABREAST_REPORT_LIBRARY_DOCUMENTS, ABREAST_REPORT_HEARTBEAT_SECONDS,
  ABREAST_REPORT_RESEARCH_ROUNDS, ABREAST_REPORT_TARGET_WORDS, ABREAST_REPORT_MIN_WORDS,
  ABREAST_REPORT_CHAPTERS, ABREAST_REPORT_SIMPLE_CHAPTERS, ABREAST_REPORT_COMPLEX_CHAPTERS,
  ABREAST_REPORT_SECTIONS, ABREAST_REPORT_SECTION_WORDS, ABREAST_REPORT_SECTION_MAX_TOKENS,
  ABREAST_REPORT_MIN_PASSAGES, ABREAST_REPORT_RECENT_SECTIONS, ABREAST_REPORT_SUMMARY_TOKENS,
  ABREAST_REPORT_SUMMARY_COMPRESSION, ABREAST_REPORT_KEY_INSIGHTS, ABREAST_REPORT_CONTEXT_SHARE,
  ABREAST_REPORT_WORDS_PER_CITATION, ABREAST_REPORT_MAX_OVERLAP, ABREAST_REPORT_MIN_COHERENCE,
  ABREAST_REPORT_REGENERATE_WORDS, ABREAST_REPORT_REGENERATE_DENSITY,
  ABREAST_REPORT_REGENERATE_SIMILARITY, ABREAST_REPORT_REGENERATIONS,
  ABREAST_PROXIMITY_EDGE_THRESHOLD, ABREAST_PROXIMITY_MAX_EDGES,
  ABREAST_PROXIMITY_DUPLICATE_THRESHOLD, ABREAST_PROXIMITY_CLUSTERING, ABREAST_PROXIMITY_BATCH_SIZE,
  ABREAST_PROXIMITY_EXACT_ITEMS, ABREAST_PROXIMITY_MAX_ITEMS, ABREAST_PROXIMITY_MAX_ITEM_LENGTH,
  ABREAST_PROXIMITY_MAX_TASK_ITEMS, ABREAST_PROXIMITY_MAX_LIST_LENGTH,
  ABREAST_MEMORY_COMPACTION_THRESHOLD
  }

# The image runs as the user `abreast`, and its health check asks /health.
x-image: &image
  build:
    context: .
    args:
      - PIP_INDEX_URL
      - PIP_EXTRA_INDEX_URL
      - ABREAST_DEVICE
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  extra_hosts:
    # The name by which a container reaches a model server on this computer.
    - host.docker.internal:host-gateway

x-machine: &machine
  <<: *image
  profiles: [machines]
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
      - "127.0.0.1:8001:8000"

  second-server:
    <<: *machine
    ports:
      - "127.0.0.1:8002:8000"

  worker: &worker
    <<: *machine
    command: [worker, --port, "8000"]

  second-worker: *worker

  prepare:
    <<: *image
    profiles: [machines]
    command: [prepare]
    restart: "no"
    environment: *settings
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
