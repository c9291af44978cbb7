// The core tests' kernels that work a key at a time, as a user would write them in OpenCL C.
#ifndef KOHASH_TEST_DEVICE_KERNELS_HPP
#define KOHASH_TEST_DEVICE_KERNELS_HPP

#include "core/any_table.hpp"

namespace KohashTest {

inline constexpr char const* ref_kernels_source = R"(
__kernel void update(__global void* table, ulong n, int operation, __global t_key const* keys,
                     __global t_element const* values, __global int* statuses) {
  size_t const i = get_global_id(0);
  if (i >= n) return;
  if (operation == 3) statuses[i] = t_erase(table, keys[i]) ? KOHASH_INSERTED : KOHASH_EXISTING;
#if IS_MAP
  if (operation == 0) statuses[i] = t_insert(table, keys[i], values[i]);
  if (operation == 1) statuses[i] = t_insert_or_assign(table, keys[i], values[i]);
  if (operation == 2) statuses[i] = t_accumulate(table, keys[i], values[i]);
#else
  if (operation != 3) statuses[i] = t_insert(table, keys[i]);
#endif
}

// Without pointees, it reads slot i.
__kernel void read(__global void* table, ulong n, t_element missing, __global t_key* keys,
                   __global uchar* found, __global t_element* values,
                   __global t_element* pointees) {
  size_t const i = get_global_id(0);
  if (i >= n) return;
  found[i] = pointees != 0 ? t_contains(table, keys[i]) : t_valid_at(table, i);
  if (pointees == 0 && found[i]) keys[i] = t_key_at(table, i);
#if IS_MAP
  if (pointees != 0) {
    __global t_element const* const pointer = t_find_ptr(table, keys[i]);
    pointees[i] = pointer != 0 ? *pointer : missing;
    values[i] = t_find(table, keys[i], missing);
  } else if (found[i]) {
    values[i] = *t_value_at(table, i);
  }
#endif
}
)";

/// A View's copy on the device, which goes back when this ends.
template <class T>
struct OnDevice {
  View<T> view;
  Kohash::OpenCLBuffer<T> buffer{Exec{}, view};
  ~OnDevice() { buffer.read(Exec{}, get_elements(view)); }
};

template <class Table>
class RefKernels {
  using Key = typename Table::key_type;
  using Value = typename ValuesOf<Table>::type;

 public:
  static void update(Table const& table, Operation operation, bool use_try_variant,
                     View<Key> const& keys, View<Value> const& values,
                     View<Status> const& statuses) {
    make_kernel("update").run(Exec{}, keys.size(), table, cl_ulong{keys.size()}, operation,
                              OnDevice<Key>{keys}.buffer, OnDevice<Value>{values}.buffer,
                              OnDevice<Status>{statuses}.buffer);
    if (use_try_variant) return;
    auto const all = to_vector(statuses);
    EXPECT_EQ(count(all, Status::Full) + count(all, Status::Invalid), 0U);
  }

  static void find(Table const& table, Value const& missing, View<Key> const& keys,
                   View<bool> const& found, View<Value> const& values,
                   View<Value> const& pointees) {
    make_kernel("read").run(Exec{}, keys.size(), table, cl_ulong{keys.size()}, missing,
                            OnDevice<Key>{keys}.buffer, OnDevice<bool>{found}.buffer,
                            OnDevice<Value>{values}.buffer, OnDevice<Value>{pointees}.buffer);
  }

  static void read_slots(Table const& table, View<bool> const& valid, View<Key> const& keys,
                         View<Value> const& values) {
    find(table, Value{}, keys, valid, values, {});
  }

 private:
  static Kohash::OpenCLKernel make_kernel(char const* name) {
    static std::string const source = Kohash::opencl_source<Table>("t_") + "#define IS_MAP " +
                                      std::to_string(int{ValuesOf<Table>::exist}) +
                                      ref_kernels_source;
    return {Exec{}, source, name};
  }
};

}  // namespace KohashTest

#endif
