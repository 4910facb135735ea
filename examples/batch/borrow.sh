#!/usr/bin/env bash
# borrow.sh JOB COUNT COMMAND...: borrows COUNT machines, runs COMMAND, and gives them back.
# COMMAND finds them with: berth status --request "$BERTH_JOB" --format json
#
# The machines are leased, and the lease is renewed only while this script lives. However the job dies, they are gone
# LEASE seconds later. It needs a server: berth standalone, or BERTH_URL and BERTH_TOKEN.
set -euo pipefail
(($# >= 3)) || { echo "usage: $0 JOB COUNT COMMAND..." >&2; exit 2; }
berth=${BERTH:-$(dirname "$0")/../../berth}
lease=${LEASE:-300}
export BERTH_JOB=$1
count=$2
shift 2

"$berth" add-machine -n "$count" --id "$BERTH_JOB" --label "job=$BERTH_JOB" --atomic --ttl "${lease}s" >&2

while sleep $((lease / 3)) && kill -0 $$; do
  "$berth" renew "$BERTH_JOB" --ttl "${lease}s" || true   # one missed renewal leaves time for the next
done >/dev/null 2>&1 &
renewer=$!
trap 'kill $renewer; "$berth" remove-machine --request "$BERTH_JOB" >&2' EXIT

"$@"
