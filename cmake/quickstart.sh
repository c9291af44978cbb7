#!/usr/bin/env bash
set -euo pipefail

print_usage() {
  cat <<'END'
Sets up what is missing, builds Kohash under build/, and then:

  quickstart.sh run [OPTION...]             runs the AMR mini-app (try --help)
  quickstart.sh test [CMAKE_OPTION...]      runs every test
  quickstart.sh bench [FILTER] [OPTION...]  runs the benchmarks, and writes build/bench.csv
  quickstart.sh install PREFIX [CMAKE_OPTION...]
                                            installs Kohash, and Kokkos if it was built here

Environment:
  Kokkos_ROOT      a Kokkos to use; any that CMake finds is used as it is
  CXX, CXXFLAGS    compiler and flags; run and bench use -march=native if CXXFLAGS is not set
  KOHASH_DEPS_DIR  where downloads and Kokkos are kept (default: build/deps)
END
}

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=cmake/dependencies.sh
source "$root/cmake/dependencies.sh"

# build PRESET TARGET [CMAKE_OPTION...]
build() {
  local preset=$1 target=$2
  shift 2
  set_up_kokkos
  [[ $preset == miniapps ]] || set_up_kokkos_kernels
  configure "$preset" -DKokkos_DIR="$kokkos_dir" "$@"
  cmake --build "$root/build/$preset" --target "$target"
}

# run_native PRESET PROGRAM [ARGUMENT...]
run_native() {
  local preset=$1 program=$2
  shift 2
  build "$preset" "$program" -DCMAKE_CXX_FLAGS="${CXXFLAGS--march=native}"
  export OMP_PROC_BIND=${OMP_PROC_BIND:-spread} OMP_PLACES=${OMP_PLACES:-threads}
  "$root/build/$preset/bin/$program" "$@"
}

install_into() {
  local prefix=$1 writer=()
  build release all "${@:2}"
  { mkdir -p "$prefix" 2>/dev/null && [[ -w $prefix ]]; } || writer=(run_as_root)
  "${writer[@]}" cmake --install "$root/build/release" --prefix "$prefix"
  if [[ $built_kokkos ]]; then
    log_message "installing Kokkos and Kokkos Kernels into $prefix"
    "${writer[@]}" cmake -E copy_directory "$built_kokkos" "$built_kernels" "$prefix"
  fi
  log_message "configure your program with CMAKE_PREFIX_PATH=$prefix"
}

case ${1-} in
run)
  install_build_tools
  run_native miniapps kohash-amr "${@:2}"
  ;;
test)
  install_build_tools
  install_test_packages
  build test all "${@:2}"
  run_tests test
  ;;
bench)
  install_build_tools
  install_packages "${optional_packages[@]}"
  set_up_peers
  run_native bench kohash-bench --csv "$root/build/bench.csv" "${@:2}"
  ;;
install)
  [[ ${2-} && $2 != -* ]] || exit_with_error "install needs a prefix as its first argument"
  install_build_tools
  install_into "$(realpath -m -- "$2")" "${@:3}"
  ;;
-h | --help) print_usage ;;
*)
  print_usage >&2
  exit 2
  ;;
esac
