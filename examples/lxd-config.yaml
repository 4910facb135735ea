# A configuration for one LXD server. The model "default" is created on the first provider.
#
#   ./berth run examples/machines.yaml --config examples/lxd-config.yaml --data-dir ~/berth-lab
providers:
  lab:
    type: lxd
    endpoint: unix:///var/snap/lxd/common/lxd/unix.socket
    profiles: [default]
    images: {ubuntu@22.04: "ubuntu:22.04", default: "ubuntu:24.04"}
    networks: [lxdbr0]
