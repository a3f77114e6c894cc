# shellcheck shell=bash
# For the parts that rehearse a rollout.
# shellcheck source=scripts/benchmarks/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# rehearse NAME SITE FAULTS: measures the standard release's rollout, which must reach every pod.
rehearse() {
  measure "$1" "$podwave" -C "$2" rehearse releases/new.yaml --policy "$policy" --faults "$3" --seed 1 --json
  # With 4, some hardware is left in quarantine, as the standard faults make it.
  expect "$1" 0 4
  jq -e '.outcome == "completed" and .pods.touched == .pods.total' "$work/$1.out" >/dev/null && return
  echo "the rollout of $1 did not reach every pod" >&2
  exit 1
}

# reported NAME EXPRESSION: from that rehearsal's report.
reported() {
  jq "$2" "$work/$1.out"
}

# beside_limit FIGURE NAME SECONDS LIMIT TARGET: SECONDS is an expression on the report; the last two are minutes.
beside_limit() {
  local minutes
  minutes=$(reported "$2" "$3 / 60")
  figure "$1" "$minutes" min "$(printf '%.3fx the limit of %s' "$(calculate "$minutes / $4")" "$4")" '<=' "$5"
}

violations() {
  figure "$1" "$(reported "$2" '.violations | length')" "" "" '<=' 0
}
