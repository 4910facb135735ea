# Two hosts with containers inside, and two mistakes. The good items are created, the summary groups the others by
# cause, and the exit status is 3. It has a model of its own, so that its hosts are machines 0 and 1.
- op: add-model
  model: hosts

- op: add-machines
  model: hosts
  machines:
    - {count: 2, constraints: mem=16G cores=8, disks: ["default,100G,2"]}
    - {count: 3, placement: "lxd:0", labels: {role: cache}}
    - {count: 2, placement: "lxd:1", base: ubuntu@22.04}
    - {count: 500, placement: "lxd:9"}   # there is no machine 9
    - {constraints: mem=lots}
