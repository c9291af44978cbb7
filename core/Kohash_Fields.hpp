// How a struct declares which of its bytes make up a key.
#ifndef KOHASH_FIELDS_HPP
#define KOHASH_FIELDS_HPP

#include "impl/platform/Kohash_Config.hpp"

namespace Kohash {

/// A list of pointers to data members.
template <auto... members>
struct Fields {
  using fields = Fields;
};

/// Specialize this for a struct with padding, naming every field:
///   template <> struct Kohash::KeyFields<Cell> : Kohash::Fields<&Cell::i, &Cell::level> {};
template <class Key>
struct KeyFields {};

}  // namespace Kohash

#endif
