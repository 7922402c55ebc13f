x-termloom: &termloom
  build: .
  restart: unless-stopped
  # For further settings.
  env_file:
    - path: .env
      required: false
  environment:
    TERMLOOM_DATABASE_URL: postgresql://termloom@postgres/termloom
    # Apart from the URL, so that it needs no escaping.
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD, for instance in a file named .env}
  depends_on:
    postgres:
      condition: service_healthy

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: termloom
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, termloom]
      interval: 5s

  web:
    <<: *termloom
    command: [web, --host, 0.0.0.0]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 30s

  worker:
    <<: *termloom
    command: [worker]
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://web:8000/readyz')"]
      start_period: 60s

volumes:
  database:
