# shellcheck shell=bash
# The jobs that use Clang. Sourced by .ci/run.

# configure_with_clang PRESET KOKKOS_NAME KOKKOS_FLAGS [CMAKE_OPTION...]
configure_with_clang() {
  install_build_tools
  install_test_packages
  install_packages clang llvm libomp-dev libclang-rt-dev
  local kokkos=${deps:?}/$2
  run_cached "$kokkos" build_kokkos clang++ "$3"
  run_cached "$kokkos-kernels" build_kokkos_kernels clang++ "$kokkos"
  configure "$1" -DKokkos_ROOT="$kokkos" -DKokkosKernels_ROOT="$kokkos-kernels" "${@:4}"
}

# run_sanitized PRESET [EXCLUDED_TESTS]
# These sanitizers cannot map their memory under the address randomisation of recent kernels. One
# thread count is enough: the one that splits work unevenly.
run_sanitized() {
  cmake --build "build/$1" --target kohash-quick-tests
  setarch --addr-no-randomize ctest --test-dir "build/$1" --output-on-failure --no-tests=error \
    --label-regex quick --exclude-regex "OpenMP_[128]\$${2:+|$2}"
}

# The runtimes of OpenCL and MPI are not instrumented, and leak.
sanitized_packages=(-DKohash_ENABLE_{SPARSE,HASHFACTORY}"=ON" -DKohash_ENABLE_{OPENCL,DISTRIBUTED}"=OFF")

job_asan() {
  configure_with_clang asan kokkos-clang "" "${sanitized_packages[@]}"
  export UBSAN_OPTIONS=print_stacktrace=1
  run_sanitized asan
}

# Archer tells the sanitizer how LLVM's OpenMP runtime synchronises. Kokkos is instrumented too, so
# that the sanitizer sees its atomics.
job_tsan() {
  configure_with_clang tsan kokkos-tsan "-fsanitize=thread -gline-tables-only" \
    "${sanitized_packages[@]}"
  OMP_TOOL_LIBRARIES=$(llvm-config --libdir)/libarcher.so
  export OMP_TOOL_LIBRARIES
  export TSAN_OPTIONS="halt_on_error=1 ignore_noninstrumented_modules=1"
  TSAN_OPTIONS+=" suppressions='${root:?}/.ci/tsan.supp'"
  run_sanitized tsan hashfactory_c # which forks
}

# Version 22 skips system headers, which makes it three times as fast on Kokkos code. It uses
# omp.h from the default Clang, because two versions of that package cannot be installed together.
job_tidy() {
  install_packages clang-tidy-22
  set_up_peers
  configure_with_clang tidy kokkos-clang "" "${all_packages[@]:?}"
  run-clang-tidy-22 -quiet -p build/tidy -j "$CMAKE_BUILD_PARALLEL_LEVEL" \
    -extra-arg="-idirafter$(clang++ -print-resource-dir)/include"
}
