// Kernels in which several work-groups insert, update, find and erase the same keys.
#include <cstring>

#include "opencl/support.hpp"

namespace KohashTest {
namespace {

// A value consists of PART_COUNT integers of type PART. VALUE(i) has i in every part.
constexpr char const* mixed_source = R"(
#if t_HAS_ROWS
#define VALUE(i) (values + (i) * PART_COUNT)
#else
#define VALUE(i) values[i]
#endif
#define PARAMETERS __global void *table, int n, __global t_key const *keys, \
                   __global t_element const *values, __global int *successes, __global int *observed

// The number that every part of a value holds, or else -1.
int read_value(__global t_element const* value) {
  if (value == 0) return -1;
  __global PART const* const parts = (__global PART const*)value;
  for (int j = 1; j < PART_COUNT; ++j)
    if (parts[j] != parts[0]) return -1;
  return (int)parts[0];
}

__kernel void insert_then_accumulate(PARAMETERS) {
  for (int k = 0; k < n; ++k) {
    if (t_insert(table, keys[k], VALUE(k)) == KOHASH_INSERTED) atomic_inc(successes + k);
    if (t_accumulate(table, keys[k], VALUE(1)) != KOHASH_EXISTING) atomic_inc(observed + k);
  }
}

// observed[k] sums the values that the work items saw, less k.
__kernel void insert_then_find(PARAMETERS) {
  int const item = get_global_id(0);
  for (int k = 0; k < n; ++k) {
    t_insert_result const result = t_find_or_insert(table, keys[k], VALUE(k + item));
    if (result.status == KOHASH_INSERTED) atomic_inc(successes + k);
    int const value = read_value(result.value);
    bool const is_consistent = t_find_slot(table, keys[k]) == result.slot_index &&
                               t_valid_at(table, result.slot_index) &&
                               t_value_at(table, result.slot_index) == result.value &&
                               read_value(t_find_ptr(table, keys[k])) == value;
    atomic_add(observed + k, is_consistent ? value - k : -n);
  }
}

// Replaces the keys below n / 2 by the others. observed[k] counts wrong look-ups.
__kernel void erase_and_insert(PARAMETERS) {
  for (int k = 0; k < n / 2; ++k) {
    int const added = n / 2 + k;
    if (t_erase(table, keys[k])) atomic_inc(successes + k);
    if (t_insert(table, keys[added], VALUE(added)) == KOHASH_INSERTED) atomic_inc(successes + added);
    if (read_value(t_find_ptr(table, keys[added])) != added) atomic_inc(observed + added);
  }
}

// The first half of the keys stays. Each work item repeatedly inserts and erases a key of its own, so
// that slots are reused. observed[k] counts wrong results.
__kernel void reuse_slots(PARAMETERS, int round_count) {
  int const own = n / 2 + get_global_id(0);
  for (int round = 0; round < round_count; ++round) {
    int const resident = (own + round) % (n / 2);
    bool const is_correct = t_insert_or_assign(table, keys[own], VALUE(0)) == KOHASH_INSERTED &&
        t_insert_or_assign(table, keys[own], VALUE(own)) == KOHASH_EXISTING &&
        t_accumulate(table, keys[resident], VALUE(0)) == KOHASH_EXISTING &&
        read_value(t_find_ptr(table, keys[resident])) == resident &&
        read_value(t_find_ptr(table, keys[own])) == own && t_erase(table, keys[own]) &&
        !t_valid_at(table, t_find_slot(table, keys[own]));
    if (!is_correct) ++observed[own];
  }
}
)";

constexpr char const* read_source = R"(
__kernel void find(__global void* table, __global c_key const* keys, __global c_element* values) {
  size_t const k = get_global_id(0);
  __global c_element const* const value = c_find_ptr(table, keys[k]);
  for (int j = 0; j < WIDTH && value != 0; ++j) values[k * WIDTH + j] = value[j];
}
)";

enum class Scheme { Compact, Bitmap, WithEmptyValue };

/// A table type whose values consist of `part_count` integers of type Part.
template <class TableType, class PartType, int parts, Scheme table_scheme = Scheme::Compact>
struct Case {
  using Table = TableType;
  using Part = PartType;
  static constexpr int part_count = parts;
  static constexpr Scheme scheme = table_scheme;
};

