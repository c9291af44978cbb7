// Prints the configuration of this build of Kohash, and checks that it works on this machine.
#include <Kohash_Version.hpp>
#include <iostream>
#include <string_view>
#include <type_traits>
#ifdef KOHASH_INFO_OPENCL
#include <Kohash_OpenCL.hpp>
#endif

#include "../command_line/KokkosOptions.hpp"
#include "Benchmark.hpp"
#include "SelfCheck.hpp"

namespace {

constexpr char const* usage =
    "Usage: kohash-info [--benchmark] [--kokkos-OPTION...]\n"
    "Prints what Kohash was built with, then checks its tables for a second.\n"
    "--benchmark then times them beside Kokkos::UnorderedMap, in under a minute.\n"
    "The exit status is 0 if they work, 1 if not, and 2 for a wrong argument.\n";

constexpr char const* execution_spaces =
#ifdef KOKKOS_ENABLE_CUDA
    " Cuda"
#endif
#ifdef KOKKOS_ENABLE_HIP
    " HIP"
#endif
#ifdef KOKKOS_ENABLE_SYCL
    " SYCL"
#endif
#ifdef KOKKOS_ENABLE_OPENMP
    " OpenMP"
#endif
#ifdef KOKKOS_ENABLE_THREADS
    " Threads"
#endif
#ifdef KOKKOS_ENABLE_HPX
    " HPX"
#endif
#ifdef KOKKOS_ENABLE_SERIAL
    " Serial"
#endif
    "";

#ifdef KOHASH_VECTORS
constexpr char const* vector_instructions = KOHASH_VECTORS;
#else
constexpr char const* vector_instructions = "none";
#endif

using Default = Kokkos::DefaultExecutionSpace;
using Host = Kokkos::DefaultHostExecutionSpace;

void print_build() {
  std::cout << "Kohash: " << Kohash::version() << "\nComponents: " << KOHASH_COMPONENTS
            << "\nKokkos: " << KOKKOS_VERSION / 10000 << '.' << KOKKOS_VERSION / 100 % 100 << '.'
            << KOKKOS_VERSION % 100 << "\nExecution spaces:" << execution_spaces
            << "\nDefault space: " << Default::name() << ", concurrency " << Default().concurrency()
            << "\nVector instructions: " << vector_instructions << '\n';
}

void print_opencl_devices() {
#ifdef KOHASH_INFO_OPENCL
  auto const& devices = Kohash::OpenCL::devices();
  if (devices.empty()) std::cout << "OpenCL: no device\n";
  int index = 0;
  for (auto const& device : devices) {
    std::cout << "OpenCL device " << index++ << ": " << device.name << " (" << device.platform
              << "), " << Kohash::to_string(device.kind) << ", " << device.compute_units
              << " compute units, " << (device.memory_bytes >> 20) << " MiB"
              << (device.has_doubles ? "" : ", no doubles")
              << (device.has_64_bit_atomics ? "" : ", no 64-bit atomics") << '\n';
  }
#else
  std::cout << "OpenCL: not built\n";
#endif
}

void run_self_check() {
  constexpr bool has_device = !std::is_same_v<Default, Host>;
  std::cout << "Self-check on " << Default::name();
  if (has_device) std::cout << " and " << Host::name();
  std::cout << ": " << std::flush;

  Kokkos::Timer const timer;
  std::uint64_t round_count = 0;
  do {
    info::Workload const workload(round_count++);
    info::check_space(Default(), workload);
    if constexpr (has_device) info::check_space(Host(), workload);
  } while (timer.seconds() < 1);
  std::cout << "passed (rounds: " << round_count << ")\n";
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<char*> kokkos_arguments{argv[0]};
  bool should_benchmark = false;
  for (int i = 1; i < argc; ++i) {
    std::string_view const argument = argv[i];
    if (argument == "--help" || argument == "-h") {
      std::cout << usage;
      return 0;
    }
    if (argument == "--benchmark")
      should_benchmark = true;
    else
      kokkos_arguments.push_back(argv[i]);
  }
  try {
    command_line::run_with_kokkos(kokkos_arguments, [&] {
      print_build();
      print_opencl_devices();
      run_self_check();
      if (should_benchmark) info::run_benchmark<Default>();
    });
  } catch (command_line::ArgumentError const& error) {
    std::cerr << "kohash-info: " << error.what() << '\n' << usage;
    return 2;
  } catch (std::exception const& error) {
    std::cout << "FAILED\n";
    std::cerr << "kohash-info: " << error.what() << '\n';
    return 1;
  }
  return 0;
}
