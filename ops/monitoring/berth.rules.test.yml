# promtool test rules ops/monitoring/berth.rules.test.yml
rule_files: [berth.rules.yml]
tests:
  - name: one ready gateway is enough, and one that has gone counts as unready
    interval: 1m
    input_series:
      - {series: 'berth_ready{role="gateway", instance="a"}', values: 0x20}
      - {series: 'berth_ready{role="gateway", instance="b"}', values: 1x9 stale}
      - {series: 'berth_ready{role="worker", instance="w"}', values: 1x20}
    alert_rule_test:
      - {alertname: BerthNoGateway, eval_time: 11m}
      - alertname: BerthNoGateway
        eval_time: 13m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "No gateway is ready, so nothing is taken or answered over HTTP."}
      - {alertname: BerthNoWorker, eval_time: 13m}

  - name: a rebalance is not an outage
    interval: 1m
    input_series:
      - {series: 'berth_ready{role="worker", instance="w"}', values: 1 1 0 1 1 0x5}
    alert_rule_test:
      - {alertname: BerthNoWorker, eval_time: 2m}
      - alertname: BerthNoWorker
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "No worker is ready, so requests may be waiting undecided."}

  - name: a gateway loses Kafka
    interval: 1m
    input_series:
      - {series: 'berth_kafka_up{instance="a"}', values: 1 1 0 0 0}
      - {series: 'berth_kafka_up{instance="b"}', values: 1x4}
    alert_rule_test:
      - {alertname: BerthKafkaUnreachable, eval_time: 2m}
      - alertname: BerthKafkaUnreachable
        eval_time: 4m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations: {summary: "a cannot reach Kafka."}

  - name: pending machines are a stall only once the calls stop, and are counted once
    interval: 1m
    input_series:
      - {series: 'berth_machines{state="pending", instance="a"}', values: 7x40}
      - {series: 'berth_machines{state="pending", instance="b"}', values: 7x40}
      - {series: 'berth_machines{state="running", instance="a"}', values: 90x40}
      - {series: 'berth_provider_tasks_total{provider="lab"}', values: 0+5x20 100x20}
    alert_rule_test:
      - {alertname: BerthStalled, eval_time: 20m}
      - alertname: BerthStalled
        eval_time: 38m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "7 machines are waiting, and no provider is being called."}

  - name: lag matters when it lasts
    interval: 1m
    input_series:
      - {series: 'berth_decider_lag_records{topic="requests", instance="w"}', values: 50000x5 0 20000x15}
      - {series: 'berth_view_lag_records{instance="a"}', values: 50000x5 0 20000x15}
    alert_rule_test:
      - {alertname: BerthDeciderBehind, eval_time: 12m}
      - {alertname: BerthViewBehind, eval_time: 12m}
      - alertname: BerthDeciderBehind
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, instance: w}
            exp_annotations: {summary: "w has 20000 records still to decide."}
      - alertname: BerthViewBehind
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: "a has 20000 results still to read."}

  - name: rejections are left out of the share that fails
    interval: 1m
    input_series:
      - {series: 'berth_requests_total{state="succeeded"}', values: 0+30x60}
      - {series: 'berth_requests_total{state="rejected"}', values: 0+500x60}
      - {series: 'berth_requests_total{state="partial"}', values: 0x29 0+10x30}
    alert_rule_test:
      - {alertname: BerthRequestsFailing, eval_time: 29m}
      - alertname: BerthRequestsFailing
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "25% of requests are failing, in whole or in part."}

  - name: only the provider that is down is named
    interval: 1m
    input_series:
      - {series: 'berth_provider_tasks_total{provider="lab"}', values: 0+10x20}
      - {series: 'berth_provider_retries_total{provider="lab"}', values: 0+10x20}
      - {series: 'berth_provider_tasks_total{provider="cloud"}', values: 0+10x20}
      - {series: 'berth_provider_retries_total{provider="cloud"}', values: 0+1x20}
    alert_rule_test:
      - {alertname: BerthProviderUnavailable, eval_time: 5m}
      - alertname: BerthProviderUnavailable
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, provider: lab}
            exp_annotations: {summary: "100% of the tasks for provider lab have to be tried again."}

  - name: a busy webhook is not a failing one
    interval: 1m
    input_series:
      - {series: 'berth_webhook_undelivered{webhook="dead"}', values: 3x20}
      - {series: 'berth_webhook_undelivered{webhook="busy"}', values: 8x20}
      - {series: 'berth_webhook_attempts_total{webhook="busy", outcome="delivered"}', values: 0+100x20}
    alert_rule_test:
      - alertname: BerthWebhookFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, webhook: dead}
            exp_annotations: {summary: "Webhook dead takes nothing, and 3 summaries are waiting."}

  - name: single events are reported, and then clear
    interval: 1m
    input_series:
      - {series: 'berth_decider_bugs_total{instance="w"}', values: 0x4 1x70}
      - {series: 'berth_unreadable_records_total{instance="w"}', values: 0x4 1x70}
      - {series: 'berth_sweep_leftovers_total{provider="lab"}', values: 0x4 1x70}
    alert_rule_test:
      - alertname: BerthDeciderBug
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, instance: w}
            exp_annotations: {summary: "w dropped a decision because of a fault in Berth."}
      - alertname: BerthUnreadableRecords
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: info}
            exp_annotations: {summary: "A Kafka producer is writing records that are not requests."}
      - alertname: BerthLeftoverInstances
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: info, provider: lab}
            exp_annotations: {summary: "A sweep found instances on provider lab that Berth had given up."}
      - {alertname: BerthDeciderBug, eval_time: 70m}
      - {alertname: BerthUnreadableRecords, eval_time: 70m}
      - {alertname: BerthLeftoverInstances, eval_time: 70m}
