// Views and buffers as the arguments of bulk calls.
#include <thread>

#include "opencl/support.hpp"

namespace KohashTest {
namespace {

class Arguments : public testing::Test {
 protected:
  OpenCL const exec;
  IntMap const map{exec, "tens", 100};

  void SetUp() override {
    map.insert(exec, to_view(make_sequence<int>(10)), to_view(make_sequence<int>(10, 0, 10)));
  }
};

TEST_F(Arguments, MayBeBuffersSlicesOrRawHandles) {
  auto const keys = to_buffer(make_sequence<int>(6, 7));
  auto const out = to_buffer(Ints(6, 1));
  map.find(exec, keys.slice(1, 4), out.slice(2, 4), -1);
  EXPECT_EQ(read(out), (Ints{1, 1, 80, 90, -1, -1}));
  map.find(exec, OpenCLBuffer<int const>(keys.handle(), 5), OpenCLBuffer<int>(out.handle(), 5));
  EXPECT_EQ(read(out), (Ints{70, 80, 90, 90, -1, -1}));

  EXPECT_TRUE(throws_with_message("do not fit", [&] { OpenCLBuffer<int>(keys.handle(), 7); }));
  EXPECT_TRUE(throws_with_message("do not fit", [&] { OpenCLBuffer<int>(cl_mem{}, 1); }));
  EXPECT_TRUE(throws_with_message("slice", [&] { keys.slice(5, 2); }));
  EXPECT_TRUE(throws_with_message("not a multiple", [&] { keys.rows(4); }));
  EXPECT_TRUE(
      throws_with_message("overflow", [&] { OpenCLBuffer<int>(exec, ~std::size_t{0} / 2); }));
  EXPECT_TRUE(throws_with_message("values.extent(0) is 2",
                                  [&] { map.insert(exec, keys, out.slice(0, 2)); }));
}

TEST_F(Arguments, MayBeColumnsOfOneMatrixOrTheSameView) {
  auto const cells = to_view(Ints{1, 5, 5, 20, 5, 5, 2, 5, 5});
  Kokkos::View<int**, Kokkos::LayoutRight, ViewMemory> const matrix(cells.data(), 3, 3);
  auto const column = [&](int j) { return Kokkos::subview(matrix, Kokkos::ALL, j); };
  map.find(exec, column(0), column(1), -1);
  map.find(exec, column(0), column(2));
  EXPECT_EQ(to_vector(cells), (Ints{1, 10, 10, 20, -1, 5, 2, 20, 20}));

  auto const both = to_view(make_sequence<int>(600, -500));
  map.find(exec, both, both, 0);
  EXPECT_EQ(to_vector(both),
            generate<int>(600, [](int i) { return i / 10 == 50 ? i % 10 * 10 : 0; }));
}

TEST_F(Arguments, OverlappingViewsAreCopied) {
  auto const elements = to_view(make_sequence<int>(11));
  auto const slice = [&](int first) {
    return Kokkos::subview(elements, std::pair(first, first + 10));
  };
  int const before = get_driver().host_pointer_buffer_count;
  map.find(exec, slice(0), slice(1), -1);
  EXPECT_EQ(to_vector(elements), (Ints{0, 0, 10, 20, 30, 40, 50, 60, 70, 80, 90}));
  map.insert(exec, slice(1), slice(0));
  EXPECT_EQ(get_driver().host_pointer_buffer_count, before);
  EXPECT_EQ(find_values(map, {10, 90}, -1), (Ints{0, 80}));

  OpenCLBuffer<int> const over_view(exec, elements, OpenCLMemory::View);
  int const with_buffer = get_driver().host_pointer_buffer_count;
  map.find(exec, slice(0), over_view.slice(1, 10), -1);
  EXPECT_EQ(get_driver().host_pointer_buffer_count, with_buffer);
  EXPECT_EQ(read(over_view), (Ints{0, 0, 0, 0, 10, 20, 30, 40, 50, 60, 70}));
}

TEST_F(Arguments, OverlappingOutputBufferThrows) {
  auto const elements = to_buffer(make_sequence<int>(1024));
  cl_buffer_region const second_half{512 * sizeof(int), 512 * sizeof(int)};
  cl_mem handle =
      clCreateSubBuffer(elements.handle(), 0, CL_BUFFER_CREATE_TYPE_REGION, &second_half, nullptr);
  OpenCLBuffer<int> const sub_buffer(handle, 512);
  clReleaseMemObject(handle);
  EXPECT_TRUE(throws_with_message("overlaps the keys in 36 bytes", [&] {
    map.find(exec, elements.slice(0, 10), elements.slice(1, 10), -1);
  }));
  EXPECT_TRUE(throws_with_message("overlaps the keys in 4 bytes",
                                  [&] { map.find(exec, elements.slice(1, 512), sub_buffer); }));
  Kohash::Index<int, int, OpenCL> const index(exec, "index");
  EXPECT_TRUE(throws_with_message("overlaps", [&] { index.insert(exec, elements, elements); }));
  EXPECT_EQ(read(elements), make_sequence<int>(1024));

  map.find(exec, elements.slice(1, 2), elements.slice(3, 2), -1);
  EXPECT_EQ(read(elements.slice(0, 6)), (Ints{0, 1, 2, 10, 20, 5}));
}

TEST_F(Arguments, ConvertToWiderTypes) {
  auto const keys = to_view<std::int8_t>({-3, 4});
  map.insert_or_assign(exec, keys, to_view<short>({2, -7}));
  EXPECT_EQ(find_values(map, {-3, 4, 253}, 0), (Ints{2, -7, 0}));
  View<double> const values("test", 2);
  map.find(exec, keys, values, 0);
  EXPECT_EQ(to_vector(values), (std::vector<double>{2, -7}));
}

TEST_F(Arguments, AccessFlagsAreChecked) {
  OpenCLBuffer<int> const keys(exec, to_view(Ints{3, 30}), OpenCLMemory::ReadOnly);
  OpenCLBuffer<int> const out(exec, 2, OpenCLMemory::WriteOnly);
  EXPECT_EQ(OpenCLBuffer<int>(keys.handle(), 2).use(), OpenCLMemory::ReadOnly);
  EXPECT_EQ(out.use(), OpenCLMemory::WriteOnly);
  EXPECT_EQ(OpenCLBuffer<int>().use(), OpenCLMemory::NotSpecified);
  map.find(exec, keys, out, -1);
  EXPECT_EQ(read(out), (Ints{30, -1}));
  EXPECT_TRUE(throws_with_message("read-only", [&] { map.find(exec, keys, keys, -1); }));
  EXPECT_TRUE(throws_with_message("write-only", [&] { map.insert(exec, keys, out); }));
}

TEST_F(Arguments, AreNotCopiedWhereTheDeviceSharesMemory) {
  auto const view = to_view(Ints{4, 5});
  int const before = get_driver().host_pointer_buffer_count;
  map.insert(exec, view, to_view(Ints{0, 0}));
  EXPECT_EQ(get_driver().host_pointer_buffer_count - before,
            exec.info().shares_host_memory ? 2 : 0);

  OpenCLBuffer<int> const over_view(exec, view, OpenCLMemory::View);
  EXPECT_EQ(over_view.use(), OpenCLMemory::View);
  map.find(exec, over_view, over_view, -1);
  exec.fence();
  if (!exec.info().shares_host_memory) over_view.read(exec, view.data());
  EXPECT_EQ(to_vector(view), (Ints{40, 50}));
}

TEST_F(Arguments, BufferCallsAreAsynchronousAndCached) {
  auto const keys = to_buffer(make_sequence<int>(20));
  OpenCLBuffer<int> const out(exec, 20);
  auto const work = [&](IntMap const& table) {
    table.insert(exec, keys, keys);
    table.accumulate(exec, keys, keys);
    table.erase(exec, keys.slice(0, 18));
    table.find(exec, keys, out, -1);
    table.clear(exec);
  };
  work(map);
  int const build_count = get_driver().build_count;
  IntMap const another(OpenCL(), "another", 100);
  int const fence_count = get_driver().fence_count;
  work(another);
  EXPECT_EQ(get_driver().fence_count, fence_count);
  EXPECT_EQ(get_driver().build_count, build_count);
  EXPECT_EQ(read(out.slice(17, 3)), (Ints{-1, 36, 38}));
}

TEST(HostThreads, MayEachUseATable) {
  auto const keys = to_buffer(make_sequence<int>(50));
  auto const count_to = [&](int rounds) {
    OpenCL const exec;
    IntMap const map(exec, "own");
    for (int round = 0; round < rounds; ++round) map.accumulate(exec, keys, keys);
    OpenCLBuffer<int> const out(exec, 50);
    map.find(exec, keys, out, -1);
    EXPECT_EQ(read(out), make_sequence<int>(50, 0, rounds));
  };
  std::thread other(count_to, 20);
  count_to(30);
  other.join();
}

}  // namespace
}  // namespace KohashTest
