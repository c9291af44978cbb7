// Shared ownership of a table's host-side state, by objects that are also copied into kernels. A
// std::shared_ptr cannot be copied on a device, and a View cannot own other Views.
#ifndef KOHASH_INTRUSIVEPTR_HPP
#define KOHASH_INTRUSIVEPTR_HPP

#include "Kohash_Config.hpp"

namespace Kohash::Impl {

/// Whether Kokkos counts a copy of `view`, which has no other copies. It does not while it copies a
/// functor for a kernel. A concurrent call can only turn false into true, which is safe.
template <class View>
bool is_copy_counted(View const& view) {
  return View(view).use_count() > 1;
}

struct RefCounted {
  RefCounted() = default;
  RefCounted(RefCounted const&) = delete;
  RefCounted& operator=(RefCounted const&) = delete;
  virtual ~RefCounted() = default;
  /// Whether a View that this thread copied now would share ownership. See is_copy_counted.
  virtual bool is_view_tracking_enabled() const { return true; }
  U64 reference_count = 0;
};

/// With is_null_in_kernels, it owns its object exactly where a View would. A kernel's copy of its
/// functor is null, and so are copies of that, which therefore need no contended atomic.
template <bool is_null_in_kernels>
class IntrusivePtr {
 public:
  IntrusivePtr() = default;
  KOKKOS_FUNCTION explicit IntrusivePtr(RefCounted* object) : object_(object) {
#if !KOHASH_ON_DEVICE
    if (object_ != nullptr) __atomic_add_fetch(&object_->reference_count, 1, __ATOMIC_RELAXED);
#endif
  }
  KOKKOS_FUNCTION IntrusivePtr(IntrusivePtr const& other)
      : IntrusivePtr(other.get_object_for_copy()) {}
  KOKKOS_FUNCTION IntrusivePtr(IntrusivePtr&& other) noexcept : object_(other.object_) {
    other.object_ = nullptr;
  }
  KOKKOS_FUNCTION IntrusivePtr& operator=(IntrusivePtr other) noexcept {
    RefCounted* const old = object_;
    object_ = other.object_;
    other.object_ = old;
    return *this;
  }
  KOKKOS_FUNCTION ~IntrusivePtr() {
#if !KOHASH_ON_DEVICE
    if (object_ != nullptr) release(object_);
#endif
  }

  KOKKOS_FUNCTION RefCounted* get() const { return object_; }

 private:
  KOKKOS_FUNCTION RefCounted* get_object_for_copy() const {
#if !KOHASH_ON_DEVICE
    if (is_null_in_kernels && object_ != nullptr && !object_->is_view_tracking_enabled())
      return nullptr;
#endif
    return object_;
  }

  __attribute__((noinline)) static void release(RefCounted* object) {
    if (__atomic_sub_fetch(&object->reference_count, 1, __ATOMIC_ACQ_REL) == 0) delete object;
  }

  RefCounted* object_ = nullptr;
};

}  // namespace Kohash::Impl

#endif
