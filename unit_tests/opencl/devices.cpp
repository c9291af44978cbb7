// Choosing and adopting devices, type names, and errors.
#include <cstdlib>
#include <fstream>

#include "opencl/support.hpp"

namespace KohashTest {
namespace {

using Kohash::OpenCLDeviceKind;
using Kohash::OpenCLKernel;

template <class T>
void expect_type(int id, std::string const& name) {
  EXPECT_EQ(Kohash::OpenCLType<T>::id, id);
  EXPECT_EQ(Kohash::OpenCLType<T>::name, name);
  EXPECT_EQ(Kohash::OpenCLType<T>::flag, "-D NUMTYP=" + name);
}

TEST(Types, MapBySizeAndSign) {
  expect_type<double>(1, "double");
  expect_type<float const>(2, "float");
  expect_type<unsigned>(3, "uint");
  expect_type<int>(4, "int");
  expect_type<std::int8_t>(5, "char");
  expect_type<unsigned char>(6, "uchar");
  expect_type<short>(7, "short");
  expect_type<unsigned short>(8, "ushort");
  expect_type<long>(9, "long");
  expect_type<long long>(9, "long");
  expect_type<unsigned long long>(10, "ulong");
  expect_type<bool>(0, "error_type");
  expect_type<std::string>(0, "error_type");
}

/// The device that the default constructor takes, with KOHASH_OPENCL_DEVICE set to `setting`.
cl_device_id select_device_by_variable(char const* setting) {
  struct Variable {
    char const* name = "KOHASH_OPENCL_DEVICE";
    std::string before = std::getenv(name) != nullptr ? std::getenv(name) : "";
    ~Variable() { setenv(name, before.c_str(), 1); }
  } const variable;
  setenv(variable.name, setting, 1);
  return OpenCL().device();
}

TEST(Devices, AreChosenByIndexKindOrVariable) {
  auto const& all = OpenCL::devices();
  ASSERT_FALSE(all.empty());
  EXPECT_FALSE(all[0].name.empty() || all[0].platform.empty());
  EXPECT_EQ(OpenCL(0).device(), all[0].id);
  EXPECT_EQ(OpenCL(all[0].kind).device(), all[0].id);
  EXPECT_EQ(select_device_by_variable("0"), all[0].id);
  EXPECT_EQ(select_device_by_variable(to_string(all[0].kind)), all[0].id);
  EXPECT_EQ(select_device_by_variable("default"), select_device_by_variable(""));
  OpenCL const first;
  EXPECT_EQ(OpenCL().queue(), first.queue());
}

TEST(Devices, MissingDeviceErrorListsDevices) {
  auto const& all = OpenCL::devices();
  EXPECT_TRUE(throws_with_message("[0] " + all[0].name, [&] { OpenCL{all.size()}; }));
  EXPECT_TRUE(throws_with_message("index 4000", [] { select_device_by_variable("4000"); }));
  for (char const* const setting : {"fastest", "-1", "0x", "99999999999999999999999"})
    EXPECT_TRUE(
        throws_with_message("KOHASH_OPENCL_DEVICE", [&] { select_device_by_variable(setting); }));
  if (std::none_of(all.begin(), all.end(),
                   [](auto const& d) { return d.kind == OpenCLDeviceKind::Accelerator; })) {
    EXPECT_TRUE(
        throws_with_message("kind accelerator", [] { OpenCL{OpenCLDeviceKind::Accelerator}; }));
  }
  EXPECT_TRUE(
      throws_with_message("items is 0", [] { static_cast<void>(OpenCL().with_local_size(0)); }));
}

// Its own test, which hides every driver from the loader.
TEST(NoPlatform, DISABLED_IsAClearError) {
  EXPECT_TRUE(OpenCL::devices().empty());
  EXPECT_TRUE(throws_with_message("no OpenCL platform", [] { OpenCL(); }));
}

TEST(Adoption, UsesTheCallersQueueAndReleasesEverything) {
  TestQueue const test_queue;
  OpenCL const exec = OpenCL(test_queue.context, test_queue.queue).with_local_size(7);
  EXPECT_EQ(exec.context(), test_queue.context);
  EXPECT_EQ(exec.queue(), test_queue.queue);
  IntMap const map(exec, "adopted", 400'000);
  EXPECT_EQ(map.size(exec), 0U);
  EXPECT_TRUE(throws_with_message("another OpenCL context", [&] { map.clear(OpenCL()); }));
  auto const foreign = to_buffer(Ints{1});
  EXPECT_TRUE(
      throws_with_message("another OpenCL context", [&] { map.insert(exec, foreign, foreign); }));
}

TEST(Adoption, RejectsInvalidContextOrQueue) {
  TestQueue const test_queue;
  TestQueue const unordered(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  EXPECT_TRUE(throws_with_message("null", [&] { OpenCL(test_queue.context, nullptr); }));
  EXPECT_TRUE(
      throws_with_message("another context", [&] { OpenCL(unordered.context, test_queue.queue); }));
  EXPECT_TRUE(throws_with_message("in-order", [&] { OpenCL(unordered.context, unordered.queue); }));
}

TEST(DeviceLimits, MissingExtensionIsNamed) {
  auto const make_with = [](char const* extensions) {
    ScopedValue<char const*> const device(get_driver().extensions, extensions);
    TestQueue const test_queue;
    Kohash::Map<int, double, OpenCL>(OpenCL(test_queue.context, test_queue.queue), "needy");
  };
  EXPECT_TRUE(throws_with_message("64-bit atomics", [&] { make_with("cl_khr_fp64"); }));
  EXPECT_TRUE(throws_with_message("doubles", [&] { make_with("cl_khr_int64_base_atomics"); }));
}

TEST(DeviceLimits, OutOfMemoryKeepsContents) {
  OpenCL const exec;
  IntMap const map(exec, "small", 100);
  auto const keys = to_buffer(make_sequence<int>(3000));
  map.insert(exec, keys.slice(0, 100), keys.slice(0, 100));
  EXPECT_TRUE(throws_with_flag(OpenCLErrorFlag::MemoryError, "largest allocation",
                               [&] { map.reserve(exec, exec.info().largest_allocation); }));
  {
    ScopedValue<std::size_t> const nearly_full(get_driver().free_bytes, 20'000);
    EXPECT_TRUE(throws_with_flag(OpenCLErrorFlag::MemoryError, "\"small\": out of memory",
                                 [&] { map.insert(exec, keys, keys); }));
  }
  EXPECT_EQ(find_values(map, make_sequence<int>(100), -1), make_sequence<int>(100));
  map.insert(exec, keys, keys);
  EXPECT_EQ(map.size(exec), 3000U);
}

TEST(Builds, FailureReportsCause) {
  TestQueue const test_queue;
  OpenCL const exec(test_queue.context, test_queue.queue);
  EXPECT_TRUE(throws_with_flag(OpenCLErrorFlag::CompileError, "undeclared_name", [&] {
    OpenCLKernel(exec, "__kernel void k(__global int* a) { *a = undeclared_name; }", "k");
  }));
  std::string const path = testing::TempDir() + "kohash" + std::to_string(getpid()) + ".cl";
  EXPECT_TRUE(throws_with_flag(OpenCLErrorFlag::FileNotFound, path,
                               [&] { OpenCLKernel::from_file(exec, path, "k"); }));

  std::ofstream(path) << "__kernel void k(__global int* a) { *a = SEVEN; }";
  auto const kernel = OpenCLKernel::from_file(exec, path, "k", "#define SEVEN 7\n");
  EXPECT_TRUE(throws_with_flag(OpenCLErrorFlag::FunctionNotFound, "other", [&] {
    OpenCLKernel::from_file(exec, path, "other", "#define SEVEN 7\n");
  }));
  std::remove(path.c_str());
  OpenCLBuffer<int> const out(exec, 1);
  EXPECT_TRUE(throws_with_message("takes 1 arguments", [&] { kernel.run(exec, 1, out, 2); }));
  EXPECT_TRUE(throws_with_message("negative", [&] { kernel.run(exec, ~std::size_t{0}, out); }));
  kernel.run(exec, 1, out);
  EXPECT_EQ(read(out, exec), Ints{7});
  EXPECT_TRUE(throws_with_message("prefix", [] { Kohash::opencl_source<IntMap>("my table"); }));
}

}  // namespace
}  // namespace KohashTest
