// Assembles programs from the kernel files, builds each once, and launches their kernels.
#ifndef KOHASH_OPENCL_PROGRAMS_HH
#define KOHASH_OPENCL_PROGRAMS_HH

#include <functional>

#include "../runtime/Handles.hh"
#include "impl/codegen/Kohash_OpenCLPrograms.hpp"

namespace Kohash::Impl {

/// The first int of a table's buffer: HashFactory's number for its kind.
enum class KindId : U32 { Bitmap = 16, Sentinel = 32, Linear = 64, Quadratic = 128 };

/// The files of bulk kernels. Each makes a program of its own, so that a call builds only one.
enum class KernelFile { TableOperations, Lookups, Updates, Scans };

/// The bits of a partition index that one counting sort pass handles. A worker has one counter per
/// digit.
constexpr U64 get_digit_bits(OpenCLMapping mapping) {
  return mapping == OpenCLMapping::Runs ? 10 : 6;
}

/// The row kernels have local memory for this many work items.
inline constexpr std::size_t max_bulk_group_size = 256;

std::string make_bulk_source(KernelFile file, OpenCLMapping mapping,
                             std::string const& definitions);

/// Enqueues `items` work items, rounded up to whole groups. `key` identifies the program in the
/// context's cache, and `source` is called on a miss. If `items` is 0, it only builds.
void enqueue(OpenCL const& exec, std::string const& label, std::string const& key,
             std::function<std::string()> const& source, std::string_view kernel, U64 items,
             std::size_t group, std::vector<KernelArgument> const& arguments);

}  // namespace Kohash::Impl

#endif
