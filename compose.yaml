# Countersign on PostgreSQL. See docs/operations.md.
services:
  countersign:
    build: .
    restart: unless-stopped
    stop_grace_period: 25s
    ports: ["127.0.0.1:3000:3000"]
    env_file:
      - { path: .env, required: false } # COUNTERSIGN_NAME, COUNTERSIGN_PUBLIC_URL, COUNTERSIGN_SECRET_…
    environment:
      COUNTERSIGN_DATABASE_URL: postgresql://countersign@postgres/countersign
      PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    depends_on:
      postgres: { condition: service_healthy }

  postgres:
    image: docker.io/library/postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: countersign
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes: ["store:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, which stays closed while the image is still setting the database up.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, countersign]
      interval: 2s
      retries: 30

volumes:
  store:
