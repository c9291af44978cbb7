# shellcheck shell=bash
# Sets up what Kohash builds with. Sourced by quickstart.sh and .ci/run, under `set -e`, after they
# have set `root` to the checkout.

deps=$(realpath -m "${KOHASH_DEPS_DIR:-${root:?}/build/deps}")
export CMAKE_GENERATOR=Ninja
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
export CTEST_PARALLEL_LEVEL=${CTEST_PARALLEL_LEVEL:-$CMAKE_BUILD_PARALLEL_LEVEL}

log_message() { printf 'kohash: %s\n' "$*" >&2; }
exit_with_error() { log_message "$*" && exit 1; }
has_command() { command -v "$1" >/dev/null; }

run_as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

can_install() { has_command apt-get && { ((EUID == 0)) || has_command sudo; }; }

refresh_apt() {
  if can_install && [[ ! ${apt_refreshed-} ]]; then
    run_as_root apt-get update -qq ||
      log_message "some apt sources did not answer; continuing with the others"
    apt_refreshed=1
  fi
}

# Installs those of the named Debian packages that are missing. If it cannot, it lists them and
# continues, because the user may have installed them by other means.
install_packages() {
  local package missing=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ! can_install; then
    log_message "cannot install packages here; make sure that you have these (Debian's names): ${missing[*]}"
    return 0
  fi
  log_message "installing with apt: ${missing[*]}"
  refresh_apt
  run_as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}"
}

# run_cached DIR FUNCTION [ARGUMENT...]
# Runs `FUNCTION DIR ARGUMENT...` to create DIR, unless the same code and arguments already did.
run_cached() {
  local dir=$1 function_name=$2 recipe
  shift 2
  recipe=$(declare -f "$function_name" && printf '%s\n' "$dir" "$@")
  if [[ ! -d $dir || $(cat "$dir.recipe" 2>/dev/null) != "$recipe" ]]; then
    rm -rf --one-file-system "$dir" "$dir.recipe"
    mkdir -p "$(dirname "$dir")"
    "$function_name" "$dir" "$@"
    echo "$recipe" >"$dir.recipe"
  fi
}

# unpack_packages DIR APT_ARGUMENT...
# Unpacks Debian packages into DIR, outside the default search paths.
unpack_packages() (
  refresh_apt
  mkdir -p "$1" && cd "$1" || exit
  apt-get download -qq -o APT::Sandbox::User="$(id -un)" "${@:2}"
  for package in *.deb; do dpkg-deb --extract "$package" . && rm "$package"; done
)

# Downloads the distribution's source package `trilinos`. The deb-src list is a private one, made
# from the machine's own mirrors, so that apt's settings stay as they are.
download_trilinos() (
  log_message "downloading the source package trilinos for its Kokkos (170 MB on Debian 12)"
  install_packages xz-utils
  refresh_apt
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  cd "$work" || exit
  mkdir -p lists/partial parts "$1"
  for origin in Debian Ubuntu; do
    keyring=/usr/share/keyrings/${origin,,}-archive-keyring.gpg
    apt-get indextargets 'Created-By: Packages' "Label: $origin" \
      --format "deb-src [signed-by=$keyring] \$(REPO_URI) \$(RELEASE) \$(COMPONENT)"
  done | sort -u >sources.list
  [[ -s sources.list ]] ||
    exit_with_error "apt knows no Debian or Ubuntu mirror; install Kokkos and set Kokkos_ROOT"
  private=(-qq -o "Dir::Etc::SourceList=$work/sources.list" -o "Dir::Etc::SourceParts=$work/parts"
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work")
  apt-get "${private[@]}" update
  apt-get "${private[@]}" source --download-only trilinos
  mv trilinos_*.orig.tar.* "$1"
)

# unpack_trilinos DIR [TAR_ARGUMENT...]
unpack_trilinos() {
  run_cached "$deps/trilinos-download" download_trilinos
  mkdir -p "$1"
  tar -xf "$deps"/trilinos-download/trilinos_* -C "$1" --strip-components=1 \
    --wildcards --no-wildcards-match-slash "${@:2}"
}

# build_from_trilinos PACKAGE PREFIX COMPILER [CMAKE_OPTION...]
build_from_trilinos() {
  run_cached "$deps/kokkos-source" unpack_trilinos '*/packages/kokkos' '*/packages/kokkos-kernels'
  log_message "building $1 into $2"
  cmake -S "$deps/kokkos-source/packages/$1" -B "$2/build" --log-level=WARNING -Wno-dev \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER="$3" \
    -DCMAKE_CXX_STANDARD=17 -DCMAKE_CXX_EXTENSIONS=OFF -DCMAKE_POSITION_INDEPENDENT_CODE=ON \
    -DCMAKE_INSTALL_PREFIX="$2" -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_INSTALL_MESSAGE=NEVER "${@:4}"
  cmake --build "$2/build" --target install
  rm -rf "$2/build"
}

# build_kokkos PREFIX COMPILER FLAGS
build_kokkos() {
  build_from_trilinos kokkos "$1" "$2" -DCMAKE_CXX_FLAGS="$3" \
    -DKokkos_ENABLE_OPENMP=ON -DKokkos_ENABLE_SERIAL=ON
}

# build_kokkos_kernels PREFIX COMPILER KOKKOS_PREFIX
# Nothing is instantiated ahead, so this takes seconds.
build_kokkos_kernels() {
  build_from_trilinos kokkos-kernels "$1" "$2" -DKokkos_DIR="$3/lib/cmake/Kokkos" \
    -DKokkosKernels_ADD_DEFAULT_ETI=OFF
}

# Prints the directory of the KokkosConfig.cmake that CMake finds by itself, if any.
find_kokkos() (
  probe=$(mktemp -d)
  trap 'rm -rf "$probe"' EXIT
  cat >"$probe/CMakeLists.txt" <<'END'
cmake_minimum_required(VERSION 3.22)
project(Probe CXX)
find_package(Kokkos QUIET)
if(Kokkos_FOUND)
  message(STATUS "found: ${Kokkos_DIR}")
endif()
END
  cmake -S "$probe" -B "$probe/build" | sed -n 's/^-- found: //p'
)

# Sets kokkos_dir to the Kokkos to use, and built_kokkos to its prefix if it was built here.
# shellcheck disable=SC2034 # the callers read both
set_up_kokkos() {
  built_kokkos=
  kokkos_dir=$(find_kokkos) ||
    log_message "CMake could not load the Kokkos that is installed; see above"
  [[ ! $kokkos_dir ]] || return 0
  has_command apt-get ||
    exit_with_error "install Kokkos 3.4 or later, and set Kokkos_ROOT to its prefix"
  # From source, because Debian's binary packages lack OpenMP or files that CMake asks for.
  built_kokkos=$deps/kokkos
  run_cached "$built_kokkos" build_kokkos "${CXX:-c++}" ""
  kokkos_dir=$built_kokkos/lib/cmake/Kokkos
}

# Sets built_kernels to the prefix of a Kokkos Kernels, if set_up_kokkos built the Kokkos. With the
# user's own Kokkos, only the user's own Kokkos Kernels is guaranteed to match.
set_up_kokkos_kernels() {
  built_kernels=
  [[ $built_kokkos ]] || return 0
  built_kernels=$built_kokkos-kernels
  run_cached "$built_kernels" build_kokkos_kernels "${CXX:-c++}" "$built_kokkos"
  export KokkosKernels_ROOT=$built_kernels
}

# download_conda_package PREFIX CONDA SPECIFICATION
# Omits the dependencies, whose C++ and OpenMP runtimes would replace the compiler's.
download_conda_package() {
  log_message "installing $3 from conda-forge into $1"
  "$2" create --yes --quiet --prefix "$1" --override-channels --channel conda-forge --no-deps "$3" ||
    log_message "the installation failed; continuing without $3"
}

# set_up_conda_peer CONDA NAME SPECIFICATION: installs into $deps/NAME, where CMake then searches.
set_up_conda_peer() {
  [[ -d $deps/$2/include ]] || rm -f "$deps/$2.recipe"
  run_cached "$deps/$2" download_conda_package "$1" "$3"
  export CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH:+$CMAKE_PREFIX_PATH:}$deps/$2
}

