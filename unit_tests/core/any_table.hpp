// One interface over Maps and Sets of every type, so that a test is written and compiled once.
// A key is named by an integer below 2^31, and a value by a double. typed_table.hpp implements it.
#ifndef KOHASH_TEST_ANY_TABLE_HPP
#define KOHASH_TEST_ANY_TABLE_HPP

#include <map>
#include <memory>

#include "support.hpp"

namespace KohashTest {

using Ids = std::vector<std::int64_t>;
using Numbers = std::vector<double>;
/// Sorted by key.
using Contents = std::vector<std::pair<std::int64_t, double>>;

enum class Operation { Insert, Assign, Accumulate, Erase };
enum class ApiKind { Bulk, InOrder, Ref };
enum class Hashing { Linear, Quadratic, Bitmap, EmptyValue };

inline constexpr Operation storing_operations[] = {Operation::Insert, Operation::Assign,
                                                   Operation::Accumulate};
inline constexpr ApiKind bulk_and_ref_apis[] = {ApiKind::Bulk, ApiKind::Ref};

/// The EmptyValue. It is odd, so sums of even values never reach it, even if they wrap.
inline constexpr double empty_value = 255;
/// The result of a find for an absent key.
inline constexpr double absent_value = 253;
/// The result of reading a value whose parts come from different writes.
inline constexpr double torn_value = -0.125;

/// A Set's values are bytes that stay 0.
template <class Table, class = void>
struct ValuesOf {
  using type = std::uint8_t;
  static constexpr bool exist = false;
};
template <class Table>
struct ValuesOf<Table, std::void_t<typename Table::mapped_type>> {
  using type = typename Table::mapped_type;
  static constexpr bool exist = true;
};

struct TableConfig {
  Hashing hashing;
  std::size_t capacity;
  std::int64_t first = 0;  ///< the KeyRange, with Bitmap and EmptyValue
  std::int64_t last = 0;
  bool forced = true;  ///< if not, a table with a KeyRange chooses its kind
  double load = 0;     ///< of Linear and Quadratic; 0 for the default
  bool grows = true;   ///< if not, it is Quadratic, at the default load
};

class AnyTable {
 public:
  virtual ~AnyTable() = default;

  /// ApiKind::Ref uses the operations without try_, one thread per key. The ref is taken once, at
  /// its first use.
  virtual void update(Operation operation, ApiKind api_kind, Ids const& keys,
                      Numbers const& values) = 0;
  /// The try_ operations. An erase returns Inserted for true and Existing for false.
  virtual std::vector<Status> try_update(Operation operation, Ids const& keys,
                                         Numbers const& values) = 0;
  /// Checks that all look-up functions of api_kind return consistent results.
  virtual Numbers find(ApiKind api_kind, Ids const& keys) = 0;
  testing::AssertionResult find_matches(ApiKind api_kind, Ids const& keys,
                                        Numbers const& expected) {
    return values_match(keys, find(api_kind, keys), expected);
  }
  /// By `entries`, or by iteration in place.
  virtual Contents get_contents(ApiKind api_kind) = 0;

  virtual std::size_t size() const = 0;
  virtual std::size_t capacity() const = 0;
  virtual std::size_t slots() const = 0;
  virtual std::size_t bytes() const = 0;
  virtual Kohash::Kind kind() const = 0;
  virtual Kohash::Statistics statistics() const = 0;
  virtual void reserve(std::size_t n) = 0;
  virtual void clear() = 0;
  /// The copy constructor.
  virtual std::unique_ptr<AnyTable> make_shallow_copy() const = 0;
  /// A deep_copy from a table of the same type, through its host mirror.
  virtual void copy_from(AnyTable const& source) = 0;
};

struct TableCase {
  std::string name;
  Hashing hashing;
  std::unique_ptr<AnyTable> (*make)(TableConfig const&);
  double (*to_stored_value)(double);  ///< a number as the value type rounds or wraps it; 0 in a Set
  std::size_t entry_bytes;            ///< of a key and a value, each rounded up to 4
};

inline void PrintTo(TableCase const& table, std::ostream* out) { *out << table.name; }

/// The serial reference.
class ReferenceMap {
 public:
  explicit ReferenceMap(TableCase const& table) : to_stored_value_(table.to_stored_value) {}

  /// Returns the number of keys inserted or erased.
  std::size_t update(Operation operation, Ids const& keys, Numbers const& values) {
    std::size_t changed_count = 0;
    for (std::size_t i = 0; i < keys.size(); ++i)
      changed_count += operation == Operation::Erase
                           ? map_.erase(keys[i])
                           : store(operation, keys[i], to_stored_value_(values[i]));
    return changed_count;
  }
  Numbers find(Ids const& keys) const {
    return generate<double>(keys.size(), [&](std::size_t i) {
      auto const entry = map_.find(keys[i]);
      return entry == map_.end() ? absent_value : entry->second;
    });
  }
  Contents get_contents() const { return {map_.begin(), map_.end()}; }
  std::size_t size() const { return map_.size(); }
  void clear() { map_.clear(); }

 private:
  bool store(Operation operation, std::int64_t key, double value) {
    auto const [entry, is_inserted] = map_.try_emplace(key, value);
    if (operation == Operation::Assign) entry->second = value;
    if (operation == Operation::Accumulate && !is_inserted)
      entry->second = to_stored_value_(entry->second + value);
    return is_inserted;
  }

  double (*to_stored_value_)(double);
  std::map<std::int64_t, double> map_;
};

/// An even value for each key, equal for equal keys, so that no result depends on the order of
/// threads.
inline Numbers make_values(Ids const& keys, std::int64_t salt = 0) {
  return generate<double>(keys.size(), [&](std::size_t i) {
    return 2 + 2 * (static_cast<std::uint64_t>(keys[i] + salt) % 101);
  });
}

/// Runs a test on each type that a *_slots_basics.cpp names, with each kind of hashing.
class EveryTable : public testing::TestWithParam<TableCase> {
 protected:
  /// A table for keys from 0 to `last`.
  static std::unique_ptr<AnyTable> make_table(std::size_t capacity, std::int64_t last) {
    return GetParam().make({GetParam().hashing, capacity, 0, last});
  }
  /// Like make_table, but with a KeyRange the table starts compact and may grow into a perfect one.
  static std::unique_ptr<AnyTable> make_growing_table(std::size_t capacity, std::int64_t last) {
    return GetParam().make({GetParam().hashing, capacity, 0, last, false});
  }
  static double to_stored_value(double number) { return GetParam().to_stored_value(number); }
  static bool has_range() { return GetParam().hashing >= Hashing::Bitmap; }
};

/// The types of EveryTable, with linear and quadratic probing only.
class EveryCompactTable : public EveryTable {
 protected:
  static std::unique_ptr<AnyTable> make_table_with_load(std::size_t capacity, double load) {
    return GetParam().make({GetParam().hashing, capacity, 0, 0, true, load});
  }
};

/// The types of EveryTable that can have a KeyRange.
class EveryRangedTable : public EveryTable {};

}  // namespace KohashTest

#endif
