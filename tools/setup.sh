# What tools/run and tools/test share: installing Debian packages and building.
# shellcheck shell=bash

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")

# shellcheck disable=SC2034 # read by the scripts that source this one
build_packages=(
  g++ cmake ninja-build mold pkgconf llvm-22-dev libbenchmark-dev libboost-dev libcli11-dev
  libfmt-dev libmimalloc-dev libre2-dev libsimdjson-dev libtbb-dev libxxhash-dev libzstd-dev
  zlib1g-dev
)

say() { echo "tools/${0##*/}: $*" >&2; }

die() {
  say "$@"
  exit 2
}

# Prints those of the packages that are not installed.
missing_packages() {
  comm -23 <(printf '%s\n' "$@" | sort -u) \
    <(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' "$@" 2>/dev/null |
      sed -n 's/^installed //p' | sort -u)
}

# Installs those of the packages that are missing.
install_packages() {
  [[ -z ${IRSCAN_NO_INSTALL-} ]] || return 0
  local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get)
  local by_hand="then run this again with IRSCAN_NO_INSTALL=1. See docs/building.md."
  command -v apt-get >/dev/null ||
    die "this system has no apt-get. Install its equivalents of Debian's $*, $by_hand"

  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0
  say "installing ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "there is no sudo. As root, run: apt-get install ${missing[*]}"
    apt=(sudo "${apt[@]}")
  fi
  # One unreachable source fails the update, though the others may have all that is wanted.
  "${apt[@]}" update -qq </dev/null >&2 || true
  "${apt[@]}" install -y -q --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}" \
    </dev/null >&2 ||
    die "apt-get failed. If your release lacks one of these packages, get it another way, $by_hand"
}

# configure FOLDER [CMAKE_ARGUMENT...]
configure() {
  [[ -e $1/CMakeCache.txt ]] || set -- "$@" -DIRSCAN_UNITY=ON
  CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} \
    cmake -S "$root" -B "$@" --log-level=WARNING </dev/null >&2
}

# build FOLDER [TARGET...]; says nothing when there is nothing to do.
build() {
  local folder=$1
  shift
  flock "$folder" cmake --build "$folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" \
    --target "${@:-all}" </dev/null |
    sed --unbuffered -E '/Re-checking globbed directories|^ninja: no work to do|\] Built target /d' >&2
}
