// Builds tables from a key to many values, and sums the values of each key in a kernel.
#include <string>

#include "harness/Registry.hpp"
#include "multimap/Tables.hpp"

namespace bench::multimap {
namespace {

#ifdef KOKKOS_ENABLE_CUDA
constexpr bool has_gpu_sort = true;
#else
constexpr bool has_gpu_sort = false;
#endif

/// The items come in random order, and so do the queries, which name each key equally often.
template <class Exec>
struct Workload {
  TableConfig config;
  Array<Exec, Key> keys;
  Array<Exec, Value> values;
  Array<Exec, Key> queries;
  Array<Exec, Value> expected_sums;

  /// With `is_skewed`, one key has half of the values.
  static Workload make(std::size_t value_count, std::size_t values_per_key, bool is_bounded,
                       bool is_skewed) {
    constexpr unsigned sparse_key_bits = 48;
    constexpr std::size_t min_gpu_query_count = 100'000;
    std::size_t const key_count = value_count / values_per_key;
    unsigned key_bits = is_bounded ? 1 : sparse_key_bits;
    while (Key{1} << key_bits < key_count) ++key_bits;
    Shuffle const get_key(Key{1} << key_bits, 1);
    Shuffle const item_order(value_count, 2);
    Shuffle const query_order(key_count, 3);

    auto const item_keys = allocate<Exec, Key>(value_count);
    auto const item_values = allocate<Exec, Value>(value_count);
    Array<Exec, Value> const sums("Kohash::bench::sums", key_count);
    for_each_index<Exec>(
        value_count, KOKKOS_LAMBDA(std::size_t i) {
          std::size_t const group = is_skewed && i % 2 == 0 ? 0 : item_order(i) / values_per_key;
          item_keys(i) = get_key(group);
          item_values(i) = static_cast<Value>(i);
          Kokkos::atomic_add(&sums(group), static_cast<Value>(i));
        });

    std::size_t const query_count = std::max(key_count, is_gpu<Exec> ? min_gpu_query_count : 0);
    auto const query_keys = allocate<Exec, Key>(query_count);
    auto const query_sums = allocate<Exec, Value>(query_count);
    for_each_index<Exec>(
        query_count, KOKKOS_LAMBDA(std::size_t i) {
          query_keys(i) = get_key(query_order(i % key_count));
          query_sums(i) = sums(query_order(i % key_count));
        });
    return {{value_count, key_count, key_bits, is_bounded},
            item_keys,
            item_values,
            query_keys,
            query_sums};
  }
};

template <class Exec, class Reader>
void run_queries(Reader const& reader, Array<Exec, Key> const& queries,
                 Array<Exec, Value> const& sums) {
  for_each_index<Exec>(
      queries.size(), KOKKOS_LAMBDA(std::size_t i) { sums(i) = reader(queries(i)); });
}

/// Overwrites `sums`, so that a later run cannot reuse them.
template <class Exec>
bool check_and_reset(Array<Exec, Value> const& sums, Array<Exec, Value> const& expected_sums) {
  return parallel_sum<Exec>(
             sums.size(), KOKKOS_LAMBDA(std::size_t i) {
               bool const differs = sums(i) != expected_sums(i);
               sums(i) = ~expected_sums(i);
               return differs;
             }) == 0;
}

/// Both times are per value.
template <template <class> class Table, class Exec>
void time_table(Session& session, std::string const& suffix, std::string const& implementation,
                Workload<Exec> const& work, bool is_skewed) {
  ResultId const build_id{"build/" + suffix, implementation};
  ResultId const query_id{"query/" + suffix, implementation};
  bool const times_queries = !is_skewed && session.is_selected(query_id);
  if (!session.is_selected(build_id) && !times_queries) return;

  Table<Exec> table(work.config);
  auto const sums = allocate<Exec, Value>(work.queries.size());
  auto const build = [&] { table.build(work.keys, work.values); };
  auto const query = [&] { run_queries<Exec>(table.get_reader(), work.queries, sums); };
  auto const check = [&] { return check_and_reset<Exec>(sums, work.expected_sums); };
  build();
  if (session.is_selected(build_id))
    session.measure({build_id}, {work.keys.size(), [] {}, build, [&] { return query(), check(); }});
  std::size_t const match_count = work.keys.size() / work.config.key_count * work.queries.size();
  if (times_queries) session.measure({query_id}, {match_count, [] {}, query, check});
}

template <class Exec>
void run_case(Session& session, std::size_t values_per_key, bool is_bounded, bool is_skewed) {
  constexpr std::size_t value_count = is_gpu<Exec> ? 10'000'000 : 2'000'000;
  std::string const suffix = std::string(is_bounded ? "bounded/" : "sparse/") +
                             (is_skewed ? "skewed" : std::to_string(values_per_key) + "-a-key") +
                             "/" + format_count(value_count);
  bool const times_queries = !is_skewed && session.is_selected("query/" + suffix);
  if (!session.is_selected("build/" + suffix) && !times_queries) return;

  auto const work = Workload<Exec>::make(value_count, values_per_key, is_bounded, is_skewed);
  time_table<KohashTable>(session, suffix, kohash, work, is_skewed);
  if constexpr (!is_gpu<Exec> || has_gpu_sort)
    time_table<SortedTable>(session, suffix, "sort-search", work, is_skewed);
  if (is_bounded) time_table<BinnedTable>(session, suffix, "BinSort", work, is_skewed);
  // The check of a skewed build would walk half of all nodes on one GPU thread.
  if (!is_skewed) time_table<LinkedListTable>(session, suffix, "UnorderedMap", work, is_skewed);
  session.finish_cases();
}

void run_suite(Session& session) {
  run_on_each_space(session, [&](auto space) {
    using Exec = typename decltype(space)::type;
    for (bool const is_bounded : {false, true})
      for (std::size_t const values_per_key : {1, 10, 1000})
        run_case<Exec>(session, values_per_key, is_bounded, false);
    run_case<Exec>(session, 10, false, true);
  });
}

bool const is_registered = register_suite("multimap", run_suite);

}  // namespace
}  // namespace bench::multimap
