#!/usr/bin/env bash
# consume.sh CASE CMAKE SOURCE_DIR BUILD_DIR [ARGUMENT...]
# Runs one of the test_ functions below, in a new directory outside the checkout.
set -euo pipefail

cmake=$2 source_dir=$3 build_dir=$4
toolchain=$build_dir/unit_tests/install/toolchain.cmake
# shellcheck source=/dev/null # written by CMakeLists.txt
source "$build_dir/unit_tests/install/build.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -R "$source_dir/unit_tests/install/consumer" .

fail() { echo "FAILED: $*" && exit 1; }

# expect_output TEXT COMMAND...: the command succeeds and prints the text.
expect_output() {
  "${@:2}" 2>&1 | tee output
  grep -qF -- "$1" output || fail "expected the output to contain: $1"
}

# expect_failure TEXT COMMAND...: the command fails and prints the text, however CMake wraps it.
expect_failure() {
  if "${@:2}" >output 2>&1; then fail "expected a nonzero exit status from: ${*:2}"; fi
  cat output
  [[ $(tr -s ' \n' ' ' <output) == *"$1"* ]] || fail "expected the output to contain: $1"
}

# configure PROJECT [OPTION...]
configure() {
  rm -rf build
  "$cmake" -C "$toolchain" -B build -S "$@"
}

run_consumer() {
  configure consumer "$@"
  "$cmake" --build build --target consumer
  expect_output "Kohash ${version:?} holds 10 keys" build/consumer
}

# A subproject would compile the other components anew.
run_parent() { run_consumer -DCOMPONENTS="${header_only:?}" "$@"; }

test_moved_install() {
  "$cmake" --install "$build_dir" --prefix "$work/first"
  mv first "moved prefix"
  if grep -rIlF -e "$source_dir/" -e "$build_dir/" -e "$work/first" "moved prefix"; then
    fail "these files name the source, the build or the first prefix"
  fi
  if find "moved prefix" -type d -empty | grep .; then fail "these directories are empty"; fi
  run_consumer -DMETHOD=find_package -DCMAKE_PREFIX_PATH="$work/moved prefix" -DEXAMPLES="${examples?}"
  "$cmake" --build build
}

test_archive() {
  "$(dirname "$cmake")/cpack" --config "$build_dir/CPackConfig.cmake" -B "$work/packed"
  mkdir unpacked
  tar -xf packed/Kohash-*.tar.gz -C unpacked --strip-components=1
  rm -r packed
  run_consumer -DMETHOD=find_package -DKohash_ROOT="$work/unpacked"
}

test_subdirectory() { run_parent -DMETHOD=add_subdirectory -DKOHASH="$source_dir"; }

# The repository is made from the files as they are now, committed or not.
test_fetch_content() {
  git init --quiet --initial-branch=main repository
  cp -R "$source_dir"/{CMakeLists.txt,LICENSE,NOTICE,cmake,core,opencl_backend,packages} repository
  git -C repository add .
  git -C repository -c user.name=test -c user.email= -c commit.gpgSign=false commit --quiet -m Kohash
  run_parent -DMETHOD=FetchContent -DKOHASH="$work/repository"
}

# An installed Kokkos Kernels belongs to another Kokkos than one that the parent builds.
test_parent_kokkos() {
  mkdir parent
  echo 'message(FATAL_ERROR "a second Kokkos was loaded")' >KokkosKernelsConfig.cmake
  cat >parent/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.22)
project(Parent CXX)
add_library(kokkos INTERFACE)
add_library(Kokkos::kokkos ALIAS kokkos)
install(TARGETS kokkos EXPORT Kokkos)
install(EXPORT Kokkos DESTINATION lib)
add_subdirectory("${KOHASH}" kohash)
END
  expect_output "Kohash_ENABLE_SPARSE: OFF (this project builds its own Kokkos" \
    configure parent -DKOHASH="$source_dir" -DKokkosKernels_DIR="$work" \
    -DKohash_ENABLE_{OPENCL,DISTRIBUTED}"=OFF"
}

test_invalid_requests() {
  "$cmake" --install "$build_dir" --prefix "$work/prefix"
  local find=(configure consumer -DMETHOD=find_package -DKohash_ROOT="$work/prefix")
  expect_failure 'requested version "99"' "${find[@]}" -DVERSION=99
  expect_failure 'requested version "0.0"' "${find[@]}" -DVERSION=0.0
  expect_failure "has no component unknown_component" "${find[@]}" "-DCOMPONENTS=core;unknown_component"
}

