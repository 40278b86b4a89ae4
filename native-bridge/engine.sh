#!/usr/bin/env bash
# Builds, tests or lints the Go engine against the JNI headers of the JDK in use.
# The benchmarks' Go module is tested and linted with it.
# Usage: engine.sh build DIRECTORY | test | lint
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=config/require.sh
. "$root/config/require.sh"
require_tools go cc jdk

jdk=${JAVA_HOME:-$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java.home = //p')}
system=$(go env GOOS)
export CGO_ENABLED=1 CGO_CFLAGS="-O2 '-I$jdk/include' '-I$jdk/include/$system'"
baselines=$root/bench/baselines
cd "$root/native-bridge/engine"

case $1 in
  build)
    library=$2/$system-$(go env GOARCH)/tacit.engine
    go build -trimpath -buildvcs=false -buildmode=c-shared -o "$library" ./cmd/libtacit
    rm -f "${library%.*}.h"
    ;;
  test)
    go test ./...
    # Go's test cache does not see a variable that is read while packages initialize.
    TACIT_KERNELS=avx2 go test -count=1 ./kernel
    TACIT_KERNELS=stock go test -count=1 ./kernel ./scheme ./backend/... ./secret
    go -C "$baselines" test ./...
    ;;
  lint)
    unformatted=$(gofmt -l . "$baselines")
    [ -z "$unformatted" ] || { echo "Run gofmt on: $unformatted" >&2; exit 1; }
    golangci-lint run ./...
    (cd "$baselines" && golangci-lint run --config "$root/native-bridge/engine/.golangci.yml" ./...)
    ;;
esac
