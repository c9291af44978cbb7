// error: zero-filled char
#include <Kohash.hpp>
#include <string_view>

struct HashOfContents {
  std::uint64_t operator()(std::string_view key) const {
    return std::hash<std::string_view>{}(key);
  }
};

void make(Kokkos::DefaultHostExecutionSpace const& exec) {
  Kohash::Set<std::string_view, Kokkos::HostSpace, HashOfContents> const set(exec, "set");
}
