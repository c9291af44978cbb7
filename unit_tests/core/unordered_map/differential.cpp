// Runs one random sequence of calls on Kohash::UnorderedMap and on Kokkos::UnorderedMap, and
// compares all that does not depend on the order of the threads or on the capacity.
#include <Kohash_UnorderedMap.hpp>

#include "../support.hpp"

namespace KohashTest::Differential {

/// Each case makes its keys from ids below this.
constexpr int id_count = 3000;

template <class K, class V>
struct DefaultFunctors {
  using Key = K;
  using Value = V;
  using Hasher = Kokkos::pod_hash<Key>;
  using EqualTo = Kokkos::pod_equal_to<Key>;
  static Hasher make_hasher() { return {}; }
  static EqualTo make_equal_to() { return {}; }
};

// Keys with the same id are equal, whatever their `variant`.
struct IntegerMap : DefaultFunctors<int, int> {
  KOKKOS_FUNCTION static Key make_key(int id, int /*variant*/) { return id - 5; }
  KOKKOS_FUNCTION static int get_id(Key key) { return key + 5; }
};

struct PairSet : DefaultFunctors<Kokkos::pair<int, int>, void> {
  KOKKOS_FUNCTION static Key make_key(int id, int /*variant*/) { return {id / 50, id % 50}; }
  KOKKOS_FUNCTION static int get_id(Key const& key) { return key.first * 50 + key.second; }
};

/// The keys include both zeros, both infinities and NaNs, which all differ bitwise.
struct FloatMap : DefaultFunctors<float, double> {
  KOKKOS_FUNCTION static Key make_key(int id, int /*variant*/) {
    auto const bits = static_cast<std::uint32_t>(id % 1024) << 22U | id / 1024;
    return Kohash::Impl::load_unaligned<float>(&bits);
  }
  KOKKOS_FUNCTION static int get_id(Key key) {
    auto const bits = Kohash::Impl::load_unaligned<std::uint32_t>(&key);
    return static_cast<int>((bits >> 22U) + bits % 4 * 1024);
  }
};

/// Keys are equal modulo a period that is known only at run time, and about 10 ids share a hash.
template <class V>
struct StatefulEquality {
  using Key = std::int64_t;
  using Value = V;
  struct Hasher {
    Key period = 1;
    KOKKOS_FUNCTION std::uint32_t operator()(Key key) const { return key % period % 307; }
  };
  struct EqualTo {
    Key period = 1;
    KOKKOS_FUNCTION bool operator()(Key a, Key b) const { return a % period == b % period; }
  };
  static Hasher make_hasher() { return {id_count}; }
  static EqualTo make_equal_to() { return {id_count}; }
  KOKKOS_FUNCTION static Key make_key(int id, int variant) { return id + Key{variant} * id_count; }
  KOKKOS_FUNCTION static int get_id(Key key) { return static_cast<int>(key % id_count); }
};

/// A step's results: one for each id, and then those of host calls.
using Results = std::vector<int>;

/// In older versions, the end_erase of a set writes out of bounds, so a map replaces the set.
template <class Key, class Value, class Device, class Hasher, class EqualTo>
using KokkosMap = Kokkos::UnorderedMap<
    Key, std::conditional_t<std::is_void_v<Value> && (KOKKOS_VERSION < 50300), int, Value>, Device,
    Hasher, EqualTo>;

template <template <class, class, class, class, class> class UnorderedMap, class Case>
class Program {
 public:
  using Table = UnorderedMap<typename Case::Key, typename Case::Value, Exec, typename Case::Hasher,
                             typename Case::EqualTo>;
  static constexpr bool is_set = std::is_void_v<typename Case::Value>;
  static constexpr bool is_reference =
      std::is_same_v<Table, KokkosMap<typename Case::Key, typename Case::Value, Exec,
                                      typename Case::Hasher, typename Case::EqualTo>>;

  /// Adds 1000 for each success and 1 for each insert of an existing key. Retries failed inserts.
  Results insert(std::vector<int> const& id_list) {
    auto const ids = to_view(id_list);
    View<int> const results("test", id_count);
    View<bool> const is_done("test", ids.size());
    // A failed insert into Kokkos's table may leave its key behind, and a retry then finds that.
    if (is_reference && table_.capacity() < 4 * id_count) rehash(4 * id_count);
    while (true) {
      Table const table = table_;
      auto const indices = indices_;
      run_kernel(
          ids.size(), KOKKOS_LAMBDA(int i) {
            if (is_done(i)) return;
            auto const result = insert_id(table, ids(i), i);
            if (result.failed()) return;
            is_done(i) = true;
            if (result.success()) indices(ids(i)) = result.index();
            bool const is_stored = Case::get_id(table.key_at(result.index())) == ids(i);
            Kokkos::atomic_add(&results(ids(i)),
                               is_stored ? 1000 * result.success() + result.existing() : -1);
          });
      if (!table_.failed_insert()) return append_state(results);
      rehash(2 * table_.capacity());
    }
  }

  /// Erases the distinct ids, in an erase phase or outside one. Inserts fail during the phase.
  Results erase(std::vector<int> const& id_list, bool is_in_phase) {
    auto const ids = to_view(id_list);
    View<int> const results("test", id_count);
    Results host_results;
    if (is_in_phase) host_results = {table_.begin_erase(), table_.begin_erase()};
    host_results.push_back(table_.erasable());
    Table const table = table_;
    run_kernel(
        ids.size(), KOKKOS_LAMBDA(int i) {
          results(ids(i)) = table.erase(Case::make_key(ids(i), i));
          results(ids(i)) += 2 * table.exists(Case::make_key(ids(i), 0));
          if (is_in_phase) results(ids(i)) += 4 * insert_id(table, ids(i), i).failed();
        });
    host_results.insert(host_results.end(), {table_.end_erase(), table_.end_erase()});
    Results all = append_state(results);
    all.insert(all.end(), host_results.begin(), host_results.end());
    return all;
  }

  /// The value of each id, or -1. It is -2 if the index has changed since the last rehash.
  Results find_all() const {
    View<int> const results("test", id_count);
    typename Table::const_map_type const table = table_;
    auto const indices = indices_;
    run_kernel(
        id_count, KOKKOS_LAMBDA(int id) {
          auto const index = table.find(Case::make_key(id, 7));
          if (table.valid_at(index))
            results(id) = index == indices(id) ? read_value(table, index) : -2;
          else
            results(id) = index == Kokkos::UnorderedMapInvalidIndex ? -1 : -3;
        });
    return append_state(results);
  }

  /// Counts the visits of each id in a loop up to capacity(), which also increments the values.
  Results visit_all() const {
    View<int> const results("test", id_count);
    typename Table::modifiable_map_type const table = table_;
    run_kernel(
        table_.capacity(), KOKKOS_LAMBDA(std::uint32_t index) {
          if (!table.valid_at(index) || index >= table.capacity()) return;
          Kokkos::atomic_add(&results(Case::get_id(table.key_at(index))), 1);
          increment_value(table, index);
        });
    return append_state(results);
  }

  /// Returns the contents of a copy from before the rehash, after the new table was changed.
  Results rehash_and_insert(std::uint32_t requested_capacity, std::vector<int> const& ids) {
    Program earlier = *this;
    earlier.indices_ = to_view(to_vector(indices_));
    rehash(requested_capacity);
    insert(ids);
    return earlier.find_all();
  }

  Results clear_and_insert(std::vector<int> const& ids) {
    table_.clear();
    return insert(ids);
  }

