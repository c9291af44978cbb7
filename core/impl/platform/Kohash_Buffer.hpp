#ifndef KOHASH_BUFFER_HPP
#define KOHASH_BUFFER_HPP

#include <exception>
#include <new>

#include "Kohash_ErrorMessage.hpp"
#include "Kohash_HugePages.hpp"
#include "Kohash_Instances.hpp"

namespace Kohash::Impl {

inline std::string format_out_of_memory(std::size_t bytes) {
  return format_message({"out of memory for ", bytes,
                         " bytes; no stored entry is lost. Free memory, or use a higher Load"});
}

/// Kokkos reports exhausted memory with the words "failed to allocate", in an exception whose type
/// depends on its version.
inline bool is_out_of_memory(std::exception const& cause) {
  return dynamic_cast<std::bad_alloc const*>(&cause) != nullptr ||
         std::strstr(cause.what(), "failed to allocate") != nullptr;
}

[[noreturn]] __attribute__((cold)) inline void throw_allocation_error(std::string const& label,
                                                                      std::size_t bytes,
                                                                      std::exception const& cause) {
  if (is_out_of_memory(cause))
    throw_error(label, {format_out_of_memory(bytes).c_str(), ". Cause: ", cause.what()});
  throw_error(label, {"the allocation of ", bytes, " bytes failed. Cause: ", cause.what()});
}

/// An uninitialized View, labelled "Kohash::" and then `label`.
template <class View, class Exec, class... Extents>
KOHASH_NOINLINE View allocate([[maybe_unused]] Exec const& exec, std::string const& label,
                              Extents... extents) {
  std::size_t const bytes = (sizeof(typename View::value_type) * ... * extents);
  try {
    View view;
    if constexpr (Kokkos::SpaceAccessibility<Exec, typename View::memory_space>::accessible)
      view = View(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, "Kohash::" + label),
                  extents...);
    else
      view = View(Kokkos::view_alloc(Kokkos::WithoutInitializing, "Kohash::" + label), extents...);
    advise_huge_pages<typename View::memory_space>(reinterpret_cast<Byte*>(view.data()), bytes);
    return view;
  } catch (std::exception const& cause) {
    throw_allocation_error(label, bytes, cause);
  }
}

/// Raw bytes in a View. Kokkos aligns them to a cache line.
template <class Memory>
class Buffer {
 public:
  using View = Kokkos::View<Byte*, Memory>;

  Buffer() = default;
  template <class Exec>
  Buffer(Exec const& exec, std::string const& label, std::size_t bytes)
      : view_(allocate<View>(exec, label, bytes)) {}

  View const& view() const { return view_; }
  std::size_t bytes() const { return view_.extent(0); }
  template <class T = Byte>
  T* data() const {
    return reinterpret_cast<T*>(view_.data());
  }

  /// Uninitialized memory for `count` objects. Allocates only if the buffer is smaller than that.
  template <class T, class Exec>
  T* reuse(Exec const& exec, std::string const& label, std::size_t count) {
    if (bytes() < count * sizeof(T)) reallocate(exec, label, count * sizeof(T));
    return data<T>();
  }

 private:
  template <class Exec>
  KOHASH_NOINLINE void reallocate(Exec const& exec, std::string const& label,
                                  std::size_t byte_count) {
    if (bytes() != 0) wait_for(exec);
    view_ = View();
    view_ = allocate<View>(exec, label, byte_count);
  }

  View view_;
};

template <class Exec, class ToMemory, class FromMemory>
void copy_bytes(Exec const& exec, Buffer<ToMemory> const& to, Buffer<FromMemory> const& from) {
  Kokkos::deep_copy(exec, to.view(), from.view());
}

/// Copies as bytes, because Kokkos before 4.4 cannot copy a View of Kokkos::Array.
template <class ToMemory, class FromMemory, class Exec, class T>
void copy_array(Exec const& exec, T* to, T const* from, std::size_t count) {
  std::size_t const bytes = count * sizeof(T);
  Kokkos::deep_copy(
      exec, Kokkos::View<Byte*, ToMemory>(reinterpret_cast<Byte*>(to), bytes),
      Kokkos::View<Byte const*, FromMemory>(reinterpret_cast<Byte const*>(from), bytes));
}

/// Copies a small object, ordered after the work on exec. Fences exec.
template <class ToMemory, class FromMemory, class Exec, class T>
void copy_object(Exec const& exec, T* to, T const* from) {
  if constexpr (is_cpu<Exec> && Kokkos::SpaceAccessibility<Exec, ToMemory>::accessible &&
                Kokkos::SpaceAccessibility<Exec, FromMemory>::accessible) {
    wait_for(exec);
    store_unaligned(to, *from);
  } else {
    copy_array<ToMemory, FromMemory>(exec, to, from, 1);
    wait_for(exec);
  }
}

template <class Memory, class Exec, class T>
T read_back(Exec const& exec, T const* from) {
  T copy;
  copy_object<Kokkos::HostSpace, Memory>(exec, &copy, from);
  return copy;
}

}  // namespace Kohash::Impl

#endif
