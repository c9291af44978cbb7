// A table's private duplicate of a communicator.
#ifndef KOHASH_MPICOMMUNICATOR_HPP
#define KOHASH_MPICOMMUNICATOR_HPP

#include <mpi.h>

#include <Kohash_Error.hpp>
#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace Kohash::Impl::Distributed {

/// The operand and the result of the allreduce in CollectiveGuard.
struct CollectiveStatus {
  std::uint64_t most_severe_failure;  ///< the kind in the high 32 bits, the rank in the low ones
  std::uint64_t min_signature;
  std::uint64_t max_signature;
  std::uint64_t sum;
  std::uint64_t min;
  std::uint64_t max;
};

/// One side of an MPI_Alltoallv, in items.
struct CountsAndDisplacements {
  std::vector<int> counts;
  std::vector<int> displacements;
};

inline bool is_mpi_running() {
  int is_initialized = 0;
  int is_finalized = 0;
  return MPI_Initialized(&is_initialized) == MPI_SUCCESS && is_initialized != 0 &&
         MPI_Finalized(&is_finalized) == MPI_SUCCESS && is_finalized == 0;
}

/// Frees an MPI object, once one has been created in `handle`.
template <class Handle>
struct ScopedHandle {
  Handle const null_handle;
  int (*const free_handle)(Handle*);
  Handle handle = null_handle;

  ScopedHandle(Handle null, int (*free)(Handle*)) : null_handle(null), free_handle(free) {}
  ScopedHandle(ScopedHandle const&) = delete;
  ScopedHandle& operator=(ScopedHandle const&) = delete;
  /// A destructor cannot throw, so only MPI's error handler sees a failure.
  ~ScopedHandle() {
    if (handle != null_handle && is_mpi_running()) free_handle(&handle);
  }
};

/// The duplicate inherits its parent's error handler. If that returns, the failing rank throws.
class Communicator {
 public:
  Communicator(MPI_Comm parent, std::string label) : label_(std::move(label)) {
    if (!is_mpi_running()) throw Error(label_, "MPI is not running; call MPI_Init first");
    if (parent == MPI_COMM_NULL) throw Error(label_, "the communicator is MPI_COMM_NULL");
    int is_intercommunicator = 0;
    check_result("MPI_Comm_test_inter", MPI_Comm_test_inter(parent, &is_intercommunicator));
    if (is_intercommunicator != 0)
      throw Error(label_, "the communicator is an intercommunicator; pass an intracommunicator");
    // An output argument is undefined after a failure, so it must not be the ScopedHandle's.
    MPI_Comm duplicate = MPI_COMM_NULL;
    check_result("MPI_Comm_dup", MPI_Comm_dup(parent, &duplicate));
    comm_.handle = duplicate;
    check_result("MPI_Comm_rank", MPI_Comm_rank(duplicate, &rank_));
    check_result("MPI_Comm_size", MPI_Comm_size(duplicate, &size_));
    create_item_type(sizeof(CollectiveStatus), status_type_);
    MPI_Op op = MPI_OP_NULL;
    check_result("MPI_Op_create", MPI_Op_create(reduce_statuses, 1, &op));
    status_op_.handle = op;
  }

  std::string const& label() const { return label_; }
  int rank() const { return rank_; }
  int size() const { return size_; }

  bool has_same_ranks(Communicator const& other) const {
    int comparison = MPI_UNEQUAL;
    check_result("MPI_Comm_compare",
                 MPI_Comm_compare(comm_.handle, other.comm_.handle, &comparison));
    return comparison == MPI_IDENT || comparison == MPI_CONGRUENT;
  }

  CollectiveStatus allreduce(CollectiveStatus const& local) const {
    CollectiveStatus result{};
    check_result("MPI_Allreduce", MPI_Allreduce(&local, &result, 1, status_type_.handle,
                                                status_op_.handle, comm_.handle));
    return result;
  }

  std::string broadcast(std::string text, int root) const {
    int length = static_cast<int>(text.size());
    check_result("MPI_Bcast", MPI_Bcast(&length, 1, MPI_INT, root, comm_.handle));
    text.resize(length);
    check_result("MPI_Bcast", MPI_Bcast(text.data(), length, MPI_CHAR, root, comm_.handle));
    return text;
  }

  std::vector<std::int64_t> allgather(std::int64_t value) const {
    std::vector<std::int64_t> result(size_);
    check_result("MPI_Allgather", MPI_Allgather(&value, 1, MPI_INT64_T, result.data(), 1,
                                                MPI_INT64_T, comm_.handle));
    return result;
  }

  /// Sends values[r] to rank r, and returns the value from each rank.
  template <class T>
  std::vector<T> alltoall(std::vector<T> const& values) const {
    std::vector<T> received(size_);
    check_result("MPI_Alltoall", MPI_Alltoall(values.data(), sizeof(T), MPI_BYTE, received.data(),
                                              sizeof(T), MPI_BYTE, comm_.handle));
    return received;
  }

  /// The counts are in items, so that a buffer may exceed 2^31 bytes.
  void alltoallv(std::size_t item_bytes, void const* send_buffer,
                 CountsAndDisplacements const& sent, void* receive_buffer,
                 CountsAndDisplacements const& received) const {
    ScopedHandle<MPI_Datatype> item(MPI_DATATYPE_NULL, MPI_Type_free);
    create_item_type(item_bytes, item);
    check_result("MPI_Alltoallv",
                 MPI_Alltoallv(send_buffer, sent.counts.data(), sent.displacements.data(),
                               item.handle, receive_buffer, received.counts.data(),
                               received.displacements.data(), item.handle, comm_.handle));
  }

 private:
  void check_result(char const* function, int result) const {
    if (result == MPI_SUCCESS) return;
    char cause[MPI_MAX_ERROR_STRING] = {};
    int length = 0;
    if (MPI_Error_string(result, &cause[0], &length) != MPI_SUCCESS) length = 0;
    throw Error(label_, function + (" failed with error code " + std::to_string(result)) + ": " +
                            std::string(&cause[0], length));
  }

  void create_item_type(std::size_t bytes, ScopedHandle<MPI_Datatype>& result) const {
    MPI_Datatype type = MPI_DATATYPE_NULL;
    check_result("MPI_Type_contiguous",
                 MPI_Type_contiguous(static_cast<int>(bytes), MPI_BYTE, &type));
    result.handle = type;
    check_result("MPI_Type_commit", MPI_Type_commit(&result.handle));
  }

  static void reduce_statuses(void* in, void* inout, int* count, MPI_Datatype* /*type*/) {
    for (int i = 0; i < *count; ++i) {
      CollectiveStatus const& a = static_cast<CollectiveStatus const*>(in)[i];
      CollectiveStatus& b = static_cast<CollectiveStatus*>(inout)[i];
      b = {std::min(a.most_severe_failure, b.most_severe_failure),
           std::min(a.min_signature, b.min_signature),
           std::max(a.max_signature, b.max_signature),
           a.sum + b.sum,
           std::min(a.min, b.min),
           std::max(a.max, b.max)};
    }
  }

  std::string label_;
  ScopedHandle<MPI_Comm> comm_{MPI_COMM_NULL, MPI_Comm_free};
  ScopedHandle<MPI_Datatype> status_type_{MPI_DATATYPE_NULL, MPI_Type_free};
  ScopedHandle<MPI_Op> status_op_{MPI_OP_NULL, MPI_Op_free};
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace Kohash::Impl::Distributed

#endif
