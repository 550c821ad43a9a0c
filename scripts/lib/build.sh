# shellcheck shell=bash
# Sourced, at the project's root, by the scripts that run a module's program.

java="${JAVA_HOME:+$JAVA_HOME/bin/}java"

# build MODULE [,OTHERS]: builds them and what they need, silently unless that fails, and sets the first one's classpath.
build() {
  local output
  if ! command -v mvn >/dev/null || ! command -v "$java" >/dev/null; then
    echo "This needs JDK 17 or later, and Maven 3.8 or later on PATH." >&2
    exit 1
  fi
  echo "Building $1 ..." >&2
  output=$(mvn --batch-mode --quiet -Dquick -DskipTests --projects "$1${2:-}" --also-make package \
    dependency:build-classpath -DincludeScope=runtime -Dmdep.outputFile=target/classpath.txt 2>&1) || {
    echo "$output" >&2
    exit 1
  }
  classpath="$1/target/classes:$(cat "$1/target/classpath.txt")"
}