  /// Replaces the table by a copy of a host copy, and returns what host code finds in the latter.
  Results copy_through_host() {
    UnorderedMap<typename Case::Key, typename Case::Value, Kokkos::DefaultHostExecutionSpace,
                 typename Case::Hasher, typename Case::EqualTo>
        mirror;
    mirror.create_copy_view(table_);
    table_.clear();
    table_.create_copy_view(mirror);
    Results results = generate<int>(id_count, [&](int id) {
      auto const index = mirror.find(Case::make_key(id, 1));
      return mirror.valid_at(index) ? read_value(mirror, index) : -1;
    });
    results.push_back(mirror.capacity() == table_.capacity());
    return results;
  }

  void rehash(std::uint32_t requested_capacity) {
    table_.rehash(requested_capacity);
    Table const table = table_;
    auto const indices = indices_;
    run_kernel(
        id_count, KOKKOS_LAMBDA(int id) { indices(id) = table.find(Case::make_key(id, 0)); });
  }

  KOKKOS_FUNCTION static auto insert_id(Table const& table, int id, int variant) {
    if constexpr (is_set)
      return table.insert(Case::make_key(id, variant));
    else
      return table.insert(Case::make_key(id, variant), 3 * id);
  }
  template <class AnyTable>
  KOKKOS_FUNCTION static int read_value([[maybe_unused]] AnyTable const& table,
                                        [[maybe_unused]] std::uint32_t index) {
    if constexpr (is_set)
      return 0;
    else
      return static_cast<int>(table.value_at(index));
  }
  template <class AnyTable>
  KOKKOS_FUNCTION static void increment_value([[maybe_unused]] AnyTable const& table,
                                              [[maybe_unused]] std::uint32_t index) {
    if constexpr (!is_set) table.value_at(index) += 1;
  }

 private:
  Results append_state(View<int> const& per_id) const {
    Results results = to_vector(per_id);
    results.insert(results.end(), {static_cast<int>(table_.size()), table_.failed_insert(),
                                   table_.erasable(), table_.size() <= table_.capacity()});
    return results;
  }

  Table table_{100, Case::make_hasher(), Case::make_equal_to()};
  View<std::uint32_t> indices_{"test", id_count};
};

template <class AnyProgram>
Results run_step(AnyProgram& program, std::uint64_t operation, std::vector<int> const& ids) {
  std::vector<int> distinct_ids = sorted(ids);
  distinct_ids.erase(std::unique(distinct_ids.begin(), distinct_ids.end()), distinct_ids.end());
  switch (operation) {
    case 0:
      return program.erase(distinct_ids, false);
    case 1:
      return program.visit_all();
    case 2:
      return program.rehash_and_insert(ids.size() / 2, ids);
    case 3:
      return program.clear_and_insert(ids);
    case 4:
      return program.copy_through_host();
    case 5:
    case 6:
    case 7:
      return program.erase(distinct_ids, true);
    default:
      return program.insert(ids);
  }
}

template <class Case>
class UnorderedMapDifferential : public testing::Test {};
using Cases =
    testing::Types<IntegerMap, PairSet, FloatMap, StatefulEquality<int>, StatefulEquality<void>>;
TYPED_TEST_SUITE(UnorderedMapDifferential, Cases, );

TYPED_TEST(UnorderedMapDifferential, RandomCallsMatchKokkos) {
  Program<Kohash::UnorderedMap, TypeParam> actual;
  Program<KokkosMap, TypeParam> expected;
  auto random = make_random_engine(17);
  auto const expect_equal = [](Results const& results, Results const& expected_results) {
    ASSERT_TRUE(values_match(make_sequence<int>(results.size()), results, expected_results));
  };
  for (int step = 0; step < 60 && !this->HasFailure(); ++step) {
    std::uint64_t const operation = random() % 12;
    SCOPED_TRACE("step " + std::to_string(step) + ", operation " + std::to_string(operation));
    auto const ids =
        generate<int>(1 + random() % id_count, [&](int /*i*/) { return random() % id_count; });
    expect_equal(run_step(actual, operation, ids), run_step(expected, operation, ids));
    expect_equal(actual.find_all(), expected.find_all());
  }
}

}  // namespace KohashTest::Differential
