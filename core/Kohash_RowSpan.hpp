#ifndef KOHASH_ROWSPAN_HPP
#define KOHASH_ROWSPAN_HPP

#include "impl/platform/Kohash_Config.hpp"

namespace Kohash {

/// A non-owning view of a contiguous row. The row of an absent key is empty, and converts to false.
template <class Scalar>
class RowSpan {
 public:
  RowSpan() = default;
  KOHASH_FAST_PATH RowSpan(Scalar* data, std::size_t size) : data_(data), size_(size) {}

  KOHASH_FAST_PATH Scalar* data() const { return data_; }
  KOHASH_FAST_PATH std::size_t size() const { return size_; }
  KOHASH_FAST_PATH Scalar& operator[](std::size_t j) const { return data_[j]; }
  KOHASH_FAST_PATH Scalar& operator()(std::size_t j) const { return data_[j]; }
  KOHASH_FAST_PATH Scalar* begin() const { return data_; }
  KOHASH_FAST_PATH Scalar* end() const { return data_ + size_; }
  KOHASH_FAST_PATH explicit operator bool() const { return data_ != nullptr; }

 private:
  Scalar* data_ = nullptr;
  std::size_t size_ = 0;
};

namespace Impl {

/// The number of elements in a C array, or in anything with size().
template <class Sequence>
KOHASH_FAST_PATH std::size_t length_of([[maybe_unused]] Sequence const& sequence) {
  if constexpr (std::is_array_v<Sequence>)
    return std::extent_v<Sequence>;
  else
    return sequence.size();
}

}  // namespace Impl
}  // namespace Kohash

#endif
