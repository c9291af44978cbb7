// Each kind through HashFactory's C calls, beside the C++ calls on the same table.
#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "harness/Keys.hpp"
#include "harness/Session.hpp"
#include "harness/Spaces.hpp"
#include "hashfactory/Implementations.hpp"

namespace bench::hashfactory {
namespace {

constexpr char const* cpp_name = "floor: C++ call";
constexpr std::array operations{"insert",        "hit",        "miss",
                                "single-insert", "single-hit", "single-miss"};

int get_expected_value(int key) { return key / 2; }

/// Keys below `bound`: `n` to store, the same in other orders, and `n` others.
struct Workload {
  std::size_t n;
  std::vector<int> stored, values, hits, misses;

  Workload(std::size_t count, std::uint64_t bound) : n(count) {
    Shuffle const key(bound, 0);
    for (std::size_t round = 0; round < get_round_count(n); ++round) {
      Shuffle const order(n, 2 * round);
      Shuffle const other_order(n, 2 * round + 1);
      for (std::size_t i = 0; i < n; ++i) {
        stored.push_back(key(order(i)));
        values.push_back(get_expected_value(stored.back()));
        hits.push_back(key(other_order(i)));
        misses.push_back(key(n + order(i)));
      }
    }
  }
};

struct Cases {
  Session& session;
  int kind;
  std::string prefix;
  Workload& input;

  template <class Body>
  void for_each_key(Body const& body) const {
    auto const run_range = [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) body(i);
    };
    if ((kind & HASH_ALL_OPENMP_HASHES) != 0)
      for_each_thread_range<Host>(input.n, run_range);
    else
      run_range(0, input.n);
  }

  template <class Table>
  void measure(std::string const& implementation, Table const& table) const {
    std::size_t const n = input.n;
    std::vector<int> out(n);
    std::size_t first = 0;
    auto const prepare = [&] {
      first = (first + n) % input.stored.size();
      std::fill(out.begin(), out.end(), empty_value);
    };
    auto const check_results = [&](std::vector<int> const& keys) {
      bool const absent = &keys == &input.misses;
      return std::equal(out.begin(), out.end(), &keys[first], [&](int value, int key) {
        return value == (absent ? empty_value : get_expected_value(key));
      });
    };
    auto const time_insert = [&](char const* name, std::function<void(int*, int*)> const& insert) {
      session.measure({{prefix + name, implementation}},
                      {n,
                       [&] {
                         prepare();
                         table.clear();
                       },
                       [&] { insert(&input.stored[first], &input.values[first]); },
                       [&] {
                         table.query(n, &input.hits[first], out.data());
                         return check_results(input.hits);
                       }});
    };
    auto const time_queries = [&](std::string const& name_prefix,
                                  std::function<void(int*)> const& query) {
      for (auto* const keys : {&input.hits, &input.misses})
        session.measure(
            {{prefix + name_prefix + (keys == &input.hits ? "hit" : "miss"), implementation}},
            {n, prepare, [&] { query(&(*keys)[first]); }, [&] { return check_results(*keys); }});
    };

    table.insert(n, input.stored.data(), input.values.data());
    time_insert("insert", [&](int* keys, int* values) { table.insert(n, keys, values); });
    time_queries("", [&](int* keys) { table.query(n, keys, out.data()); });
    if constexpr (Table::has_single_calls) {
      if ((kind & HASH_ALL_CL_HASHES) != 0) return;  // each would be a launch
      time_insert("single-insert", [&](int* keys, int* values) {
        for_each_key([&](std::size_t i) { table.insert_single(keys[i], values[i]); });
      });
      time_queries("single-", [&](int* keys) {
        for_each_key([&](std::size_t i) { table.query_single(keys[i], &out[i]); });
      });
    }
  }

  template <class Exec>
  void measure_on_host(Exec const& exec, layer::TableConfig const& config,
                       std::optional<int> empty) const {
    using Wide = std::int64_t;  // as the layer holds a plain perfect table's values
    if ((kind & HASH_NOSENTINEL_PERFECT_HASHES) != 0)
      measure(cpp_name, CppHostTable<Exec, Wide>(exec, config, std::numeric_limits<Wide>::min()));
    else
      measure(cpp_name, CppHostTable<Exec, int>(exec, config, empty));
  }

  void run(std::size_t key_range) const {
    measure(kohash, CInterfaceTable(kind, key_range, input.n));
    auto const config = layer::select_table_config(kind, kind, key_range, input.n, load);
    std::optional<int> empty;
    if ((kind & HASH_SENTINEL_PERFECT_HASHES) != 0) empty = empty_value;
    if ((kind & HASH_ALL_C_HASHES) != 0)
      measure_on_host(layer::get_serial_instance(), config, empty);
    if ((kind & HASH_ALL_OPENMP_HASHES) != 0) measure_on_host(Host(), config, empty);
#ifdef KOHASH_HASHFACTORY_OPENCL
    if ((kind & HASH_ALL_CL_HASHES) != 0)
      measure(cpp_name, CppTable<Kohash::OpenCL, int>(Kohash::OpenCL(), config, empty));
#endif
    session.finish_cases();
  }
};

bool has_device() {
#ifdef KOHASH_HASHFACTORY_OPENCL
  return !Kohash::OpenCL::devices().empty();
#else
  return false;
#endif
}

void run_suite(Session& session) {
  constexpr std::array back_ends{"c", "opencl", "openmp"};
  constexpr std::array schemes{"perfect", "sentinel", "linear", "quadratic"};
  std::vector<std::size_t> sizes{30'000, 1'000'000};
  if (session.is_full_grid()) sizes.push_back(25'000'000);
  for (std::size_t const n : sizes) {
    for (int bit = 0; bit < HASH_NUM_HASHES; ++bit) {
      int const kind = 1 << bit;
      bool const on_device = (kind & HASH_ALL_CL_HASHES) != 0;
      session.set_concurrency((kind & HASH_ALL_C_HASHES) != 0 ? 1 : get_thread_count<Host>(),
                              false);
      std::string const prefix =
          std::string(back_ends[bit / 4]) + '/' + schemes[bit % 4] + '/' + format_count(n) + '/';
      int const selected =
          std::count_if(operations.begin(), operations.end() - (on_device ? 3 : 0),
                        [&](char const* name) { return session.is_selected(prefix + name); });
      if (selected == 0 || (on_device && !has_device())) continue;
      std::size_t const key_range =
          (kind & HASH_PERFECT_HASHES) != 0 ? 2 * n : std::numeric_limits<int>::max();
      Workload input(n, key_range);
      Cases{session, kind, prefix, input}.run(key_range);
    }
  }
}

bool const added = register_suite("hashfactory", run_suite);

}  // namespace
}  // namespace bench::hashfactory
