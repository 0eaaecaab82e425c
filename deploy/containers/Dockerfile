# From the project's folder: docker build -f deploy/containers/Dockerfile -t troupe .
FROM debian:12-slim AS build
WORKDIR /source
COPY deploy/install deploy/packages.txt deploy/packages-debian.txt deploy/
RUN deploy/install deploy/packages.txt deploy/packages-debian.txt
COPY . .
RUN deploy/package

FROM debian:12-slim
COPY --from=build /source/build/packages/troupe_*.deb /tmp/
RUN groupadd --system --gid 710 troupe \
    && useradd --system --uid 710 --gid 710 --home-dir /var/lib/troupe troupe \
    && apt-get update \
    && apt-get install -y --no-install-recommends /tmp/troupe_*.deb \
    && rm -rf /tmp/troupe_*.deb /var/lib/apt/lists
USER 710:710
VOLUME /var/lib/troupe
EXPOSE 2181 7710 7711 8080 9090 9091 16000 16010
ENTRYPOINT ["troupe"]
CMD ["serve", "--config", "/etc/troupe/troupe.toml"]
