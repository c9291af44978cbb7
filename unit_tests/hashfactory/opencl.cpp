// The CL kinds in a client's own context: buffers, kernels, and reference counts.
#include <fstream>
#include <thread>

#include "support.hpp"

namespace {

class ClientContext : public testing::Test {
 protected:
  // One for the whole run, so that the library builds its kernels once.
  static void SetUpTestSuite() {
    if (context != nullptr) return;
    CLHash_Utilities_CreateContext(&context, &queue);
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), static_cast<void*>(&device),
                          nullptr);
    factory = make_factory(HASH_ALL_CL_HASHES, &context, &queue).release();
  }
  void SetUp() override { ASSERT_NE(factory, nullptr); }
  void TearDown() override {
    for (cl_mem buffer : buffers_) clReleaseMemObject(buffer);
  }

  static Table create_table(int kind, std::size_t range, std::size_t entries) {
    return {intintHash_CreateTable(factory, kind, range, entries, 0.5F), intintHash_DestroyTable};
  }

  cl_mem upload(Ints data) {
    return buffers_.emplace_back(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR,
                                                data.size() * sizeof(int), data.data(), nullptr));
  }

  static Ints download(cl_mem buffer, std::size_t n) {
    Ints data(n);
    EXPECT_EQ(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, n * sizeof(int), data.data(), 0,
                                  nullptr, nullptr),
              CL_SUCCESS);
    return data;
  }

  /// Runs a client's kernel, which reads each key below `items` and stores its value 100 further
  /// on.
  static void copy_upwards(Table const& table, std::size_t items, cl_mem out) {
    static std::string const source = std::string(Hash_GetKernelSourceString()) + R"(
      __kernel void copy(__global char* table, __global int* out) {
        int const key = get_global_id(0);
        if (intintHash_QuerySingle(table, key, out + key) == HASH_EXIT_CODE_NORMAL)
          intintHash_InsertSingle(table, key + 100, out[key]);
      })";
    static cl_program program =
        CLHash_Utilities_BuildProgramString(context, device, source.c_str());
    ASSERT_NE(program, nullptr);
    cl_kernel kernel = clCreateKernel(program, "copy", nullptr);
    clSetKernelArg(kernel, 0, sizeof(cl_mem),
                   static_cast<void*>(intintHash_GetTableDataBufferPtr(table.get())));
    clSetKernelArg(kernel, 1, sizeof(cl_mem), static_cast<void*>(&out));
    EXPECT_EQ(
        clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr),
        CL_SUCCESS);
    clReleaseKernel(kernel);
  }

  static inline cl_context context = nullptr;
  static inline cl_command_queue queue = nullptr;
  static inline cl_device_id device = nullptr;
  static inline intintHash_Factory* factory = nullptr;

 private:
  std::vector<cl_mem> buffers_;
};

using OpenCLClient = ClientContext;
struct DeviceKind : ClientContext, testing::WithParamInterface<int> {};
INSTANTIATE_TEST_SUITE_P(, DeviceKind, get_kinds(HASH_ALL_CL_HASHES), get_kind_name);

TEST_P(DeviceKind, TakesBuffers) {
  Table const table = create_table(GetParam(), 99, 100);
  cl_mem first_half = upload(make_sequence(50));
  cl_mem all = upload(make_sequence(101));
  cl_mem out = upload(Ints(101, preset));
  EXPECT_EQ(intintHash_BufferInsert(table.get(), 50, first_half, upload(Ints(50, 1))), 0);
  EXPECT_EQ(intintHash_BufferInsert(table.get(), 50, first_half, first_half), 0);
  EXPECT_EQ(intintHash_BufferInsertNoOverwrite(table.get(), 70, all, upload(Ints(70, -1))), 0);
  EXPECT_EQ(intintHash_BufferInsert(table.get(), 1, all, upload({sentinel})), 0);
  EXPECT_EQ(intintHash_BufferInsert(table.get(), 0, nullptr, nullptr), 0);
  EXPECT_EQ(intintHash_BufferQuery(table.get(), 0, nullptr, nullptr), 0);
  EXPECT_EQ(intintHash_BufferQuery(table.get(), 101, all, out), 0);
  Ints expected = make_sequence(50);
  expected[0] = GetParam() == IDENTITY_SENTINEL_PERFECT_CL_HASH_ID ? preset : sentinel;
  expected.resize(70, -1);
  expected.resize(101, preset);
  EXPECT_EQ(download(out, 101), expected);

  capture_stderr([&] {
    EXPECT_EQ(intintHash_BufferQuery(table.get(), 51, first_half, out), HASH_EXIT_CODE_ERROR);
    cl_mem many = upload(make_sequence(1000));
    EXPECT_EQ(intintHash_BufferInsert(table.get(), 1000, many, many),
              (GetParam() & HASH_PERFECT_HASHES) != 0 ? HASH_EXIT_CODE_BUCKET_INDEX_OOB
                                                      : HASH_EXIT_CODE_CYCLE);
  });
  EXPECT_EQ(query(table, make_sequence(70)), make_sequence(70));
}

