# shellcheck shell=bash
# What the parts that use real sockets share. Each has a lab of its own, since serving one changes it.
# shellcheck source=scripts/benchmarks/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

scratch=$(mktemp -d "$work/served.XXXXXX")
devices_per_pod=35
server='' sampler=''
clean_up() {
  for id in $server $sampler; do kill "$id" 2>/dev/null || true; done
  wait
  rm -rf "$scratch"
}
trap clean_up EXIT

die() {
  echo "$*" >&2
  exit 1
}

# new_lab NAME PODS [OPTION...]: sets site.
new_lab() {
  site=$scratch/$1
  "$podwave" lab init "$site" --pods "gb300-nvl72=$2" "${@:3}" >/dev/null
}

# start_serving [OPTION...]: what it prints goes to $site/served.json.
start_serving() {
  : >"$site/served.json"
  "$podwave" -C "$site" lab serve --json "$@" >>"$site/served.json" 2>"$site/served.log" &
  server=$!
  until [[ -s $site/served.json ]]; do
    kill -0 "$server" 2>/dev/null || die "lab serve ended: $(tail "$site/served.log")"
    sleep 0.1
  done
}

stop_serving() {
  kill "$server"
  wait "$server"
  server=''
}

# served EXPRESSION: in jq, of the counts that the last server printed at its end.
served() {
  tail -n 1 "$site/served.json" | jq -e "$1"
}

# traffic_figures NAME
traffic_figures() {
  local requests full resumed commands logins
  requests=$(served .requests) full=$(served .full_handshakes) resumed=$(served .resumed_handshakes)
  commands=$(served .commands) logins=$(served .logins)
  figure "$1: full TLS handshakes" "$full" "" "counted by the lab"
  figure "$1: resumed TLS handshakes" "$resumed" "" "counted by the lab"
  figure "$1: requests per TLS connection" "$(calculate "$requests / ($full + $resumed)")" "" "$requests requests"
  figure "$1: commands per SSH login" "$(calculate "$commands / $logins")" "" "$commands commands"
}

# Prints each new peak of the descriptors of the process whose id comes to be in this file.
sample_descriptors() {
  local most=0 open id
  until [[ -s $1 ]]; do sleep 0.05; done
  id=$(<"$1")
  while [[ -d /proc/$id ]]; do
    open=("/proc/$id/fd/"*)
    if ((${#open[@]} > most)); then echo $((most = ${#open[@]})); fi
    sleep 0.5
  done
}

# measure_under LIMIT NAME COMMAND...: `measure` under this limit of open files. Also sets descriptors, the most seen.
measure_under() {
  rm -f "$scratch/id"
  sample_descriptors "$scratch/id" >"$scratch/descriptors" &
  sampler=$!
  # shellcheck disable=SC2016 # For the inner shell.
  measure "$2" bash -c 'echo $$ >"$0" && ulimit -n "$1" && exec "${@:2}"' "$scratch/id" "$1" "${@:3}"
  wait "$sampler"
  sampler=''
  # shellcheck disable=SC2034 # For the parts.
  descriptors=$(tail -n 1 "$scratch/descriptors")
}

# expect_read NAME COUNT: of a `scan --json` that was measured.
expect_read() {
  local count
  expect "$1" 0
  count=$(jq '[.devices[] | select(.state == "read" and (.inventory | length) > 0)] | length' "$work/$1.out")
  ((count == $2)) || die "$1 read $count devices of $2"
}

# As JSON, the first version that releases/new.yaml gives each component, which is the one that `lab truth` shows.
new_versions() {
  awk '/^    [a-z]+\.[a-z]+:$/ { component = substr($1, 1, length($1) - 1) }
       component && $NF ~ /^".*"$/ { printf "{\"%s\": %s}\n", component, $NF; component = "" }' \
    "$site/releases/new.yaml" | jq -s add
}

# roll_out NAME PODS [OPTION OF plan...]: applies releases/new.yaml to the lab under `measure_under`, with a server of
# its own, and ends the part unless the devices bear it out. Sets verified, their number.
roll_out() {
  start_serving "${@:3}"
  measure "$1-plan" "$podwave" -C "$site" plan releases/new.yaml -o new.plan "${@:3}"
  expect "$1-plan" 0
  stop_serving

  start_serving "${@:3}"
  measure_under "$(ulimit -Hn)" "$1" "$podwave" -C "$site" apply new.plan --yes --json
  expect "$1" 0
  "$podwave" -C "$site" lab truth --json >"$work/$1.truth" ||
    die "$1 had violations: $(jq -c '.violations[:5]' "$work/$1.truth")"
  stop_serving
  verified=$(jq --argjson new "$(new_versions)" '
    def is_right($device): if $new[.key] then .value == 1 and $device.running[.key] == $new[.key] else .value == 0 end;
    if ($new | length) == 0 or .violations != [] then 0 else
      [.devices[] | . as $device | select(.in_service and (.flashes | to_entries | length > 0 and all(is_right($device))))]
      | length
    end' "$work/$1.truth")
  ((verified == $2 * devices_per_pod)) ||
    die "$1 left only $verified devices in service on the new versions, each flashed once: see $work/$1.truth"
}
