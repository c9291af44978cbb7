#ifndef KOHASH_OPENCLBUFFER_HPP
#define KOHASH_OPENCLBUFFER_HPP

#include <impl/batch/Kohash_BatchViews.hpp>

#include "Kohash_OpenCLTypes.hpp"
#include "impl/runtime/Kohash_OpenCLMemory.hpp"

namespace Kohash {

/// Elements on a device, as an argument of bulk calls and kernels. A copy is the same buffer. With
/// rank 2, they are rows, one after another.
template <class T, unsigned dimensions = 1>
class OpenCLBuffer {
 public:
  using value_type = T;
  using non_const_value_type = std::remove_const_t<T>;
  static constexpr unsigned rank = dimensions;

  OpenCLBuffer() = default;

  /// n uninitialised elements.
  OpenCLBuffer(OpenCL const& exec, std::size_t n, OpenCLMemory use = OpenCLMemory::ReadWrite)
      : memory_(exec, label, get_byte_count(n), get_flags(use)), length_(n) {
    if (use == OpenCLMemory::View)
      throw Error(label, "use is OpenCLMemory::View, but no View was passed");
  }

  /// A copy of a contiguous host View. With OpenCLMemory::View, that View's own memory instead.
  template <class View, class = std::enable_if_t<Kokkos::is_view<View>::value>>
  OpenCLBuffer(OpenCL const& exec, View const& view, OpenCLMemory use = OpenCLMemory::ReadWrite)
      : length_(view.extent(0)) {
    Impl::check_view<Kokkos::DefaultHostExecutionSpace, View>();
    static_assert(std::is_same_v<typename View::non_const_value_type, non_const_value_type>,
                  "Kohash::OpenCLBuffer: the View's value type differs from the buffer's");
    if (length_ > 1 && view.stride(0) != 1)
      throw Error(label, "view.stride(0) is " + std::to_string(view.stride(0)) +
                             ", expected a contiguous View");
    if (use != OpenCLMemory::View) {
      memory_ = {exec, label, get_byte_count(length_), get_flags(use) | CL_MEM_COPY_HOST_PTR,
                 view.data()};
      return;
    }
    bool const is_const = std::is_const_v<typename View::value_type>;
    memory_ = {exec,
               label,
               get_byte_count(length_),
               get_flags(is_const ? OpenCLMemory::ReadOnly : use) | CL_MEM_USE_HOST_PTR,
               view.data(),
               std::make_shared<View>(view)};
    is_view_ = true;
  }

  /// The first n elements of the caller's buffer, which it retains.
  OpenCLBuffer(cl_mem memory, std::size_t n) : memory_(memory), length_(n) {
    if (get_byte_count(n) > memory_.bytes())
      throw Error(label, "n = " + std::to_string(n) + " elements do not fit a cl_mem of " +
                             std::to_string(memory_.bytes()) + " bytes");
  }

  std::size_t extent(unsigned d) const { return d == 0 ? length_ : d == 1 ? width_ : 1; }
  std::size_t size() const { return length_ * width_; }
  /// Not retained for the caller. Null for a buffer of no elements.
  cl_mem handle() const { return memory_.handle(); }
  /// The index in handle() of a slice's first element.
  std::size_t offset() const { return first_; }

  OpenCLMemory use() const {
    if (handle() == nullptr) return OpenCLMemory::NotSpecified;
    if (is_view_) return OpenCLMemory::View;
    if ((memory_.flags() & CL_MEM_READ_ONLY) != 0) return OpenCLMemory::ReadOnly;
    return (memory_.flags() & CL_MEM_WRITE_ONLY) != 0 ? OpenCLMemory::WriteOnly
                                                      : OpenCLMemory::ReadWrite;
  }

  /// `count` of its elements, or rows, from `first` on.
  OpenCLBuffer slice(std::size_t first, std::size_t count) const {
    if (first > length_ || count > length_ - first)
      throw Error(label, "slice: first (" + std::to_string(first) + ") + count (" +
                             std::to_string(count) +
                             ") exceeds extent(0) = " + std::to_string(length_));
    OpenCLBuffer part = *this;
    part.first_ += first * width_;
    part.length_ = count;
    return part;
  }

  /// The same elements as rows, for a VectorMap.
  OpenCLBuffer<T, 2> rows(std::size_t width) const {
    if (width == 0 || size() % width != 0)
      throw Error(label, "rows: size() = " + std::to_string(size()) +
                             " is not a multiple of width = " + std::to_string(width));
    OpenCLBuffer<T, 2> all;
    all.memory_ = memory_;
    all.first_ = first_;
    all.length_ = size() / width;
    all.width_ = width;
    all.is_view_ = is_view_;
    return all;
  }

  /// Copies size() elements to the host, and fences the queue.
  void read(OpenCL const& exec, non_const_value_type* to) const {
    memory_.read(exec, label, first_ * sizeof(T), size() * sizeof(T), to);
  }
  /// Copies size() elements from the host, and fences the queue.
  void write(OpenCL const& exec, T const* from) const {
    memory_.write(exec, label, first_ * sizeof(T), size() * sizeof(T), from);
  }

  Impl::DeviceMemory const& impl_memory() const { return memory_; }

 private:
  template <class, unsigned>
  friend class OpenCLBuffer;
  static constexpr char const* label = "OpenCLBuffer";

  static std::size_t get_byte_count(std::size_t n) {
    if (n > ~std::size_t{0} / sizeof(T))
      throw Error(label, "the size in bytes of n = " + std::to_string(n) + " elements overflows");
    return n * sizeof(T);
  }

  static cl_mem_flags get_flags(OpenCLMemory use) {
    if (use == OpenCLMemory::ReadOnly) return CL_MEM_READ_ONLY;
    return use == OpenCLMemory::WriteOnly ? CL_MEM_WRITE_ONLY : CL_MEM_READ_WRITE;
  }

  Impl::DeviceMemory memory_;
  std::size_t first_ = 0;
  std::size_t length_ = 0;
  std::size_t width_ = 1;
  bool is_view_ = false;
};

}  // namespace Kohash

#endif
