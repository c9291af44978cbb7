// Each kind of key: which keys are equal, and that no key is reserved.
#include <complex>
#include <cstring>
#include <limits>

#include "ref_kernels.hpp"

namespace KohashTest {

enum class Colour : std::int16_t { Minimum = -300, Grey = 0, Maximum = 300 };

struct Triangle {
  std::int32_t nodes[3];
};
struct Point {
  float x, y;
  std::int32_t layer;
};
struct Cell {
  std::int8_t level;
  std::int64_t index;
  float time;
};

/// Not aggregates, so that KeyFields is checked by other means than counting initializers.
struct Constructed {
  KOKKOS_FUNCTION Constructed() {}  // NOLINT(modernize-use-equals-default): not a literal type
  double time;
  std::int32_t index;
};
class Encapsulated {
 public:
  Encapsulated() = default;
  void set(std::int8_t level, std::int64_t index) {
    level_ = level;
    index_ = index;
  }

 private:
  friend struct Kohash::KeyFields<Encapsulated>;
  std::int8_t level_;
  std::int64_t index_;
};

/// Distinguishes -0.0 from 0.0.
struct HashOfBits {
  KOKKOS_FUNCTION std::uint64_t operator()(double key) const {
    std::uint64_t bits = 0;
    memcpy(&bits, &key, sizeof key);
    return bits;
  }
  static char const* opencl_source() { return "return as_ulong(key);"; }
};

}  // namespace KohashTest

template <>
struct Kohash::KeyFields<KohashTest::Cell>
    : Kohash::Fields<&KohashTest::Cell::level, &KohashTest::Cell::index, &KohashTest::Cell::time> {
};
template <>
struct Kohash::KeyFields<KohashTest::Constructed>
    : Kohash::Fields<&KohashTest::Constructed::index, &KohashTest::Constructed::time> {};
template <>
struct Kohash::KeyFields<KohashTest::Encapsulated> {
  using fields = Fields<&KohashTest::Encapsulated::level_, &KohashTest::Encapsulated::index_>;
};

