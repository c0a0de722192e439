services:
  abreast:
    build:
      context: .
      args:
        - PIP_EXTRA_INDEX_URL
    init: true
    restart: unless-stopped
    ports:
      # Loopback only: whoever reaches the port can read every document.
      - "127.0.0.1:${ABREAST_PORT:-8000}:8000"
    environment:
      - ABREAST_LLM_PROVIDER
      - ABREAST_LLM_BASE_URL
      - ABREAST_LLM_MODEL
      - ABREAST_LLM_API_KEY
      - ABREAST_LLM_TIMEOUT
      - ABREAST_LLM_MAX_TOKENS
      - ABREAST_LLM_CONTEXT_TOKENS
    extra_hosts:
      # The name by which the container reaches a model server on this computer.
      - host.docker.internal:host-gateway
    volumes:
      - data:/data
      - models:/models

volumes:
  data:
  models:
