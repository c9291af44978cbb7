// What the adapter's own tests share.
#ifndef KOHASH_TEST_OPENCL_SUPPORT_HPP
#define KOHASH_TEST_OPENCL_SUPPORT_HPP

#include "core/support.hpp"
#include "opencl/driver.hpp"

namespace KohashTest {

using Kohash::OpenCL;
using Kohash::OpenCLBuffer;
using Kohash::OpenCLErrorFlag;
using Kohash::OpenCLMemory;

/// Most tests use this one type, so that the driver compiles little.
using IntMap = Kohash::Map<int, int, Kohash::OpenCLSpace>;
using Ints = std::vector<int>;

template <class T>
OpenCLBuffer<T> to_buffer(std::vector<T> const& items, OpenCL const& exec = {}) {
  return {exec, to_view(items)};
}

template <class T, unsigned rank>
std::vector<T> read(OpenCLBuffer<T, rank> const& buffer, OpenCL const& exec = {}) {
  std::vector<T> items(buffer.size());
  buffer.read(exec, items.data());
  return items;
}

/// Whether the call throws an OpenCLError with this flag, whose message contains `text`.
template <class Call>
testing::AssertionResult throws_with_flag(OpenCLErrorFlag flag, std::string const& text,
                                          Call const& call) {
  return throws_with_message(text, [&] {
    try {
      call();
    } catch (Kohash::OpenCLError const& error) {
      if (error.flag() == flag) throw;
    }
  });
}

/// Sets a variable until this ends.
template <class T>
class ScopedValue {
 public:
  ScopedValue(T& variable, T value)
      : variable_(variable), before_(std::exchange(variable, value)) {}
  ScopedValue(ScopedValue const&) = delete;
  ScopedValue& operator=(ScopedValue const&) = delete;
  ~ScopedValue() { variable_ = before_; }

 private:
  T& variable_;
  T before_;
};

}  // namespace KohashTest

#endif
