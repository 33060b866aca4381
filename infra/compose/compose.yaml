# Temporal on PostgreSQL, S3 and workers on one host. docs/fleet.md shows how to start it.
# Temporal has no authentication here, so every published port is on loopback.
name: spellsweep

x-s3-keys: &s3-keys
  AWS_ACCESS_KEY_ID: ${AWS_ACCESS_KEY_ID:?set it in infra/compose/.env}
  AWS_SECRET_ACCESS_KEY: ${AWS_SECRET_ACCESS_KEY:?set it in infra/compose/.env}

x-worker: &worker
  build: { context: ../.., dockerfile: infra/Dockerfile }
  restart: unless-stopped
  init: true
  # Longer than the worker's --grace, so that it can hand back its shard.
  stop_grace_period: 30s
  depends_on:
    namespace: { condition: service_completed_successfully }
    bucket: { condition: service_completed_successfully }
  environment: &worker-environment
    <<: *s3-keys
    TEMPORAL_ADDRESS: temporal:7233
    AWS_ENDPOINT_URL: http://s3:8333
    HF_TOKEN:
    OPENAI_API_KEY:
    OPENAI_BASE_URL:
    SPELLSWEEP_SERVER_KEY:
    SPELLSWEEP_SERVER_URL:
    SPELLSWEEP_WEBHOOK_URL:
  volumes: [cache:/cache]

services:
  postgres:
    image: postgres:16
    restart: unless-stopped
    environment:
      POSTGRES_USER: temporal
      POSTGRES_PASSWORD: &postgres-password ${POSTGRES_PASSWORD:?set it in infra/compose/.env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      # Over TCP: the server that initialises the database listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=temporal]
      interval: 2s
      retries: 60

  schema:
    image: temporalio/admin-tools:1.31.0
    depends_on:
      postgres: { condition: service_healthy }
    environment:
      SQL_PASSWORD: *postgres-password
    volumes: [./temporal-schema.sh:/temporal-schema.sh:ro]
    entrypoint: [sh, /temporal-schema.sh]

  temporal:
    image: temporalio/server:1.31.0
    restart: unless-stopped
    depends_on:
      schema: { condition: service_completed_successfully }
    environment:
      DB: postgres12
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: temporal
      POSTGRES_PWD: *postgres-password
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /temporal-settings.yaml
      TEMPORAL_VERSION_CHECK_DISABLED: '1'
    volumes: [./temporal-settings.yaml:/temporal-settings.yaml:ro]
    ports: ['127.0.0.1:7233:7233']

  namespace:
    image: temporalio/admin-tools:1.31.0
    depends_on: [temporal]
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    volumes: [./temporal-namespace.sh:/temporal-namespace.sh:ro]
    entrypoint: [sh, /temporal-namespace.sh]

  ui:
    image: temporalio/ui:2.49.1
    restart: unless-stopped
    depends_on: [temporal]
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_NOTIFY_ON_NEW_VERSION: 'false'
    ports: ['127.0.0.1:8233:8080']

  s3:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    # Only the S3 port asks for keys, so SeaweedFS's other parts stay on the container's loopback.
    command:
      - server
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -master.peers=none
      - -master.telemetry=false
      - -master.volumePreallocate=false
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port.iceberg=0
    environment: *s3-keys
    volumes: [s3:/data]
    ports: ['127.0.0.1:8333:8333']
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:8333/healthz']
      interval: 2s
      retries: 60

  bucket:
    image: chrislusf/seaweedfs:4.18
    network_mode: service:s3
    depends_on:
      s3: { condition: service_healthy }
    entrypoint: [sh, -c, 'echo s3.bucket.create -name sweeps | weed shell -master=127.0.0.1:9333']

  control:
    <<: *worker
    command: [worker, --control]

  cpu-pool:
    <<: *worker
    command: [worker, --pool, default]

  gpu-pool:
    <<: *worker
    profiles: [gpu]
    environment:
      <<: *worker-environment
      SPELLSWEEP_DEVICE: cuda
    command: [worker, --pool, gpu, --gpus-per-worker, '1']
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: all, capabilities: [gpu] }]

volumes:
  cache:
  postgres:
  s3:
