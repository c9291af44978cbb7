#include <gtest/gtest.h>
#include <mpi.h>
#include <Kokkos_Core.hpp>
#include <algorithm>
#include <numeric>

#include "mpi_wrappers.hpp"

namespace {

/// Like MPI, invokes the communicator's error handler before a failure is returned.
bool inject_failure(char const* function, MPI_Comm comm) {
  if (KohashTest::failing_function != function) return false;
  if (comm != MPI_COMM_NULL) PMPI_Comm_call_errhandler(comm, MPI_ERR_INTERN);
  return true;
}

}  // namespace

// These replace MPI's functions through its profiling interface.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)
#define KOHASH_WRAP_MPI(name, comm, created_handle_count, parameters, arguments) \
  int name parameters {                                                          \
    if (inject_failure(#name, comm)) return MPI_ERR_INTERN;                      \
    KohashTest::live_handle_count += created_handle_count;                       \
    return P##name arguments;                                                    \
  }

// clang-format off
KOHASH_WRAP_MPI(MPI_Comm_test_inter, comm, 0, (MPI_Comm comm, int* flag), (comm, flag))
KOHASH_WRAP_MPI(MPI_Comm_dup, comm, 1, (MPI_Comm comm, MPI_Comm* copy), (comm, copy))
KOHASH_WRAP_MPI(MPI_Comm_free, *comm, -1, (MPI_Comm* comm), (comm))
KOHASH_WRAP_MPI(MPI_Comm_rank, comm, 0, (MPI_Comm comm, int* rank), (comm, rank))
KOHASH_WRAP_MPI(MPI_Comm_size, comm, 0, (MPI_Comm comm, int* size), (comm, size))
KOHASH_WRAP_MPI(MPI_Comm_compare, a, 0, (MPI_Comm a, MPI_Comm b, int* result), (a, b, result))
KOHASH_WRAP_MPI(MPI_Type_contiguous, MPI_COMM_NULL, 1,
                (int count, MPI_Datatype element, MPI_Datatype* type), (count, element, type))
KOHASH_WRAP_MPI(MPI_Type_commit, MPI_COMM_NULL, 0, (MPI_Datatype* type), (type))
KOHASH_WRAP_MPI(MPI_Type_free, MPI_COMM_NULL, -1, (MPI_Datatype* type), (type))
KOHASH_WRAP_MPI(MPI_Op_create, MPI_COMM_NULL, 1,
                (MPI_User_function* function, int commutes, MPI_Op* op), (function, commutes, op))
KOHASH_WRAP_MPI(MPI_Op_free, MPI_COMM_NULL, -1, (MPI_Op* op), (op))
KOHASH_WRAP_MPI(MPI_Bcast, comm, 0,
                (void* data, int count, MPI_Datatype type, int root, MPI_Comm comm),
                (data, count, type, root, comm))
KOHASH_WRAP_MPI(MPI_Allreduce, comm, 0,
                (void const* in, void* out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm),
                (in, out, count, type, op, comm))
KOHASH_WRAP_MPI(MPI_Allgather, comm, 0,
                (void const* in, int in_count, MPI_Datatype in_type, void* out, int out_count,
                 MPI_Datatype out_type, MPI_Comm comm),
                (in, in_count, in_type, out, out_count, out_type, comm))
KOHASH_WRAP_MPI(MPI_Alltoall, comm, 0,
                (void const* in, int in_count, MPI_Datatype in_type, void* out, int out_count,
                 MPI_Datatype out_type, MPI_Comm comm),
                (in, in_count, in_type, out, out_count, out_type, comm))
// clang-format on

int MPI_Alltoallv(void const* from, int const* sent, int const* sent_starts, MPI_Datatype sent_type,
                  void* to, int const* received, int const* received_starts,
                  MPI_Datatype received_type, MPI_Comm comm) {
  if (inject_failure("MPI_Alltoallv", comm)) return MPI_ERR_INTERN;
  int ranks = 0;
  int item_bytes = 0;
  PMPI_Comm_size(comm, &ranks);
  MPI_Type_size(sent_type, &item_bytes);
  auto const bytes = [&](int const* counts) {
    return std::accumulate(counts, counts + ranks, std::size_t{0}) * item_bytes;
  };
  auto& measured = KohashTest::traffic;
  measured.bytes_sent += bytes(sent);
  measured.max_bytes_received = std::max(measured.max_bytes_received, bytes(received));
  measured.used_world = measured.used_world || comm == MPI_COMM_WORLD;
  return PMPI_Alltoallv(from, sent, sent_starts, sent_type, to, received, received_starts,
                        received_type, comm);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)

int main(int argc, char** argv) {
  int support = 0;
  int rank = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &support);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  testing::GTEST_FLAG(brief) = rank != 0;
  // If one rank left a test by an exception, the others would deadlock.
  testing::GTEST_FLAG(catch_exceptions) = false;
  testing::InitGoogleTest(&argc, argv);
  Kokkos::initialize(argc, argv);
  int const status = RUN_ALL_TESTS();
  Kokkos::finalize();
  MPI_Finalize();
  return status;
}
