#include <Kokkos_Core.hpp>
#include <Kokkos_UnorderedMap.hpp>

#include "keyed/Indexes.hpp"
#include "keyed/Sums.hpp"

namespace bench::keyed {
namespace {

template <class Base, class Value, class Hash>
using Map = Kokkos::UnorderedMap<typename Base::Key, Value, typename Base::Exec, Hash>;

/// Threads that insert the same new key concurrently each hold a slot temporarily.
template <class Exec>
std::uint32_t compute_capacity(std::size_t keys) {
  return static_cast<std::uint32_t>(keys + get_thread_count<Exec>() / (is_gpu<Exec> ? 16 : 1));
}

/// A failed insert goes to slot 0, where the check detects it.
KOKKOS_INLINE_FUNCTION std::uint32_t get_slot(Kokkos::UnorderedMapInsertResult result) {
  return result.failed() ? 0 : result.index();
}

/// Copies out each key, and the `width` values that `value_at(slot, column)` gives.
template <class Base, class Table, class ValueAt>
Entries<Base> copy_entries(Table const& map, std::size_t width, ValueAt const& value_at) {
  using Exec = typename Base::Exec;
  auto const keys = allocate<Exec, typename Base::Key>(map.size());
  auto const values = allocate<Exec, typename Base::Value>(keys.size() * width);
  parallel_exclusive_scan<Exec>(
      map.capacity(), KOKKOS_LAMBDA(std::uint32_t slot) { return map.valid_at(slot) ? 1U : 0U; },
      KOKKOS_LAMBDA(std::uint32_t slot, std::size_t offset) {
        keys(offset) = map.key_at(slot);
        for (std::size_t c = 0; c < width; ++c) values(offset * width + c) = value_at(slot, c);
      });
  return {keys, values};
}

template <class Base, class Hash>
struct Scalars {
  using Exec = typename Base::Exec;
  using Value = typename Base::Value;
  Map<Base, Value, Hash> table;

  Scalars(JobConfig const& config, Lifetime /*lifetime*/)
      : table(compute_capacity<Exec>(config.keys)) {}

  void clear() { table.clear(); }
  void accumulate(typename Base::Batch const& batch) {
    auto const map = table;
    for_each_index<Exec>(
        batch.keys.size(), KOKKOS_LAMBDA(std::size_t i) {
          fetch_add<Exec>(map.value_at(get_slot(map.insert(batch.keys(i), 0))), batch.values(i));
        });
  }
  Entries<Base> entries() const {
    auto const map = table;
    return copy_entries<Base>(
        map, 1, KOKKOS_LAMBDA(std::uint32_t slot, std::size_t) { return map.value_at(slot); });
  }
};

/// A set, and a row for each of its slots.
template <class Base, class Hash>
struct Rows {
  using Exec = typename Base::Exec;
  using Value = typename Base::Value;
  Map<Base, void, Hash> table;
  std::size_t width;
  Array<Exec, Value> rows;
  Array<Exec, std::uint32_t> slots;

  Rows(JobConfig const& config, Lifetime /*lifetime*/)
      : table(compute_capacity<Exec>(config.keys)),
        width(config.width),
        rows("Kohash::bench::rows", table.capacity() * width),
        slots("Kohash::bench::slots", width != 0 ? config.updates : 0) {}

  void clear() {
    table.clear();
    Kokkos::deep_copy(Exec(), rows, Value{0});
  }
  void accumulate(typename Base::Batch const& batch) {
    auto const map = table;
    auto const found = slots;
    for_each_index<Exec>(
        batch.keys.size(), KOKKOS_LAMBDA(std::size_t i) {
          auto const slot = get_slot(map.insert(batch.keys(i)));
          if (i < found.size()) found(i) = slot;
        });
    scatter_add<Exec>(rows, width, slots, batch.values);
  }
  Entries<Base> entries() const {
    auto const all = rows;
    auto const columns = width;
    return copy_entries<Base>(
        table, width,
        KOKKOS_LAMBDA(std::uint32_t slot, std::size_t c) { return all(slot * columns + c); });
  }
};

/// Counts each key, scans the counts, and scatters each position.
template <class Base, class Hash>
class Groups : public Base {
 public:
  using Exec = typename Base::Exec;
  using Word = std::uint32_t;

  explicit Groups(JobConfig const& config) : config_(config) {}

