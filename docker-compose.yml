# The site is at http://localhost:8000, and the mail it sends at http://localhost:8025.
# For a real site, set TURFBOOK_URL, EMAIL_URL and POSTGRES_PASSWORD in a .env file.
x-turfbook: &turfbook
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://turfbook:${POSTGRES_PASSWORD:-turfbook}@postgres/turfbook
    REDIS_URL: redis://redis:6379/0
    EMAIL_URL: ${EMAIL_URL:-smtp://mailpit:1025}
    EMAIL_FROM: ${EMAIL_FROM:-}
    DISCORD_CLIENT_ID: ${DISCORD_CLIENT_ID:-}
    DISCORD_CLIENT_SECRET: ${DISCORD_CLIENT_SECRET:-}
    TURFBOOK_URL: ${TURFBOOK_URL:-http://localhost:8000}
    TURFBOOK_PROXIES: ${TURFBOOK_PROXIES:-0}
  volumes:
    - data:/data

x-after-web: &after-web
  depends_on:
    web: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  web:
    <<: *turfbook
    # It migrates the database before it listens, so the jobs wait for it.
    command: turfbook serve --host 0.0.0.0 --no-jobs
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      postgres: { condition: service_healthy }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 60s

  worker:
    <<: [*turfbook, *after-web]
    command: celery -A config.celery worker --concurrency 2

  beat:
    <<: [*turfbook, *after-web]
    command: celery -A config.celery beat

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: turfbook
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-turfbook}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, turfbook]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  mailpit:
    image: axllent/mailpit
    restart: unless-stopped
    ports:
      - 127.0.0.1:8025:8025

volumes:
  data:
  postgres:
