# The first needs a compiler, in case SQLite's driver has no prebuilt binary. Both need the same Node.
ARG BUILD_BASE=docker.io/library/node:22-bookworm
ARG BASE=docker.io/library/node:22-bookworm-slim

FROM ${BUILD_BASE} AS build
WORKDIR /app
COPY . .
RUN node --input-type=module -e 'import { build, install } from "./scripts/set-up.js"; await Promise.all([install(), build()]);' \
  && npm prune --omit=dev --ignore-scripts --offline --no-audit --no-fund \
  && rm -rf .next/cache \
  && mkdir -p /image/prisma \
  && mv package.json bin dist public .next node_modules /image \
  && mv prisma/migrations /image/prisma

FROM ${BASE}
COPY --from=build /image /app
RUN ln -s /app/bin/countersign.js /usr/local/bin/countersign && install -d -o 1000 -g 1000 /data
USER 1000:1000
WORKDIR /data
VOLUME /data
ENV NODE_ENV=production \
  COUNTERSIGN_DATABASE_URL=file:/data/countersign.db \
  COUNTERSIGN_LISTEN_HOST=0.0.0.0 \
  COUNTERSIGN_LISTEN_PORT=3000
EXPOSE 3000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:' + process.env.COUNTERSIGN_LISTEN_PORT + '/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["countersign"]
CMD ["serve"]
