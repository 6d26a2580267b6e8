# The volume is named after this, so renaming or moving the folder keeps the data.
name: lorem-bot

services:
  bot:
    build: .
    env_file:
      - path: .env
        required: false  # `setup` below writes it
    # These win over .env, whose paths are the host's.
    environment:
      LOREM_DATA_DIR: /data
      LOREM_CORPORA_DIR: /corpora
    volumes:
      - data:/data
      - type: bind
        source: ${LOREM_CORPORA_DIR:-./my-corpora}
        target: /corpora
        read_only: true
    restart: unless-stopped
    init: true
    stop_grace_period: 30s
    healthcheck:
      test: [CMD, lorem, health]
      interval: 30s
      timeout: 10s
      start_period: 60s
    logging:
      driver: json-file
      options:
        max-size: 10m
        max-file: "3"
    mem_limit: 1g
    read_only: true
    tmpfs:
      - /tmp:size=16m
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  # Writes .env on the host, and runs only when named: docker compose run --rm setup
  setup:
    build: .
    profiles: [setup]
    command: [lorem, setup]
    # Root, since the folder is yours and the volume is the bot's. The file that it writes is yours.
    user: "0:0"
    working_dir: /checkout
    volumes:
      - .:/checkout
      - data:/data:ro  # to see whether the database already has a key
    init: true
    read_only: true
    cap_drop: [ALL]
    cap_add: [CHOWN, DAC_OVERRIDE]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
