// Reads and checks a constructor's options.
#ifndef KOHASH_TABLEOPTIONS_HPP
#define KOHASH_TABLEOPTIONS_HPP

#include "../storage/Kohash_SizePolicy.hpp"

namespace Kohash::Impl {

template <class T>
constexpr auto as_integer(T value) {
  if constexpr (std::is_enum_v<T>)
    return static_cast<std::underlying_type_t<T>>(value);
  else
    return value;
}

template <class T>
constexpr bool is_negative([[maybe_unused]] T value) {
  if constexpr (std::is_signed_v<T>) return value < 0;
  return false;
}

/// The option that VectorMap passes for its rows.
struct Width {
  std::size_t elements;
};

template <class Key, class Value>
class Options : public Settings {
 public:
  BytesOf<Element<Value>> empty_value{};

  template <class... OptionTypes>
  explicit Options(std::string const& label, OptionTypes const&... option) {
    (read(label, option), ...);
    if (compact_ && kind != Kind::Linear) read(label, Kind::Quadratic);
    if (kind == Kind::Perfect && !has_range)
      throw_error(label, {"Perfect requires a KeyRange option; add a KeyRange"});
  }

 private:
  template <class First, class Last>
  void read(std::string const& label, KeyRange<First, Last> const& range) {
    static_assert(is_ordinal<Key>, "Kohash::KeyRange needs an integer or enum key");
    static_assert(is_ordinal<First> && is_ordinal<Last>,
                  "Kohash::KeyRange takes integers or enums");
    using Integer = decltype(as_integer(Key{}));
    auto const convert = [&](auto end) {
      auto const key = static_cast<Integer>(end);
      if (static_cast<U64>(key) != static_cast<U64>(end) || is_negative(key) != is_negative(end))
        throw Error(label, "invalid KeyRange: the bound " + std::to_string(end) +
                               " does not fit the key type; use a wider key or a narrower range");
      return key;
    };
    Integer const first = convert(as_integer(range.first));
    Integer const last = convert(as_integer(range.last));
    if (last < first)
      throw Error(label, "invalid KeyRange: first (" + format_integer(first) +
                             ") is greater than last (" + format_integer(last) + ")");
    has_range = true;
    first_key = static_cast<U64>(first);  // NOLINT(bugprone-signed-char-misuse): a number
    key_span = static_cast<U64>(last) - first_key;
  }

  template <class T>
  void read(std::string const& label, EmptyValue<T> const& empty) {
    static_assert(size_of_value<Value> != 0, "Kohash::EmptyValue applies to a Map only");
    has_empty_value = true;
    store_unaligned(&empty_value, convert_scalar<Value>(label, "EmptyValue", empty.value));
  }

  void read(std::string const& label, Load const& option) {
    constexpr U64 exponent = U64{0x7FF} << 52;  // fast-math flags would drop a test for NaN
    if ((to_word(option.factor) & exponent) == exponent || option.factor <= 0 || option.factor > 1)
      throw Error(label, "invalid Load: factor is " + std::to_string(option.factor) +
                             ", expected above 0 and at most 1");
    load = option.factor;
  }

  void read(std::string const& label, Kind option) {
    if (kind && kind != option)
      throw Error(label,
                  "conflicting options among Perfect, Compact, Linear and Quadratic; name one");
    kind = option;
  }
  void read(std::string const& label, Perfect /*tag*/) { read(label, Kind::Perfect); }
  void read(std::string const& label, Linear /*tag*/) { read(label, Kind::Linear); }
  void read(std::string const& label, Quadratic /*tag*/) { read(label, Kind::Quadratic); }
  void read(std::string const& /*label*/, Compact /*tag*/) { compact_ = true; }
  void read(std::string const& /*label*/, NoGrowth /*tag*/) { may_grow = false; }

  void read(std::string const& label, Width option) {
    if (option.elements == 0 || option.elements > (U64{1} << 31))
      throw Error(label, "invalid row width: width is " +
                             std::to_string(static_cast<std::int64_t>(option.elements)) +
                             ", expected 1 to 2^31");
    width = static_cast<U32>(option.elements);
  }

  bool compact_ = false;
};

}  // namespace Kohash::Impl

#endif
