# shellcheck shell=bash
# What the scripts share: installing what is missing, and building. Messages go to standard error.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../.." && pwd)

# Environments from conda-forge, for tests and checks only. They are large, so they stay outside the checkout.
tools=${CGLUA_TOOLS:-${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/cglua-dev}

build_packages=(gcc libc6-dev make cmake pkgconf luajit libluajit-5.1-dev libprotobuf-c-dev protobuf-c-compiler
  zlib1g-dev libspng-dev libmd-dev librandom123-dev libcurl4-openssl-dev libopenblas0-pthread ca-certificates
  libminizip-dev libzip-dev libjansson-dev libturbojpeg0-dev libedit-dev libmicrohttpd-dev libcairo2
  fonts-dejavu-core lua-busted dataset-fashion-mnist)

say() { echo "$*" >&2; }

die() {
  say "$*"
  exit 1
}

# Runs a command once no other script of this checkout is installing.
in_turn() { (flock 8 && "$@") 8<"$root/scripts/lib/setup.sh"; }

is_installed() { [ "$(dpkg-query -W -f='${db:Status-Status}' "$1" 2>/dev/null)" = installed ]; }

# Any of libcurl's flavours has the header, and installing one would remove another.
is_satisfied() {
  case $1 in
    libcurl4-openssl-dev) is_installed "$1" || is_installed libcurl4-gnutls-dev || is_installed libcurl4-nss-dev ;;
    *) is_installed "$1" ;;
  esac
}

install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    say "This is not Debian, so nothing is installed for you. The counterparts of these are needed: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do is_satisfied "$package" || missing+=("$package"); done
  [ ${#missing[@]} -gt 0 ] || return 0
  say "Installing missing packages: ${missing[*]}"
  if [ "$(id -u)" -ne 0 ]; then
    command -v sudo >/dev/null || die "There is no sudo. As root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  in_turn "${as_root[@]}" apt-get update -qq </dev/null >&2
  in_turn "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    "${missing[@]}" </dev/null >&2
}

install_for_building() { install_packages "${build_packages[@]}"; }

# Only for training on several machines, and for testing that between network namespaces.
install_mpi() { install_packages libopenmpi-dev openmpi-bin iproute2 mount hostname; }

# conda_environment NAME: makes $tools/NAME, unless it is there with the right packages.
conda_environment() {
  local packages python=(python=3.12 tensorboard 'setuptools<80' pillow)
  case $1 in
    tf) packages=("${python[@]}" tensorflow-cpu=2.19.1 tf-keras) ;;
    pt) packages=("${python[@]}" pytorch-cpu 'jaxlib=*=cpu*' jax) ;;
    lint) packages=(stylua=2 lua-language-server=3 ruff) ;;
    node) packages=(nodejs=22) ;;
  esac
  local stamp="$tools/$1/cglua-packages"
  [ "$(cat "$stamp" 2>/dev/null)" != "${packages[*]}" ] || return 0
  command -v micromamba >/dev/null || die "micromamba is needed, to install from conda-forge: ${packages[*]}"
  say "Installing into $tools/$1: ${packages[*]}"
  local verb=create
  [ ! -d "$tools/$1/conda-meta" ] || verb=install
  in_turn micromamba "$verb" -y -q -p "$tools/$1" -c conda-forge "${packages[@]}" </dev/null >&2
  echo "${packages[*]}" >"$stamp"
}

install_node_modules() {
  local stamp="$1/node_modules/cglua-lock.json"
  ! cmp -s "$1/package-lock.json" "$stamp" || return 0
  say "Installing into $1/node_modules"
  (cd "$1" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error) </dev/null >&2 &&
    cp "$1/package-lock.json" "$stamp"
}

# Debian 12's own Node is too old for the packages of tests/browser.
has_recent_node() {
  local is_recent='const [a, b] = process.versions.node.split(".").map(Number); process.exit(+(a * 100 + b < 2019))'
  { command -v npm && node -e "$is_recent"; } >/dev/null 2>&1
}

can_have_node() { has_recent_node || [ -x "$tools/node/bin/node" ] || command -v micromamba >/dev/null; }

# Puts Node and the pinned packages of tests/browser on the PATH.
web_tools() {
  if ! has_recent_node; then
    conda_environment node
    PATH="$tools/node/bin:$PATH"
  fi
  local folder="$root/tests/browser"
  in_turn install_node_modules "$folder"
  PATH="$folder/node_modules/.bin:$PATH"
}

browser_tools() {
  web_tools
  command -v chromium >/dev/null || install_packages chromium
}

# build FOLDER "TARGETS" [CMAKE OPTION...]: quiet unless it fails. Builds of one folder take turns.
build() {
  local folder="$root/$1" targets
  read -r -a targets <<<"$2"
  shift 2
  [ -x "$folder/cglua" ] || say "Building ${folder#"$PWD"/}/cglua; the first time takes about a minute."
  mkdir -p "$folder"
  (
    flock 9
    {
      if [ $# -gt 0 ] || [ ! -f "$folder/cmake_install.cmake" ] || [ "${targets[*]}" != cglua ]; then
        cmake -S "$root" -B "$folder" "$@"
      fi && cmake --build "$folder" --parallel "$(nproc)" --target "${targets[@]}"
    } >"$folder/build.log" 2>&1 </dev/null || {
      cat "$folder/build.log" >&2
      exit 1
    }
  ) 9>"$folder/build.lock" || die "The build failed."
}
