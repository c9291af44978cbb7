// Times one `index` case on Tpetra's FixedHashTable, and prints the nanoseconds per key.
#include <Tpetra_Details_FixedHashTable.hpp>
#include <Tpetra_Map_decl.hpp>
#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <string>

#include "core/IdTable.hpp"

namespace bench::core {
namespace {

using GlobalId = Tpetra::Map<>::global_ordinal_type;
using HostDevice = Kokkos::Device<Host, Kokkos::HostSpace>;

class FixedHashTable : public IdTable<Host> {
 public:
  explicit FixedHashTable(Keys const& keys) : table_(convert_keys(keys)) {}

  void find(Keys const& keys, Ids const& ids) override {
    for_each_index<Host>(keys.size(), [&](std::size_t i) { ids(i) = table_.get(keys(i)); });
  }

 private:
  using Table = Tpetra::Details::FixedHashTable<GlobalId, int, HostDevice>;

  static Table::keys_type convert_keys(Keys const& keys) {
    Table::keys_type::non_const_type const converted("Kohash::bench::keys", keys.size());
    std::copy_n(keys.data(), keys.size(), converted.data());
    return converted;
  }

  Table table_;
};

double time_find(IdPattern pattern, std::size_t count, bool is_shuffled) {
  auto const keys = make_global_ids<Host>(pattern, count);
  FixedHashTable table(keys);
  auto const queries = IdQueries<Host>::make(keys, is_shuffled);
  auto const ns = measure_ns_per_key(queries.make_timed_find(table), host_min_seconds);
  if (!ns) throw std::runtime_error("a find returned a wrong id");
  return *ns;
}

}  // namespace
}  // namespace bench::core

int main(int argc, char** argv) try {
  if (argc != 4) throw std::invalid_argument("expected PATTERN_INDEX KEY_COUNT IS_SHUFFLED");
  Kokkos::ScopeGuard const kokkos;
  std::cout << bench::core::time_find(static_cast<bench::core::IdPattern>(std::stoi(argv[1])),
                                      std::stoull(argv[2]), std::stoi(argv[3]) != 0)
            << '\n';
  return EXIT_SUCCESS;
} catch (std::exception const& error) {
  std::cerr << "kohash-bench-fixed-hash-table: " << error.what() << '\n';
  return EXIT_FAILURE;
}
