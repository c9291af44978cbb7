// A VectorMap as kernels use it: a key at a time. See docs/vector-map.md.
#ifndef KOHASH_VECTORMAPREF_HPP
#define KOHASH_VECTORMAPREF_HPP

#include "Kohash_RowSpan.hpp"
#include "impl/ref/Kohash_RefBase.hpp"

namespace Kohash {

template <class Key, class Scalar, class Hasher = Hash<Key>>
class ConstVectorMapRef : public Impl::RefBase<Key, Impl::Row<Scalar>, Hasher> {
 public:
  using scalar_type = Scalar;
  using Impl::RefBase<Key, Impl::Row<Scalar>, Hasher>::RefBase;

  KOHASH_FAST_PATH std::size_t width() const { return this->is_bound() ? this->table().width : 0; }

  /// The stored row itself; an empty one if the key is absent.
  KOHASH_FAST_PATH RowSpan<Scalar const> find(Impl::Argument<Key> key) const {
    return span(find_ptr(key));
  }
  KOHASH_FAST_PATH Scalar const* find_ptr(Impl::Argument<Key> key) const {
    return this->find_value_pointer(key);
  }
  KOHASH_FAST_PATH RowSpan<Scalar const> value_at(std::size_t i) const {
    return span<Scalar const>(this->get_value_pointer(i));
  }

 protected:
  template <class T>
  KOHASH_FAST_PATH RowSpan<T> span(T* row) const {
    return {row, row != nullptr ? width() : 0};
  }
};

/// A row argument is a C array, or has size() and []: a rank-1 View, a Kokkos::Array, a RowSpan.
/// One of the wrong width is Invalid. Where a try_ operation fails, its form without try_ aborts.
template <class Key, class Scalar, class Hasher = Hash<Key>, class Op = Sum>
class VectorMapRef : public ConstVectorMapRef<Key, Scalar, Hasher> {
 public:
  VectorMapRef() = default;
  VectorMapRef(Impl::RefHandle<Impl::Row<Scalar>> handle, Op const& op)
      : ConstVectorMapRef<Key, Scalar, Hasher>(std::move(handle)), op_(op) {}

  template <class Row>
  KOHASH_FAST_PATH Status try_insert(Impl::Argument<Key> key, Row const& row) const {
    return apply_row(key, row, Impl::InsertIfAbsent{});
  }
  template <class Row>
  KOHASH_FAST_PATH Status try_insert_or_assign(Impl::Argument<Key> key, Row const& row) const {
    return apply_row(key, row, Impl::InsertOrAssign{});
  }
  template <class Row>
  KOHASH_FAST_PATH Status try_accumulate(Impl::Argument<Key> key, Row const& row) const {
    return apply_row(key, row, op_);
  }
  template <class Row>
  KOHASH_FAST_PATH InsertResult<Scalar> try_find_or_insert(Impl::Argument<Key> key,
                                                           Row const& initial_row) const {
    if (has_wrong_width(initial_row)) return {Status::Invalid};
    return this->insert_and_locate(key, RowAccessor<Row>{initial_row});
  }

  /// As insert, and also returns the key's slot and the first element of its stored row.
  template <class Row>
  KOHASH_FAST_PATH InsertResult<Scalar> find_or_insert(Impl::Argument<Key> key,
                                                       Row const& initial_row) const {
    return this->require_result(try_find_or_insert(key, initial_row));
  }
  template <class Row>
  KOHASH_FAST_PATH bool insert(Impl::Argument<Key> key, Row const& row) const {
    return Impl::require_success(try_insert(key, row));
  }
  template <class Row>
  KOHASH_FAST_PATH void insert_or_assign(Impl::Argument<Key> key, Row const& row) const {
    Impl::require_success(try_insert_or_assign(key, row));
  }
  template <class Row>
  KOHASH_FAST_PATH void accumulate(Impl::Argument<Key> key, Row const& row) const {
    Impl::require_success(try_accumulate(key, row));
  }
  KOHASH_FAST_PATH bool erase(Impl::Argument<Key> key) const { return this->remove(key); }

  KOHASH_FAST_PATH RowSpan<Scalar> find(Impl::Argument<Key> key) const {
    return this->span(find_ptr(key));
  }
  KOHASH_FAST_PATH Scalar* find_ptr(Impl::Argument<Key> key) const {
    return this->find_value_pointer(key);
  }
  KOHASH_FAST_PATH RowSpan<Scalar> value_at(std::size_t i) const {
    return this->span(this->get_value_pointer(i));
  }

 private:
  template <class Row>
  struct RowAccessor {
    Row const& row;
    KOHASH_FAST_PATH Scalar operator()(Impl::U64 j) const {
      return Impl::convert_argument<Scalar>(row[j]);
    }
  };

  template <class Row>
  KOHASH_FAST_PATH bool has_wrong_width(Row const& row) const {
    return KOHASH_UNLIKELY(this->is_bound() && Impl::length_of(row) != this->width());
  }

  template <class Row, class UpdateOp>
  KOHASH_FAST_PATH Status apply_row(Key const& key, Row const& row,
                                    UpdateOp const& update_op) const {
    if (has_wrong_width(row)) return Status::Invalid;
    return this->apply(key, RowAccessor<Row>{row}, update_op);
  }

  Op op_;
};

}  // namespace Kohash

#endif
