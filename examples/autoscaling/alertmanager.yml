route:
  receiver: nobody
  routes:
    - matchers: [trigger = web-load]
      receiver: web-load
      group_by: [alertname]
      group_wait: 0s
      # Each notification is at most one step, so these set the pace, as far as the trigger's cooldown allows.
      group_interval: 1s
      repeat_interval: 1s

receivers:
  - name: nobody
  - name: web-load
    webhook_configs:
      - url: http://127.0.0.1:8470/v1/triggers/web-load
        send_resolved: false
        http_config:
          authorization: {credentials_file: alerts.token}
