// Unusual key and value types in every call, and conversions between a table's types and a View's.
#include "support.hpp"

namespace KohashTest {
namespace {

using Kohash::InOrder;
using Kohash::ViewElement;

#if defined(__SIZEOF_INT128__) && !defined(KOKKOS_ENABLE_SYCL)
TEST(SortedEntries, Int128KeysAscend) {
  using Key = __int128_t;
  Key const large = Key{1} << 100;
  Kohash::Set<Key, Exec> const set(Exec{}, "set");
  set.insert(Exec{}, to_view<Key>({large, 2, -large}));
  set.insert(Exec{}, to_view<std::int64_t>({0, 1, -2, -1}));
  EXPECT_TRUE(to_vector(set.entries(Exec{}, InOrder{}).keys) ==
              (std::vector<Key>{-large, -2, -1, 0, 1, 2, large}));
}
#endif

enum class Side : std::int16_t { Left = -1, Centre = 0, Right = 1 };

TEST(SortedEntries, EnumKeysAscend) {
  Kohash::Set<Side, Exec> const set(Exec{}, "set");
  set.insert(Exec{}, to_view<Side>({Side::Right, Side::Left, Side::Centre}));
  EXPECT_EQ(to_vector(set.entries(Exec{}, InOrder{}).keys),
            (std::vector{Side::Left, Side::Centre, Side::Right}));
}

struct NoDefault {
  KOKKOS_FUNCTION explicit NoDefault(int initial) : number(initial) {}
  bool operator==(NoDefault const& other) const { return number == other.number; }
  int number;
};
struct FinalNoDefault final {
  KOKKOS_FUNCTION explicit FinalNoDefault(int initial) : number(initial) {}
  bool operator==(FinalNoDefault const& other) const { return number == other.number; }
  int number;
};

template <class T>
View<ViewElement<T>> to_wrapped_view(std::vector<T> const& items) {
  return to_view(std::vector<ViewElement<T>>(items.begin(), items.end()));
}

template <class T, class Wrapped>
std::vector<T> to_unwrapped_vector(Wrapped const& view) {
  auto const wrapped = to_vector(view);
  return std::vector<T>(wrapped.begin(), wrapped.end());
}

/// Uses T as the key and the value of a Map, and as the key of an Index. `first` has lower bytes
/// than `second`.
template <class T>
void expect_usable_in_bulk(T const& first, T const& second) {
  Exec const exec;
  using Items = std::vector<T>;
  auto const keys = to_wrapped_view<T>({second, first, second});
  auto const values = to_wrapped_view<T>({first, second, first});

  Kohash::Map<T, T, Exec> const map(exec, "map");
  map.insert(exec, keys, values);
  auto const entries = map.entries(exec, InOrder{});
  EXPECT_EQ(to_unwrapped_vector<T>(entries.keys), (Items{first, second}));
  EXPECT_EQ(to_unwrapped_vector<T>(entries.values), (Items{second, first}));

  map.erase(exec, Kokkos::subview(entries.keys, std::make_pair(0, 1)));
  View<ViewElement<T>> const found("test", 2);
  map.find(exec, entries.keys, found, first);
  EXPECT_EQ(to_unwrapped_vector<T>(found), (Items{first, first}));

  Kohash::Index<T, int, Exec> const index(exec, "index");
  index.insert(exec, keys, View<int>("test", 3), InOrder{});
  EXPECT_EQ(to_unwrapped_vector<T>(index.keys(exec)), (Items{second, first}));
  EXPECT_EQ(to_unwrapped_vector<T>(Kohash::unique(exec, keys, InOrder{})), (Items{second, first}));
}

TEST(ViewElements, WrapPointers) {
  alignas(64) static int const targets[2] = {3, 4};
  expect_usable_in_bulk(&targets[0], &targets[1]);
  ViewElement<int const*> const element = &targets[1];
  EXPECT_EQ(*element, 4);
}

TEST(ViewElements, WrapClassesWithoutADefaultConstructor) {
  expect_usable_in_bulk(NoDefault(1), NoDefault(2));
  expect_usable_in_bulk(FinalNoDefault(1), FinalNoDefault(2));
  EXPECT_EQ(ViewElement<NoDefault>(NoDefault(5)).number, 5);
}

TEST(Conversions, WidenRoundOrChangeSignedness) {
  Exec const exec;
  auto const keys = to_view<std::int16_t>({1, -2});
  Kohash::Map<int, float, Exec> const reals(exec, "reals");
  reals.insert(exec, keys, to_view<double>({0.1, -2.5}));
  reals.accumulate(exec, keys, to_view<std::int64_t>({0, 1}));
  View<double> const doubles("test", 2);
  reals.find(exec, keys, doubles);
  EXPECT_EQ(to_vector(doubles), (std::vector<double>{0.1F, -1.5}));

  Kohash::Map<int, std::uint64_t, Exec> const counts(exec, "counts");
  counts.insert(exec, keys, to_view<int>({7, -1}));
  View<std::int64_t> const integers("test", 2);
  counts.find(exec, keys, integers);
  EXPECT_EQ(to_vector(integers), (std::vector<std::int64_t>{7, -1}));
}

TEST(Conversions, MissingIsAnyIntegerThatFits) {
  Exec const exec;
  auto const keys = to_view<int>({1});
  Kohash::Map<int, std::uint8_t, Exec> const map(exec, "map");
  View<std::uint8_t> const bytes("test", 1);
  map.find(exec, keys, bytes, 200);
  EXPECT_EQ(to_vector(bytes)[0], 200);
  map.find(exec, keys, bytes, -1);
  EXPECT_EQ(to_vector(bytes)[0], 255);
  EXPECT_TRUE(throws_with_message("find: missing (256) does not fit",
                                  [&] { map.find(exec, keys, bytes, 256); }));
  EXPECT_TRUE(throws_with_message("missing (-1) would be written to out as 255",
                                  [&] { map.find(exec, keys, View<int>("test", 1), -1); }));
}

TEST(Conversions, EmptyValueThatDoesNotFitThrows) {
  EXPECT_TRUE(throws_with_message("EmptyValue (5000000000) does not fit", [] {
    Kohash::Map<int, int, Exec>(Exec{}, "map", 1, Kohash::EmptyValue{5'000'000'000});
  }));
}

using RefArguments = HostOnly;

TEST_F(RefArguments, AcceptAnyIntegerThatFits) {
  auto const ref = Kohash::Map<std::uint32_t, std::int8_t, Exec>(Exec{}, "map").ref();
  ref.insert(std::int64_t{4'000'000'000}, 0);
  ref.accumulate(4'000'000'000U, std::size_t{127});
  ref.insert(-1, {});
  EXPECT_EQ(ref.find(4'000'000'000, -128), 127);
  EXPECT_EQ(ref.find(0xFFFF'FFFFU, -128), 0);
  EXPECT_EQ(ref.find(std::integral_constant<int, 3>{}, -128), -128);
}

using RefArgumentsDeathTest = HostOnly;

TEST_F(RefArgumentsDeathTest, IntegerThatDoesNotFitAborts) {
  auto const ref = Kohash::Map<int, std::int8_t, Exec>(Exec{}, "map").ref();
  EXPECT_DEATH(ref.insert(5'000'000'000, 0), "Kohash.*does not fit");
  EXPECT_DEATH(ref.contains(5'000'000'000), "Kohash.*does not fit");
  EXPECT_DEATH(ref.accumulate(1, 128), "Kohash.*does not fit");
}

using Kohash::Impl::fits_integer;
static_assert(fits_integer<std::int8_t>(127) && !fits_integer<std::int8_t>(128));
static_assert(fits_integer<std::int8_t>(-128) && !fits_integer<std::int8_t>(-129));
static_assert(fits_integer<std::uint8_t>(255U) && !fits_integer<std::uint8_t>(256U));
static_assert(fits_integer<bool>(1) && !fits_integer<bool>(2) && !fits_integer<bool>(-1));

template <class From, class To>
constexpr bool is_truncating = Kohash::Impl::IsTruncating<From, To>::value;

static_assert(is_truncating<std::int64_t, int> && is_truncating<std::uint64_t, unsigned>);
static_assert(is_truncating<float, std::int64_t> && is_truncating<double, Side>);
static_assert(is_truncating<char, bool> && is_truncating<int*, bool> && is_truncating<int, Side>);
static_assert(is_truncating<Kokkos::pair<int, double>, Kokkos::pair<int, int>>);
static_assert(is_truncating<std::pair<std::int64_t, int>, std::pair<int, int>>);
static_assert(!is_truncating<Side, int> && !is_truncating<bool, char>);
static_assert(!is_truncating<Kokkos::complex<double>, Kokkos::complex<float>>);

}  // namespace
}  // namespace KohashTest
