#ifndef KOHASH_HASHING_HPP
#define KOHASH_HASHING_HPP

namespace Kohash {

/// The kind of table that a CellTable makes.
enum class Hashing { Automatic, Perfect, Compact };

}  // namespace Kohash

#endif
