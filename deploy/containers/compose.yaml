# Three nodes with TLS and logins, on one machine. See docs/operations.md.
#
#   docker compose up --detach
#   docker compose run --rm client shell
x-node: &node
  image: troupe
  restart: unless-stopped
  stop_grace_period: 60s
  command: [serve, --config, /etc/troupe/troupe.toml, --memory, 1G]
  depends_on:
    secure: {condition: service_completed_successfully}
    zookeeper: {condition: service_started}

services:
  # On the first start: makes the certificates, and gives each node its own and no other's.
  secure:
    image: troupe
    build: {context: ../.., dockerfile: deploy/containers/Dockerfile}
    user: root
    entrypoint: [sh, -ec]
    command:
      - |
        [ ! -e /secrets/done ] || exit 0
        rm -rf /secrets/made
        # ZooKeeper publishes no port, and its traffic stays on this machine.
        troupe secure /secrets/made --zookeeper zookeeper:2181 --zookeeper-plain-text \
          --node node1 --node node2 --node node3
        cp -r /secrets/made/nodes/. /secrets/made/users/. /given
        chown -R troupe:troupe /given
        touch /secrets/done
    volumes:
      - authority:/secrets
      - admin:/given/admin
      - node1-settings:/given/node1
      - node2-settings:/given/node2
      - node3-settings:/given/node3

  zookeeper:
    image: zookeeper:3.9
    restart: unless-stopped
    volumes: ["zookeeper-data:/data", "zookeeper-log:/datalog"]

  node1:
    <<: *node
    volumes: ["node1-settings:/etc/troupe:ro", "node1-data:/var/lib/troupe"]
    ports: ["127.0.0.1:16010:16010"]

  node2:
    <<: *node
    volumes: ["node2-settings:/etc/troupe:ro", "node2-data:/var/lib/troupe"]

  node3:
    <<: *node
    volumes: ["node3-settings:/etc/troupe:ro", "node3-data:/var/lib/troupe"]

  client:
    image: troupe
    profiles: [tools]
    environment: {TROUPE_CLIENT_FILE: /admin/client.toml}
    volumes: ["admin:/admin:ro"]
    command: [status]

volumes:
  authority:
  admin:
  zookeeper-data:
  zookeeper-log:
  node1-settings:
  node2-settings:
  node3-settings:
  node1-data:
  node2-data:
  node3-data:
