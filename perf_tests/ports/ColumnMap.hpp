// The column map of a distributed matrix, as Tpetra makes it: collect the remote global columns,
// with a rehash after failed inserts; number them; and convert every column to a local index.
#ifndef KOHASH_BENCH_PORTS_COLUMNMAP_HPP
#define KOHASH_BENCH_PORTS_COLUMNMAP_HPP

#include "ports/Tables.hpp"

namespace bench::ports {

/// The rows have just been imported from other processes, so half of their columns are remote. Each
/// mesh node has 3 consecutive columns, and is coupled to 4 owned nodes and to 4 remote ones, each
/// of which 4 nodes share.
template <class Exec>
class ColumnMap {
 public:
  using Id = std::int64_t;
  static constexpr std::size_t node_count = is_gpu<Exec> ? 500'000 : 100'000;
  static constexpr Id owned_count = 3 * node_count;  ///< the ids below this are not remote
  static constexpr std::size_t item_count = 3 * node_count * 24;

  template <template <class, class, class> class Table>
  struct Solver {
    ColumnMap const& problem;
    void run() { problem.template convert<Table<Id, int, Exec>>(); }
  };

  template <class Map>
  void convert() const {
    auto const columns = columns_;
    auto const local_columns = local_columns_;
    auto const remote_ids = remote_ids_;
    Map map(owned_count);
    while (parallel_sum<Exec>(
               item_count, KOKKOS_LAMBDA(std::size_t i) {
                 return columns(i) >= owned_count && map.insert(columns(i), 0).failed();
               }) != 0)
      map.rehash(2 * map.capacity());
    parallel_exclusive_scan<Exec>(
        map.capacity(), KOKKOS_LAMBDA(std::size_t index) { return map.valid_at(index); },
        KOKKOS_LAMBDA(std::size_t index, std::size_t number) {
          remote_ids(number) = map.key_at(index);
          map.value_at(index) = static_cast<int>(owned_count + number);
        });
    for_each_index<Exec>(
        item_count, KOKKOS_LAMBDA(std::size_t i) {
          Id const column = columns(i);
          local_columns(i) =
              column < owned_count ? static_cast<int>(column) : find_value(map, column);
        });
  }

  /// Whether each local index converts back to its global column. Overwrites the local indices.
  bool check() const {
    auto const columns = columns_;
    auto const local_columns = local_columns_;
    auto const remote_ids = remote_ids_;
    return parallel_sum<Exec>(
               item_count, KOKKOS_LAMBDA(std::size_t i) {
                 Id const local = local_columns(i);
                 local_columns(i) = -1;
                 return columns(i) !=
                        (local < owned_count ? local : remote_ids(local - owned_count));
               }) == 0;
  }

 private:
  static Id get_column(std::size_t entry) {
    static Shuffle const remote_nodes(63 * node_count, 0);
    std::size_t const coupling = entry / 3 % 8;
    std::size_t const neighbour = (entry / 72 + coupling % 4 * (coupling % 4) * 25) % node_count;
    std::size_t const node = coupling < 4 ? neighbour : node_count + remote_nodes(neighbour);
    return static_cast<Id>(3 * node + entry % 3);
  }

  Array<Exec, Id> columns_ = generate<Exec, Id>(item_count, get_column);
  Array<Exec, int> local_columns_ = allocate<Exec, int>(item_count);
  Array<Exec, Id> remote_ids_ = allocate<Exec, Id>(owned_count);
};

}  // namespace bench::ports

#endif
