// Default-constructed refs, and refs of one table that have different operations.
#include <thread>

#include "recorder.hpp"

namespace KohashTest {
namespace {

using Map = Kohash::Map<std::int64_t, int, Exec>;
using Set = Kohash::Set<std::int64_t, Exec>;
using VectorMap = Kohash::VectorMap<std::int64_t, int, Exec>;
using Index = Kohash::Index<std::int64_t, int, Exec>;

/// The checks of a kernel: bit i of the result is set if conditions[i] is false.
template <std::size_t n>
KOKKOS_FUNCTION unsigned get_failure_mask(bool const (&conditions)[n]) {
  unsigned mask = 0;
  for (std::size_t i = 0; i < n; ++i) mask |= conditions[i] ? 0 : 1U << i;
  return mask;
}

template <class Ref>
KOKKOS_FUNCTION bool has_no_slots(Ref const& ref) {
  ref.prefetch(1);
  return !ref.contains(1) && ref.slots() == 0 && !ref.valid_at(0) &&
         !ref.valid_at(ref.find_slot(1));
}

template <class Result>
KOKKOS_FUNCTION bool is_full(Result const& result) {
  return result.status == Status::Full && !result.inserted;
}

KOKKOS_FUNCTION unsigned check_unbound(Map::const_ref_type const& ref) {
  return get_failure_mask({has_no_slots(ref), ref.find(1, 7) == 7, ref.find_ptr(1) == nullptr});
}
KOKKOS_FUNCTION unsigned check_unbound(Map::ref_type const& ref) {
  return get_failure_mask(
      {ref.try_insert(1, 2) == Status::Full, ref.try_insert_or_assign(1, 2) == Status::Full,
       ref.try_accumulate(1, 2) == Status::Full, is_full(ref.try_find_or_insert(1, 2)),
       !ref.erase(1), ref.find_ptr(1) == nullptr, has_no_slots(ref)});
}

KOKKOS_FUNCTION unsigned check_unbound(Set::const_ref_type const& ref) {
  return get_failure_mask({has_no_slots(ref)});
}
KOKKOS_FUNCTION unsigned check_unbound(Set::ref_type const& ref) {
  return get_failure_mask({ref.try_insert(1) == Status::Full, is_full(ref.try_find_or_insert(1)),
                           !ref.erase(1), has_no_slots(ref)});
}

KOKKOS_FUNCTION unsigned check_unbound(VectorMap::const_ref_type const& ref) {
  return get_failure_mask(
      {has_no_slots(ref), ref.width() == 0, ref.find(1).size() == 0, ref.find_ptr(1) == nullptr});
}
KOKKOS_FUNCTION unsigned check_unbound(VectorMap::ref_type const& ref) {
  int const row[] = {1, 2};
  return get_failure_mask(
      {ref.try_insert(1, row) == Status::Full, ref.try_insert_or_assign(1, row) == Status::Full,
       ref.try_accumulate(1, row) == Status::Full, is_full(ref.try_find_or_insert(1, row)),
       !ref.erase(1), ref.find(1).size() == 0, has_no_slots(ref)});
}

KOKKOS_FUNCTION unsigned check_unbound(Index::const_ref_type const& ref) {
  ref.prefetch(1);
  return get_failure_mask({!ref.contains(1), ref.find(1) == -1});
}
KOKKOS_FUNCTION unsigned check_unbound(Index::ref_type const& ref) {
  auto const result = ref.try_find_or_insert(1);
  return get_failure_mask(
      {ref.try_insert(1) == Status::Full, is_full(result), result.id == -1, ref.find(1) == -1});
}

template <class Table>
void expect_unbound_refs_are_empty() {
  typename Table::const_ref_type const const_ref{};
  typename Table::ref_type const ref{};
  View<unsigned> const failure_masks("test", 2);
  run_kernel(
      2, KOKKOS_LAMBDA(int i) {
        failure_masks(i) = i == 0 ? check_unbound(const_ref) : check_unbound(ref);
      });
  EXPECT_EQ(to_vector(failure_masks), std::vector<unsigned>(2, 0));
}

TEST(DefaultRef, OfMapIsEmptyAndFull) { expect_unbound_refs_are_empty<Map>(); }
TEST(DefaultRef, OfSetIsEmptyAndFull) { expect_unbound_refs_are_empty<Set>(); }
TEST(DefaultRef, OfVectorMapIsEmptyAndFull) { expect_unbound_refs_are_empty<VectorMap>(); }
TEST(DefaultRef, OfIndexIsEmptyAndFull) { expect_unbound_refs_are_empty<Index>(); }

/// Accumulates -3 and -2 into key 1 with `max_ref`, and into key 2 with `sum_ref`.
std::vector<int> accumulate_with_both(Map::ref_type_for<Kohash::Max> const& max_ref,
                                      Map::ref_type const& sum_ref) {
  run_kernel(
      2, KOKKOS_LAMBDA(int i) {
        max_ref.accumulate(1, i - 3);
        sum_ref.accumulate(2, i - 3);
      });
  View<int> const values("test", 2);
  run_kernel(
      2, KOKKOS_LAMBDA(int i) { values(i) = sum_ref.find(1 + i, 0); });
  return to_vector(values);
}

TEST(RefOperations, DifferentOperationsShareOneKernel) {
  Map const map(Exec{}, "map");
  auto const max_ref = map.ref(Exec{}, Kohash::Max{});
  EXPECT_EQ(accumulate_with_both(max_ref, map.ref()), (std::vector<int>{-2, -5}));
}

TEST(RefOperations, HostThreadsCreateRefsConcurrently) {
  Map const map(Exec{}, "map");
  auto const max_ref = map.ref(Exec{}, Kohash::Max{});
  Map::ref_type sum_refs[2];
  std::thread first([&] { sum_refs[0] = map.ref(); });
  std::thread second([&] { sum_refs[1] = map.ref(); });
  first.join();
  second.join();
  EXPECT_EQ(accumulate_with_both(max_ref, sum_refs[0]), (std::vector<int>{-2, -5}));
  EXPECT_EQ(accumulate_with_both(max_ref, sum_refs[1]), (std::vector<int>{-2, -10}));
}

// So no launch can use an instance that the caller has destroyed since.
TEST(RefOperations, ChangingTheOperationLaunchesNoKernel) {
  Map const map(Exec{}, "map");
  static_cast<void>(map.ref());
  Events const events = record_events([&] {
    static_cast<void>(map.ref(Exec{}, Kohash::Min{}));
    static_cast<void>(map.ref());
  });
  EXPECT_EQ(events.kernels.size(), 0U);
}

}  // namespace
}  // namespace KohashTest
