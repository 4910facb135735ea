# A whole fleet on one host, on the sim provider. See docs/operations/deploy.md.
name: berth

x-berth: &berth
  image: berth:0.1.0
  pull_policy: never # built from the Dockerfile beside this file
  volumes: ["./berth.yaml:/etc/berth/berth.yaml:ro"]
  depends_on: [kafka]
  restart: unless-stopped
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  # Whoever can reach this broker is an administrator, so its port is not published.
  kafka:
    # A lone 4.3 or 4.4 broker that is killed can leave a transaction open for good: see docs/operations/failover.md.
    image: apache/kafka:4.2.2
    environment:
      CLUSTER_ID: YmVydGgtY29tcG9zZS0wMQ
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      # With no replica, a write must be on disk before it is acknowledged.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
    volumes: ["kafka:/var/lib/kafka/data"]
    restart: unless-stopped

  gateway:
    <<: *berth
    command: gateway --config /etc/berth/berth.yaml --host 0.0.0.0
    environment:
      BERTH_TOKEN: ${BERTH_TOKEN:?set it to a secret of your own}
    ports: ["127.0.0.1:8470:8470"]
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/8470; printf 'GET /readyz HTTP/1.0\\r\\n\\r\\n' >&3; read -r _ status _ <&3; [[ $$status == 200 ]]"]
      interval: 5s
      start_period: 2m

  worker:
    <<: *berth
    command: worker --config /etc/berth/berth.yaml --host 0.0.0.0
    deploy: {replicas: 2}

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../monitoring/berth.rules.yml:/etc/monitoring/berth.rules.yml:ro
    ports: ["127.0.0.1:9090:9090"]
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/berth.json
    volumes:
      - ./grafana-datasource.yml:/etc/grafana/provisioning/datasources/prometheus.yml:ro
      - ../monitoring/dashboard.json:/etc/grafana/berth.json:ro
    ports: ["127.0.0.1:3000:3000"]
    restart: unless-stopped

volumes:
  kafka:
