# shellcheck shell=bash
# Sourced by the scripts that start brokers. Call require_rabbitmq before starting one.
# Nothing here needs root or starts a service: what is missing goes into a folder of the user's.

tools_cache="${XDG_CACHE_HOME:-$HOME/.cache}/tidings"

# Exports RABBITMQ_SERVER, the path of rabbitmq-server, or exits. A value that is already set stands.
require_rabbitmq() {
  if [ -z "${RABBITMQ_SERVER:-}" ]; then
    RABBITMQ_SERVER=$(command -v rabbitmq-server ||
      cached rabbitmq-4.2.5 bin/rabbitmq-server micromamba install_conda_rabbitmq ||
      cached rabbitmq-debian usr/sbin/rabbitmq-server apt-get unpack_debian_rabbitmq) || {
      echo "RabbitMQ is needed, and could not be installed. Install RabbitMQ 3.10 or later and put" >&2
      echo "rabbitmq-server on PATH, or install micromamba so that this script can fetch it." >&2
      exit 1
    }
  elif [ ! -x "$RABBITMQ_SERVER" ]; then
    echo "RABBITMQ_SERVER is $RABBITMQ_SERVER, which is no program. Set it to the path of rabbitmq-server." >&2
    exit 1
  fi
  export RABBITMQ_SERVER
}

# cached FOLDER PROGRAM TOOL INSTALLER: prints the path of PROGRAM in the cache's FOLDER.
# Unless an earlier run completed that folder, INSTALLER fills it first, for which TOOL must be at hand.
cached() (
  folder="$tools_cache/$1"
  [ -f "$folder/.complete" ] || command -v "$3" >/dev/null || exit 1
  mkdir -p "$tools_cache" && exec 9>"$folder.lock" || exit 1
  if command -v flock >/dev/null; then flock 9; fi
  if [ ! -f "$folder/.complete" ]; then
    echo "Installing $1 into $folder with $3" >&2
    rm -rf "$folder"
    if ! "$4" "$folder" >"$folder.log" 2>&1; then
      tail -n 20 "$folder.log" >&2
      exit 1
    fi
    touch "$folder/.complete"
  fi
  echo "$folder/$2"
)

install_conda_rabbitmq() {
  micromamba create --yes --prefix "$1" --override-channels --channel conda-forge rabbitmq-server=4.2.5
}

# Unpacks Debian's package and those that it needs. Installing it would start a system service.
unpack_debian_rabbitmq() (
  apt=(apt-get -o "Dir::State::Lists=$1/apt/lists" -o "Dir::Cache=$1/apt" -o Debug::NoLocking=true)
  mkdir -p "$1/apt/lists/partial" "$1/apt/archives/partial" &&
    "${apt[@]}" update &&
    "${apt[@]}" install --yes --download-only --reinstall --no-install-recommends rabbitmq-server || exit 1
  for package in "$1"/apt/archives/*.deb; do
    dpkg --extract "$package" "$1" || exit 1
  done
  rm -rf "$1/apt"
  # Erlang's start script names the folder that it expects to be installed in.
  erl="$1/usr/lib/erlang/bin/erl"
  [ ! -f "$erl" ] || sed -i --follow-symlinks "s|ROOTDIR=/usr/lib/erlang|ROOTDIR='$1/usr/lib/erlang'|" "$erl"
)
