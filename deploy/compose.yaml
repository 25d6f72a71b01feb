# docs/deploying.md says what to put in the .env file beside this one.
name: arena

x-arena: &arena
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    ARENA_PUBLIC_URL: ${ARENA_PUBLIC_URL:?the site's https:// address}
    ARENA_SECRET_KEY: ${ARENA_SECRET_KEY:?50 or more random characters}
    DATABASE_URL: postgres://arena:${POSTGRES_PASSWORD:?letters and digits}@postgres/arena
    REDIS_URL: redis://redis:6379/0
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

services:
  proxy:
    image: caddy:2
    # Caddy would read a trailing slash as the only path to serve.
    command: sh -c 'ARENA_PUBLIC_URL=$${ARENA_PUBLIC_URL%/} exec caddy run --config /etc/caddy/Caddyfile'
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      ARENA_PUBLIC_URL: ${ARENA_PUBLIC_URL}
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

  web:
    <<: *arena
    command: arena serve --host 0.0.0.0 --port 8000 --tls-port 0
    ulimits:
      nofile: 65536
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')
      interval: 10s
      start_period: 60s

  worker:
    <<: *arena
    command: arena worker
    cpu_shares: 128 # An eighth of the others', so that a run never holds up a ladder's move.

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: arena
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username arena
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    command: redis-server --save ""
    restart: unless-stopped

networks:
  default:
    # Without it Docker relays IPv6 visitors from its own address, so they share one rate limit.
    enable_ipv6: ${ARENA_IPV6:-true}

volumes:
  certificates:
  database:
