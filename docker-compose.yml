# Prophet as a service. Settings go in a file called .env beside this one: see docs/operating.md.

x-prophet: &prophet
  build: .
  init: true
  restart: unless-stopped
  environment:
    PROPHET_DATABASE_URL: postgres://prophet@database:5432/prophet
    PGPASSWORD: ${POSTGRES_PASSWORD:?put a long random POSTGRES_PASSWORD in .env}
    PROPHET_BROKER_URL: redis://broker:6379/0
    # Passed on only if they are set.
    PROPHET_PUBLIC_URL:
    PROPHET_PROXIES:
    PROPHET_EMAIL_URL:
    PROPHET_EMAIL_FROM:
    PROPHET_SECRET_KEY:
    PROPHET_THREADS:
    PROPHET_RETENTION_DAYS:
    PROPHET_MAX_ACTIVE_JOBS:
    PROPHET_MAX_DISK_MB:
    PROPHET_MIN_FREE_MB:
    PROPHET_MAX_EMAILS_PER_RECIPIENT:
    PROPHET_MAX_EMAILS_PER_CLIENT:
    PROPHET_LEASE_SECONDS:
  volumes:
    - data:/data
    - compiled:/home/prophet/.cache
  depends_on:
    database:
      condition: service_healthy
    broker:
      condition: service_healthy

x-health: &health
  interval: 30s
  timeout: 20s
  start_period: 60s

services:
  web:
    <<: *prophet
    command: [prophet, web]
    ports:
      - "127.0.0.1:8000:8000"
    healthcheck:
      <<: *health
      test: [CMD, prophet, health, web]

  worker:
    <<: *prophet
    command: [prophet, worker]
    # Here and not in --scale, which the next `up` would forget.
    deploy:
      replicas: ${WORKERS:-1}
    healthcheck:
      <<: *health
      test: [CMD, prophet, health, worker]

  sweep:
    <<: *prophet
    command: [prophet, sweep]
    healthcheck:
      <<: *health
      test: [CMD, prophet, health, sweep]

  # Keeps nothing on disk: the database is the record, and lost messages are sent again.
  broker:
    image: redis:7-alpine
    command: [redis-server, --save, "", --appendonly, "no"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  database:
    image: postgres:15-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: prophet
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put a long random POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, prophet]
      interval: 5s

volumes:
  data:
  compiled:
  database:
