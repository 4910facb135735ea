#!/bin/bash
# sshd.sh DIR [up|down]: OpenSSH on loopback at the port in DIR/port. Log in as root with DIR/client_key and
# DIR/known_hosts. Sessions see an empty /root, /run and /var/lib, so what they write there never reaches this machine.
# There the sockets in DOCKER_SOCKET and LXD_SOCKET, if given, stand at their usual paths.
. "$(dirname "$0")/lib.sh"
if [[ $ACTION == down ]]; then stop sshd; exit 0; fi
for key in host_key client_key; do
  [[ -f $DIR/$key ]] || ssh-keygen -q -t ed25519 -N '' -C berth-test -f "$DIR/$key"
done
# A second kind of host key, absent from known_hosts: a client must ask for the kind that it knows.
[[ -f $DIR/unlisted_key ]] || ssh-keygen -q -t ecdsa -N '' -C berth-test -f "$DIR/unlisted_key"
if dead sshd; then
  free_port >"$DIR/port"
  echo "[127.0.0.1]:$(<"$DIR/port") $(<"$DIR/host_key.pub")" >"$DIR/known_hosts"
  cat >"$DIR/sshd_config" <<CONFIG
ListenAddress 127.0.0.1:$(<"$DIR/port")
HostKey $DIR/host_key
HostKey $DIR/unlisted_key
AuthorizedKeysFile $DIR/client_key.pub
AuthenticationMethods publickey
PidFile none
UsePAM no
StrictModes no
MaxStartups 100
CONFIG
  spawn sshd unshare --mount bash -ec '
    for folder in /root /run /var/lib; do mount -t tmpfs -o mode=755 tmpfs $folder; done
    mkdir /run/sshd /var/lib/lxd
    [[ -z ${DOCKER_SOCKET:-} ]] || ln -s "$DOCKER_SOCKET" /run/docker.sock
    [[ -z ${LXD_SOCKET:-} ]] || ln -s "$LXD_SOCKET" /var/lib/lxd/unix.socket
    exec /usr/sbin/sshd -D -e -f "$0"' "$DIR/sshd_config"
fi
await 10 ssh -F none -o BatchMode=yes -o IdentitiesOnly=yes -o UserKnownHostsFile="$DIR/known_hosts" \
  -i "$DIR/client_key" -p "$(<"$DIR/port")" root@127.0.0.1 true || die "sshd is not answering: see $DIR/sshd.log"
