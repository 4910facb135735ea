groups:
  - name: web
    rules:
      - alert: WebBusy
        expr: web_queue_length > 100
        labels: {trigger: web-load, direction: out}
      - alert: WebIdle
        expr: web_queue_length < 10
        labels: {trigger: web-load, direction: in}