template <class Part, int count>
struct Words {
  Part parts[count];
};

using Long = std::int64_t;
template <class Key, class Value>
using Map = Kohash::Map<Key, Value, OpenCL>;
using RowMap = Kohash::VectorMap<Long, int, OpenCL>;

template <class TestCase>
class MixedKernels : public testing::Test {
 protected:
  using Table = typename TestCase::Table;
  using Key = typename Table::key_type;
  using Part = typename TestCase::Part;
  static constexpr bool has_rows = std::is_same_v<Table, RowMap>;
  static constexpr int part_count = TestCase::part_count;
  static constexpr int width = has_rows ? part_count : 1;

  // A CPU runs the items of a work-group in sequence, and a simulator is slow.
  OpenCL const device;
  bool const is_simulated = device.info().platform == "Oclgrind";
  bool const is_gpu = device.info().kind != Kohash::OpenCLDeviceKind::CPU && !is_simulated;
  OpenCL const exec = device.with_local_size(is_gpu ? 64 : 1);
  int const item_count = is_gpu ? 512 : 4;
  int const key_count = is_simulated ? 40 : is_gpu ? 2000 : sizeof(Part) == 2 ? 30'000 : 100'000;

  /// Runs `check` with the source of this device and, on a CPU, also with that of a GPU.
  template <class Check>
  void for_each_source(Check const& check) {
    for (std::string const preamble : {"", "#define KOHASH_PORTABLE\n"}) {
      SCOPED_TRACE(preamble);
      source_ = preamble + Kohash::opencl_source<Table>("t_") +
                Kohash::opencl_const_source<Table>("c_") + "#define PART " +
                Kohash::OpenCLType<Part>::name + "\n#define PART_COUNT " +
                std::to_string(part_count) + "\n#define WIDTH " + std::to_string(width) +
                mixed_source + read_source;
      check();
      if (is_gpu || is_simulated) return;
    }
  }

  /// A table for n keys. A compact one is dense, so that many keys overflow their home bucket.
  Table make_table(int n) {
    std::vector<Key> keys(n);
    for (int k = 0; k < n; ++k) {
      // Every word differs between keys, and a key of one or two words is below 2^32.
      Words<int, sizeof(Key) / 4> words{};
      std::fill_n(words.parts, sizeof(Key) > 8 ? sizeof(Key) / 4 : 1, k);
      std::memcpy(&keys[k], &words, sizeof(Key));
    }
    keys_ = to_buffer(keys);
    values_ = to_buffer(
        generate<Part>((n + item_count) * part_count, [](int i) { return i / part_count; }));
    successes_ = to_buffer(Ints(n));
    observed_ = to_buffer(Ints(n));
    auto const construct = [&](auto const&... options) {
      if constexpr (has_rows)
        return Table(exec, "mixed", n, part_count, options...);
      else
        return Table(exec, "mixed", n, options...);
    };
    if constexpr (TestCase::scheme == Scheme::Compact) {
      return construct(Kohash::Load{0.9});
    } else if constexpr (TestCase::scheme == Scheme::Bitmap) {
      return construct(Kohash::KeyRange{0, n - 1}, Kohash::Perfect{});
    } else {
      typename Table::mapped_type empty_value;
      std::memset(static_cast<void*>(&empty_value), 0x80, sizeof empty_value);
      return construct(Kohash::KeyRange{0, n - 1}, Kohash::Perfect{},
                       Kohash::EmptyValue{empty_value});
    }
  }

  template <class... Extra>
  void run(char const* name, Table const& table, int n, Extra... extra) const {
    Kohash::OpenCLKernel(exec, source_, name)
        .run(exec, item_count, table, n, keys_, values_, successes_, observed_, extra...);
  }

  /// Inserts each key k below n with the value k.
  void prefill(Table const& table, int n) {
    Kohash::OpenCLKernel(exec, source_, "insert_then_find")
        .run(exec.with_local_size(1), 1, table, n, keys_, values_, to_buffer(Ints(n)),
             to_buffer(Ints(n)));
  }

