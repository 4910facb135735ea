# Three web servers and a database host.
#
#   ./berth run examples/machines.yaml                    simulated
#   ./berth run examples/machines.yaml --provider lxd     real containers on the local LXD
#   ./berth run examples/machines.yaml --provider docker  real containers on the local Docker engine
op: add-machines
machines:
  - count: 3
    constraints: mem=256M cores=1
    labels: {role: web}
  - constraints: mem=1G cores=1
    labels: {role: database}