namespace KohashTest {
namespace {

template <class T>
using Limits = std::numeric_limits<T>;
constexpr float nan = Limits<float>::quiet_NaN();

template <class Set>
std::size_t count_found(Set const& set, View<typename Set::key_type> const& keys) {
  View<bool> const found("test", keys.size());
  set.contains(Exec{}, keys, found);
  return count(to_vector(found), true);
}

/// A ref's try_insert returns `status` for n of the keys. OpenCL has no refs.
template <class Set>
void expect_by_ref([[maybe_unused]] Set const& set,
                   [[maybe_unused]] View<typename Set::key_type> const& keys,
                   [[maybe_unused]] Status status, [[maybe_unused]] std::size_t n) {
  if constexpr (is_kokkos) {
    View<Status> const statuses("test", keys.size());
    run_kernel(keys.size(),
               UpdateByRef<Set>{set.ref(), Operation::Insert, true, keys, {}, statuses});
    EXPECT_EQ(count(to_vector(statuses), status), n);
  }
}

/// `keys` all differ. `equal_keys` compare equal to them, but may have other bytes.
template <class Key, class Hasher = Kohash::Hash<Key>, class... Options>
void expect_same_keys(std::vector<Key> const& keys, std::vector<Key> const& equal_keys,
                      Options... options) {
  using Set = Kohash::Set<Key, Exec, Hasher>;
  View<Key> const first = to_view(keys);
  View<Key> const second = to_view(equal_keys);
  Set const set(Exec{}, "keys", 1000, options...);
  EXPECT_EQ(count_found(set, first), 0U);
  set.insert(Exec{}, first);
  EXPECT_EQ(set.size(Exec{}), keys.size());
  EXPECT_EQ(count_found(set, second), keys.size());
  expect_by_ref(set, second, Status::Existing, keys.size());

  auto const stored_keys = to_view(to_vector(set.entries(Exec{}).keys));
  set.erase(Exec{}, stored_keys);
  EXPECT_EQ(count_found(set, first), 0U);
}

template <class Key>
void expect_invalid(std::vector<Key> const& valid_then_nan) {
  using Set = Kohash::Set<Key, Exec>;
  View<Key> const keys = to_view(valid_then_nan);
  Set const set(Exec{}, "keys");
  EXPECT_TRUE(throws_with_message("NaN", [&] { set.insert(Exec{}, keys); }));
  EXPECT_EQ(count_found(set, keys), 1U);
  expect_by_ref(set, keys, Status::Invalid, keys.size() - 1);
  EXPECT_EQ(set.size(Exec{}), 1U);
  set.erase(Exec{}, keys);
  EXPECT_EQ(set.size(Exec{}), 0U);
}

TEST(Keys, AllInt8Values) {
  auto const all = make_sequence<std::int8_t>(256, -128);
  expect_same_keys(all, all);
  expect_same_keys(all, all, Kohash::KeyRange{-128, 127}, Kohash::Perfect{});
  expect_same_keys(all, all, Kohash::KeyRange{-128, 127}, Kohash::Compact{});
}

TEST(Keys, Enums) {
  std::vector<Colour> const all = {Colour::Minimum, Colour::Grey, Colour::Maximum};
  expect_same_keys(all, all);
  expect_same_keys(all, all, Kohash::KeyRange{Colour::Minimum, Colour::Maximum}, Kohash::Perfect{});
}

TEST(Keys, UnsignedKeysNearMaximum) {
  constexpr auto maximum = Limits<std::uint64_t>::max();
  std::vector<std::uint64_t> const all = {0, maximum / 2, maximum / 2 + 1, maximum - 1, maximum};
  expect_same_keys(all, all);
  expect_same_keys(all, all, Kohash::KeyRange{0, maximum});
  std::vector<std::uint64_t> const last = {maximum - 9, maximum};
  expect_same_keys(last, last, Kohash::KeyRange{maximum - 9, maximum}, Kohash::Perfect{});
}

template <class T>
std::vector<T> make_special_floats(T zero) {
  using L = Limits<T>;
  return {zero, 1, -1, L::denorm_min(), -L::denorm_min(), L::max(), L::infinity(), -L::infinity()};
}

TEST(Keys, NegativeZeroEqualsZero) {
  expect_same_keys(make_special_floats(0.0F), make_special_floats(-0.0F));
  expect_same_keys(make_special_floats(-0.0), make_special_floats(0.0));
  expect_same_keys<double, HashOfBits>(make_special_floats(0.0), make_special_floats(-0.0));
}

TEST(Keys, NaNIsInvalid) {
  expect_invalid<float>({1, nan, -nan});
  expect_invalid<double>({1, nan, Limits<double>::signaling_NaN()});
  expect_invalid<Point>({{1, 2, 3}, {1, nan, 3}});
  expect_invalid<Cell>({{1, 2, 3}, {1, 2, nan}});
  expect_invalid<Kokkos::Array<float, 2>>({{1, 2}, {1, nan}});
}

TEST(Keys, StructsWithoutPaddingNeedNoDeclaration) {
  std::vector<Triangle> const triangles = {{{1, 2, 3}}, {{1, 2, 4}}, {{1, 3, 3}}, {{2, 2, 3}}};
  expect_same_keys(triangles, triangles);
  // As a float, this layer would be a NaN, and the next one -0.0.
  std::int32_t const minimum = Limits<std::int32_t>::min();
  expect_same_keys<Point>({{0, -0.0F, -1}, {0, 0, minimum}, {0, 0, 0}},
                          {{-0.0F, 0, -1}, {0, 0, minimum}, {0, -0.0F, 0}});
}

TEST(Keys, Arrays) {
  expect_same_keys<Kokkos::Array<float, 2>>({{0, 1}, {1, -0.0F}}, {{-0.0F, 1}, {1, 0}});
}

TEST(Keys, StdPairsAndComplexNumbersNeedNoDeclaration) {
  std::vector<std::pair<int, int>> const pairs = {{0, 0}, {0, 1}, {1, 0}, {-1, -1}};
  expect_same_keys(pairs, pairs);
  expect_same_keys<Kokkos::complex<double>>({{0, 1}, {1, -0.0}}, {{-0.0, 1}, {1, 0}});
  expect_same_keys<std::complex<float>>({{0, 1}, {1, -0.0F}}, {{-0.0F, 1}, {1, 0}});
  expect_invalid<Kokkos::complex<double>>({{1, 2}, {1, nan}});
}

/// Keys whose bytes are all padding_byte before set(key, i) assigns their fields.
template <class Key, class SetFields>
std::vector<Key> make_keys_with_padding(int padding_byte, SetFields const& set) {
  std::vector<Key> keys(64);
  std::memset(static_cast<void*>(keys.data()), padding_byte, keys.size() * sizeof(Key));
  for (std::size_t i = 0; i < keys.size(); ++i) set(keys[i], i);
  return keys;
}

TEST(Keys, PaddingIsIgnored) {
  auto const set_cell = [](Cell& cell, std::size_t i) {
    cell.level = static_cast<std::int8_t>(i % 4);
    cell.index = static_cast<std::int64_t>(i / 4 % 4) << 40;
    cell.time = static_cast<float>(i >> 4);
  };
  expect_same_keys(make_keys_with_padding<Cell>(0xAB, set_cell),
                   make_keys_with_padding<Cell>(0x17, set_cell));

  using Pair = Kokkos::pair<std::int16_t, double>;
  auto const set_pair = [](Pair& pair, std::size_t i) {
    pair.first = static_cast<std::int16_t>(i % 8);
    pair.second = static_cast<double>(i >> 3);
  };
  expect_same_keys(make_keys_with_padding<Pair>(0xAB, set_pair),
                   make_keys_with_padding<Pair>(0x17, set_pair));
}

TEST(Keys, PaddingIsIgnoredInClassesWithConstructors) {
  auto const set_public = [](Constructed& key, std::size_t i) {
    key.time = static_cast<double>(i >> 3);
    key.index = static_cast<std::int32_t>(i % 8);
  };
  expect_same_keys(make_keys_with_padding<Constructed>(0xAB, set_public),
                   make_keys_with_padding<Constructed>(0x17, set_public));
  auto const set_private = [](Encapsulated& key, std::size_t i) {
    key.set(static_cast<std::int8_t>(i % 8), static_cast<std::int64_t>(i >> 3));
  };
  expect_same_keys(make_keys_with_padding<Encapsulated>(0xAB, set_private),
                   make_keys_with_padding<Encapsulated>(0x17, set_private));
}

}  // namespace
}  // namespace KohashTest
