# shellcheck shell=bash
# The jobs for current Kokkos and GCC, which run in a Debian sid root. Sourced by .ci/run.

# make_sid_root DIR PACKAGE...
make_sid_root() {
  install_packages debootstrap
  refresh_apt
  local mirrors IFS=,
  # shellcheck disable=SC2016 # apt expands it
  mapfile -t mirrors < <(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | grep ^http)
  log_message "making a Debian sid root in $1"
  debootstrap --variant=minbase --include="${*:2}" sid "$1" "${mirrors[@]:0:1}"

  # libkokkos-dev leaves out two archives that hold no code, but find_package fails without them.
  local core name
  core=$(echo "$1"/usr/lib/*/libkokkoscore.so)
  for name in algorithms simd; do
    [[ -e ${core%/*}/libkokkos$name.a ]] || echo '!<arch>' >"${core%/*}/libkokkos$name.a"
  done

  # Trilinos's own Kokkos has the same file names, so it is unpacked under /opt.
  unpack_packages "$1/opt/trilinos" -o "Dir=$1" trilinos-dev libtrilinos-kokkos{,-kernels}-dev \
    'libtrilinos-kokkos-[0-9]*' 'libtrilinos-kokkos-kernels-[0-9]*'
}

# run_in_sid COMMAND...: runs it in the checkout, inside the root. The mounts are private to the
# command, and end with it.
run_in_sid() {
  # shellcheck disable=SC2016 # the inner shell expands these
  unshare --mount bash -euc '
    sid=$1 checkout=$2 && shift 2
    mkdir -p "$sid/kohash"
    mount --bind "$checkout" "$sid/kohash"
    for system in dev proc sys; do mount --rbind "/$system" "$sid/$system"; done
    exec chroot "$sid" env --ignore-environment --chdir=/kohash PATH=/usr/bin HOME=/root "$@"
  ' run_in_sid "${deps:?}/sid" "${root:?}" "$@"
}

# configure_in_sid NAME PRESET [CMAKE_OPTION...]
configure_in_sid() {
  ((EUID == 0)) || exit_with_error "the jobs in the sid root must run as root"
  run_cached "$deps/sid" make_sid_root g++ cmake ninja-build libcli11-dev libkokkos-dev libblas-dev \
    liblapack-dev "${test_packages[@]:?}" "${mpi_packages[@]:?}" "${opencl_packages[@]:?}"
  rm -f "build/$1/CMakeCache.txt"
  run_in_sid cmake -B "build/$1" -G Ninja --preset "${@:2}"
}

# build_in_sid NAME TARGET...
build_in_sid() {
  run_in_sid cmake --build "build/$1" --parallel "$CMAKE_BUILD_PARALLEL_LEVEL" --target "${@:2}"
}

# test_in_sid NAME [CTEST_OPTION...]. The root has no OpenCL device, so those tests only compile.
test_in_sid() {
  run_in_sid ctest --test-dir "build/$1" --output-on-failure --no-tests=error \
    --parallel "$CTEST_PARALLEL_LEVEL" --exclude-regex opencl "${@:2}"
}

# Kokkos 5.2, with OpenMP only. Debian has no Kokkos Kernels for it.
build_sid() {
  configure_in_sid sid native -DKohash_ENABLE_{OPENCL,HASHFACTORY,DISTRIBUTED}=ON
  build_in_sid sid "$1"
}

job_sid() {
  build_sid kohash-quick-tests
  test_in_sid sid --label-regex quick
}

job_sid_all() {
  build_sid all
  test_in_sid sid
}

# An installed Trilinos 16: Kokkos 4.5, with Serial only, and no OpenCL.
build_trilinos16() {
  configure_in_sid trilinos16 strict -DCMAKE_PREFIX_PATH=/opt/trilinos/usr \
    -DKohash_ENABLE_{SPARSE,HASHFACTORY}=ON -DKohash_ENABLE_{OPENCL,DISTRIBUTED}=OFF
  build_in_sid trilinos16 Kohash_{unordered_map,{spatial,sparse}_quick}_Serial kohash-info Kohash_hashfactory
}

job_trilinos16() {
  build_trilinos16
  test_in_sid trilinos16 --tests-regex 'info|unordered_map_Serial|(spatial|sparse|hashfactory)_quick'
}
