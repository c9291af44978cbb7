// GlobalNumbering against a serial loop.
#ifndef KOHASH_TEST_DISTRIBUTED_NUMBERING_HPP
#define KOHASH_TEST_DISTRIBUTED_NUMBERING_HPP

#include "support.hpp"

namespace KohashTest {

struct IdsAndOwners {
  std::vector<std::int64_t> ids;
  std::vector<int> owners;
};

struct SerialNumbering {
  std::map<Key, std::pair<std::int64_t, int>> known;
  Keys owned;
  std::int64_t first_owned_id = 0;

  explicit SerialNumbering(Pattern const& pattern) {
    for (int r = 0; r < get_rank_count(); ++r) {
      if (r == get_rank()) first_owned_id = static_cast<std::int64_t>(known.size());
      for (Key const key : pattern.make_batch(r, 1).keys)
        if (known.try_emplace(key, known.size(), r).second && r == get_rank()) owned.push_back(key);
    }
  }

  IdsAndOwners find(Keys const& keys) const {
    IdsAndOwners found;
    for (Key const key : keys) {
      auto const entry = known.find(key);
      found.ids.push_back(entry != known.end() ? entry->second.first : -1);
      found.owners.push_back(entry != known.end() ? entry->second.second : -1);
    }
    return found;
  }
};

TEST(GlobalNumbering, NumbersKeysByFirstOccurrence) {
  for (Pattern const& pattern : patterns) {
    SCOPED_TRACE(pattern.name);
    SerialNumbering const reference(pattern);
    Keys keys = pattern.make_batch(get_rank(), 1).keys;
    Kohash::GlobalNumbering<Key> const numbering(Exec{}, MPI_COMM_WORLD, "nodes", to_view(keys),
                                                 Kohash::RoundBytes{30000});
    EXPECT_EQ(to_vector(numbering.ids()), reference.find(keys).ids);
    EXPECT_EQ(to_vector(numbering.owners()), reference.find(keys).owners);
    EXPECT_EQ(to_vector(numbering.owned_keys()), reference.owned);
    EXPECT_EQ(numbering.first_owned_id(), reference.first_owned_id);
    EXPECT_EQ(numbering.size(), reference.known.size());

    keys = pattern.make_batch((get_rank() + 1) % get_rank_count(), 1).keys;
    keys.push_back(7);
    auto const ids = to_view(Keys(keys.size()));
    auto const owners = to_view(std::vector<int>(keys.size()));
    numbering.find(Exec{}, to_view(keys), ids, owners);
    EXPECT_EQ(to_vector(ids), reference.find(keys).ids);
    EXPECT_EQ(to_vector(owners), reference.find(keys).owners);
    expect_error("find: owners.extent(0) is 0", [&] {
      numbering.find(Exec{}, to_view(keys), ids, is_last_rank() ? decltype(owners)() : owners);
    });
  }
}

}  // namespace KohashTest

#endif
