# shellcheck shell=bash
# What the parts of scripts/bench share. A part is a program in this folder, which prints a line for each figure.
# scripts/bench sets $PODWAVE, and $BENCH_WORK, a folder in which the parts share their labs and measurements.
set -euo pipefail
export LC_ALL=C
cd -P "$(dirname "${BASH_SOURCE[0]}")/../.."

podwave=${PODWAVE:?run this through scripts/bench}
work=${BENCH_WORK:?run this through scripts/bench}
# shellcheck disable=SC2034 # For the parts.
policy=$PWD/examples/sprint-policy.yaml
# The pods of the standard fleet. Targets are for 1,400; fewer try a part quickly.
# shellcheck disable=SC2034
pods=${BENCH_PODS:-1400}

calculate() {
  awk "BEGIN { printf \"%.10g\\n\", $1 }"
}

# figure NAME VALUE UNIT BESIDE [<=|>= TARGET]: BESIDE names the limit or the peer, and may be empty.
figure() {
  printf '%s\t%s\t%s\t%s\t%s\t%s\n' "$1" "$2" "$3" "$4" "${5:-}" "${6:-}"
}

# lab PLATFORM COUNT [OPTION...]: prints the folder of such a lab, which parts share and so must not change.
lab() {
  local folder="$work/lab-${*// /_}"
  folder=${folder// /}
  [[ -d $folder ]] || "$podwave" lab init "$folder" --pods "$1=$2" "${@:3}" >/dev/null 2>"$work/init.log"
  echo "$folder"
}

# measure NAME COMMAND...: leaves its output in $work/NAME.out, and sets wall and cpu (seconds), memory (MiB) and status.
measure() {
  local record=$work/$1 user system kib
  status=0
  echo "running: ${*:2}" >&2
  /usr/bin/time -q -f '%e %U %S %M' -o "$record.time" "${@:2}" >"$record.out" 2>"$record.log" || status=$?
  # shellcheck disable=SC2034
  read -r wall user system kib <"$record.time"
  # shellcheck disable=SC2034
  cpu=$(calculate "$user + $system") memory=$(calculate "$kib / 1024")
}

# expect NAME STATUS...: ends the part unless the last `measure` ended with one of these.
expect() {
  [[ " ${*:2} " == *" $status "* ]] && return
  echo "$1 ended with $status:" >&2
  tail "$work/$1.log" >&2
  exit 1
}
