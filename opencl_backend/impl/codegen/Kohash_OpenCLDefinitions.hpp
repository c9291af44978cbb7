// Generates the typedefs and macros that describe a table's C++ types to the kernel files.
#ifndef KOHASH_OPENCLDEFINITIONS_HPP
#define KOHASH_OPENCLDEFINITIONS_HPP

#include <impl/state/Kohash_TableState.hpp>

#include "../../Kohash_OpenCLTypes.hpp"

namespace Kohash::Impl {

template <class T, class = void>
inline constexpr bool has_opencl_fields = false;
template <class T>
inline constexpr bool has_opencl_fields<T, std::void_t<decltype(OpenCLFields<T>::source)>> = true;

template <class T, class = void>
inline constexpr bool has_opencl_source = false;
template <class T>
inline constexpr bool
    has_opencl_source<T, std::void_t<decltype(std::declval<T const&>().opencl_source())>> = true;

/// A type with the bytes of T.
template <class T>
std::string make_declaration() {
  auto const array_of = [](std::string const& part, std::size_t count) {
    return "struct { " + part + " parts[" + std::to_string(count) + "]; }";
  };
  using Unit = Word<min<std::size_t>(alignof(T), 8)>;
  if constexpr (has_opencl_fields<T>)
    return std::string("struct { ") + OpenCLFields<T>::source + " }";
  else if constexpr (std::is_enum_v<T>)
    return make_declaration<std::underlying_type_t<T>>();
  else if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, NoValue>)
    return "uchar";
  else if constexpr (OpenCLType<T>::id != 0)
    return OpenCLType<T>::name;
  else if constexpr (!std::is_same_v<typename Parts<T>::type, T>)
    return array_of(make_declaration<typename Parts<T>::type>(), Parts<T>::count);
  else
    return array_of(OpenCLType<Unit>::name, sizeof(T) / sizeof(Unit));
}

template <class T>
inline constexpr bool is_opencl_number =
    std::is_enum_v<T> || std::is_same_v<T, bool> || OpenCLType<T>::id != 0;

/// `expression` as static_cast would convert it.
template <class To, class From>
std::string make_cast(std::string const& expression) {
  static_assert(std::is_same_v<To, From> || (is_opencl_number<To> && is_opencl_number<From>),
                "Kohash: on OpenCL only numbers convert; pass the table's own types");
  if constexpr (std::is_same_v<To, From> && !is_opencl_number<To>) return expression;
  return "((" + make_declaration<To>() + ")(" + expression +
         (std::is_same_v<To, bool> ? " != 0))" : "))");
}

using MacroDefinitions = std::initializer_list<std::pair<char const*, U64>>;
/// One #define for each name and value.
std::string make_defines(char const* prefix, MacroDefinitions macros);

/// Macros that pack a key into 32-bit words. They are derived by calling `pack`, the key's Codec,
/// on test patterns.
std::string make_key_codec(std::size_t key_bytes, std::size_t packed_bytes,
                           bool (*pack)(Byte const* key, Byte* packed));

template <class Key, class Value, class Hasher>
std::string const& get_table_definitions() {
  constexpr bool has_user_hash = !std::is_same_v<Hasher, Hash<Key>>;
  static_assert(!has_user_hash || has_opencl_source<Hasher>,
                "Kohash: on OpenCL, a hash of your own needs a member function opencl_source()");
  static std::string const text = [] {
    using L = BucketLayout<Key, Value>;
    std::string source = "typedef " + make_declaration<Key>() + " T_key;\ntypedef " +
                         make_declaration<Element<Value>>() + " T_element;\n";
    source += make_defines("T_", {{"KEY_SIZE", sizeof(Key)},
                                  {"ELEMENT_SIZE", sizeof(Element<Value>)},
                                  {"IS_ORDINAL", is_ordinal<Key>},
                                  {"HAS_VALUES", size_of_value<Value> != 0},
                                  {"HAS_ROWS", Elements<Value>::is_row},
                                  {"FITS_WORD", fits_word<Element<Value>>},
                                  {"CAN_BE_SENTINEL", can_be_sentinel<Key, Value>},
                                  {"HAS_USER_HASH", U64{has_user_hash}},
                                  {"KEY_WORD_COUNT", L::key_word_count},
                                  {"KEY_FIELD_WORD_COUNT", field_word_count<Key>},
                                  {"SLOTS", L::slots},
                                  {"KEY_STRIDE", L::key_stride},
                                  {"VALUE_STRIDE", L::value_stride},
                                  {"FIRST_VALUE", L::first_value},
                                  {"BUCKET_BYTES", L::bucket_bytes},
                                  {"INTERLEAVED", L::interleaved},
                                  {"ONE_LINE", L::one_line},
                                  {"HEAD_WORD_COUNT", L::head_word_count},
                                  {"BIT_STRIDE", L::bit_stride},
                                  {"LAST_SLOT", L::last_slot},
                                  {"ALL_SLOTS", L::all_slots}});
    source += make_key_codec(sizeof(Key), Codec<Key>::bytes, [](Byte const* key, Byte* packed) {
      return Codec<Key>::pack(load_unaligned<Key>(key), packed);
    });
    if constexpr (has_user_hash)
      source += "KOHASH_FAST_PATH ulong T_user_hash(T_key key) {\n" +
                std::string(Hasher{}.opencl_source()) + "\n}\n";
    return source;
  }();
  return text;
}

