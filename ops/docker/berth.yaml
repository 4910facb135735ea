kafka:
  bootstrap.servers: kafka:9092
topics:
  partitions: 4
providers:
  sim: {type: sim, latency: 500ms}
