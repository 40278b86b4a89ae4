# shellcheck shell=bash disable=SC2154
# Sourced by the launchers, with $root set to the top of the repository.

# build_if_stale MODULE
build_if_stale() {
  local stamp=$root/$1/target/launched log
  if [[ -f $stamp && -f $root/$1/target/classpath ]] &&
    [[ -z $(find "$root" \( -name target -o -name '.?*' -o -name test -o -name docs \) ! -path "$root" -prune -o -type f -newer "$stamp" \
      \( -name pom.xml -o -path "$root/*/src/main/*" -o -path "$root/src/engine/*" \) -print -quit) ]]; then
    return
  fi
  # shellcheck source=config/require.sh
  . "$root/config/require.sh"
  require_tools jdk mvn go cc
  echo "Building Tacit; the first time takes a few minutes." >&2
  log=$(mktemp)
  if ! (cd "$root" && mvn -B -Dquick -Dmaven.test.skip -DskipTests -pl "$1" -am package) >"$log" 2>&1 </dev/null; then
    tail -n 40 "$log" >&2
    echo "The build failed. Its whole log is in $log" >&2
    exit 1
  fi
  rm -f "$log"
  touch "$stamp"
}

# launch MODULE CLASS JVM_OPTION... -- ARGUMENT...
launch() {
  local target=$root/$1/target class=$2 options=() extra=()
  shift 2
  while [[ $1 != -- ]]; do options+=("$1") && shift; done
  shift
  # Under an ASCII locale the JVM would garble the text in its arguments.
  [[ $(locale charmap 2>/dev/null) == UTF-8 ]] || export LC_ALL=C.UTF-8
  read -r -a extra <<<"${TACIT_JAVA_OPTS:-}"
  exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" --enable-native-access=ALL-UNNAMED "${options[@]}" ${extra[@]+"${extra[@]}"} \
    -cp "$target/classes:$(cat "$target/classpath")" "$class" "$@"
}
