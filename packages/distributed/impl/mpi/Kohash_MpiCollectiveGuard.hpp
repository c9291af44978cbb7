// Makes a collective call succeed on all ranks, or throw on all.
#ifndef KOHASH_MPICOLLECTIVEGUARD_HPP
#define KOHASH_MPICOLLECTIVEGUARD_HPP

#include <Kohash_Hash.hpp>
#include <climits>
#include <exception>

#include "Kohash_MpiCommunicator.hpp"

namespace Kohash::Impl::Distributed {

enum class CollectiveOp {
  Construct,
  Size,
  Reserve,
  Clear,
  Insert,
  InsertOrAssign,
  Accumulate,
  Find,
  Contains,
  Erase,
  Plan,
  OrderPlan,
  Number
};

/// For error messages.
inline std::string get_name(CollectiveOp op) {
  char const* const names[] = {
      "constructor",    "size", "reserve",  "clear", "insert", "insert_or_assign",
      "accumulate",     "find", "contains", "erase", "plan",   "InOrder update",
      "GlobalNumbering"};
  static_assert(std::extent_v<decltype(names)> == static_cast<int>(CollectiveOp::Number) + 1);
  return names[static_cast<int>(op)];
}

/// Local work that may throw runs inside try_local, and check_all_ranks follows before any rank
/// depends on it. Every call communicates first through check_all_ranks, which therefore detects
/// mismatched calls.
class CollectiveGuard {
 public:
  /// `op` and the `arguments` must be equal on all ranks.
  template <class... Arguments>
  CollectiveGuard(Communicator const& comm, CollectiveOp op, Arguments... arguments)
      : comm_(comm), op_(op) {
    using Words = Kokkos::Array<std::uint64_t, 1 + sizeof...(Arguments)>;
    signature_ =
        Hash<Words>{}({{static_cast<std::uint64_t>(op), static_cast<std::uint64_t>(arguments)...}});
  }

  template <class Work>
  void try_local(Work const& work) {
    try {
      work();
    } catch (InvalidUpdates const& error) {
      record_failure(Failure::InvalidUpdates, error);
    } catch (TableFull const& error) {
      record_failure(Failure::TableFull, error);
    } catch (std::exception const& error) {
      record_failure(Failure::Other, error);
    }
  }

  /// Collective. Throws if try_local has failed on any rank. Returns the reductions of `value`.
  CollectiveStatus check_all_ranks(std::uint64_t value = 0) const {
    std::uint64_t const local_failure = static_cast<std::uint64_t>(failure_) << 32 | comm_.rank();
    CollectiveStatus const status =
        comm_.allreduce({local_failure, signature_, signature_, value, value, value});
    auto const failure = static_cast<Failure>(status.most_severe_failure >> 32);
    if (failure != Failure::None)
      throw_failure(failure, static_cast<int>(status.most_severe_failure & INT_MAX));
    if (status.min_signature != status.max_signature)
      throw Error(comm_.label(),
                  get_name(op_) +
                      ": the ranks made different calls; all must make the same one, with the same "
                      "operation, InOrder, plan, types, width and RoundBytes");
    return status;
  }

  template <class Work>
  void run_checked(Work const& work) {
    try_local(work);
    check_all_ranks();
  }

 private:
  /// In descending severity. InvalidUpdates implies that all valid updates were applied, so it must
  /// not mask another failure.
  enum class Failure { Other, TableFull, InvalidUpdates, None };

  void record_failure(Failure failure, std::exception const& error) {
    if (failure >= failure_) return;
    failure_ = failure;
    message_ = error.what();
  }

  /// Collective. Throws the error that `rank` has recorded.
  [[noreturn]] void throw_failure(Failure failure, int rank) const {
    std::string const message =
        "on rank " + std::to_string(rank) + ", " + comm_.broadcast(get_cause(), rank);
    if (failure == Failure::InvalidUpdates) throw InvalidUpdates(comm_.label(), message);
    if (failure == Failure::TableFull) throw TableFull(comm_.label(), message);
    throw Error(comm_.label(), message);
  }

  /// The recorded message, without the prefix that names the table.
  std::string get_cause() const {
    std::string const prefix = Error(comm_.label(), "").what();
    return message_.substr(message_.rfind(prefix, 0) == 0 ? prefix.size() : 0);
  }

  Communicator const& comm_;
  CollectiveOp op_;
  std::uint64_t signature_;
  Failure failure_ = Failure::None;
  std::string message_;
};

}  // namespace Kohash::Impl::Distributed

#endif
