// A program that starts and ends Kokkos itself.
#include <Kokkos_Core.hpp>

#include "support.hpp"

namespace {

int launches = 0;

void count_launch(char const* label, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
  EXPECT_EQ(std::string(label).rfind("Kohash::", 0), 0U) << label;
  ++launches;
}

// One test, because Kokkos runs once in a process.
TEST(InsideKokkos, TablesUseItAndOutliveIt) {
  CLHash_Init("inside");
  Kokkos::initialize();
  Kokkos::Tools::Experimental::set_begin_parallel_for_callback(count_launch);
  Factory const factory = make_factory(HASH_ALL_C_HASHES | HASH_ALL_OPENMP_HASHES);
  Ints const keys = make_sequence(1000);
  std::vector<Table> tables;
  for (int const kind : {1, 2, 4, 8, 256, 512, 1024, 2048}) {
    Table const& table = tables.emplace_back(make_table(factory, kind, 1000, 100'000));
    launches = 0;
    for (int const key : keys) insert_single(table, key, key + 1, key % 2 == 0);
    for (int const key : keys) ASSERT_EQ(query_single(table, key), key + 1);
    EXPECT_EQ(launches, 0);
    insert(table, keys, keys);
    EXPECT_GT(launches, 0);
  }
  tables.pop_back();
  EXPECT_TRUE(Kokkos::is_initialized());
  Kokkos::finalize();

  for (Table const& table : tables) {
    EXPECT_EQ(query(table, keys), keys);
    EXPECT_EQ(insert(table, keys, make_sequence(1000, 5)), 0);
    EXPECT_EQ(query_single(table, 1), 6);
    EXPECT_EQ(intintHash_EmptyTable(table.get()), HASH_EXIT_CODE_ERROR);
  }
  EXPECT_FALSE(make_table(factory, 0, 10, 10));
  EXPECT_FALSE(make_factory(0));
  EXPECT_NE(std::string(Hash_GetLastError()).find("finalized"), std::string::npos);
}

}  // namespace
