// Under MPI_ERRORS_RETURN, a failing MPI call throws an error with its name and cause.
#ifndef KOHASH_TEST_DISTRIBUTED_MPI_FAILURES_HPP
#define KOHASH_TEST_DISTRIBUTED_MPI_FAILURES_HPP

#include "support.hpp"

namespace KohashTest {

TEST(MpiFailures, ThrowWithFunctionAndCauseAndLeakNoHandle) {
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  char cause[MPI_MAX_ERROR_STRING] = {};
  int length = 0;
  MPI_Error_string(MPI_ERR_INTERN, &cause[0], &length);
  auto const keys = to_view(Keys{1, 2, 3});
  int const expected_handle_count = live_handle_count;

  for (std::string const function :
       {"MPI_Comm_test_inter", "MPI_Comm_dup", "MPI_Comm_rank", "MPI_Comm_size", "MPI_Comm_compare",
        "MPI_Type_contiguous", "MPI_Type_commit", "MPI_Op_create", "MPI_Allreduce", "MPI_Allgather",
        "MPI_Alltoall", "MPI_Alltoallv", "MPI_Bcast"}) {
    failing_function = function;
    std::string message;
    try {
      Kohash::GlobalNumbering<Key> const numbering(Exec{}, comm, "nodes", keys);
      // The error about the extents is the only message that is broadcast.
      numbering.find(Exec{}, keys, keys, to_view(std::vector<int>(1)));
    } catch (Kohash::Error const& error) {
      message = error.what();
    }
    failing_function.clear();
    EXPECT_EQ(message, "Kohash \"nodes\": " + function + " failed with error code " +
                           std::to_string(MPI_ERR_INTERN) + ": " + std::string(&cause[0], length));
    EXPECT_EQ(live_handle_count, expected_handle_count) << function;
  }
  MPI_Comm_free(&comm);
}

}  // namespace KohashTest

#endif
