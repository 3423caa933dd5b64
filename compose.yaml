# One server: Caddy for TLS, then Grundy, PostgreSQL and Redis. See docs/deployment.md.
name: grundy

x-grundy: &grundy
  build: .
  init: true
  restart: unless-stopped
  env_file: .env  # For any other setting.
  environment:
    GRUNDY_PUBLIC_URL: https://${SHOP_DOMAIN:?Set SHOP_DOMAIN in .env}
    GRUNDY_TRUSTED_PROXIES: 172.30.77.0/24,fd6b:7a1c:30e4:77::/64
    DATABASE_URL: postgres://grundy:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres/grundy
    REDIS_URL: redis://redis/0
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  web:
    <<: *grundy
    command: serve --only web --host 0.0.0.0
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://localhost:8000/health/ready/")
      start_period: 1m
  worker:
    <<: *grundy
    command: serve --only worker --only beat
  proxy:
    image: caddy:2
    restart: unless-stopped
    configs:
      - source: caddyfile
        target: /etc/caddy/Caddyfile
    ports: ["80:80", "443:443"]
    volumes:
      - certificates:/data
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: grundy
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username grundy
      interval: 5s
  redis:
    image: redis:7
    restart: unless-stopped
    # Nothing in Redis has to survive it.
    command: ["redis-server", "--save", ""]

configs:
  caddyfile:
    content: |
      ${SHOP_DOMAIN} {
        encode zstd gzip
        request_header -*_*
        reverse_proxy web:8000
      }

networks:
  default:
    # Without it, Docker relays IPv6 visitors from its own address, and they share one rate limit.
    enable_ipv6: true
    ipam:
      config:
        - subnet: 172.30.77.0/24
        - subnet: fd6b:7a1c:30e4:77::/64

volumes:
  certificates:
  data:
  database:
