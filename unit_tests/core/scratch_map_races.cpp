// The threads of a team mix operations on the same keys of one ScratchMap.
#include "concurrent_calls.hpp"

namespace KohashTest::Concurrent {
namespace {

using TeamPolicy = Kokkos::TeamPolicy<Exec>;
constexpr int key_count = 256;
constexpr int team_count = is_host_space ? 4 : 256;

/// Even keys are inserted and then read. Odd keys are inserted and then added to. A key's total
/// counts the threads that read its value, or whose operand was added.
template <class Key, class Value>
struct MixedTeamKernel {
  using Table = Kohash::ScratchMap<Key, Value, Kohash::Sum, PartlyConstantHash>;

  int first_key_id;
  View<int> insert_counts{"test", std::size_t{team_count} * key_count};
  View<int> totals{"test", std::size_t{team_count} * key_count};

  KOKKOS_FUNCTION void operator()(TeamPolicy::member_type const& team) const {
    Table const table(team, team.team_scratch(0).get_shmem(Table::bytes(key_count)), key_count);
    int const first_index = team.league_rank() * key_count;
    for (int i = 0; i < key_count; ++i) {
      if (i % barrier_interval == 0) team.team_barrier();
      Key const key = make_key<Key>(first_key_id + i);
      if (table.insert(key, i % 2 == 0 ? i + 1 : 0))
        add_atomically(&insert_counts(first_index + i), 1);
      if (i % 2 == 0)
        add_atomically(&totals(first_index + i), table.find(key, 0) == i + 1 ? 1 : 0);
      else if (i % 4 == 1)
        table.accumulate(key, 1);
      else if (Value* const value = table.find_ptr(key))
        add_atomically<Value>(value, 1);
    }
    team.team_barrier();
    for (int i = 2 * team.team_rank() + 1; i < key_count; i += 2 * team.team_size())
      totals(first_index + i) = static_cast<int>(table.find(make_key<Key>(first_key_id + i), 0));
  }
};

template <class Key, class Value>
void expect_exact_counts() {
  using Kernel = MixedTeamKernel<Key, Value>;
  for (int const first_key_id : {0, first_colliding_id}) {
    Kernel const kernel{first_key_id};
    auto const scratch = Kokkos::PerTeam(Kernel::Table::bytes(key_count));
    int const team_size = std::min(is_host_space ? thread_count : 128,
                                   TeamPolicy(1, 1)
                                       .set_scratch_size(0, scratch)
                                       .team_size_max(kernel, Kokkos::ParallelForTag{}));
    Kokkos::parallel_for("test", TeamPolicy(team_count, team_size).set_scratch_size(0, scratch),
                         kernel);
    auto const key_ids =
        generate<int>(kernel.totals.size(), [&](int i) { return first_key_id + i % key_count; });
    EXPECT_TRUE(values_match(key_ids, to_vector(kernel.insert_counts),
                             std::vector<int>(key_ids.size(), 1)));
    EXPECT_TRUE(values_match(key_ids, to_vector(kernel.totals),
                             std::vector<int>(key_ids.size(), team_size)));
  }
}

TEST(ScratchMapRaces, MixedOperationsOnKey4Value4) { expect_exact_counts<int, int>(); }
TEST(ScratchMapRaces, MixedOperationsOnKey8Value4) { expect_exact_counts<std::int64_t, int>(); }
TEST(ScratchMapRaces, MixedOperationsOnKey8Value8) { expect_exact_counts<std::int64_t, double>(); }
TEST(ScratchMapRaces, MixedOperationsOnKey12Value8) {
  expect_exact_counts<Kokkos::Array<std::int32_t, 3>, double>();
}

}  // namespace
}  // namespace KohashTest::Concurrent