# Debian's Tpetra is built on a Kokkos without OpenMP, which nothing else must find.
set_up_tpetra() {
  has_command apt-get || return 0
  install_packages libblas3 liblapack3
  local name packages=(trilinos-dev)
  for name in tpetra epetra teuchos kokkos kokkos-kernels; do
    packages+=("libtrilinos-$name-dev" "libtrilinos-$name-[0-9]*")
  done
  if apt-get download --print-uris "${packages[@]}" >/dev/null; then
    run_cached "$deps/tpetra" unpack_packages "${packages[@]}"
    export Tpetra_ROOT=$deps/tpetra/usr
  else
    log_message "continuing without Tpetra"
  fi
}

# Installs the libraries that the benchmarks compare with, as far as they are available.
set_up_peers() {
  install_packages libbenchmark-dev libabsl-dev libtbb-dev libcuckoo-dev \
    libeigen3-dev libnanoflann-dev libp4est-dev libtrilinos-zoltan-dev
  set_up_tpetra
  local conda
  if conda=$(command -v micromamba || command -v conda); then
    set_up_conda_peer "$conda" boost 'libboost-headers>=1.84'
    # A later Abseil build may need a newer libstdc++ than Debian 12 has.
    set_up_conda_peer "$conda" abseil libabseil=20260526.0
    set_up_conda_peer "$conda" unordered_dense 'unordered_dense>=4'
  else
    log_message "without micromamba or conda, Boost (1.84 or later) and unordered_dense are peers" \
      "only if CMake finds them, and Abseil is the distribution's"
  fi
}

install_build_tools() {
  install_packages g++ cmake ninja-build libcli11-dev
  { has_command cmake && has_command ninja; } ||
    exit_with_error "install CMake 3.22 or later, Ninja and a C++17 compiler"
}

opencl_packages=(ocl-icd-opencl-dev opencl-clhpp-headers)
mpi_packages=(libopenmpi-dev openmpi-bin)
optional_packages=("${opencl_packages[@]}" pocl-opencl-icd "${mpi_packages[@]}")

test_packages=(libgtest-dev libgmock-dev libp4est-dev git pkgconf)
install_test_packages() { install_packages "${test_packages[@]}" "${optional_packages[@]}" oclgrind; }

# configure PRESET [CMAKE_OPTION...]
# Configures build/PRESET. Deletes the old cache, so that no earlier compiler, flag or Kokkos persists;
# up-to-date objects are kept.
configure() {
  rm -f "$root/build/$1/CMakeCache.txt"
  cmake -S "$root" --preset "$@"
}

# run_tests PRESET [CTEST_OPTION...]
run_tests() { ctest --test-dir "$root/build/$1" --output-on-failure --no-tests=error "${@:2}"; }
