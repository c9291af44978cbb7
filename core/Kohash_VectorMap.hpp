#ifndef KOHASH_VECTORMAP_HPP
#define KOHASH_VECTORMAP_HPP

#include "Kohash_VectorMapRef.hpp"
#include "impl/table/Kohash_MapBase.hpp"

namespace Kohash {

/// A table from keys to rows of `width` numbers. It has Map's operations, on rank-2 Views of any
/// layout with a row for each key. Rows are copied in. See docs/vector-map.md.
template <class Key, class Scalar = double, class Space = Kokkos::DefaultExecutionSpace,
          class Hasher = Hash<Key>>
class VectorMap : public Impl::MapBase<Key, Impl::Row<Scalar>, typename Space::memory_space, Hasher,
                                       VectorMapRef> {
  using Base =
      Impl::MapBase<Key, Impl::Row<Scalar>, typename Space::memory_space, Hasher, VectorMapRef>;

 public:
  using scalar_type = Scalar;
  using mapped_type = RowSpan<Scalar>;
  using host_mirror_type = VectorMap<Key, Scalar, Impl::MirrorSpace<Space>, Hasher>;
  using const_ref_type = ConstVectorMapRef<Key, Scalar, Hasher>;

  VectorMap() = default;

  /// `capacity` keys are guaranteed to fit. The options are Map's, except EmptyValue.
  template <class Exec, class... Options>
  VectorMap(Exec const& exec, std::string const& label, std::size_t capacity, std::size_t width,
            Options const&... options)
      : Base(exec, label, capacity,
             Impl::Options<Key, Impl::Row<Scalar>>(label, Impl::Width{width}, options...)) {}

  std::size_t width() const { return this->is_allocated() ? this->get_state().table.width : 0; }

  const_ref_type const_ref() const { return const_ref_type(this->make_const_ref_handle()); }
};

}  // namespace Kohash

#endif
