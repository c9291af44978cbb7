#include "impl/runtime/Kohash_OpenCLStaging.hpp"

#include <cstring>

namespace Kohash::Impl {

Staging::~Staging() {
  if (uses_host_memory_) clFinish(exec_.queue());
}

void Staging::check_access(DeviceMemory const& memory, ArgumentAccess access) const {
  memory.check_context(exec_, label_);
  if (access != ArgumentAccess::Read && (memory.flags() & CL_MEM_READ_ONLY) != 0)
    throw Error(label_, "an output buffer is read-only; make it ReadWrite");
  if (access != ArgumentAccess::WriteDiscard && access != ArgumentAccess::WritePartial &&
      (memory.flags() & CL_MEM_WRITE_ONLY) != 0)
    throw Error(label_, "a buffer that the call reads is write-only; make it ReadWrite");
}

void Staging::check_overlap(MemoryRange const& keys, MemoryRange const& other,
                            ArgumentAccess access) const {
  // A look-up reads each key once, and before it writes that key's result.
  bool const is_in_place =
      access != ArgumentAccess::ReadWrite && keys.begin == other.begin && keys.end == other.end;
  if (access == ArgumentAccess::Read || is_in_place) return;
  throw Error(label_, "the output buffer overlaps the keys in " +
                          std::to_string(min(keys.end, other.end) - max(keys.begin, other.begin)) +
                          " bytes; pass another buffer");
}

DeviceMemory Staging::stage(HostArray const& array, ArgumentAccess access) {
  cl_mem_flags flags = access == ArgumentAccess::Read        ? CL_MEM_READ_ONLY
                       : access == ArgumentAccess::ReadWrite ? CL_MEM_READ_WRITE
                                                             : CL_MEM_WRITE_ONLY;
  bool const is_uninitialized = copies_views_ && access == ArgumentAccess::WriteDiscard;
  if (!is_uninitialized) flags |= copies_views_ ? CL_MEM_COPY_HOST_PTR : CL_MEM_USE_HOST_PTR;
  DeviceMemory memory(exec_, label_, array.get_span_bytes(), flags,
                      is_uninitialized ? nullptr : array.data);
  uses_host_memory_ |= !copies_views_ && memory.bytes() != 0;
  if (access != ArgumentAccess::Read) {
    output_ = memory;
    host_output_ = array;
  }
  return memory;
}

void Staging::finish() {
  HostArray const& array = host_output_;
  auto* const to = static_cast<Byte*>(const_cast<void*>(array.data));
  if (copies_views_ && output_.bytes() > array.row_count * array.width * array.element_bytes) {
    // The gaps are not the View's, and another host thread may be writing them.
    std::vector<Byte> span(output_.bytes());
    output_.read(exec_, label_, 0, span.size(), span.data());
    for (U64 i = 0; i < array.row_count; ++i) {
      for (U64 j = 0; j < array.width; ++j) {
        U64 const offset = (i * array.stride + j * array.step) * array.element_bytes;
        std::memcpy(to + offset, &span[offset], array.element_bytes);
      }
    }
  } else {
    output_.read(exec_, label_, 0, output_.bytes(), to);  // no copy if it is the View's own memory
  }
  if (std::exchange(uses_host_memory_, false) && output_.bytes() == 0) exec_.fence(label_);
}

}  // namespace Kohash::Impl
