// Runs the suites of any_table.hpp on a list of types.
#ifndef KOHASH_TEST_TABLE_CASES_HPP
#define KOHASH_TEST_TABLE_CASES_HPP

#include "typed_table.hpp"

namespace KohashTest {

/// Adds a case for each of these kinds of hashing that the type can have. Its name gives the bytes
/// of a key and of a value.
template <class Table>
void add_cases(std::vector<TableCase>& cases, std::vector<Hashing> const& kinds) {
  using Key = typename Table::key_type;
  using Value = typename ValuesOf<Table>::type;
  constexpr bool is_map = ValuesOf<Table>::exist;
  constexpr std::size_t value_bytes = is_map ? sizeof(Value) : 0;
  char const* const suffixes[] = {"_linear", "_quadratic", "_bitmap", "_empty_value"};
  std::string const name =
      "key" + std::to_string(sizeof(Key)) + "_value" + std::to_string(value_bytes);
  for (Hashing const hashing : kinds) {
    if (hashing >= Hashing::Bitmap && !std::is_integral_v<Key>) continue;
    if (hashing == Hashing::EmptyValue && !is_map) continue;
    // Only a lock could keep a wide sum off the EmptyValue, and an OpenCL kernel may take none.
    if (hashing == Hashing::EmptyValue && !is_kokkos && !Kohash::Impl::fits_word<Value>) continue;
    cases.push_back({name + suffixes[static_cast<int>(hashing)], hashing, TypedTable<Table>::make,
                     TypedTable<Table>::to_stored_value, sizeof(Key) + (value_bytes + 3) / 4 * 4});
  }
}

template <class... Tables>
struct TableTypes {
  static auto make_cases(std::vector<Hashing> const& kinds) {
    std::vector<TableCase> cases;
    (add_cases<Tables>(cases, kinds), ...);
    return testing::ValuesIn(cases);
  }
  static auto make_compact_cases() { return make_cases({Hashing::Linear, Hashing::Quadratic}); }
  static auto make_ranged_cases() { return make_cases({Hashing::Bitmap, Hashing::EmptyValue}); }
  static auto make_all_cases() {
    return make_cases({Hashing::Linear, Hashing::Quadratic, Hashing::Bitmap, Hashing::EmptyValue});
  }
};

}  // namespace KohashTest

#define KOHASH_TEST_TABLES(Types)                                                 \
  INSTANTIATE_TEST_SUITE_P(Types, EveryTable, Types::make_all_cases(),            \
                           testing::PrintToStringParamName());                    \
  INSTANTIATE_TEST_SUITE_P(Types, EveryCompactTable, Types::make_compact_cases(), \
                           testing::PrintToStringParamName());                    \
  INSTANTIATE_TEST_SUITE_P(Types, EveryRangedTable, Types::make_ranged_cases(),   \
                           testing::PrintToStringParamName())

#endif
