// The base of Index on every back end: a table from keys to ids, and the checks of its arguments.
#ifndef KOHASH_INDEXBASE_HPP
#define KOHASH_INDEXBASE_HPP

#include "../ref/Kohash_IdAllocator.hpp"
#include "../table/Kohash_TableBase.hpp"

namespace Kohash::Impl {

template <class Key, class Id, class Memory, class Hasher>
class IndexBase : protected Table<Key, Id, Memory, Hasher> {
  static_assert(std::is_integral_v<Id> && (sizeof(Id) == 4 || sizeof(Id) == 8),
                "Kohash::Index: an id is an integer of 4 or 8 bytes");
  using Base = Table<Key, Id, Memory, Hasher>;

 public:
  using key_type = Key;
  using mapped_type = Id;
  using size_type = std::size_t;
  using memory_space = Memory;
  using hasher = Hasher;

  using Base::is_allocated;
  using Base::kind;
  using Base::label;
  using Base::release_workspace;
  using Base::reserve;
  using Base::statistics;

 protected:
  friend struct Access;
  friend struct Transfer;

  IndexBase() = default;

  template <class Exec, class... OptionTypes>
  IndexBase(Exec const& exec, std::string const& name, std::size_t capacity_hint,
            OptionTypes const&... options)
      : Base(exec, name, capacity_hint, Options<Key, Id>(name, options...)) {
    if (this->get_state().options.has_empty_value)
      throw_error(name,
                  {"an Index assigns its own ids, so it takes no EmptyValue; remove that option"});
  }

  template <class Keys, class Ids>
  void check_insert_arguments(Keys const& keys, Ids const& ids) const {
    check_id_type<typename Ids::non_const_value_type>();
    ArgumentChecker const checker{this->get_state().label, "insert"};
    checker.check_extent(keys, ids, "ids");
    checker.check_disjoint(keys, ids, "ids");  // keys are read again after ids are written
  }

  template <class Exec, class Keys, class Ids>
  void check_find_arguments(Keys const& keys, Ids const& ids) const {
    check_id_type<typename Ids::non_const_value_type>();
    ArgumentChecker{label(), "find"}.check_lookup_output<Exec>(keys, ids, "ids");
  }

  /// Sets ids(i) to the id that the table stores for keys(i), or to -1. It ignores ranges.
  template <class Exec, class Keys, class Ids>
  void find_single_keys(Exec const& exec, Keys const& keys, Ids const& ids) const {
    Base const table = this->get_readable_table(exec);
    Base::Batches::find(exec, Access::get_state(table), keys, ids, invalid_id<Id>);
  }

  void check_id_count(U64 id_count) const {
    if (id_count > max_id_count<Id>)
      throw_error(this->get_state().label,
                  {"insert: size + keys.extent(0) is ", id_count, ", but Id has only ",
                   max_id_count<Id>, " values; use a wider Id"});
  }

 private:
  template <class OutputId>
  static constexpr void check_id_type() {
    static_assert(is_lossless_conversion<Id, OutputId>(),
                  "Kohash::Index: the View of ids must hold every Id");
    static_assert(std::is_signed_v<Id> || sizeof(OutputId) == sizeof(Id),
                  "Kohash::Index: in a wider View of ids, an unsigned Id's -1 would look valid");
  }
};

}  // namespace Kohash::Impl

#endif
