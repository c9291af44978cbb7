// The table that most tests share.
#ifndef KOHASH_TEST_DISTRIBUTED_MAP_SUPPORT_HPP
#define KOHASH_TEST_DISTRIBUTED_MAP_SUPPORT_HPP

#include "support.hpp"

namespace KohashTest {

using Map = Kohash::DistributedMap<Key, double>;

/// Checks the size, each rank's local size, and the result of a find for all keys and some absent
/// ones.
inline void expect_contents(Map const& map, Reference const& reference) {
  Keys queried_keys{-7, get_rank() + 1};
  Values expected{0.5, 0.5};
  std::size_t local_count = 0;
  for (auto const& [key, value] : reference) {
    queried_keys.push_back(key);
    expected.push_back(value);
    local_count += map.home_of(key) == get_rank() ? 1 : 0;
  }
  EXPECT_EQ(map.size(Exec{}), reference.size());
  EXPECT_EQ(map.local().size(Exec{}), local_count);
  auto const found = to_view(Values(queried_keys.size()));
  map.find(Exec{}, to_view(queried_keys), found, 0.5);
  EXPECT_EQ(to_vector(found), expected);
}

}  // namespace KohashTest

#endif
