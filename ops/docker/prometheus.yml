global: {scrape_interval: 15s}
rule_files: [../monitoring/berth.rules.yml]
scrape_configs:
  - job_name: berth
    # A service's name resolves to each of its replicas.
    dns_sd_configs:
      - {names: [gateway], type: A, port: 8470, refresh_interval: 10s}
      - {names: [worker], type: A, port: 8472, refresh_interval: 10s}
