// Distributes items over workers. A kernel runs once for each worker, which processes its items in
// ascending order: a contiguous block on a CPU, a strided range on a GPU.
#ifndef KOHASH_WORKPARTITION_HPP
#define KOHASH_WORKPARTITION_HPP

#include "Kohash_Intrinsics.hpp"

namespace Kohash::Impl {

struct StridedRange {
  U64 begin;
  U64 end;
  U64 stride = 1;
  KOHASH_FAST_PATH U64 step() const { return KOHASH_ON_DEVICE ? stride : 1; }
};

/// An even distribution of `items` items over `count` workers.
struct Lanes {
  U64 items;
  U64 count;

  /// The worker's items as a contiguous block, on a GPU too.
  KOHASH_FAST_PATH StridedRange block(U64 worker_index) const {
    if (count == 1) return {0, items};
    U64 const length = ceil_div(items, count);
    return {min(worker_index * length, items), min((worker_index + 1) * length, items)};
  }
  KOHASH_FAST_PATH StridedRange span(U64 worker_index) const {
    return KOHASH_ON_DEVICE ? StridedRange{worker_index, items, count} : block(worker_index);
  }
};

/// Enough GPU threads to fill the largest device twice.
inline constexpr U64 max_gpu_worker_count = U64{1} << 19;

/// On a CPU, each worker gets at least `grain` items. On a GPU, each item gets a worker.
template <class Exec>
Lanes share_out(Exec const& exec, U64 items, U64 grain, U64 max_gpu_workers = U64{1} << 31) {
  if constexpr (!is_cpu<Exec>) return {items, min(items, max_gpu_workers)};
  return {items, items < 2 * grain ? 1 : min<U64>(items / grain, exec.concurrency())};
}

template <class Exec>
using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>;

/// Without this property, Kokkos passes a functor of over 512 bytes to a GPU in constant memory,
/// and waits for the previous such kernel.
using PassByArgument = Kokkos::Experimental::WorkItemProperty::HintLightWeight_t;

KOHASH_NOINLINE inline std::string make_kernel_label(char const* name) {
  return std::string("Kohash::").append(name);
}

template <class Kernel>
std::string const& get_kernel_label() {
  static std::string const label = make_kernel_label(Kernel::name);  // allocated only once
  return label;
}

/// Whether Exec calls kernels through a function pointer, once for each thread, so that all kernels
/// share one instantiation of Kokkos's launch code. The pointer to the kernel must outlive the
/// launch, so Exec must be synchronous, which HPX is not.
template <class Exec>
inline constexpr bool erases_kernel_types = is_cpu<Exec>;
#ifdef KOKKOS_ENABLE_HPX
template <>
inline constexpr bool erases_kernel_types<Kokkos::Experimental::HPX> = false;
#endif

/// Calls run_block(kernel, block, arguments...) with each worker's block of the items.
template <class... Arguments>
struct TypeErasedKernel {
  using RunBlock = void (*)(void const*, StridedRange, Arguments...);
  RunBlock run_block;
  void const* kernel;
  Lanes workers;

