#!/usr/bin/env bash
# consume.sh METHOD CMAKE BUILD_DIR LIBDIR KOKKOS_LIBDIR
# Installs the build, moves the install, and links a C program to it by cmake or pkg_config.
set -euo pipefail

cmake=$2 build_dir=$3 libdir=$4 kokkos_libdir=$5
client=$(cd "$(dirname "${BASH_SOURCE[0]}")/consumer" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
"$cmake" --install "$build_dir" --prefix "$work/first" >/dev/null
mv first prefix

# The program's output must be its own: nothing from Kokkos, which would ask for OMP_PROC_BIND.
expect_pass() {
  env -u OMP_PROC_BIND "$1" 2>&1 | tee output
  [[ $(<output) == passed ]]
}

by_cmake() {
  "$cmake" -C "$build_dir/unit_tests/install/toolchain.cmake" -S "$client" -B build \
    -DCMAKE_PREFIX_PATH="$work/prefix"
  "$cmake" --build build
  for program in Kohash_hashfactory HashFactory HashFactory_openmp; do
    expect_pass "build/with_$program"
  done
}

by_pkg_config() {
  local flags
  read -ra flags <<<"$(PKG_CONFIG_PATH=$work/prefix/$libdir/pkgconfig \
    pkg-config --cflags --libs HashFactory)"
  # The quick start would install its own Kokkos here too. This install has none.
  "$CC" -std=c99 "$client/client.c" "${flags[@]}" -L"$kokkos_libdir" -o client
  LD_LIBRARY_PATH=$work/prefix/$libdir:$kokkos_libdir expect_pass ./client
}

"by_$1"
