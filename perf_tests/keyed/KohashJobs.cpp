// Kohash's implementations: the only file of the suite that includes the library.
#include <Kohash.hpp>
#include <functional>
#include <vector>

#include "keyed/Indexes.hpp"
#include "keyed/RowLoop.hpp"
#include "keyed/Sums.hpp"

namespace bench::keyed {
namespace {

// The pack Order is empty, or Kohash::InOrder.

template <class Base, class... Order>
struct Scalars {
  using Exec = typename Base::Exec;
  Kohash::Map<typename Base::Key, typename Base::Value, Exec> map;

  Scalars(JobConfig const& config, Lifetime /*lifetime*/)
      : map(Exec(), "Kohash::bench::sums", config.keys) {}

  void clear() { map.clear(Exec()); }
  void accumulate(typename Base::Batch const& batch) {
    map.accumulate(Exec(), batch.keys, batch.values, Order{}...);
  }
  Entries<Base> entries() const {
    auto const all = map.entries(Exec());
    return {all.keys, all.values};
  }
};

template <class Base, class... Order>
struct Rows {
  using Exec = typename Base::Exec;
  using Value = typename Base::Value;
  template <class T>
  using Matrix = Kokkos::View<T**, Kokkos::LayoutRight, typename Exec::memory_space>;

  std::size_t width;
  Kohash::VectorMap<typename Base::Key, Value, Exec> map;

  Rows(JobConfig const& config, Lifetime /*lifetime*/)
      : width(config.width), map(Exec(), "Kohash::bench::rows", config.keys, width) {}

  void clear() { map.clear(Exec()); }
  void accumulate(typename Base::Batch const& batch) {
    Matrix<Value const> const rows(batch.values.data(), batch.keys.size(), width);
    map.accumulate(Exec(), batch.keys, rows, Order{}...);
  }
  Entries<Base> entries() const {
    auto const all = map.entries(Exec());
    auto const values = allocate<Exec, Value>(all.values.size());
    Kokkos::deep_copy(Matrix<Value>(values.data(), all.keys.size(), width), all.values);
    return {all.keys, values};
  }
};

template <class Base, class... Order>
struct IndexEngine {
  using Exec = typename Base::Exec;
  Kohash::Index<typename Base::Key, std::int64_t, Exec> index;

  explicit IndexEngine(std::size_t capacity) : index(Exec(), "Kohash::bench::index", capacity) {}

  void insert(typename Base::Keys const& batch, Ids<Exec> const& ids) {
    index.insert(Exec(), batch, ids, Order{}...);
  }
  void find(typename Base::Keys const& batch, Ids<Exec> const& ids) const {
    index.find(Exec(), batch, ids);
  }
  auto keys() const { return index.keys(Exec()); }
};

/// A one-call algorithm. The call returns a function that owns the result and computes its
/// checksum.
template <class Base>
class Algorithm : public Base {
 public:
  using Call = std::function<ResultChecksum()> (*)(typename Base::Batch const&);

  Algorithm(JobConfig const& /*config*/, Call call) : call_(call) {}

  void run(typename Base::Batch const& batch) override { result_ = call_(batch); }
  ResultChecksum compute_checksum(typename Base::Batch const& /*batch*/) override {
    return std::exchange(result_, {})();
  }

 private:
  Call call_;
  std::function<ResultChecksum()> result_;
};

template <class Exec, class... Order>
std::function<ResultChecksum()> unique(typename Job8<Exec>::Batch const& batch) {
  auto const keys = Kohash::unique(Exec(), batch.keys, Order{}...);
  return [keys] { return compute_key_checksum<Exec>(keys); };
}

template <class Exec, class... Order>
std::function<ResultChecksum()> reduce(typename Job8<Exec>::Batch const& batch) {
  auto const sums = Kohash::reduce_by_key(Exec(), batch.keys, batch.values, Order{}...);
  return [sums] { return compute_sum_checksum<Exec>(sums.keys, sums.values); };
}

template <class Exec, class... Order>
std::function<ResultChecksum()> group(typename Job8<Exec>::Batch const& batch) {
  auto const groups = Kohash::group_by_key(Exec(), batch.keys, Order{}...);
  return [groups] {
    return compute_group_checksum<Exec>(groups.keys, groups.offsets, groups.permutation);
  };
}

class RowTable {
 public:
  using Map = Kohash::ScratchMap<int, double>;

  explicit RowTable(std::size_t capacity)
      : memory_(Map::bytes(capacity)), map_(memory_.data(), capacity) {}

  void accumulate(int key, double value) { map_.accumulate(key, value); }
  template <class Visit>
  void for_each(Visit const& visit) {
    map_.for_each(visit);
  }
  void clear() { map_.clear(); }

 private:
  std::vector<char> memory_;
  Map map_;
};

/// The unordered call is also the floor of the ordered one.
template <class Exec, class... Order>
void register_jobs() {
  using Base = Job8<Exec>;
  auto const make_family_registrations = [](std::string const& family,
                                            std::string const& operation = "") {
    auto const ordered = family + "-in-order" + operation;
    return sizeof...(Order) != 0
               ? Registrations{{ordered, kohash}}
               : Registrations{{family + operation, kohash}, {ordered, "floor-unordered"}};
  };
  register_implementation<Accumulate<Base, Scalars<Base, Order...>>>(
      make_family_registrations("sum"));
  register_implementation<Accumulate<Base, Rows<Base, Order...>>>(
      make_family_registrations("rows"));
  register_implementation<Algorithm<Base>>(make_family_registrations("unique"), "",
                                           &unique<Exec, Order...>);
  register_implementation<Algorithm<Base>>(make_family_registrations("reduce"), "",
                                           &reduce<Exec, Order...>);
  register_implementation<Algorithm<Base>>(make_family_registrations("group"), "",
                                           &group<Exec, Order...>);
  register_implementation<IndexJob<Base, IndexEngine<Base, Order...>>>(
      make_family_registrations("index", "/insert"), "", false);
}

template <class Exec>
void register_all_jobs() {
  using Base = Job8<Exec>;
  register_jobs<Exec>();
  register_jobs<Exec, Kohash::InOrder>();
  register_implementation<Accumulate<Job4<Exec>, Scalars<Job4<Exec>>>>(
      make_registrations(kohash, {"sum"}));
  register_implementation<Accumulate<Base, Scalars<Base>>>(make_registrations(kohash, {"hot"}));
  register_implementation<IndexJob<Base, IndexEngine<Base>>>(
      make_registrations(kohash, {"index/find"}), "", true);
}

bool const is_registered =
    for_each_space([](auto space) { register_all_jobs<typename decltype(space)::type>(); }) &&
    register_row_table<RowTable>(kohash);

}  // namespace
}  // namespace bench::keyed
