// Single calls from several threads, and the queue that a large compact table puts them in.
#include <atomic>
#include <thread>

#include "support.hpp"

namespace {

constexpr int host_kinds = HASH_ALL_C_HASHES | HASH_ALL_OPENMP_HASHES;
constexpr int thread_count = 3;
/// Enough for a queue.
constexpr int entries = 100'000;

struct SharedTable : testing::TestWithParam<int> {};
struct QueuedInserts : testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(, SharedTable, get_kinds(host_kinds), get_kind_name);
INSTANTIATE_TEST_SUITE_P(, QueuedInserts, get_kinds(HASH_COMPACT_HASHES& HASH_ALL_C_HASHES),
                         get_kind_name);

/// The caller is thread 0.
template <class Work>
void run_in_threads(Work const& work) {
  std::vector<std::thread> others;
  for (int thread = 1; thread < thread_count; ++thread) others.emplace_back(work, thread);
  work(0);
  for (auto& other : others) other.join();
}

TEST_P(SharedTable, EveryKeyGetsItsOwnValue) {
  Table const table = make_table(GetParam(), entries, entries);
  run_in_threads([&](int thread) {
    for (int key = thread; key < entries; key += thread_count)
      insert_single(table, key, key, key % 2 == 0);
  });
  std::atomic<int> mismatch_count{0};
  run_in_threads([&](int thread) {
    for (int key = thread; key < 2 * entries; key += thread_count)
      mismatch_count += query_single(table, key) != (key < entries ? key : preset);
  });
  EXPECT_EQ(mismatch_count, 0);
}

TEST_P(SharedTable, ConcurrentNoOverwriteInsertsAgreeOnOneValue) {
  Table const table = make_table(GetParam(), entries, entries);
  Ints const keys = make_sequence(20'000);
  std::vector<Ints> observed(thread_count);
  run_in_threads([&](int thread) {
    for (int const key : keys) {
      insert_single(table, key, thread + 1, false);
      observed[thread].push_back(query_single(table, key));
    }
  });
  Ints const winners = query(table, keys);
  EXPECT_EQ(std::count(winners.begin(), winners.end(), preset), 0);
  for (auto const& view : observed) EXPECT_EQ(view, winners);
}

// A key and its value take 16 bytes here, which one compare-and-swap cannot store.
TEST_P(SharedTable, WideKeyIsNotVisibleBeforeItsValue) {
  constexpr int key_count = 40'000;
  constexpr int keys_per_barrier = 50;
  double empty = -0.5;
  auto* const factory = int64doubleHash_CreateFactory(GetParam(), &empty, 0, nullptr, nullptr);
  auto* const table = int64doubleHash_CreateTable(factory, 0, key_count, key_count, 0.9F);
  std::vector<std::vector<double>> observed(2, std::vector<double>(key_count, preset));
  std::atomic<int> arrival_count{0};
  auto const insert_and_query = [&](int thread) {
    for (int key = 0; key < key_count; ++key) {
      if (key % keys_per_barrier == 0) {
        ++arrival_count;
        for (int spin_count = 0; arrival_count < 2 * (key / keys_per_barrier + 1); ++spin_count)
          if (spin_count > 10'000) std::this_thread::yield();
      }
      int64doubleHash_InsertSingleNoOverwrite(table, key, thread + 1);
      int64doubleHash_QuerySingle(table, key, &observed[thread][key]);
    }
  };
  std::thread other(insert_and_query, 1);
  insert_and_query(0);
  other.join();
  int64doubleHash_DestroyTable(table);
  int64doubleHash_DestroyFactory(factory);
  for (int key = 0; key < key_count; ++key) {
    ASSERT_TRUE(observed[0][key] == 1 || observed[0][key] == 2)
        << "key " << key << " has " << observed[0][key];
    ASSERT_EQ(observed[1][key], observed[0][key]) << "key " << key;
  }
}

TEST_P(QueuedInserts, AreAppliedBeforeAnyOtherCall) {
  Table const table = make_table(GetParam(), 0, entries);
  for (int count = 1; count < 70; count += 4) {
    Ints const keys = make_sequence(count);
    int const last = count - 1;
    auto const clear_and_insert = [&] {
      insert_single(table, 1000, 0);
      intintHash_EmptyTable(table.get());
      for (int const key : keys) {
        insert_single(table, key, -1);
        insert_single(table, key, key);
        insert_single(table, key, -2, false);
      }
    };
    clear_and_insert();
    EXPECT_EQ(query(table, keys), keys);
    clear_and_insert();
    EXPECT_EQ(query_single(table, last), last);
    EXPECT_EQ(query_single(table, 1000), preset);
    clear_and_insert();
    insert(table, {last}, {-3});
    EXPECT_EQ(query_single(table, last), -3);
    clear_and_insert();
    std::thread([&] { insert_single(table, last, -4); }).join();
    EXPECT_EQ(query_single(table, last), -4);
  }
}

TEST_P(QueuedInserts, AreVisibleAfterSynchronization) {
  for (int round = 0; round < 20; ++round) {
    Table const table = make_table(GetParam(), 0, entries);
    std::atomic<int> latest{-1};
    std::atomic<int> mismatch_count{0};
    int const count = 5000;
    run_in_threads([&](int thread) {
      for (int key = 0; thread == 0 && key < count; latest = key++) insert_single(table, key, key);
      for (int key = -1; thread != 0 && key != count - 1; std::this_thread::yield()) {
        key = latest;
        if (key >= 0) mismatch_count += query_single(table, key) != key;
      }
    });
    ASSERT_EQ(mismatch_count, 0);
  }
}

TEST_P(QueuedInserts, ReportFullTable) {
  int const capacity = 250'000;
  Table const table = make_table(GetParam(), 0, capacity, 1);
  int stored = 0;
  capture_stderr([&] {
    while (stored < 2 * capacity && insert_single(table, stored, stored) == 0) ++stored;
  });
  EXPECT_GE(stored, capacity);
  EXPECT_LT(stored, 2 * capacity);
  EXPECT_EQ(query(table, make_sequence(stored)), make_sequence(stored));
}

}  // namespace
