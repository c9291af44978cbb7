// Makes Kohash treat Kokkos::Serial as a GPU, so that the GPU strategies are tested on any machine.
// Include it before any other header of Kohash.
//
// A team's threads are coroutines, which run from barrier to barrier in a random order. That
// detects missing barriers and logic errors, but no race between two barriers. Each launch is
// checked against Kokkos's rules for the forced device, or else for an H100.
#ifndef KOHASH_TEST_SIMULATED_GPU_HPP
#define KOHASH_TEST_SIMULATED_GPU_HPP

#include <gtest/gtest.h>
#include <ucontext.h>
#include <algorithm>
#include <functional>
#include <impl/platform/Kohash_Config.hpp>
#include <memory>
#include <numeric>
#include <random>
#include <vector>

#undef KOHASH_ON_DEVICE
#define KOHASH_ON_DEVICE 1
#define KOHASH_HAS_GPU 1

template <>
inline constexpr bool Kohash::Impl::is_cpu<Kokkos::Serial> = false;
#ifdef KOKKOS_ENABLE_OPENMP  // a copy's kernels run on the memory's own space, as device code too
template <>
inline constexpr bool Kohash::Impl::is_cpu<Kokkos::OpenMP> = false;
#endif

#include "launch_rules.hpp"

namespace KohashTest {

/// The team handle of whichever thread is running.
class SimulatedTeam {
 public:
  int league_size() const { return team_count_; }
  int league_rank() const { return team_index_; }
  int team_rank() const { return rank_; }
  void team_barrier() const { switch_context(threads_[rank_].context, scheduler_); }
  SimulatedTeam const& team_scratch(int /*level*/) const { return *this; }
  void* get_shmem_aligned(std::size_t /*bytes*/, std::size_t /*alignment*/) const {
    return scratch_;
  }

  static SimulatedTeam& get_instance() {
    static SimulatedTeam team;
    return team;
  }

  void launch(int team_count, int team_size, std::size_t scratch_bytes,
              std::function<void()> kernel) {
    constexpr unsigned char fill_byte = 0xA5;
    ASSERT_LE(scratch_bytes, sizeof scratch_);
    team_count_ = team_count;
    kernel_ = std::move(kernel);
    std::vector<int> order(team_size);
    std::iota(order.begin(), order.end(), 0);
    std::mt19937 random(team_count);
    for (team_index_ = team_count - 1; team_index_ >= 0; --team_index_) {
      std::fill(std::begin(scratch_), std::end(scratch_), fill_byte);
      for (finished_count_ = 0; finished_count_ == 0;) {
        std::shuffle(order.begin(), order.end(), random);
        for (int const rank : order) switch_context(scheduler_, threads_[rank_ = rank].context);
      }
      if (finished_count_ != team_size) start_threads();
      ASSERT_EQ(finished_count_, team_size)
          << "some threads returned while others wait at a barrier";
      ASSERT_TRUE(std::all_of(scratch_ + scratch_bytes, std::end(scratch_),
                              [](unsigned char byte) { return byte == fill_byte; }))
          << "a thread wrote past the team's " << scratch_bytes << " bytes of scratch memory";
    }
  }

 private:
  static constexpr int max_team_size = 1024;
  using Context = void* [5];  ///< of __builtin_setjmp
  struct Thread {
    Context context;
    char stack[1 << 17];
  };

  SimulatedTeam() { start_threads(); }

  /// Unlike swapcontext, this makes no system call.
  __attribute__((noinline)) static void switch_context(Context& from, Context& to) {
    if (__builtin_setjmp(from) == 0) resume_context(to);
  }
  __attribute__((noinline)) static void resume_context(Context& context) {
    __builtin_longjmp(context, 1);
  }

  /// Runs each thread on its own stack, up to its first switch.
  void start_threads() {
    starting_team = this;
    for (rank_ = 0; rank_ < max_team_size; ++rank_) start_thread(threads_[rank_]);
  }
  __attribute__((noinline)) void start_thread(Thread& thread) {
    ucontext_t entry;
    getcontext(&entry);
    entry.uc_stack = {thread.stack, 0, sizeof thread.stack};
    entry.uc_link = nullptr;
    makecontext(&entry, run_thread, 0);
    if (__builtin_setjmp(scheduler_) == 0) setcontext(&entry);
  }

  static void run_thread() {
    for (SimulatedTeam& team = *starting_team;; ++team.finished_count_) {
      team.team_barrier();
      team.kernel_();
    }
  }

  static inline SimulatedTeam* starting_team = nullptr;
  alignas(64) mutable unsigned char scratch_[48 << 10];
  mutable Context scheduler_;
  std::unique_ptr<Thread[]> threads_{new Thread[max_team_size]};
  std::function<void()> kernel_;
  int team_count_ = 0;
  int team_index_ = 0;
  int rank_ = 0;
  int finished_count_ = 0;
};

}  // namespace KohashTest

namespace Kohash::Impl {

/// One multiprocessor of an H100, so that even short batches give each team a long block.
template <>
inline DeviceLimits query_gpu_limits(Kokkos::Serial const& /*exec*/) {
  DeviceLimits limits = KohashTest::find_gpu_device("h100")->limits;
  limits.multiprocessor_count = 1;
  return limits;
}

/// Overload resolution prefers this to the real launch.
template <class Kernel>
void launch_teams(Kokkos::Serial const& /*exec*/, U64 team_count, Kernel const& kernel,
                  U64 dynamic_scratch_bytes = 0) {
  using namespace KohashTest;
  GpuDevice const& device =
      forced_gpu_device != nullptr ? *forced_gpu_device : *find_gpu_device("h100");
  TeamLaunch const parameters = describe_launch<Kernel>(dynamic_scratch_bytes);
  EXPECT_TRUE(is_accepted_by_kokkos(device, parameters))
      << Kernel::name << " on " << device.name << ": " << parameters.team_size << " threads, "
      << parameters.scratch_bytes << " bytes, LaunchBounds<" << parameters.max_team_size << ", "
      << parameters.min_resident_teams << ">";
  auto& team = SimulatedTeam::get_instance();
  team.launch(static_cast<int>(team_count), Kernel::team_size, parameters.scratch_bytes,
              [&] { kernel(team); });
}

}  // namespace Kohash::Impl

#endif
