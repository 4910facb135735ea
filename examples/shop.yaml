# A stack: berth plan examples/shop.yaml, then berth apply examples/shop.yaml
default-base: ubuntu@24.04

machines:
  db:
    constraints: mem=2G cores=2
    labels: {tier: data}

applications:
  postgres:
    num_units: 1
    to: [db]
  web:
    initial-units: 3 # from then on the count is left to berth scale, or a trigger
    constraints: mem=512M
    labels: {tier: front}
