// Stable sort, then reduce, on the host.
#include <algorithm>

#include "harness/HugePages.hpp"
#include "keyed/RadixSort.hpp"
#include "keyed/Sums.hpp"

namespace bench::keyed {
namespace {

/// A batch sorted by key, each key with a payload, and where each key's run starts.
template <class Base, class Payload>
struct SortedBatch {
  using Exec = typename Base::Exec;
  struct Item {
    typename Base::Key key;
    Payload payload;
  };

  Array<Exec, Item> items;
  Array<Exec, Item> buffer;
  Array<Exec, typename Base::Key> keys;
  Array<Exec, std::size_t> offsets;
  std::size_t groups = 0;

  SortedBatch(JobConfig const& config, Lifetime lifetime)
      : items(allocate_huge_pages<Exec, Item>(config.updates)),
        buffer(allocate_huge_pages<Exec, Item>(config.updates)),
        keys(allocate<Exec, typename Base::Key>(config.keys)),
        offsets(allocate<Exec, std::size_t>(config.keys + 1)) {
    if (lifetime == Lifetime::SingleUse) return;
    for_each_index<Exec>(items.size(), [&](std::size_t i) { items(i) = buffer(i) = Item{}; });
  }

  template <class PayloadAt>
  void sort(typename Base::Keys const& batch, PayloadAt const& payload_at) {
    for_each_index<Exec>(items.size(), [&](std::size_t i) {
      items(i) = {batch(i), static_cast<Payload>(payload_at(i))};
    });
    radix_sort<Exec>(items, buffer);
    groups = parallel_exclusive_scan<Exec>(
        items.size(),
        [&](std::size_t i) { return i == 0 || items(i).key != items(i - 1).key ? 1U : 0U; },
        [&](std::size_t i, std::size_t group) {
          keys(group) = items(i).key;
          offsets(group) = i;
        });
    offsets(groups) = items.size();
  }
};

constexpr auto position = [](std::size_t i) { return i; };

/// The sort's payload is the value if `Scalar`, and otherwise the index of its row.
template <class Base, bool Scalar>
class SortThenReduce {
 public:
  using Exec = typename Base::Exec;
  using Value = typename Base::Value;

  SortThenReduce(JobConfig const& config, Lifetime lifetime)
      : width_(config.width),
        sorted_(config, lifetime),
        sums_(allocate<Exec, Value>(config.keys * width_)) {}

  void clear() {}  // accumulate overwrites everything
  void accumulate(typename Base::Batch const& batch) {
    if constexpr (Scalar) {
      sorted_.sort(batch.keys, [&](std::size_t i) { return batch.values(i); });
    } else {
      sorted_.sort(batch.keys, position);
    }
    if (width_ == 0) return;
    for_each_index<Exec>(sorted_.groups, [&](std::size_t group) { reduce(group, batch); });
  }
  Entries<Base> entries() const {
    return {slice(sorted_.keys, 0, sorted_.groups), slice(sums_, 0, sorted_.groups * width_)};
  }

 private:
  void reduce(std::size_t group, typename Base::Batch const& batch) const {
    auto const* const begin = sorted_.items.data() + sorted_.offsets(group);
    auto const* const end = sorted_.items.data() + sorted_.offsets(group + 1);
    if constexpr (Scalar) {
      Value sum = 0;
      for (auto const* item = begin; item != end; ++item) sum += item->payload;
      sums_(group) = sum;
    } else {
      Value* const sum = &sums_(group * width_);
      std::fill_n(sum, width_, Value{0});
      for (auto const* item = begin; item != end; ++item) {
        Value const* const row = &batch.values(item->payload * width_);
        std::transform(row, row + width_, sum, sum, std::plus<>());
      }
    }
  }

  std::size_t width_;
  SortedBatch<Base, std::conditional_t<Scalar, Value, std::uint32_t>> sorted_;
  Array<Exec, Value> sums_;
};

template <class Base>
class SortedGroups : public Base {
 public:
  using Exec = typename Base::Exec;

  explicit SortedGroups(JobConfig const& config) : config_(config) {}

  void run(typename Base::Batch const& batch) override {
    SortedBatch<Base, std::uint32_t> sorted(config_, Lifetime::SingleUse);
    sorted.sort(batch.keys, position);
    keys_ = slice(sorted.keys, 0, sorted.groups);
    offsets_ = sorted.offsets;
    positions_ = allocate<Exec, std::uint32_t>(config_.updates);
    for_each_index<Exec>(config_.updates,
                         [&](std::size_t i) { positions_(i) = sorted.items(i).payload; });
  }
  ResultChecksum compute_checksum(typename Base::Batch const& /*batch*/) override {
    return compute_group_checksum<Exec>(std::exchange(keys_, {}), std::exchange(offsets_, {}),
                                        std::exchange(positions_, {}));
  }

 private:
  JobConfig config_;
  typename Base::Keys keys_;
  Array<Exec, std::size_t> offsets_;
  Array<Exec, std::uint32_t> positions_;
};

bool const is_registered = for_each_space([](auto space) {
  using NarrowJob = Job4<typename decltype(space)::type>;
  using Base = Job8<typename decltype(space)::type>;
  std::string const name = "stable-sort";
  register_implementation<Accumulate<NarrowJob, SortThenReduce<NarrowJob, true>>>(
      make_registrations(name, {"sum"}));
  register_implementation<Accumulate<Base, SortThenReduce<Base, true>>>(
      make_registrations(name, {"sum", "sum-in-order"}));
  register_implementation<Accumulate<Base, SortThenReduce<Base, false>>>(
      make_registrations(name, {"rows", "rows-in-order"}));
  register_implementation<OneShot<Base, SortThenReduce<Base, true>>>(
      make_registrations(name, {"reduce", "reduce-in-order"}));
  register_implementation<OneShot<Base, SortThenReduce<Base, false>>>(
      make_registrations(name, {"unique", "unique-in-order"}));
  register_implementation<SortedGroups<Base>>(
      make_registrations(name, {"group", "group-in-order"}));
});

}  // namespace
}  // namespace bench::keyed