TEST_P(DeviceKind, IsSharedWithTheClientsKernels) {
  Table const table = create_table(GetParam(), 199, 200);
  cl_mem out = upload(Ints(64, preset));
  intintHash_SetupTable(table.get());
  insert(table, make_sequence(60), make_sequence(60, 7));
  std::size_t const items = 64;
  copy_upwards(table, items, out);
  Ints expected = make_sequence(60, 7);
  expected.resize(items, preset);
  EXPECT_EQ(query(table, make_sequence(items, 100)), expected);
  EXPECT_EQ(download(out, items), expected);
  EXPECT_EQ(download(intintHash_GetTableDataBuffer(table.get()), 1), Ints{GetParam()});
}

TEST_P(DeviceKind, ReportsFailedKernelInserts) {
  auto const overfill = [&](Table const& table) {
    insert(table, make_sequence(64), make_sequence(64));
    copy_upwards(table, 64, upload(Ints(64)));
  };
  Table table = create_table(GetParam(), 109, 32);
  Ints found;
  overfill(table);
  std::string const printed = capture_stderr([&] { found = query(table, make_sequence(64, 100)); });
  std::string const lost_count = std::to_string(std::count(found.begin(), found.end(), preset));
  EXPECT_NE(printed.find("kernel: " + lost_count + " keys not stored"), std::string::npos)
      << printed;
  EXPECT_EQ(capture_stderr([&] { intintHash_EmptyTable(table.get()); }), "");
  overfill(table);
  EXPECT_EQ(count_lines(capture_stderr([&] { table.reset(); })), 1);
}

TEST_F(OpenCLClient, SingleCallsMayComeFromThreads) {
  Table const table = create_table(LCG_QUADRATIC_OPEN_COMPACT_CL_HASH_ID, 0, 100);
  auto const insert_from = [&](int first) {
    for (int const key : make_sequence(50, first)) insert_single(table, key, key);
  };
  std::thread other(insert_from, 0);
  insert_from(50);
  other.join();
  EXPECT_EQ(query(table, make_sequence(100)), make_sequence(100));
}

TEST_F(OpenCLClient, FactoryAndTablesRetainAndReleaseContext) {
  cl_context own_context = nullptr;
  cl_command_queue own_queue = nullptr;
  CLHash_Utilities_CreateContext(&own_context, &own_queue);
  cl_command_queue_properties properties = 0;
  clGetCommandQueueInfo(own_queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, nullptr);
  EXPECT_EQ(properties, CL_QUEUE_PROFILING_ENABLE);
  auto const get_reference_count = [&] {
    cl_uint count = 0;
    clGetContextInfo(own_context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, nullptr);
    return count;
  };
  capture_stderr([&] { EXPECT_FALSE(make_factory(HASH_ALL_CL_HASHES, &own_context, nullptr)); });

  Table table = make_table(make_factory(HASH_ALL_CL_HASHES, &own_context, &own_queue), 0, 0, 10);
  clReleaseCommandQueue(own_queue);
  EXPECT_EQ(insert_single(table, 1, 2), 0);
  EXPECT_EQ(query_single(table, 1), 2);
  EXPECT_GT(get_reference_count(), 1U);
  table.reset();
  // The driver's threads may still hold their last command.
  for (int wait = 0; wait < 1000 && get_reference_count() != 1; ++wait)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_EQ(get_reference_count(), 1U);
  clReleaseContext(own_context);
}

TEST_F(OpenCLClient, BuildsFileOrReportsError) {
  std::string const path = "hashfactory_client.cl";
  std::ofstream(path) << "__kernel void nothing() {}\n";
  cl_program program = CLHash_Utilities_BuildProgramFile(context, device, path.c_str());
  ASSERT_NE(program, nullptr);
  clReleaseProgram(program);
  std::remove(path.c_str());

  std::string const printed = capture_stderr([&] {
    EXPECT_EQ(CLHash_Utilities_BuildProgramFile(context, device, path.c_str()), nullptr);
    EXPECT_EQ(CLHash_Utilities_BuildProgramString(context, device, "unheard_of x;"), nullptr);
  });
  EXPECT_NE(printed.find("cannot read " + path), std::string::npos) << printed;
  EXPECT_NE(printed.find("unheard_of"), std::string::npos) << printed;
}

}  // namespace