/// The types that a batch's keys, values and flags come in.
template <class Key, class Value, class BatchKey = Key, class BatchElement = Element<Value>,
          class Flag = bool>
std::string const& get_argument_definitions() {
  using T = Element<Value>;
  static std::string const text =
      "typedef " + (std::is_same_v<BatchKey, Key> ? "T_key" : make_declaration<BatchKey>()) +
      " T_batch_key;\ntypedef " +
      (std::is_same_v<BatchElement, T> ? "T_element" : make_declaration<BatchElement>()) +
      " T_batch_element;\ntypedef " + make_declaration<Flag>() + " T_flag;\n#define T_TO_KEY(x) " +
      make_cast<Key, BatchKey>("(x)") + "\n#define T_FROM_BATCH(x) " +
      make_cast<T, BatchElement>("(x)") + "\n#define T_TO_BATCH(x) " +
      make_cast<BatchElement, T>("(x)") + "\n";
  return text;
}

template <class T, class Op>
inline constexpr bool operates_on_opencl =
    std::is_base_of_v<BuiltInOperation, Op> ? std::is_arithmetic_v<typename Parts<T>::type>
                                            : has_opencl_source<Op>;

/// The unit that an operation combines: each part of a T for a built-in one, else the whole T.
template <class T, class Op>
using UnitOf =
    std::conditional_t<std::is_base_of_v<BuiltInOperation, Op>, typename Parts<T>::type, T>;

template <class Unit, class Op>
std::string make_operation_body([[maybe_unused]] Op const& op) {
  if constexpr (std::is_same_v<Op, Sum>)
    return "return " + make_cast<Unit, Unit>("(a + b)") + ";";
  else if constexpr (std::is_same_v<Op, Min>)
    return "return b < a ? b : a;";
  else if constexpr (std::is_same_v<Op, Max>)
    return "return a < b ? b : a;";
  else if constexpr (std::is_same_v<Op, BitOr>)
    return "return a | b;";
  else
    return op.opencl_source();
}

/// Defines T_operate. Where Op cannot combine such elements, that is never called.
template <class T, class Op = Sum>
std::string make_operation_definitions([[maybe_unused]] Op const& op = {}) {
  constexpr bool operates = operates_on_opencl<T, Op>;
  using Unit = std::conditional_t<operates, UnitOf<T, Op>, T>;
  std::string body = "return a;";
  std::string identity;
  if constexpr (operates) body = make_operation_body<Unit>(op);
  if constexpr (operates && fits_word<Unit> && sizeof(Unit) >= 4)
    identity = "#define T_IDENTITY_WORD " + std::to_string(to_word(identity_of<Unit>(op))) + "UL\n";
  return "typedef " + (std::is_same_v<Unit, T> ? "T_element" : make_declaration<Unit>()) +
         " T_unit;\n" + identity +
         make_defines("T_",
                      {{"HAS_OPERATION", operates},
                       {"UNIT_SIZE", sizeof(Unit)},
                       {"UNIT_FITS_WORD", fits_word<Unit>},
                       {"ADDS_INTEGERS", std::is_same_v<Op, Sum> && std::is_integral_v<Unit>}}) +
         "KOHASH_FAST_PATH T_unit T_operate(T_unit a, T_unit b) {\n"
         "#pragma OPENCL FP_CONTRACT OFF\n" +
         body + "\n}\n";
}

template <class T, class Op>
constexpr void check_operation() {
  static_assert(!std::is_same_v<Op, BitOr> || std::is_integral_v<typename Parts<T>::type>,
                "Kohash::BitOr takes integers");
  static_assert(
      operates_on_opencl<T, Op>,
      "Kohash: on OpenCL, the built-in operations take numbers and arrays of them, and an "
      "operation of your own needs a member function opencl_source()");
}

/// All definitions for a call whose operation, if any, is Sum.
template <class Key, class Value, class Hasher, class... BatchElement>
std::string const& get_definitions() {
  static std::string const text = get_table_definitions<Key, Value, Hasher>() +
                                  get_argument_definitions<Key, Value, BatchElement...>() +
                                  make_operation_definitions<Element<Value>>();
  return text;
}

}  // namespace Kohash::Impl

#endif
