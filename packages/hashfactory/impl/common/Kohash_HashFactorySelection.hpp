// HashFactory's rules for which of the twelve kinds a table gets.
#ifndef KOHASH_HASHFACTORYSELECTION_HPP
#define KOHASH_HASHFACTORYSELECTION_HPP

#include <cstddef>

namespace Kohash::HashFactory {

struct TableConfig {
  int kind;
  std::size_t key_range;  ///< a perfect table's greatest key
  std::size_t capacity;   ///< how many keys a compact table must take
};

template <class Integer>
Integer bit_floor(Integer mask) {
  while ((mask & (mask - 1)) != 0) mask &= mask - 1;
  return mask;
}

/// The arguments after `factory_kinds` are CreateTable's. Throws if no kind matches.
TableConfig select_table_config(int factory_kinds, int requested_kinds, std::size_t key_range,
                                std::size_t entries, float load);

}  // namespace Kohash::HashFactory

#endif
