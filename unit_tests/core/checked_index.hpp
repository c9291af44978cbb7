// An Index and a serial reference that receives the same keys.
#ifndef KOHASH_TEST_CHECKED_INDEX_HPP
#define KOHASH_TEST_CHECKED_INDEX_HPP

#include <map>

#include "support.hpp"

namespace KohashTest {

template <class Key, class Id>
class CheckedIndex {
 public:
  using Index = Kohash::Index<Key, Id, Exec>;
  using Keys = std::vector<Key>;
  using Ids = std::vector<Id>;

  Index index;

  template <class... Options>
  explicit CheckedIndex(std::size_t capacity = 0, Options const&... options)
      : index(Exec{}, "index", capacity, options...) {}

  template <class... Order>
  void insert(Keys const& keys, Order... order) {
    View<Id> const ids("test", keys.size());
    index.insert(Exec{}, to_view(keys), ids, order...);
    record_inserted(keys, sizeof...(Order) != 0);
    EXPECT_GE(index.capacity(), key_by_id_.size());
    EXPECT_TRUE(values_match(keys, to_vector(ids), get_expected_ids(keys)));
  }

  /// Inserts the keys in a kernel. The Index must have the capacity for them.
  void insert_by_ref(Keys const& input_keys) {
    auto const keys = to_view(input_keys);
    View<bool> const inserted("test", input_keys.size());
    auto const accessible = make_accessible_copy(index);
    auto const ref = accessible.ref();
    run_kernel(
        input_keys.size(), KOKKOS_LAMBDA(int i) { inserted(i) = ref.insert(keys(i)); });
    Kohash::deep_copy(Exec{}, index, accessible);
    std::size_t const previous_size = key_by_id_.size();
    record_inserted(input_keys, false);
    EXPECT_EQ(count(to_vector(inserted), true), key_by_id_.size() - previous_size);
  }

  /// Checks find and contains, in bulk and through a ref.
  void find(Keys const& input_keys) const {
    auto const keys = to_view(input_keys);
    Ids const expected = get_expected_ids(input_keys);
    View<Id> const ids("test", input_keys.size());
    View<bool> const found("test", input_keys.size());
    index.find(Exec{}, keys, ids);
    index.contains(Exec{}, keys, found);
    EXPECT_TRUE(values_match(input_keys, to_vector(ids), expected));
    EXPECT_EQ(to_vector(found),
              generate<bool>(input_keys.size(), [&](std::size_t i) { return expected[i] != -1; }));
    Kokkos::deep_copy(ids, -2);
    auto const ref = make_accessible_copy(index).const_ref();
    run_kernel(
        input_keys.size(), KOKKOS_LAMBDA(int i) {
          if (ref.contains(keys(i)) == found(i)) ids(i) = ref.find(keys(i));
        });
    EXPECT_TRUE(values_match(input_keys, to_vector(ids), expected));
  }

  void clear() {
    index.clear(Exec{});
    key_by_id_.clear();
    id_by_key_.clear();
  }

  /// Adds keys that the Index has received to the reference. Existing keys must have kept their
  /// ids.
  void record_inserted(Keys const& keys, bool in_order) {
    std::size_t const previous_size = key_by_id_.size();
    for (Key const& key : keys)
      if (id_by_key_.emplace(key, static_cast<Id>(key_by_id_.size())).second)
        key_by_id_.push_back(key);
    Keys const stored_keys = to_vector(index.keys(Exec{}));
    ASSERT_EQ(index.size(Exec{}), key_by_id_.size());
    ASSERT_EQ(stored_keys.size(), key_by_id_.size());
    if (!in_order) {
      EXPECT_EQ(sorted(Keys(stored_keys.begin() + previous_size, stored_keys.end())),
                sorted(Keys(key_by_id_.begin() + previous_size, key_by_id_.end())));
      for (std::size_t id = previous_size; id < stored_keys.size(); ++id)
        id_by_key_[key_by_id_[id] = stored_keys[id]] = static_cast<Id>(id);
    }
    EXPECT_EQ(stored_keys, key_by_id_);
  }

 private:
  Ids get_expected_ids(Keys const& keys) const {
    return generate<Id>(keys.size(), [&](std::size_t i) {
      auto const entry = id_by_key_.find(keys[i]);
      return entry == id_by_key_.end() ? -1 : entry->second;
    });
  }

  Keys key_by_id_;
  std::map<Key, Id> id_by_key_;
};

template <class T>
std::vector<T> concatenate(std::vector<T> first, std::vector<T> const& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace KohashTest

#endif
