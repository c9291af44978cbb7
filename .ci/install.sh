# shellcheck shell=bash
# The jobs that install and consume Kohash as its users do. Sourced by .ci/run.

# run_consumer PREFIX [CMAKE_OPTION...]: that prefix must be all that a program needs.
run_consumer() {
  rm -rf build/consumer
  cmake -S unit_tests/install/consumer -B build/consumer -DCMAKE_PREFIX_PATH="${root:?}/$1" \
    -DCMAKE_CXX_EXTENSIONS=OFF "${@:2}"
  cmake --build build/consumer
  OMP_PROC_BIND=false build/consumer/consumer
}

# The quick start's other commands. Job test builds the mini-apps and the C interface.
job_commands() {
  cmake/quickstart.sh run
  rm -rf build/prefix
  cmake/quickstart.sh install build/prefix -DKohash_ENABLE_{MINIAPPS,HASHFACTORY}=OFF
  run_consumer build/prefix -DMETHOD=find_package "-DCOMPONENTS=core;spatial;sparse"
  OMP_PROC_BIND=false build/prefix/bin/kohash-info
}

# Debian's own binary Kokkos, which has only Serial, and both module systems. They are unpacked
# rather than installed: the other jobs would find that Kokkos, and the module systems conflict.
job_debian() {
  install_build_tools
  install_test_packages
  install_packages lua5.3 lua-filesystem lua-json lua-posix lua-term tcl
  run_cached "${deps:?}/debian-kokkos" unpack_packages \
    libtrilinos-kokkos-dev 'libtrilinos-kokkos-[0-9]*'
  run_cached "$deps/modules" unpack_packages lmod environment-modules
  # Its libraries expect to find each other in a system directory.
  local libraries=("$deps"/debian-kokkos/usr/lib/*-linux-*)
  export LD_LIBRARY_PATH=${libraries[0]}
  configure debug -DKokkos_ROOT="$deps/debian-kokkos/usr" \
    -DKohash_ENABLE_{MINIAPPS,OPENCL,HASHFACTORY,DISTRIBUTED}=OFF \
    -DKohash_MODULE_DEPENDENCIES=kokkos/debian \
    -DKohash_TEST_LMOD="$deps/modules/usr/share/lmod/lmod/libexec/lmod" \
    -DKohash_TEST_MODULECMD="$(echo "$deps"/modules/usr/lib/*/modulecmd.tcl)"
  cmake --build build/debug --target kohash-info
  run_tests debug --label-regex 'install|info'
}

# Kohash as a package of Trilinos 13.2, with a user's package after it.
job_tribits() {
  install_build_tools
  install_test_packages
  local trilinos=$deps/trilinos-source
  run_cached "$trilinos" unpack_trilinos
  ln -sfn "$root" "$trilinos/Kohash"
  ln -sfn "$root/unit_tests/install/tribits" "$trilinos/Downstream"
  rm -rf build/tribits/{CMakeCache.txt,prefix}
  cmake -S "$trilinos" -B build/tribits -Wno-dev -DCMAKE_INSTALL_PREFIX="$root/build/tribits/prefix" \
    -DCMAKE_BUILD_TYPE=NONE -DCMAKE_CXX_STANDARD=17 -DCMAKE_INSTALL_MESSAGE=NEVER \
    -DTrilinos_EXTRA_REPOSITORIES=Kohash,Downstream -DTrilinos_ENABLE_{Kohash,Downstream}=ON \
    -DTrilinos_ENABLE_{OpenMP,KokkosKernels}=ON -DTPL_ENABLE_{MPI,OpenCL}=ON \
    -DTrilinos_ENABLE_{Fortran,EXPLICIT_INSTANTIATION,ALL_OPTIONAL_PACKAGES}=OFF \
    -DKokkosKernels_ADD_DEFAULT_ETI=OFF -DTrilinos_WRITE_NINJA_MAKEFILES=OFF \
    -D{Kohash,Downstream}_ENABLE_TESTS=ON \
    -DKohash_ENABLE_{OPENCL,SPARSE,DISTRIBUTED}=ON -DKohash_ENABLE_HASHFACTORY=OFF
  cmake --build build/tribits --target Trilinos_libs Downstream_all kohash-info \
    Kohash_docs_{sparse,distributed}_1
  # TriBITS runs the user's test under mpiexec.
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 \
    run_tests tribits --tests-regex '^Downstream|^Kohash_(info|docs_(sparse|distributed)_1$)'
  cmake --install build/tribits
  run_consumer build/tribits/prefix -DMETHOD=Trilinos "-DCOMPONENTS=core;sparse;all_libs"
}
