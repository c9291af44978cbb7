// The parts of program generation that the public headers use.
#ifndef KOHASH_OPENCLPROGRAMS_HPP
#define KOHASH_OPENCLPROGRAMS_HPP

#include <impl/storage/Kohash_Storage.hpp>

#include "../runtime/Kohash_OpenCLMemory.hpp"

namespace Kohash {

/// The number of failed inserts of HashFactory's device functions, by cause.
struct HashFactoryRefusals {
  std::uint64_t full = 0;
  std::uint64_t invalid = 0;
};

/// Builds a program, which the caller releases. A failure throws, with the compiler's log.
cl_program opencl_build(cl_context context, cl_device_id device, std::string const& source);

namespace Impl {

inline constexpr std::size_t failed_insert_counts_offset = offsetof(Header, failed_insert_counts);
static_assert(sizeof(HashFactoryRefusals) == sizeof(Header::failed_insert_counts));

// The run-time selectors of the bulk kernels.
enum class DeviceLookupOp : U64 { Find, FindIfPresent, Contains, Erase };
enum class DeviceUpdateOp : U64 { InsertIfAbsent, InsertOrAssign, Accumulate };

/// A kernel's argument: `memory`, or else the bytes of `value`.
struct KernelArgument {
  DeviceMemory const* memory;
  void const* value;
  std::size_t bytes;
};

/// The source of the device functions for users' kernels, for one type of table.
std::string make_user_source(std::string const& prefix, std::string const& definitions,
                             bool is_writable, bool for_hash_factory);

}  // namespace Impl
}  // namespace Kohash

#endif
