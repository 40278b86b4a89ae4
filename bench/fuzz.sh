# shellcheck shell=bash disable=SC2154
# Sourced by bench/run, with $root set to the top of the repository.

# fuzz SECONDS: shares the time among the engine's fuzz targets, and fails if one finds a crash.
fuzz() {
  local seconds=$1 targets=() figures=() target each log runs total=0 crashes=0 outcome
  if [[ ! $seconds =~ ^[1-9][0-9]*$ ]]; then
    echo "The time to fuzz is a whole number of seconds, not '$seconds'. Try: bench/run fuzz 600" >&2
    return 2
  fi
  # shellcheck source=config/require.sh
  . "$root/config/require.sh"
  require_tools go cc
  export CGO_ENABLED=1
  cd "$root/native-bridge/engine" || return
  log=$(go test -list '^Fuzz' ./fuzz)
  read -r -a targets <<<"$(grep '^Fuzz' <<<"$log" | tr '\n' ' ')"
  each=$(((seconds + ${#targets[@]} - 1) / ${#targets[@]}))
  for target in "${targets[@]}"; do
    echo "Fuzzing $target for $each s" >&2
    outcome="no crash"
    # Go would spend up to a minute on shrinking each new input.
    if ! log=$(go test ./fuzz -run '^$' -fuzz "^$target\$" -fuzztime "${each}s" -fuzzminimizetime 20x \
      ${TACIT_FUZZ_WORKERS:+-parallel "$TACIT_FUZZ_WORKERS"} 2>&1); then
      tail -n 60 <<<"$log" >&2
      outcome=CRASH
      crashes=$((crashes + 1))
    fi
    runs=$(sed -n 's/.*execs: \([0-9]*\).*/\1/p' <<<"$log" | tail -n 1)
    total=$((total + ${runs:-0}))
    figures+=("$(printf '%-24s %10d inputs  %s' "$target" "${runs:-0}" "$outcome")")
  done
  printf '%s\n' "${figures[@]}"
  echo "${#targets[@]} targets, $each s each, $total inputs, $crashes crashes"
  if ((crashes)); then
    echo "Go saved each failing input under native-bridge/engine/fuzz/testdata. Commit it with the fix, and it stays a test." >&2
    return 1
  fi
}
