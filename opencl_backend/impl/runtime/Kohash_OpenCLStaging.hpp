// Makes a bulk call's Views and buffers accessible to the device, and copies its results back.
#ifndef KOHASH_OPENCLSTAGING_HPP
#define KOHASH_OPENCLSTAGING_HPP

#include "../../Kohash_OpenCLBuffer.hpp"

namespace Kohash::Impl {

template <class T>
inline constexpr bool is_opencl_buffer = false;
template <class T, unsigned rank>
inline constexpr bool is_opencl_buffer<OpenCLBuffer<T, rank>> = true;

template <class Argument, unsigned rank = 1>
constexpr void check_opencl_argument() {
  if constexpr (is_opencl_buffer<Argument>)
    static_assert(Argument::rank == rank,
                  "Kohash: keys, values and flags are rank-1 buffers, and rows come from rows()");
  else
    check_view<Kokkos::DefaultHostExecutionSpace, Argument, rank>();
}

/// Item i is element first + i * stride of the memory. The elements of a row are `step` apart.
struct DeviceColumn {
  DeviceMemory memory;
  U64 first = 0;
  U64 stride = 1;
  U64 step = 1;
};

/// What a kernel does with an argument.
enum class ArgumentAccess {
  Read,
  WriteDiscard,  ///< writes every element
  WritePartial,  ///< writes some elements
  ReadWrite      ///< reads and writes
};

/// The elements of a host View: `row_count` rows, `stride` elements apart, each of `width` elements
/// that are `step` apart.
struct HostArray {
  void const* data = nullptr;
  U64 element_bytes = 0;
  U64 row_count = 1;
  U64 width = 1;
  U64 stride = 1;
  U64 step = 1;

  /// From the first element to the last, including gaps.
  U64 get_span_bytes() const {
    return row_count == 0 ? 0 : ((row_count - 1) * stride + (width - 1) * step + 1) * element_bytes;
  }
};

template <class View>
HostArray to_host_array(View const& view) {
  constexpr bool has_rows = unsigned{View::rank} == 2;
  return {get_data(view), sizeof(typename View::value_type),
          view.extent(0), has_rows ? view.extent(1) : 1,
          view.stride(0), has_rows ? view.stride(1) : 1};
}

template <class Argument>
MemoryRange get_memory_range([[maybe_unused]] Argument const& argument) {
  if constexpr (is_opencl_buffer<Argument>) {
    constexpr std::size_t element_bytes = sizeof(typename Argument::value_type);
    return argument.impl_memory().get_range(argument.offset() * element_bytes,
                                            argument.size() * element_bytes);
  } else if constexpr (Kokkos::is_view<Argument>::value) {
    HostArray const array = to_host_array(argument);
    auto const begin = reinterpret_cast<std::uintptr_t>(array.data);
    return {nullptr, begin, begin + array.get_span_bytes()};
  } else {
    return {};
  }
}

/// The arguments of one call. The destructor fences if a kernel may still access a View.
class Staging {
 public:
  Staging(OpenCL const& exec, std::string const& label)
      : exec_(exec), label_(label), copies_views_(!exec.info().shares_host_memory) {}

  /// For a call with `keys` and one `other` argument, which kernels access as `access`.
  template <class Keys, class Other>
  Staging(OpenCL const& exec, std::string const& label, Keys const& keys, Other const& other,
          [[maybe_unused]] ArgumentAccess access)
      : Staging(exec, label) {
    MemoryRange const key_range = get_memory_range(keys);
    MemoryRange const other_range = get_memory_range(other);
    if (!key_range.overlaps(other_range)) return;
    if constexpr (is_opencl_buffer<Keys> && is_opencl_buffer<Other>)
      check_overlap(key_range, other_range, access);
    copies_views_ = true;  // OpenCL leaves buffers over overlapping host memory undefined
  }

  Staging(Staging const&) = delete;
  Staging& operator=(Staging const&) = delete;
  ~Staging();

  template <ArgumentAccess access, class Argument>
  DeviceColumn stage_column(Argument const& argument) {
    static_assert(access == ArgumentAccess::Read || !std::is_const_v<typename Argument::value_type>,
                  "Kohash: an output View is const");
    if constexpr (is_opencl_buffer<Argument>) {
      check_access(argument.impl_memory(), access);
      return {argument.impl_memory(), argument.offset(), argument.extent(1), 1};
    } else {
      HostArray const array = to_host_array(argument);
      return {stage(array, access), 0, array.stride, array.step};
    }
  }

  template <class Key, class Keys>
  DeviceColumn stage_keys(Keys const& keys) {
    check_opencl_argument<Keys>();
    check_key_conversion<typename Keys::value_type, Key>();
    return stage_column<ArgumentAccess::Read>(keys);
  }

  /// At most one staged array is an output.
  DeviceMemory stage(HostArray const& array, ArgumentAccess access);

  /// Brings an output View up to date.
  void finish();

 private:
  void check_access(DeviceMemory const& memory, ArgumentAccess access) const;
  void check_overlap(MemoryRange const& keys, MemoryRange const& other,
                     ArgumentAccess access) const;

  OpenCL const& exec_;
  std::string const& label_;
  bool copies_views_;
  bool uses_host_memory_ = false;
  DeviceMemory output_;
  HostArray host_output_;
};

}  // namespace Kohash::Impl

#endif
