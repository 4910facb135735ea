# An overlay: berth plan examples/shop.yaml --overlay examples/shop-large.yaml
applications:
  web:
    constraints: mem=1G
  cache:
    num_units: 6
    constraints: mem=256M
