// An Index on OpenCL. It keeps no ranges, so its size is its table's.
#ifndef KOHASH_OPENCLINDEX_HPP
#define KOHASH_OPENCLINDEX_HPP

#include <Kohash_Index.hpp>
#include <numeric>

#include "Kohash_OpenCLBatchBackend.hpp"

namespace Kohash {
namespace Impl {

/// The minimum of ids as unsigned numbers.
struct MinId {
  template <class Id>
  Id identity() const {
    return invalid_id<Id>;
  }
  static char const* opencl_source() { return "return (ulong)b < (ulong)a ? b : a;"; }
};

template <class Key, class Id, class Hasher>
class OpenCLIndex : public IndexBase<Key, Id, OpenCLSpace, Hasher> {
  using Base = Table<Key, Id, OpenCLSpace, Hasher>;
  using TableOperations = TableBackend<Key, Id, Hasher, OpenCLSpace>;
  using Batches = BatchBackend<Key, Id, Hasher, OpenCLSpace>;

 public:
  using host_mirror_type = Index<Key, Id, Kokkos::HostSpace, Hasher>;
  using const_ref_type = ConstIndexRef<Key, Id, Hasher>;

  OpenCLIndex() = default;

  template <class... OptionTypes>
  OpenCLIndex(OpenCL const& exec, std::string const& name, std::size_t expected_key_count = 16,
              OptionTypes const&... options)
      : IndexBase<Key, Id, OpenCLSpace, Hasher>(exec, name, expected_key_count, options...) {}

  using Base::bytes;
  using Base::capacity;
  using Base::clear;
  using Base::contains;
  using Base::size;

  /// New ids ascend in the order of first occurrence. A new key first takes the minimum of size +
  /// i over its occurrences i; these provisional ids are then ranked.
  template <class Keys, class Ids, class... Order>
  void insert(OpenCL const& exec, Keys const& keys, Ids const& ids, Order... /*order*/) const {
    ProfilingRegion const region("Kohash::insert");
    static_cast<void>(is_in_order<Order...>());
    check_opencl_argument<Ids>();
    this->check_insert_arguments(keys, ids);
    U64 const n = keys.extent(0);
    if (n == 0) return;
    U64 const size_before = size(exec);
    this->check_id_count(size_before + n);

    using BatchKey = typename Keys::non_const_value_type;
    using BatchId = typename Ids::value_type;
    static std::string const types = "#define T_ASSIGNS_IDS 1\n" +
                                     get_table_definitions<Key, Id, Hasher>() +
                                     get_argument_definitions<Key, Id, BatchKey, BatchId>() +
                                     make_operation_definitions<Id>(MinId{});
    auto& state = this->get_state();
    Staging staging(exec, state.label, keys, ids, ArgumentAccess::ReadWrite);
    DeviceKeys const device_keys{staging.stage_keys<Key>(keys), &types};
    DeviceColumn const device_ids = staging.stage_column<ArgumentAccess::ReadWrite>(ids);
    DeviceMemory const& ranks = state.workspace.counts.template reuse<U64>(
        exec, state.label, get_rank_buffer_size(exec, n));
    auto const find_ids = [&, absent = invalid_id<Id>] {
      launch_look_up(TableOperations::get_device_table(
                         exec, state, get_definitions<Key, Id, Hasher, BatchKey, BatchId>()),
                     DeviceLookupOp::Find, share_out(exec, n, 4096), device_keys.column, device_ids,
                     &absent, sizeof absent);
    };
    auto const commit_ids = [&] {
      find_ids();
      rank_ids(TableOperations::get_device_table(exec, state, types), device_keys.column,
               device_ids, n, size_before, ranks);
      find_ids();
      staging.finish();
    };

    OpenCLUpdate<Key, Id, Hasher> batch(exec, state, DeviceUpdateOp::Accumulate, device_keys,
                                        {{}, size_before}, n);
    try {
      batch.run_unordered();
    } catch (...) {
      commit_ids();  // for the keys that were inserted before growth failed
      throw;
    }
    commit_ids();
    batch.throw_if_invalid();
  }

  template <class Keys, class Ids>
  void find(OpenCL const& exec, Keys const& keys, Ids const& ids) const {
    ProfilingRegion const region("Kohash::find");
    check_opencl_argument<Ids>();
    this->template check_find_arguments<OpenCL>(keys, ids);
    this->find_single_keys(exec, keys, ids);
  }

  /// A new host View with the key of each id.
  auto keys(OpenCL const& exec) const {
    ProfilingRegion const region("Kohash::keys");
    auto all = allocate<ResultView<Key, Kokkos::HostSpace>>(Kokkos::DefaultHostExecutionSpace(),
                                                            this->label() + "::keys", size(exec));
    if (this->is_allocated())
      TableOperations::copy_entries(exec, this->get_state(), all.extent(0), get_data_as<Key>(all),
                                    nullptr, true);
    return all;
  }

 protected:
  friend struct Access;
  friend struct Transfer;
  template <class, class, class, class>
  friend class Kohash::Index;
  static constexpr bool may_have_ranges = false;

  /// Keys that lie in ranges become single keys.
  template <class From>
  void copy_from(OpenCL const& exec, From const& from) const {
    auto& state = this->get_state();
    if constexpr (!std::is_same_v<typename From::memory_space, OpenCLSpace>) {
      typename From::memory_space::execution_space const source_exec;
      if (U64 const n = from.size(source_exec); n != Access::get_state(from).size(source_exec)) {
        auto const by_id =
            Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), from.keys(source_exec));
        auto const ids = allocate<Kokkos::View<Id*, Kokkos::HostSpace>>(
            Kokkos::DefaultHostExecutionSpace(), state.label, n);
        std::iota(ids.data(), ids.data() + n, Id{0});
        typename Base::State expanded(state.label, Access::get_state(from).options,
                                      get_prefetch_thresholds());
        expanded.allocate_empty(exec, from.capacity());
        Batches::template update<false>(exec, expanded, by_id, ids, InsertIfAbsent{});
        return state.copy_from(exec, expanded);
      }
    }
    state.copy_from(exec, Access::get_state(from));
  }
};

}  // namespace Impl

template <class Key, class Id, class Hasher>
class Index<Key, Id, OpenCLSpace, Hasher> : public Impl::OpenCLIndex<Key, Id, Hasher> {
 public:
  using Impl::OpenCLIndex<Key, Id, Hasher>::OpenCLIndex;
};

template <class Key, class Id, class Hasher>
class Index<Key, Id, OpenCL, Hasher> : public Impl::OpenCLIndex<Key, Id, Hasher> {
 public:
  using Impl::OpenCLIndex<Key, Id, Hasher>::OpenCLIndex;
};

}  // namespace Kohash

#endif
