#ifndef KOHASH_INSERTRESULT_HPP
#define KOHASH_INSERTRESULT_HPP

#include <cstddef>

#include "Kohash_Error.hpp"

namespace Kohash {

/// What a ref's find_or_insert returns. After `Full` or `Invalid`, only `status` is meaningful.
template <class Value>
struct InsertResult {
  Status status;
  bool inserted = false;                     ///< whether this call added the key
  std::size_t slot_index = ~std::size_t{0};  ///< for key_at and value_at
  Value* value = nullptr;                    ///< the stored value, or its row; null in a Set
};

}  // namespace Kohash

#endif
