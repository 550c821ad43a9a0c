# shellcheck shell=bash
# Sourced by the scripts that need outside programs. Call a program's require_ function before starting it.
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

# unpack_debian FOLDER PACKAGE...: unpacks Debian's packages, and those that they need and the system lacks.
# Installing them would need root, and start system services.
unpack_debian() (
  folder=$1
  shift
  apt=(apt-get -o "Dir::State::Lists=$folder/apt/lists" -o "Dir::Cache=$folder/apt" -o Debug::NoLocking=true)
  mkdir -p "$folder/apt/lists/partial" "$folder/apt/archives/partial" &&
    "${apt[@]}" update &&
    "${apt[@]}" install --yes --download-only --reinstall --no-install-recommends "$@" || exit 1
  for package in "$folder"/apt/archives/*.deb; do
    dpkg --extract "$package" "$folder" || exit 1
  done
  rm -rf "$folder/apt"
)

unpack_debian_rabbitmq() (
  unpack_debian "$1" rabbitmq-server || exit 1
  # Erlang's start script names the folder that it expects to be installed in.
  erl="$1/usr/lib/erlang/bin/erl"
  [ ! -f "$erl" ] || sed -i --follow-symlinks "s|ROOTDIR=/usr/lib/erlang|ROOTDIR='$1/usr/lib/erlang'|" "$erl"
)

# Exports POSTGRES_SERVER, the path of postgres, or exits. A value that is already set stands.
require_postgres() {
  # PostgreSQL does not run as root, so root's copy must lie where another user can read it.
  local tools_cache=$tools_cache
  [ "$(id -u)" != 0 ] || tools_cache=/var/cache/tidings
  if [ -z "${POSTGRES_SERVER:-}" ]; then
    POSTGRES_SERVER=$(command -v postgres || first_program /usr/lib/postgresql/*/bin/postgres ||
      cached postgresql bin/postgres micromamba install_conda_postgres ||
      cached postgresql-debian postgres apt-get unpack_debian_postgres) ||
      missing "PostgreSQL" "Put postgres on PATH, or install micromamba so that this script can fetch it."
  fi
  export POSTGRES_SERVER
}

install_conda_postgres() {
  micromamba create --yes --prefix "$1" --override-channels --channel conda-forge postgresql
}

unpack_debian_postgres() {
  unpack_debian "$1" '^postgresql-[0-9]+$' && ln -s "$1"/usr/lib/postgresql/*/bin/postgres "$1/postgres"
}

# Exports CHROMIUM and CHROMEDRIVER, the paths of those programs, or exits. Values that are already set stand.
require_chromium() {
  CHROMIUM=${CHROMIUM:-$(command -v chromium || command -v chromium-browser || command -v google-chrome || true)}
  CHROMEDRIVER=${CHROMEDRIVER:-$(command -v chromedriver || true)}
  if [ -z "$CHROMIUM" ] || [ -z "$CHROMEDRIVER" ]; then
    CHROMIUM=$(cached chromium-debian chromium apt-get unpack_debian_chromium) ||
      missing "Chromium" "Put chromium and chromedriver on PATH, or set CHROMIUM and CHROMEDRIVER."
    CHROMEDRIVER="$(dirname "$CHROMIUM")/chromedriver"
  fi
  export CHROMIUM CHROMEDRIVER
}

unpack_debian_chromium() {
  unpack_debian "$1" chromium chromium-common chromium-driver fonts-liberation || return 1
  cat >"$1/fonts.conf" <<FONTS
<fontconfig>
  <dir>$1/usr/share/fonts</dir><cachedir>$1/font-cache</cachedir>
  <match><edit name="family" mode="append"><string>Liberation Sans</string></edit></match>
</fontconfig>
FONTS
  # Each program gets a script that shows it the libraries and fonts that were unpacked with it.
  for program in usr/lib/chromium/chromium usr/bin/chromedriver; do
    cat >"$1/${program##*/}" <<SCRIPT
#!/bin/sh
export LD_LIBRARY_PATH='$(find "$1" -name 'lib*.so*' -printf '%h\n' | sort -u | paste -s -d :)' FONTCONFIG_FILE='$1/fonts.conf'
exec '$1/$program' "\$@"
SCRIPT
    chmod +x "$1/${program##*/}"
  done
}

# Exports ASYNCAPI_PARSER, the folder of that npm package, or exits. A value that is already set stands.
require_asyncapi_parser() {
  if ! command -v npm >/dev/null; then
    local npm
    npm=$(cached nodejs bin/npm micromamba install_conda_node) ||
      missing "Node.js" "Put node and npm on PATH, or install micromamba so that this script can fetch them."
    PATH="$PATH:$(dirname "$npm")"
  fi
  if [ -z "${ASYNCAPI_PARSER:-}" ]; then
    ASYNCAPI_PARSER=$(cached asyncapi-parser-3.6.6 node_modules/@asyncapi/parser npm install_asyncapi_parser) ||
      missing "@asyncapi/parser" "Install it with npm, and set ASYNCAPI_PARSER to its folder."
  fi
  export ASYNCAPI_PARSER
}

install_conda_node() {
  micromamba create --yes --prefix "$1" --override-channels --channel conda-forge nodejs
}

install_asyncapi_parser() {
  mkdir -p "$1" && npm install --prefix "$1" --ignore-scripts --no-audit --no-fund @asyncapi/parser@3.6.6
}

first_program() {
  [ -x "$1" ] && echo "$1"
}

# missing WHAT ADVICE
missing() {
  echo "$1 is needed, and could not be installed. $2" >&2
  exit 1
}