# A missing package disables only the components that depend on it.
test_missing_packages() {
  "$cmake" --install "$build_dir" --prefix "$work/prefix"
  local dependency find=(configure consumer -DMETHOD=find_package -DKohash_ROOT="$work/prefix"
    -DCMAKE_DISABLE_FIND_PACKAGE_{MPI,OpenCL,KokkosKernels}"=ON")
  "${find[@]}" -DCOMPONENTS=core
  "${find[@]}" -DMETHOD=find_everything -DCOMPONENTS=all_libs
  for dependency in distributed:MPI opencl:OpenCL sparse:KokkosKernels; do
    [[ ";${components:?};" == *";${dependency%:*};"* ]] || continue
    expect_failure "Kohash::${dependency%:*} cannot be used: ${dependency#*:} was not found" \
      "${find[@]}" -DCOMPONENTS="${dependency%:*}"
  done
  expect_failure "Kohash::core cannot be used: Kokkos was not found" \
    "${find[@]}" -DCOMPONENTS=core -DCMAKE_DISABLE_FIND_PACKAGE_Kokkos=ON
}

# test_modulefile PROGRAM: with the program of Lmod or of Environment Modules.
test_modulefile() {
  local program=$1 name
  module() { eval "$("$program" bash "$@")"; }
  "$cmake" --install "$build_dir" --prefix "$work/first"
  mv first moved
  # The site's own modules are left out; each dependency has a stub that only records its loading.
  unset LOADEDMODULES _LMFILES_ "${!_ModuleTable@}" "${!__MODULES_@}" Kohash_ROOT
  export HOME=$work MODULEPATH=$work/moved/share/modulefiles:$work/site LMOD_PAGER=cat
  local dependencies=${module_dependencies?}
  for name in ${dependencies//;/ }; do
    mkdir -p "$(dirname "site/$name")"
    printf '#%%Module\nappend-path LOADED_STUBS %s\n' "$name" >"site/$name"
  done

  expect_output "find_package(Kohash)" module help kohash
  expect_output "Parallel hash tables" module whatis kohash
  module load kohash
  [[ ${Kohash_ROOT-} == "$work/moved" ]] || fail "Kohash_ROOT is ${Kohash_ROOT-not set}"
  [[ ${LOADED_STUBS-} == "${dependencies//;/:}" ]] || fail "the dependencies were not loaded"
  expect_output passed kohash-info
  (unset Kohash_ROOT && run_consumer -DMETHOD=find_package)
  module unload kohash
  [[ ! ${Kohash_ROOT-}${LOADED_STUBS-} && $PATH != *"$work"* ]] ||
    fail "module unload did not restore Kohash_ROOT, LOADED_STUBS and PATH"

  mkdir -p site/of/copies
  cp -R moved/share/modulefiles site/of/copies
  MODULEPATH=$work/site/of/copies/modulefiles:$work/site \
    expect_failure "must stay inside" module load kohash
}

# test_spack PROGRAM: concretises the recipe, with the user's own settings, and installs nothing.
test_spack() {
  mkdir settings
  echo "repos: {kohash: '$source_dir/cmake/spack/spack_repo/kohash'}" >settings/repos.yaml
  expect_output "kohash@main" env PYTHONDONTWRITEBYTECODE=1 "$1" --config-scope settings \
    spec kohash +opencl +sparse +mpi +miniapps
}

test_switches() {
  local kohash=(configure "$source_dir" -DKohash_ENABLE_TESTS=OFF)
  expect_output "Kohash_ENABLE_MINIAPPS: OFF (CLI11 was not found)" \
    "${kohash[@]}" -DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON
  expect_failure "Kohash_ENABLE_MINIAPPS is ON, but CLI11 was not found" \
    "${kohash[@]}" -DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON -DKohash_ENABLE_MINIAPPS=ON
  expect_failure "Kohash_ENABLE_MINIAPPS is ON, but Kohash_ENABLE_SPATIAL is off" \
    "${kohash[@]}" -DKohash_ENABLE_SPATIAL=OFF -DKohash_ENABLE_MINIAPPS=ON
  expect_failure "Kohash needs Kokkos" "${kohash[@]}" -DCMAKE_DISABLE_FIND_PACKAGE_Kokkos=ON
}

# Directories as packagers give them: absolute ones to install in, and OpenCL's C++ header alone.
test_directories() {
  mkdir -p headers/include/CL
  touch headers/include/CL/opencl.hpp
  configure "$source_dir" -DKohash_ENABLE_{TESTS,DISTRIBUTED}"=OFF" \
    -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_PREFIX_PATH="$work/headers" \
    -DCMAKE_INSTALL_PREFIX="$work/prefix" -DCMAKE_INSTALL_{BINDIR,LIBDIR}"=$work/prefix/all"
  if grep -rF "$work/prefix" build/share/modulefiles; then fail "a modulefile names the prefix"; fi
  if grep -qF kohash_opencl build/compile_commands.json; then
    grep -qF "$work/headers/include" build/compile_commands.json || fail "opencl.hpp was not found"
  fi
}

"test_$1" "${@:5}"
