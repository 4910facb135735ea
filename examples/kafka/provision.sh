#!/usr/bin/env bash
# Asks for machines by writing request.json to Kafka, and prints the summary that comes back. Needs kcat and jq.
#
#     ./berth standalone --data-dir /tmp/berth &
#     examples/kafka/provision.sh /tmp/berth/kafka.properties
set -euo pipefail
properties=${1:?usage: provision.sh KAFKA_PROPERTIES [REQUEST]}
request=$(jq -c . "${2:-$(dirname "$0")/request.json}")
model=$(jq -r .model <<<"$request")
id=$(jq -r .id <<<"$request")

sent=$(jq -n "now * 1000 | floor")
kcat -F "$properties" -q -P -t berth.requests -k "$model" <<<"$request"

# A service would keep one consumer open. This reads the summaries since the request, until its key is among them.
while ((SECONDS < 600)); do
  answer=$(kcat -F "$properties" -q -C -e -J -t berth.summaries -o "s@$sent" |
    jq -s --arg key "$model/$id" 'map(select(.key == $key)) | last // empty | .payload | fromjson')
  if [[ -n $answer ]]; then
    echo "$answer"
    [[ $(jq -r .state <<<"$answer") == succeeded ]] && exit 0 || exit 1
  fi
  sleep 0.2
done
echo "no answer yet; it is safe to run this again" >&2
exit 4
