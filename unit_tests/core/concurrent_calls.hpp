// Runs lists of ref calls in threads that contend for the same keys, on a table of any type.
#ifndef KOHASH_TEST_CONCURRENT_CALLS_HPP
#define KOHASH_TEST_CONCURRENT_CALLS_HPP

#include <atomic>
#include <chrono>
#include <functional>
#include <thread>

#include "support.hpp"

namespace KohashTest::Concurrent {

inline constexpr int thread_count = is_host_space ? 4 : 8;

/// The number of items that host threads process between two barriers.
inline constexpr int barrier_interval = 32;

/// Spins at first, so that running threads leave together. Then it yields, because the others may
/// be waiting for a core.
class Barrier {
 public:
  explicit Barrier(int worker_count) : worker_count_(worker_count) {}

  void arrive_and_wait() {
    int const end_count = (arrival_count_++ / worker_count_ + 1) * worker_count_;
    auto const end_of_spin = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
    while (arrival_count_ < end_count)
      if (std::chrono::steady_clock::now() > end_of_spin) std::this_thread::yield();
  }

 private:
  int worker_count_;
  std::atomic<int> arrival_count_{0};
};

/// Gives each item to two adjacent lanes, in two adjacent warps, in two distant blocks.
template <class Step>
struct DeviceSchedule {
  Step step;
  int item_count;
  KOKKOS_FUNCTION void operator()(int i) const {
    int const local_index = i % (4 * item_count);
    step(i / (4 * item_count) * 4 + local_index / 32 % 2 * 2 + i % 2,
         local_index / 64 * 16 + local_index % 32 / 2);
  }
};

/// Calls step(thread_index, item_index) for every pair, so that the calls of one item overlap.
/// item_count is a multiple of barrier_interval.
template <class Step>
void run_contended(int item_count, Step const& step) {
  if constexpr (is_host_space) {
    Kokkos::fence();
    // Workers contend only while they run at once, so on few cores each takes two thread indices.
    int const worker_count = std::thread::hardware_concurrency() >= thread_count ? thread_count : 2;
    Barrier barrier(worker_count);
    std::vector<std::thread> workers(worker_count);
    for (int worker_index = 0; worker_index < worker_count; ++worker_index)
      workers[worker_index] = std::thread([&, worker_index] {
        for (int item_index = 0; item_index < item_count; ++item_index) {
          if (item_index % barrier_interval == 0) barrier.arrive_and_wait();
          for (int i = worker_index; i < thread_count; i += worker_count)
            step((i + item_index * worker_count) % thread_count, item_index);
        }
      });
    for (std::thread& worker : workers) worker.join();
  } else {
    run_kernel(std::size_t{thread_count} * item_count, DeviceSchedule<Step>{step, item_count});
  }
}

/// A user's own atomic. In a Serial-only build, Kokkos::atomic_add is not atomic.
template <class T>
KOKKOS_FUNCTION void add_atomically(T* address, T operand) {
#if KOHASH_ON_DEVICE
  Kokkos::atomic_add(address, operand);
#else
  T expected{};
  T desired = operand;
  while (!__atomic_compare_exchange(address, &expected, &desired, false, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED))
    desired = expected + operand;
#endif
}

enum class Method {
  Insert,
  Assign,
  Accumulate,
  Erase,
  Find,
  FindPointer,
  AddAtPointer,          ///< an atomic add on find_ptr
  InsertOrAddAtPointer,  ///< the same, only if insert returns false
  OverwriteSlots,        ///< value_at(i) = operand for every slot, valid or not
  FindSlot,              ///< value_at(find_slot(key))
  FindOrInsert,
  TryFindOrInsert,
  AddAtFindOrInsert  ///< an atomic add on the pointer that find_or_insert(key, 0) returns
};

/// Every element of the call's value is `operand`.
struct Call {
  Method method;
  int key_id;
  int operand = 0;
};

inline constexpr int absent = -1;
/// Stands for a value whose elements differ, or a result whose members contradict each other.
inline constexpr int inconsistent = -2;

struct CallResult {
  bool succeeded = false;  ///< whether the call inserted or erased its key
  int value = absent;      ///< 0 for a key of a Set
  std::size_t slot_index = 0;
};

/// The keys from this id on have one hash.
inline constexpr int first_colliding_id = 1 << 20;

/// A key of several words has part of its id in the first and part in the last, so that words of
/// two keys can form a third.
template <class Key>
KOKKOS_FUNCTION Key make_key(int key_id) {
  if constexpr (std::is_integral_v<Key>) {
    return key_id;
  } else {
    Key key{};
    key[0] = key_id / 4;
    key[Key::size() - 1] = key_id % 4;
    return key;
  }
}

struct PartlyConstantHash {
  template <class Key>
  KOKKOS_FUNCTION std::uint64_t operator()(Key const& key) const {
    if constexpr (std::is_integral_v<Key>)
      return key >= first_colliding_id ? 0 : Kohash::Hash<Key>{}(key);
    else
      return key[0] >= first_colliding_id / 4 ? 0 : Kohash::Hash<Key>{}(key);
  }
};

enum class TableKind { Map, VectorMap, Set, Index };

/// Makes one Call on a ref whose values have `width` elements of type Scalar.
template <class Ref, TableKind kind, class Scalar, int width>
struct CallInterpreter {
  using Key = typename Ref::key_type;
  using Value = std::conditional_t<width == 1, Scalar, Kokkos::Array<Scalar, width>>;

  Ref ref;

  KOKKOS_FUNCTION CallResult operator()(Call const& call) const {
    Key const key = make_key<Key>(call.key_id);
    if constexpr (kind == TableKind::Index)
      return call_index(call.method, key);
    else if constexpr (kind == TableKind::Set)
      return call_set(call.method, key);
    else
      return call_map(call.method, key, call.operand);
  }

  KOKKOS_FUNCTION CallResult call_index(Method method, Key const& key) const {
    if (method == Method::Insert) return {ref.insert(key)};
    if (method == Method::FindOrInsert) {
      auto const result = ref.find_or_insert(key);
      return {result.inserted, static_cast<int>(result.id)};
    }
    return {false, static_cast<int>(ref.find(key))};
  }

  KOKKOS_FUNCTION CallResult call_set(Method method, Key const& key) const {
    if (method == Method::Erase) return {ref.erase(key)};
    if (method == Method::Find || method == Method::FindPointer)
      return {false, ref.contains(key) ? 0 : absent};
    if (method == Method::FindSlot) return find_slot(key);
    if (method == Method::FindOrInsert) return read_result(ref.find_or_insert(key), key);
    if (method == Method::TryFindOrInsert) return read_result(ref.try_find_or_insert(key), key);
    return {ref.insert(key)};
  }

  KOKKOS_FUNCTION CallResult call_map(Method method, Key const& key, int operand) const {
    Value const value = make_value(operand);
    CallResult result;
    if (method == Method::Insert || method == Method::InsertOrAddAtPointer)
      result.succeeded = ref.insert(key, value);
    if (method == Method::AddAtPointer ||
        (method == Method::InsertOrAddAtPointer && !result.succeeded))
      add_to_elements(ref.find_ptr(key), operand);
    if (method == Method::Assign)
      result.succeeded = ref.try_insert_or_assign(key, value) == Status::Inserted;
    if (method == Method::Accumulate)
      result.succeeded = ref.try_accumulate(key, value) == Status::Inserted;
    if (method == Method::Erase) result.succeeded = ref.erase(key);
    if (method == Method::Find) result.value = find_value(key);
    if (method == Method::FindPointer) result.value = read_elements(ref.find_ptr(key));
    if (method == Method::OverwriteSlots)
      for (std::size_t i = 0; i < ref.slots(); ++i) write_elements(get_slot_elements(i), operand);
    if (method == Method::FindSlot) return find_slot(key);
    if (method == Method::TryFindOrInsert)
      return read_result(ref.try_find_or_insert(key, value), key);
    if (method == Method::FindOrInsert || method == Method::AddAtFindOrInsert) {
      auto const found =
          ref.find_or_insert(key, make_value(method == Method::FindOrInsert ? operand : 0));
      if (method == Method::FindOrInsert) return read_result(found, key);
      add_to_elements(found.value, operand);
      result.succeeded = found.inserted;
    }
    return result;
  }

  KOKKOS_FUNCTION int find_value(Key const& key) const {
    if constexpr (kind == TableKind::VectorMap) {
      auto const row = ref.find(key);
      return row.size() == 0 ? absent : read_elements(&row[0]);
    } else {
      Value const value = ref.find(key, make_value(absent));
      return read_elements(&value);
    }
  }

  KOKKOS_FUNCTION CallResult find_slot(Key const& key) const {
    std::size_t const slot_index = ref.find_slot(key);
    if (!ref.valid_at(slot_index)) return {};
    return {false, holds_key(slot_index, key) ? read_slot(slot_index) : inconsistent, slot_index};
  }

  template <class InsertResult>
  KOKKOS_FUNCTION CallResult read_result(InsertResult const& result, Key const& key) const {
    if (result.status != (result.inserted ? Status::Inserted : Status::Existing))
      return {false, inconsistent};
    int const value = kind == TableKind::Set ? 0 : read_elements(result.value);
    bool const is_consistent = ref.valid_at(result.slot_index) &&
                               holds_key(result.slot_index, key) &&
                               read_slot(result.slot_index) == value;
    return {result.inserted, is_consistent ? value : inconsistent, result.slot_index};
  }