  void run(typename Base::Batch const& batch) override {
    Map<Base, Word, Hash> const map(compute_capacity<Exec>(config_.keys));
    auto const slots = allocate<Exec, Word>(config_.updates);
    auto const ranks = allocate<Exec, Word>(config_.updates);
    for_each_index<Exec>(
        config_.updates, KOKKOS_LAMBDA(std::size_t i) {
          slots(i) = get_slot(map.insert(batch.keys(i), 0));
          ranks(i) = fetch_add<Exec>(map.value_at(slots(i)), Word{1});
        });

    auto const starts = allocate<Exec, Word>(map.capacity());
    parallel_exclusive_scan<Exec>(
        map.capacity(),
        KOKKOS_LAMBDA(Word slot) { return map.valid_at(slot) ? map.value_at(slot) : 0; },
        KOKKOS_LAMBDA(Word slot, std::size_t offset) { starts(slot) = static_cast<Word>(offset); });
    auto const positions = allocate<Exec, Word>(config_.updates);
    for_each_index<Exec>(
        config_.updates, KOKKOS_LAMBDA(std::size_t i) {
          positions(starts(slots(i)) + ranks(i)) = static_cast<Word>(i);
        });
    positions_ = positions;
    groups_ = copy_entries<Base>(
        map, 1, KOKKOS_LAMBDA(Word slot, std::size_t) { return starts(slot); });
  }
  ResultChecksum compute_checksum(typename Base::Batch const& /*batch*/) override {
    return compute_group_checksum<Exec>(std::exchange(groups_.keys, {}),
                                        std::exchange(groups_.values, {}),
                                        std::exchange(positions_, {}));
  }

 private:
  JobConfig config_;
  Entries<Base> groups_;  // a group's value is its offset
  Array<Exec, Word> positions_;
};

/// The thread that adds a key takes the next id. A second kernel reads the ids back.
template <class Base, class Hash>
struct IndexEngine {
  using Exec = typename Base::Exec;
  Map<Base, std::int64_t, Hash> table;
  Array<Exec, typename Base::Key> keys_by_id;
  Ids<Exec> next_id{"Kohash::bench::next_id", 1};

  explicit IndexEngine(std::size_t capacity)
      : table(compute_capacity<Exec>(capacity)), keys_by_id("Kohash::bench::by_id", capacity) {}

  void insert(typename Base::Keys const& batch, Ids<Exec> const& ids) {
    auto const self = *this;
    for_each_index<Exec>(
        batch.size(), KOKKOS_LAMBDA(std::size_t i) {
          auto const result = self.table.insert(batch(i));
          ids(i) = get_slot(result);
          if (!result.success()) return;
          auto const id = fetch_add<Exec>(self.next_id(0), std::int64_t{1});
          self.table.value_at(result.index()) = id;
          self.keys_by_id(id) = batch(i);
        });
    for_each_index<Exec>(
        batch.size(), KOKKOS_LAMBDA(std::size_t i) {
          ids(i) = self.table.value_at(static_cast<std::uint32_t>(ids(i)));
        });
  }
  void find(typename Base::Keys const& batch, Ids<Exec> const& ids) const {
    auto const map = table;
    for_each_index<Exec>(
        batch.size(), KOKKOS_LAMBDA(std::size_t i) {
          auto const slot = map.find(batch(i));
          ids(i) = slot != Kokkos::UnorderedMapInvalidIndex ? map.value_at(slot) : -1;
        });
  }
  typename Base::Keys keys() const { return slice(keys_by_id, 0, table.size()); }
};

template <class Exec, class Hash4, class Hash>
void register_jobs(std::string const& setting) {
  using Base = Job8<Exec>;
  std::string const name = "UnorderedMap";
  register_implementation<Accumulate<Job4<Exec>, Scalars<Job4<Exec>, Hash4>>>(
      make_registrations(name, {"sum"}), setting);
  register_implementation<Accumulate<Base, Scalars<Base, Hash>>>(
      make_registrations(name, {"sum", "hot"}), setting);
  register_implementation<Accumulate<Base, Rows<Base, Hash>>>(make_registrations(name, {"rows"}),
                                                              setting);
  register_implementation<OneShot<Base, Scalars<Base, Hash>>>(make_registrations(name, {"reduce"}),
                                                              setting);
  register_implementation<OneShot<Base, Rows<Base, Hash>>>(make_registrations(name, {"unique"}),
                                                           setting);
  register_implementation<Groups<Base, Hash>>(make_registrations(name, {"group"}), setting);
  register_index<Base, IndexEngine<Base, Hash>>(name, setting);
}

bool const is_registered = for_each_space([](auto space) {
  using Exec = typename decltype(space)::type;
  register_jobs<Exec, Kokkos::pod_hash<std::uint32_t>, Kokkos::pod_hash<std::uint64_t>>(
      "default hash");
  register_jobs<Exec, CheapHash32, CheapHash32>("cheap hash");
});

}  // namespace
}  // namespace bench::keyed