  /// Each key's value; -1 if it is absent, and -2 if its parts differ. The host must agree.
  Ints find_all(Table const& table) const {
    std::size_t const n = keys_.size();
    auto const buffer = to_buffer(std::vector<Part>(n * part_count, -1));
    Kohash::OpenCLKernel(exec, source_, "find")
        .run(exec.with_local_size(1), n, table, keys_, buffer);
    auto const parts = read(buffer);
    Ints const values = generate<int>(n, [&](std::size_t k) {
      auto const first = parts.begin() + k * part_count;
      return std::count(first, first + part_count, *first) == part_count ? *first : -2;
    });
    auto const mirror = make_accessible_copy(table);
    auto const keys = read(keys_);
    EXPECT_EQ(mirror.size(KernelExec{}), n - count(values, -1));
    expect_each("host look-up",
                generate<int>(n, [&, ref = mirror.const_ref()](
                                     std::size_t k) { return ref.contains(keys[k]); }),
                [&](int k) { return values[k] != -1; });
    return values;
  }

  template <class GetExpected>
  static void expect_each(char const* what, Ints const& actual, GetExpected const& get_expected) {
    for (int k = 0; k < static_cast<int>(actual.size()); ++k)
      ASSERT_EQ(actual[k], get_expected(k)) << what << " of key " << k;
  }
  void expect_one_success_per_key() const {
    expect_each("successes", read(successes_), [](int /*k*/) { return 1; });
  }
  void expect_no_wrong_results() const {
    expect_each("wrong results", read(observed_), [](int /*k*/) { return 0; });
  }

  OpenCLBuffer<int> observed_;

 private:
  std::string source_;
  OpenCLBuffer<Key> keys_;
  OpenCLBuffer<Part> values_;
  OpenCLBuffer<int> successes_;
};

using Cases = testing::Types<
    Case<IntMap, int, 1>,  // one compare-and-swap for a slot
    Case<IntMap, int, 1, Scheme::Bitmap>, Case<IntMap, int, 1, Scheme::WithEmptyValue>,
    Case<Map<Long, Long>, Long, 1>,              // a reservation
    Case<Map<Words<int, 3>, Long>, Long, 1>,     // a key with a tail
    Case<Map<Words<Long, 2>, short>, short, 1>,  // a value smaller than an atomic word
    Case<RowMap, int, 3>, Case<RowMap, int, 3, Scheme::Bitmap>,
    Case<Map<int, Kokkos::Array<Long, 2>>, Long, 2, Scheme::WithEmptyValue>>;  // accumulates under
                                                                               // a lock
TYPED_TEST_SUITE(MixedKernels, Cases, );

TYPED_TEST(MixedKernels, InsertThenAccumulateLosesNoOperand) {
  this->for_each_source([&] {
    auto const table = this->make_table(this->key_count);
    this->run("insert_then_accumulate", table, this->key_count);
    this->expect_one_success_per_key();
    this->expect_no_wrong_results();
    this->expect_each("value", this->find_all(table), [&](int k) { return k + this->item_count; });
  });
}

TYPED_TEST(MixedKernels, EveryItemSeesTheInsertedValue) {
  this->for_each_source([&] {
    auto const table = this->make_table(this->key_count);
    this->run("insert_then_find", table, this->key_count);
    this->expect_one_success_per_key();
    Ints const values = this->find_all(table);
    this->expect_each("observed sum", read(this->observed_),
                      [&](int k) { return (values[k] - k) * this->item_count; });
  });
}

TYPED_TEST(MixedKernels, ErasesOverlapInsertsOfOtherKeys) {
  this->for_each_source([&] {
    int const n = this->key_count;
    auto const table = this->make_table(n);
    this->prefill(table, n / 2);
    this->run("erase_and_insert", table, n);
    this->expect_one_success_per_key();
    this->expect_no_wrong_results();
    this->expect_each("value", this->find_all(table), [&](int k) { return k < n / 2 ? -1 : k; });
  });
}

TYPED_TEST(MixedKernels, ReusedSlotsKeepOtherKeysIntact) {
  this->for_each_source([&] {
    int const n = 2 * this->item_count;
    auto const table = this->make_table(n);
    this->prefill(table, n / 2);
    this->run("reuse_slots", table, n, this->key_count / 4);
    this->expect_no_wrong_results();
    this->expect_each("value", this->find_all(table), [&](int k) { return k < n / 2 ? k : -1; });
  });
}

}  // namespace
}  // namespace KohashTest