  KOKKOS_FUNCTION bool holds_key(std::size_t slot_index, Key const& key) const {
    Key const stored = ref.key_at(slot_index);
    if constexpr (std::is_integral_v<Key>)
      return stored == key;
    else
      return stored[0] == key[0] && stored[Key::size() - 1] == key[Key::size() - 1];
  }

  KOKKOS_FUNCTION int read_slot([[maybe_unused]] std::size_t slot_index) const {
    if constexpr (kind == TableKind::Set)
      return 0;
    else
      return read_elements(get_slot_elements(slot_index));
  }

  KOKKOS_FUNCTION void* get_slot_elements(std::size_t slot_index) const {
    if constexpr (kind == TableKind::VectorMap)
      return &ref.value_at(slot_index)[0];
    else
      return &ref.value_at(slot_index);
  }

  KOKKOS_FUNCTION static Value make_value(int operand) {
    Value value{};
    write_elements(&value, operand);
    return value;
  }
  KOKKOS_FUNCTION static void write_elements(void* address, int operand) {
    for (int j = 0; j < width; ++j) static_cast<Scalar*>(address)[j] = operand;
  }
  KOKKOS_FUNCTION static void add_to_elements(void* address, int operand) {
    if (address == nullptr) return;  // the caller's total then shows the loss
    for (int j = 0; j < width; ++j)
      add_atomically<Scalar>(static_cast<Scalar*>(address) + j, operand);
  }
  KOKKOS_FUNCTION static int read_elements(void const* address) {
    if (address == nullptr) return absent;
    auto const* const elements = static_cast<Scalar const*>(address);
    Scalar first{};
#if !KOHASH_ON_DEVICE
    // The thread sanitizer takes another inserter's failed compare-and-swap for a write.
    if constexpr (width == 1)
      __atomic_load(elements, &first, __ATOMIC_RELAXED);
    else
#endif
      first = elements[0];
    for (int j = 1; j < width; ++j)
      if (elements[j] != first) return inconsistent;
    return first >= absent && first <= first_colliding_id ? static_cast<int>(first) : inconsistent;
  }
};

/// The Step of run_contended that makes each thread's `call_count` calls for an item.
template <class Interpreter>
struct CallStep {
  Interpreter interpreter;
  View<Call> calls;
  View<CallResult> results;
  int call_count;

  KOKKOS_FUNCTION void operator()(int thread_index, int item_index) const {
    int const first = (item_index * thread_count + thread_index) * call_count;
    for (int i = first; i < first + call_count; ++i)
      if (calls(i).key_id != absent) results(i) = interpreter(calls(i));
  }
};

/// The results of every thread's calls for every item.
struct CallResults {
  std::vector<CallResult> results;
  int call_count;

  CallResult const& get(int thread_index, int item_index, int call_index) const {
    return results[(item_index * thread_count + thread_index) * call_count + call_index];
  }
};

/// A table of any type. Each type costs one kernel to compile, however many tests use it.
struct CallTarget {
  std::function<std::vector<CallResult>(std::vector<Call> const&, int, int)> run_calls;
  std::function<std::size_t()> get_size;

  /// get_calls(thread_index, item_index) returns `call_count` calls or fewer.
  CallResults run(int item_count, int call_count,
                  std::function<std::vector<Call>(int, int)> const& get_calls) const {
    std::vector<Call> calls;
    for (int item_index = 0; item_index < item_count; ++item_index)
      for (int thread_index = 0; thread_index < thread_count; ++thread_index) {
        std::vector<Call> thread_calls = get_calls(thread_index, item_index);
        thread_calls.resize(call_count, {Method::Find, absent});
        calls.insert(calls.end(), thread_calls.begin(), thread_calls.end());
      }
    return {run_calls(calls, item_count, call_count), call_count};
  }
};

template <TableKind kind, class Scalar, int width, class Table>
CallTarget make_call_target(Table const& table) {
  using Interpreter = CallInterpreter<decltype(table.ref()), kind, Scalar, width>;
  return {[table](std::vector<Call> const& calls, int item_count, int call_count) {
            View<CallResult> const results("test", calls.size());
            run_contended(item_count, CallStep<Interpreter>{
                                          {table.ref()}, to_view(calls), results, call_count});
            return to_vector(results);
          },
          [table] { return table.size(Exec{}); }};
}

}  // namespace KohashTest::Concurrent

#endif
