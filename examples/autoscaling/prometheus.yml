global:
  scrape_interval: 1s
  evaluation_interval: 1s

rule_files: [rules.yml]

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["127.0.0.1:9093"]

scrape_configs:
  - job_name: web
    metrics_path: /metrics.txt
    static_configs:
      - targets: ["127.0.0.1:9080"]