  void operator()(U64 worker_index, Arguments... arguments) const {
    run_block(kernel, workers.block(worker_index), arguments...);
  }
};

struct TypeErasedScanKernel : TypeErasedKernel<U64&, bool> {
  using value_type = U64;
};

template <class Exec, class Kernel>
void launch_parallel_for(Exec const& exec, std::string const& label, U64 count,
                         Kernel const& kernel) {
  using Policy = Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>, PassByArgument>;
  Kokkos::parallel_for(label, Policy(exec, 0, static_cast<std::int64_t>(count)), kernel);
}

template <class Exec>
KOHASH_NOINLINE void launch_blocks(Exec const& exec, std::string const& label, U64 count,
                                   void const* kernel, TypeErasedKernel<>::RunBlock run_block) {
  Lanes const workers = share_out(exec, count, 1);
  launch_parallel_for(exec, label, workers.count, TypeErasedKernel<>{run_block, kernel, workers});
}

template <class Exec>
KOHASH_NOINLINE void scan_blocks(Exec const& exec, std::string const& label, U64 count,
                                 void const* kernel, TypeErasedScanKernel::RunBlock run_block) {
  Lanes const workers = share_out(exec, count, 1);
  Kokkos::parallel_scan(label, Range<Exec>(exec, 0, workers.count),
                        TypeErasedScanKernel{{run_block, kernel, workers}});
}

template <class Kernel>
void run_kernel_block(void const* kernel, StridedRange block) {
  for (U64 i = block.begin; i < block.end; ++i) (*static_cast<Kernel const*>(kernel))(i);
}

template <class Kernel>
struct SumArguments {
  Kernel const& kernel;
  U64* total;
};

template <class Kernel>
void run_sum_block(void const* arguments, StridedRange block) {
  auto const& [kernel, total] = *static_cast<SumArguments<Kernel> const*>(arguments);
  U64 sum = 0;
  for (U64 i = block.begin; i < block.end; ++i) kernel(i, sum);
  __atomic_fetch_add(total, sum, __ATOMIC_RELAXED);
}

template <class Kernel>
void run_scan_block(void const* erased_kernel, StridedRange block, U64& prefix, bool is_final) {
  Kernel const kernel = *static_cast<Kernel const*>(erased_kernel);  // no store can alias a copy
  auto sum = static_cast<typename Kernel::value_type>(prefix);
  if (is_final)
    for (U64 i = block.begin; i < block.end; ++i) kernel(i, sum, true);
  else
    for (U64 i = block.begin; i < block.end; ++i) kernel(i, sum, false);
  prefix = static_cast<U64>(sum);
}

/// A kernel has a `name` and runs as kernel(worker_index).
template <class Exec, class Kernel>
KOHASH_NOINLINE void launch(Exec const& exec, U64 worker_count, Kernel const& kernel) {
  if constexpr (erases_kernel_types<Exec>)
    launch_blocks(exec, get_kernel_label<Kernel>(), worker_count, &kernel,
                  &run_kernel_block<Kernel>);
  else
    launch_parallel_for(exec, get_kernel_label<Kernel>(), worker_count, kernel);
}

/// Returns what kernel(i, sum) adds to `sum` for all i below `count`. Fences exec.
template <class Exec, class Kernel>
KOHASH_NOINLINE U64 launch_sum(Exec const& exec, U64 count, Kernel const& kernel) {
  U64 total = 0;
  if constexpr (erases_kernel_types<Exec>) {
    SumArguments<Kernel> const arguments{kernel, &total};
    launch_blocks(exec, get_kernel_label<Kernel>(), count, &arguments, &run_sum_block<Kernel>);
  } else {
    Kokkos::parallel_reduce(get_kernel_label<Kernel>(), Range<Exec>(exec, 0, count), kernel, total);
  }
  return total;
}

/// A prefix sum of integers, with kernel(i, sum, is_final) for each i below `count`.
template <class Exec, class Kernel>
KOHASH_NOINLINE void launch_scan(Exec const& exec, U64 count, Kernel const& kernel) {
  if constexpr (erases_kernel_types<Exec>)
    scan_blocks(exec, get_kernel_label<Kernel>(), count, &kernel, &run_scan_block<Kernel>);
  else
    Kokkos::parallel_scan(get_kernel_label<Kernel>(), Range<Exec>(exec, 0, count), kernel);
}

struct ExclusiveScanKernel {
  static constexpr char const* name = "scan";
  using value_type = U64;
  U64* counts;
  KOKKOS_FUNCTION void operator()(U64 i, U64& sum, bool is_final) const {
    U64 const count = counts[i];
    if (is_final) counts[i] = sum;
    sum += count;
  }
};

/// Replaces each of the n counts by the sum of the preceding ones.
template <class Exec>
void exclusive_scan(Exec const& exec, U64* counts, U64 n) {
  launch_scan(exec, n, ExclusiveScanKernel{counts});
}

template <class Mask, class Functor>
KOHASH_FAST_PATH void for_each_bit(Mask mask, Functor const& functor) {
  for (; mask != 0; mask &= mask - 1) functor(countr_zero(mask));
}

/// Calls functor(slot_id) for each slot of `group` that is set in `mask`.
template <class Slots, class Functor>
KOHASH_FAST_PATH void for_each_slot(Slots const& /*slots*/, U64 group, U32 mask,
                                    Functor const& functor) {
  for_each_bit(
      mask, [&](U32 bit) KOHASH_FAST_LAMBDA { functor(group * Slots::slot_ids_per_group + bit); });
}

}  // namespace Kohash::Impl

#endif
