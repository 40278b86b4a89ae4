# shellcheck shell=bash disable=SC2154
# Sourced by the launchers, with $root set to the top of the repository.

built=$root/distribution/target
archive=$built/tacit.jsa
java=("${JAVA_HOME:+$JAVA_HOME/bin/}java" --enable-native-access=ALL-UNNAMED --add-opens=java.base/sun.nio.ch=ALL-UNNAMED -Xmx2g -Xlog:cds=off -Xlog:cds+dynamic=off)
# The reasons for these are in docs/performance.md, and docker/tacit has them too.
java+=(-XX:G1HeapRegionSize=8m)
[[ ${1:-} == gateway ]] || java+=(-XX:Tier4InvocationThreshold=100000 -XX:Tier4MinInvocationThreshold=12000
  -XX:Tier4CompileThreshold=300000 -XX:Tier4BackEdgeThreshold=800000)
# Spark is a large download, so it is built only for those who use it.
with_spark=${TACIT_SPARK_MASTER:+true}
export TACIT_SPARK_HOME=${TACIT_SPARK_HOME:-$root/service/spark/home/target}

class_path() { echo "$built/tacit.jar:$(cat "$built/classpath")"; }

is_stale() {
  [[ ! -f $built/launched || ! -f $root/bench/target/classpath ]] ||
    [[ $with_spark && $(cat "$built/launched") != true ]] ||
    [[ -n $(find "$root" -maxdepth 4 -path '*/target/*.jar' -newer "$built/launched" -print -quit) ]] ||
    [[ -n $(find "$root" -mindepth 1 \( -name target -o -name '.*' \) -prune -o -newer "$built/launched" \
      \( -name pom.xml -o -path "$root/*/src/main/*" -o -path "$root/native-bridge/engine/*" \) -print -quit) ]]
}

build_if_stale() {
  is_stale || return 0
  # shellcheck source=config/require.sh
  . "$root/config/require.sh"
  require_tools jdk mvn go cc
  echo "Building Tacit; the first time takes a few minutes." >&2
  local log modules=()
  [[ $with_spark ]] || modules=(--projects '!service/spark,!service/spark/home')
  log=$(mktemp)
  if ! (cd "$root" && mvn -B -Dquick -Dmaven.test.skip -DskipTests ${modules[@]+"${modules[@]}"} package) >"$log" 2>&1 </dev/null; then
    tail -n 40 "$log" >&2
    echo "The build failed. Its whole log is in $log" >&2
    exit 1
  fi
  # The archive only shortens start-up, so Tacit runs without one.
  rm -f "$archive"
  "${java[@]}" "-XX:ArchiveClassesAtExit=$archive" -cp "$(class_path)" dev.tacit.distribution.Rehearsal >"$log" 2>&1 </dev/null || rm -f "$archive"
  rm -f "$log"
  echo "$with_spark" >"$built/launched"
}

# launch CLASS ARGUMENT...
launch() {
  local extra=() classes
  build_if_stale
  classes=$(class_path)
  # The benchmarks come last, since the class archive serves any class path that begins with its own.
  [[ $1 != dev.tacit.bench.* ]] || classes+=":$root/bench/target/bench.jar:$(cat "$root/bench/target/classpath")"
  # Under an ASCII locale the JVM would garble the text in its arguments.
  [[ $(locale charmap 2>/dev/null) == UTF-8 ]] || export LC_ALL=C.UTF-8
  [[ -f $archive ]] && java+=("-XX:SharedArchiveFile=$archive")
  [[ -t 0 && -t 2 ]] && java+=(-Dtacit.interactive=true)
  [[ -t 1 ]] && java+=(-Dtacit.screen=true)
  read -r -a extra <<<"${TACIT_JAVA_OPTS:-}"
  exec "${java[@]}" "-Dtacit.root=$root" ${extra[@]+"${extra[@]}"} -cp "$classes" "$@"
}
