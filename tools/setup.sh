# What tools/run and tools/test share: choosing an LLVM, installing Debian packages, and building.
# shellcheck shell=bash

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")

# The releases of LLVM that irscan is tested with, the preferred one first.
tested_llvms=(22 21 19)

# What a build needs besides LLVM.
build_packages=(
  g++ cmake ninja-build mold pkgconf libarchive-dev libbenchmark-dev libboost-dev libcli11-dev
  libfmt-dev libmimalloc-dev libre2-dev libsimdjson-dev libtbb-dev libtomlplusplus-dev
  libxxhash-dev libzstd-dev zlib1g-dev
)

by_hand="then run this again with IRSCAN_NO_INSTALL=1. See docs/building.md."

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

may_install() { [[ -z ${IRSCAN_NO_INSTALL-} ]]; }

apt_get() {
  local as_root=()
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "there is no sudo. As root, run: apt-get $*"
    as_root=(sudo)
  fi
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 "$@" \
    </dev/null >&2
}

# Fetches apt's lists of packages, once in a run. Without the right to, it keeps the old lists.
update_package_lists() {
  [[ -z ${lists_are_fresh-} ]] || return 0
  lists_are_fresh=1
  ((EUID == 0)) || command -v sudo >/dev/null || return 0
  # One unreachable source fails the update, though the others may have all that is wanted.
  apt_get update -qq || true
}

llvm_cmake_folder() { echo "/usr/lib/llvm-$1/lib/cmake/llvm"; }

is_installed_llvm() { [[ -e $(llvm_cmake_folder "$1")/LLVMConfig.cmake ]]; }

# Whether build/ is already configured with that release.
is_configured_llvm() {
  grep -qsx "LLVM_DIR:[A-Z]*=$(llvm_cmake_folder "$1")/*" "$root/build/CMakeCache.txt"
}

is_packaged_llvm() {
  may_install && command -v apt-get >/dev/null || return 1
  update_package_lists
  [[ $(LC_ALL=C apt-cache policy "llvm-$1-dev") == *"Candidate: "[0-9]* ]]
}

# Sets `llvm` to the release to build with, and whose tools the tests use. That is the one that
# build/ already has, or else the first tested one that is installed or that apt can install.
choose_llvm() {
  for llvm in "${tested_llvms[@]}"; do
    ! is_configured_llvm "$llvm" || return 0
  done
  for llvm in "${tested_llvms[@]}"; do
    if is_installed_llvm "$llvm" || is_packaged_llvm "$llvm"; then return 0; fi
  done
  # None is to be had. Either the install fails and says so, or CMake looks for an LLVM by itself.
  llvm=${tested_llvms[0]}
}

# install_packages [PACKAGE...]: installs what is missing of these and of what a build needs.
install_packages() {
  may_install || return 0
  local missing wanted=("${build_packages[@]}" "llvm-$llvm-dev" "$@")
  command -v apt-get >/dev/null ||
    die "this system has no apt-get. Install its equivalents of Debian's ${wanted[*]}, $by_hand"

  mapfile -t missing < <(missing_packages "${wanted[@]}")
  ((${#missing[@]} > 0)) || return 0
  say "installing ${missing[*]}"
  update_package_lists
  apt_get install -y -q --no-install-recommends "${missing[@]}" ||
    die "apt-get failed. If your release lacks one of these packages, get it another way, $by_hand"
}

# configure FOLDER [CMAKE_ARGUMENT...]
# Only a new folder gets the defaults, so that options which were set by hand stay as they are.
configure() {
  if [[ ! -e $1/CMakeCache.txt ]]; then
    set -- "$@" -DIRSCAN_UNITY=ON
    ! is_installed_llvm "$llvm" || set -- "$@" -DLLVM_DIR="$(llvm_cmake_folder "$llvm")"
  fi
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
