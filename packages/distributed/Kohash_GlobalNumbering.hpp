#ifndef KOHASH_GLOBALNUMBERING_HPP
#define KOHASH_GLOBALNUMBERING_HPP

#include <numeric>

#include "impl/table/Kohash_MpiNumbering.hpp"
#include "impl/table/Kohash_MpiTable.hpp"

namespace Kohash {

/// Gives the keys that the ranks pass the ids 0 ... size-1, in order of first occurrence:
/// by rank, then within the batch. The first rank to pass a key owns it, so each rank's own ids are
/// consecutive. See docs/distributed.md.
template <class Key, class Space = Kokkos::DefaultExecutionSpace, class Hasher = Hash<Key>>
class GlobalNumbering : Impl::Distributed::Table<Key, std::int64_t, typename Space::memory_space,
                                                 Hasher, Impl::Distributed::StaticWidth> {
  using Base = typename GlobalNumbering::Table;

 public:
  using key_type = Key;
  using memory_space = typename Space::memory_space;
  template <class T>
  using view_type = Kokkos::View<T*, Kokkos::LayoutRight, memory_space>;

  GlobalNumbering() = default;

  /// Collective. The options are a DistributedMap's.
  template <class Exec, class Keys, class... Options>
  GlobalNumbering(Exec const& exec, MPI_Comm communicator, std::string const& table_label,
                  Keys const& keys, Options const&... options)
      : Base(exec, communicator, table_label, 16, {}, options...) {
    Support::ProfilingRegion const region("Kohash::GlobalNumbering");
    using namespace Impl::Distributed;
    int const rank = this->get_communicator().rank();
    std::int64_t const item_count = keys.extent(0);
    auto const key_plan = this->plan(exec, keys);
    auto const reduce_to_minimum = [&] {
      this->accumulate(exec, key_plan, ids_, Min{});
      Base::find(exec, key_plan, ids_, 0);
    };

    run_checked([&] {
      ids_ = allocate_view<std::int64_t>(exec, item_count);
      owners_ = allocate_view<int>(exec, item_count);
      first_ids_ = allocate_view<std::int64_t>(exec, this->get_communicator().size());
    });
    write_global_positions(exec, rank, ids_.data(), item_count);
    reduce_to_minimum();

    std::int64_t const owned_count = count_first_occurrences(exec, rank, ids_.data(), item_count);
    run_checked([&] { owned_keys_ = allocate_view<Key>(exec, owned_count); });
    compute_first_ids(exec, owned_count);
    number_first_occurrences(exec, rank, first_owned_id_, input<Key, Exec>(keys), ids_.data(),
                             item_count, output<Exec>(owned_keys_));
    reduce_to_minimum();

    decode_ids(exec, first_ids_.data(), this->get_communicator().size(), output<Exec>(ids_),
               output<Exec>(owners_), item_count);
    this->release_workspace(exec);
  }

  using Base::is_allocated;
  using Base::label;
  using Base::release_workspace;

  /// The id and the owner of each item in this rank's batch.
  view_type<std::int64_t const> ids() const { return ids_; }
  view_type<int const> owners() const { return owners_; }

  /// This rank's own keys. Key i has the id first_owned_id() + i.
  view_type<Key> owned_keys() const { return owned_keys_; }
  std::int64_t first_owned_id() const { return first_owned_id_; }

  /// The number of distinct keys on all ranks together.
  std::size_t size() const { return size_; }

  /// Collective. The id and the owner of any keys, or -1 and -1.
  template <class Exec, class Keys, class Ids, class Owners>
  void find(Exec const& exec, Keys const& keys, Ids const& found_ids,
            Owners const& found_owners) const {
    Support::ProfilingRegion const region("Kohash::GlobalNumbering::find");
    using namespace Impl::Distributed;
    static_assert(
        std::is_same_v<typename Ids::value_type, std::int64_t> &&
            std::is_same_v<typename Owners::value_type, int> && unsigned{Owners::rank} == 1,
        "Kohash::GlobalNumbering: ids and owners must be rank-1 Views of std::int64_t and int");
    run_checked([&] {
      if (found_ids.extent(0) != found_owners.extent(0))
        throw Error(label(),
                    "find: owners.extent(0) is " + std::to_string(found_owners.extent(0)) +
                        ", expected ids.extent(0) = " + std::to_string(found_ids.extent(0)));
    });
    Base::find(exec, keys, found_ids, 0);
    decode_ids(exec, first_ids_.data(), this->get_communicator().size(), output<Exec>(found_ids),
               output<Exec>(found_owners), found_ids.extent(0));
    wait_for(exec);
  }

 private:
  template <class T, class Exec>
  static view_type<T> allocate_view(Exec const& exec, std::size_t length) {
    return Support::allocate<view_type<T>>(exec, "distributed::numbering", length);
  }

  template <class Work>
  void run_checked(Work const& work) const {
    this->make_guard(Impl::Distributed::CollectiveOp::Number).run_checked(work);
  }

  template <class Exec>
  void compute_first_ids(Exec const& exec, std::int64_t owned_count) {
    std::vector<std::int64_t> const counts = this->get_communicator().allgather(owned_count);
    std::vector<std::int64_t> first_ids(counts.size());
    size_ = std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
    std::exclusive_scan(counts.begin(), counts.end(), first_ids.begin(), std::int64_t{0});
    first_owned_id_ = first_ids[this->get_communicator().rank()];
    Impl::Distributed::copy_bytes<memory_space, Kokkos::HostSpace>(
        exec, first_ids_.data(), first_ids.data(), first_ids.size() * sizeof(std::int64_t));
  }

  view_type<std::int64_t> ids_;
  view_type<int> owners_;
  view_type<Key> owned_keys_;
  view_type<std::int64_t> first_ids_;  ///< of each rank
  std::int64_t first_owned_id_ = 0;
  std::int64_t size_ = 0;
};

}  // namespace Kohash

#endif
