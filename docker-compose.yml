# The site is at http://localhost:8000, and the mail it sends at http://localhost:8025.
# For a real site, set TURFBOOK_URL, EMAIL_URL and POSTGRES_PASSWORD in a .env file.
# Any other setting of docs/hosting.md can go there too.

# The volumes are named after this. Left out, it would be the folder's name, and a new version
# unpacked into another folder would start an empty site.
name: turfbook

x-turfbook: &turfbook
  build: .
  init: true
  env_file:
    - { path: .env, required: false }
  environment:
    DATABASE_URL: postgres://turfbook@postgres/turfbook
    PGPASSWORD: ${POSTGRES_PASSWORD:-turfbook}
    REDIS_URL: redis://redis:6379/0
    EMAIL_URL: ${EMAIL_URL:-}
    # Used only with no EMAIL_URL, and while TURFBOOK_URL is on this machine.
    TURFBOOK_TRIAL_EMAIL_URL: smtp://mailpit:1025
    TURFBOOK_URL: ${TURFBOOK_URL:-http://localhost:8000}
    TURFBOOK_PULSE_FILE: /tmp/pulse
  volumes:
    - data:/data
  logging:
    driver: local

x-job: &job
  restart: unless-stopped
  # Long enough to finish the mail in hand.
  stop_grace_period: 30s
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }
  healthcheck:
    test: [CMD-SHELL, 'find "$$TURFBOOK_PULSE_FILE" -mmin -1 | grep -q .']
    interval: 15s
    start_period: 60s

services:
  migrate:
    <<: *turfbook
    command: turfbook migrate --no-input
    depends_on:
      postgres-password: { condition: service_completed_successfully }

  web:
    <<: *turfbook
    command: turfbook serve --host 0.0.0.0 --no-jobs --processes ${WEB_PROCESSES:-2}
    restart: unless-stopped
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      migrate: { condition: service_completed_successfully }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 60s

  worker:
    <<: [*turfbook, *job]
    command: celery -A config.celery worker --concurrency 2

  beat:
    <<: [*turfbook, *job]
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

  # The image reads POSTGRES_PASSWORD only as it makes the database. This applies a later one.
  postgres-password:
    image: postgres:17
    # The server trusts connections from its own loopback.
    network_mode: service:postgres
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-turfbook}
    command:
      - sh
      - -c
      - >-
        echo "ALTER ROLE turfbook PASSWORD :'password'" |
        psql -h 127.0.0.1 -U turfbook -v ON_ERROR_STOP=1 -v password="$$POSTGRES_PASSWORD"
    tmpfs: /var/lib/postgresql/data
    depends_on:
      postgres: { condition: service_healthy }

  redis:
    image: redis:7
    # It holds nothing worth keeping: the database says what is due.
    command: redis-server --save ""
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  mailpit:
    image: axllent/mailpit
    restart: unless-stopped
    ports:
      - 127.0.0.1:8025:8025
    healthcheck:
      test: [CMD, /mailpit, readyz]
      interval: 15s

volumes:
  data:
  postgres:
