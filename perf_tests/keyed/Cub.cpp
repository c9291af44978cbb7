// Stable sort, then reduce, with CUB.
#include <cub/cub.cuh>
#include <cuda/std/functional>
#include <stdexcept>

#include "keyed/Sums.hpp"

namespace bench::keyed {
namespace {

/// Makes a CUB call, with temporary memory that it keeps for the next one.
class Cub {
 public:
  /// `call(memory, bytes, stream)` is called twice: to query `bytes`, and to run the algorithm.
  template <class Call>
  void operator()(Call const& call) {
    auto* const stream = Device().cuda_stream();
    std::size_t bytes = 0;
    require(call(nullptr, bytes, stream));
    if (bytes > memory_.size()) memory_ = allocate<Device, char>(bytes);
    require(call(memory_.data(), bytes, stream));
  }

 private:
  static void require(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
  }

  Array<Device, char> memory_;
};

std::size_t read_count(Array<Device, int> const& count) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), count)(0);
}

template <class Base>
class SortThenReduce {
 public:
  using Key = typename Base::Key;
  using Value = typename Base::Value;

  SortThenReduce(JobConfig const& config, Lifetime /*lifetime*/)
      : width_(config.width),
        sorted_keys_(allocate<Device, Key>(config.updates)),
        sorted_values_(allocate<Device, Value>(config.updates * width_)),
        keys_(allocate<Device, Key>(config.keys)),
        sums_(allocate<Device, Value>(config.keys * width_)) {}

  void clear() {}  // accumulate overwrites everything
  void accumulate(typename Base::Batch const& batch) {
    auto const size = static_cast<int>(batch.keys.size());
    constexpr int bits = 8 * sizeof(Key);
    cub_([&](void* memory, std::size_t& bytes, cudaStream_t stream) {
      return width_ == 0
                 ? cub::DeviceRadixSort::SortKeys(memory, bytes, batch.keys.data(),
                                                  sorted_keys_.data(), size, 0, bits, stream)
                 : cub::DeviceRadixSort::SortPairs(memory, bytes, batch.keys.data(),
                                                   sorted_keys_.data(), batch.values.data(),
                                                   sorted_values_.data(), size, 0, bits, stream);
    });
    cub_([&](void* memory, std::size_t& bytes, cudaStream_t stream) {
      return width_ == 0
                 ? cub::DeviceSelect::Unique(memory, bytes, sorted_keys_.data(), keys_.data(),
                                             count_.data(), size, stream)
                 : cub::DeviceReduce::ReduceByKey(memory, bytes, sorted_keys_.data(), keys_.data(),
                                                  sorted_values_.data(), sums_.data(),
                                                  count_.data(), cuda::std::plus<>(), size, stream);
    });
  }
  Entries<Base> entries() const {
    auto const count = read_count(count_);
    return {slice(keys_, 0, count), slice(sums_, 0, count * width_)};
  }

 private:
  std::size_t width_;  // 0 or 1
  Array<Device, Key> sorted_keys_;
  Array<Device, Value> sorted_values_;
  Array<Device, Key> keys_;
  Array<Device, Value> sums_;
  Array<Device, int> count_ = allocate<Device, int>(1);
  Cub cub_;
};

class SortedGroups : public Job8<Device> {
 public:
  explicit SortedGroups(JobConfig const& config) : config_(config) {}

  void run(Batch const& batch) override {
    auto const size = static_cast<int>(config_.updates);
    auto const numbers = allocate<Device, int>(config_.updates);
    for_each_index<Device>(
        numbers.size(), KOKKOS_LAMBDA(std::size_t i) { numbers(i) = static_cast<int>(i); });
    auto const sorted = allocate<Device, Key>(config_.updates);
    auto const keys = allocate<Device, Key>(config_.keys);
    auto const count = allocate<Device, int>(1);
    offsets_ = allocate<Device, int>(config_.keys);
    positions_ = allocate<Device, int>(config_.updates);

    Cub call;
    call([&](void* memory, std::size_t& bytes, cudaStream_t stream) {
      return cub::DeviceRadixSort::SortPairs(memory, bytes, batch.keys.data(), sorted.data(),
                                             numbers.data(), positions_.data(), size, 0, 64,
                                             stream);
    });
    call([&](void* memory, std::size_t& bytes, cudaStream_t stream) {
      return cub::DeviceSelect::UniqueByKey(memory, bytes, sorted.data(), numbers.data(),
                                            keys.data(), offsets_.data(), count.data(), size,
                                            stream);
    });
    keys_ = slice(keys, 0, read_count(count));
  }
  ResultChecksum compute_checksum(Batch const& /*batch*/) override {
    return compute_group_checksum<Device>(std::exchange(keys_, {}), std::exchange(offsets_, {}),
                                          std::exchange(positions_, {}));
  }

 private:
  JobConfig config_;
  Keys keys_;
  Array<Device, int> offsets_;
  Array<Device, int> positions_;
};

bool register_jobs() {
  using NarrowJob = Job4<Device>;
  using Base = Job8<Device>;
  std::string const name = "cub-sort";
  register_implementation<Accumulate<NarrowJob, SortThenReduce<NarrowJob>>>(
      make_registrations(name, {"sum"}));
  register_implementation<Accumulate<Base, SortThenReduce<Base>>>(
      make_registrations(name, {"sum", "hot", "sum-in-order"}));
  register_implementation<OneShot<Base, SortThenReduce<Base>>>(
      make_registrations(name, {"reduce", "reduce-in-order", "unique", "unique-in-order"}));
  register_implementation<SortedGroups>(make_registrations(name, {"group", "group-in-order"}));
  return true;
}

bool const is_registered = register_jobs();

}  // namespace
}  // namespace bench::keyed
