# Copy .env.example to .env, set the token and the password, then: docker compose up -d
services:
  bot:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    env_file: .env
    environment:
      QUITS_BOT_TOKEN: ${QUITS_BOT_TOKEN:?set it in .env}
      QUITS_DATA_DIR: /data
      QUITS_DATABASE_URL: postgresql://quits@postgres/quits
      # Apart from the URL, where a % in it would be read as an escape.
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      # Holds the daily backups, in /data/backups.
      - data:/data
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: quits
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, since the image's first, temporary server answers on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=quits]
      interval: 2s
      retries: 60

volumes:
  data:
  postgres:
