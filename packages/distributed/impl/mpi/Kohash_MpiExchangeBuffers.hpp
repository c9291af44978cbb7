// The communication buffers for one array, keys or values, between callers and owner ranks.
#ifndef KOHASH_MPIEXCHANGEBUFFERS_HPP
#define KOHASH_MPIEXCHANGEBUFFERS_HPP

#include "Kohash_MpiArrays.hpp"
#include "Kohash_MpiSchedule.hpp"

namespace Kohash::Impl::Distributed {

#ifdef KOKKOS_HAS_SHARED_HOST_PINNED_SPACE
using StagingSpace = Kokkos::SharedHostPinnedSpace;
#else
using StagingSpace = Kokkos::HostSpace;
#endif

/// A buffer for kernels and, under Transport::Staged, a host copy for MPI.
template <class Memory>
class StagingBuffer {
 public:
  explicit StagingBuffer(bool is_staged) : is_staged_(is_staged) {}

  template <class Exec>
  void reserve(Exec const& exec, std::size_t byte_count) {
    device_.reserve(exec, byte_count);
    if (is_staged_) host_.reserve(exec, byte_count);
  }

  template <class T>
  T* data() const {
    return reinterpret_cast<T*>(device_.data());
  }
  void* get_mpi_data() const { return is_staged_ ? host_.data() : device_.data(); }
  std::size_t bytes() const { return device_.bytes() + host_.bytes(); }

  template <class Exec>
  void copy_to_host(Exec const& exec, std::size_t byte_count) const {
    if (is_staged_)
      copy_bytes<StagingSpace, Memory>(exec, host_.data(), device_.data(), byte_count);
  }
  template <class Exec>
  void copy_to_device(Exec const& exec, std::size_t byte_count) const {
    if (is_staged_)
      copy_bytes<Memory, StagingSpace>(exec, device_.data(), host_.data(), byte_count);
  }

 private:
  bool is_staged_;
  TypedBuffer<char, Memory> device_;
  TypedBuffer<char, StagingSpace> host_;
};

/// The batch buffer holds all items that this rank sends, sorted by owner rank. The window holds
/// those that it receives in one round. Replies travel in the opposite direction.
template <class Memory>
class ExchangeBuffers {
 public:
  explicit ExchangeBuffers(bool is_staged) : batch_(is_staged), window_(is_staged) {}

  /// Begins an exchange.
  template <class Exec>
  void reserve_batch(Exec const& exec, std::size_t item_bytes, std::size_t item_count) {
    item_bytes_ = item_bytes;
    batch_bytes_ = item_count * item_bytes;
    batch_.reserve(exec, batch_bytes_);
  }
  template <class Exec>
  void reserve_window(Exec const& exec, std::size_t item_count) {
    window_.reserve(exec, item_count * item_bytes_);
  }

  template <class T>
  T* get_batch() const {
    return batch_.template data<T>();
  }
  template <class T>
  T* get_window() const {
    return window_.template data<T>();
  }
  std::size_t bytes() const { return batch_.bytes() + window_.bytes(); }

  template <class Exec>
  void send_to_owners(Exec const& exec, Communicator const& comm, Round const& round) const {
    KOHASH_ASSERT(round.receive_count * item_bytes_ <= window_.bytes());
    if (round.stream_offset == 0) batch_.copy_to_host(exec, batch_bytes_);
    wait_for(exec);
    comm.alltoallv(item_bytes_, batch_.get_mpi_data(), round.batch, window_.get_mpi_data(),
                   round.window);
    window_.copy_to_device(exec, round.receive_count * item_bytes_);
  }

  template <class Exec>
  void send_replies(Exec const& exec, Communicator const& comm, Round const& round) const {
    window_.copy_to_host(exec, round.receive_count * item_bytes_);
    wait_for(exec);
    comm.alltoallv(item_bytes_, window_.get_mpi_data(), round.window, batch_.get_mpi_data(),
                   round.batch);
    if (round.is_last) batch_.copy_to_device(exec, batch_bytes_);
  }

 private:
  StagingBuffer<Memory> batch_;
  StagingBuffer<Memory> window_;
  std::size_t item_bytes_ = 0;
  std::size_t batch_bytes_ = 0;
};

}  // namespace Kohash::Impl::Distributed

#endif
