# shellcheck shell=bash
# Sourced by the scripts that build Tacit. Names the install command for each missing tool.

has_tool() {
  case $1 in
    jdk) [[ $("${JAVA_HOME:+$JAVA_HOME/bin/}javac" -version 2>&1) =~ javac\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 17)) ;;
    # From 1.21 on, Go fetches the newer toolchain that go.mod asks for.
    go) [[ $(go version 2>&1) =~ go1\.([0-9]+) ]] && ((BASH_REMATCH[1] >= 21)) ;;
    *) command -v "$1" >/dev/null ;;
  esac
}

install_command() {
  local manager=apt
  if command -v brew >/dev/null; then manager=brew; elif command -v dnf >/dev/null; then manager=dnf; fi
  case $manager:$1 in
    apt:jdk) echo "sudo apt-get install -y default-jdk-headless" ;;
    apt:mvn) echo "sudo apt-get install -y maven" ;;
    apt:cc) echo "sudo apt-get install -y build-essential" ;;
    apt:go) echo "sudo apt-get install -y golang-go    (Debian 12 and Ubuntu 22.04 ship an older Go: use https://go.dev/doc/install)" ;;
    dnf:jdk) echo "sudo dnf install -y java-21-openjdk-devel" ;;
    dnf:mvn) echo "sudo dnf install -y maven" ;;
    dnf:cc) echo "sudo dnf install -y gcc" ;;
    dnf:go) echo "sudo dnf install -y golang" ;;
    brew:jdk) echo "brew install --cask temurin" ;;
    brew:mvn) echo "brew install maven" ;;
    brew:cc) echo "xcode-select --install" ;;
    brew:go) echo "brew install go" ;;
  esac
}

require_tools() {
  local tool name missing=0
  for tool in "$@"; do
    has_tool "$tool" && continue
    case $tool in
      jdk) name="a JDK, version 17 or later" ;;
      mvn) name="Maven" ;;
      cc) name="a C compiler" ;;
      go) name="Go, version 1.21 or later" ;;
    esac
    printf 'Tacit needs %s. Install it with:\n  %s\n' "$name" "$(install_command "$tool")" >&2
    missing=1
  done
  return $missing
}
