#ifndef KOHASH_DISTRIBUTEDMAP_HPP
#define KOHASH_DISTRIBUTEDMAP_HPP

#include "impl/table/Kohash_MpiTable.hpp"

namespace Kohash {

/// A Map across the ranks of a communicator. A hash of each key selects its owner rank, whose core
/// table stores it. Any rank may pass any keys. Copies are shallow. See docs/distributed.md.
template <class Key, class Value, class Space = Kokkos::DefaultExecutionSpace,
          class Hasher = Hash<Key>>
class DistributedMap : public Impl::Distributed::Table<Key, Value, typename Space::memory_space,
                                                       Hasher, Impl::Distributed::StaticWidth> {
 public:
  using mapped_type = Value;

  DistributedMap() = default;

  /// Collective. `capacity` keys are guaranteed to fit on this rank. The options are those of
  /// Kohash_DistributedOptions.hpp, and Map's except EmptyValue.
  template <class Exec, class... Options>
  DistributedMap(Exec const& exec, MPI_Comm communicator, std::string const& table_label,
                 std::size_t capacity = 16, Options const&... options)
      : DistributedMap::Table(exec, communicator, table_label, capacity, {}, options...) {}
};

/// A VectorMap across ranks: DistributedMap's calls, on rank-2 Views with a row for each key.
template <class Key, class Scalar = double, class Space = Kokkos::DefaultExecutionSpace,
          class Hasher = Hash<Key>>
class DistributedVectorMap
    : public Impl::Distributed::Table<Key, Scalar, typename Space::memory_space, Hasher,
                                      Impl::Distributed::DynamicWidth> {
 public:
  using scalar_type = Scalar;

  DistributedVectorMap() = default;

  template <class Exec, class... Options>
  DistributedVectorMap(Exec const& exec, MPI_Comm communicator, std::string const& table_label,
                       std::size_t capacity, std::size_t row_width, Options const&... options)
      : DistributedVectorMap::Table(exec, communicator, table_label, capacity,
                                    {static_cast<std::int64_t>(row_width)}, options...) {}

  std::size_t width() const { return this->is_allocated() ? this->local().width() : 0; }
};

}  // namespace Kohash

#endif
