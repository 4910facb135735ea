# Alerts for one fleet. docs/operations/monitoring.md says what to do about each.
groups:
  - name: berth
    rules:
      - alert: BerthNoGateway
        expr: absent(berth_ready{role="gateway"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No gateway is ready, so nothing is taken or answered over HTTP.

      - alert: BerthNoWorker
        expr: absent(berth_ready{role="worker"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No worker is ready, so requests may be waiting undecided.

      - alert: BerthKafkaUnreachable
        expr: berth_kafka_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach Kafka."

      - alert: BerthStalled
        expr: sum(max by (state) (berth_machines{state=~"pending|removing"})) > 0 unless sum(rate(berth_provider_tasks_total[5m])) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} machines are waiting, and no provider is being called."

      - alert: BerthDeciderBehind
        expr: sum by (instance) (berth_decider_lag_records) > 10000
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has {{ $value }} records still to decide."

      - alert: BerthViewBehind
        expr: berth_view_lag_records > 10000
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has {{ $value }} results still to read."

      - alert: BerthRequestsFailing
        expr: sum(rate(berth_requests_total{state=~"failed|partial"}[10m])) / sum(rate(berth_requests_total{state=~"succeeded|failed|partial"}[10m])) > 0.2
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests are failing, in whole or in part."

      - alert: BerthProviderUnavailable
        expr: sum by (provider) (rate(berth_provider_retries_total[5m])) / sum by (provider) (rate(berth_provider_tasks_total[5m])) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the tasks for provider {{ $labels.provider }} have to be tried again."

      - alert: BerthWebhookFailing
        expr: sum by (webhook) (berth_webhook_undelivered) > 0 unless sum by (webhook) (rate(berth_webhook_attempts_total{outcome="delivered"}[10m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Webhook {{ $labels.webhook }} takes nothing, and {{ $value }} summaries are waiting.

      - alert: BerthDeciderBug
        expr: increase(berth_decider_bugs_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} dropped a decision because of a fault in Berth."

      - alert: BerthUnreadableRecords
        expr: sum(increase(berth_unreadable_records_total[15m])) > 0
        labels: {severity: info}
        annotations:
          summary: A Kafka producer is writing records that are not requests.

      - alert: BerthLeftoverInstances
        expr: sum by (provider) (increase(berth_sweep_leftovers_total[1h])) > 0
        labels: {severity: info}
        annotations:
          summary: A sweep found instances on provider {{ $labels.provider }} that Berth had given up.
