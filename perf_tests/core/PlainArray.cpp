// The floors of the perfect tables: an array indexed by the key, with a bitmap or an empty value.
#include "core/Table.hpp"
#include "harness/HugePages.hpp"

namespace bench::core {
namespace {

using Word = std::uint32_t;

template <class Exec>
class ArrayWithEmptyValue : public Table4<Exec> {
 public:
  using Input = Array<Exec, Word const>;

  explicit ArrayWithEmptyValue(TableConfig const& config)
      : slots_(allocate_huge_pages<Exec, Word>(config.key_range)) {}

  void clear() override {
    auto const slots = slots_;
    for_each_index<Exec>(
        slots.size(), KOKKOS_LAMBDA(std::size_t i) { slots(i) = missing_value<Word>; });
  }
  void insert(Input const& keys, Input const& values) override {
    auto const slots = slots_;
    for_each_index<Exec>(
        keys.size(), KOKKOS_LAMBDA(std::size_t i) { slots(keys(i)) = values(i); });
  }
  void find(Input const& keys, Array<Exec, Word> const& found) override {
    auto const slots = slots_;
    for_each_index<Exec>(
        keys.size(), KOKKOS_LAMBDA(std::size_t i) { found(i) = slots(keys(i)); });
  }
  void erase(Input const& keys) override {
    auto const slots = slots_;
    for_each_index<Exec>(
        keys.size(), KOKKOS_LAMBDA(std::size_t i) { slots(keys(i)) = missing_value<Word>; });
  }
  std::size_t size() override {
    auto const slots = slots_;
    return parallel_sum<Exec>(
        slots.size(),
        KOKKOS_LAMBDA(std::size_t i) { return slots(i) != missing_value<Word> ? 1U : 0U; });
  }

 private:
  Array<Exec, Word> slots_;
};

template <class Exec>
class ArrayWithBits : public Table4<Exec> {
 public:
  using Input = Array<Exec, Word const>;

  explicit ArrayWithBits(TableConfig const& config)
      : slots_(allocate_huge_pages<Exec, Word>(config.key_range)),
        bitmap_(allocate_huge_pages<Exec, Word>(config.key_range / 32 + 1)) {}

  KOKKOS_FUNCTION static Word get_bit_mask(Word key) { return 1U << key % 32; }

  void clear() override { Kokkos::deep_copy(Exec(), bitmap_, Word{0}); }
  void insert(Input const& keys, Input const& values) override {
    auto const slots = slots_;
    auto const bitmap = bitmap_;
    for_each_index<Exec>(
        keys.size(), KOKKOS_LAMBDA(std::size_t i) {
          Word const key = keys(i);
          Word& word = bitmap(key / 32);
          if (is_serial<Exec>) {
            word |= get_bit_mask(key);
          } else {
            Kokkos::atomic_fetch_or(&word, get_bit_mask(key));
          }
          slots(key) = values(i);
        });
  }
  void find(Input const& keys, Array<Exec, Word> const& found) override {
    auto const slots = slots_;
    auto const bitmap = bitmap_;
    for_each_index<Exec>(
        keys.size(), KOKKOS_LAMBDA(std::size_t i) {
          Word const key = keys(i);
          found(i) =
              (bitmap(key / 32) & get_bit_mask(key)) != 0 ? slots(key) : Word{missing_value<Word>};
        });
  }
  void erase(Input const& keys) override {
    auto const bitmap = bitmap_;
    for_each_index<Exec>(
        keys.size(), KOKKOS_LAMBDA(std::size_t i) {
          Word const key = keys(i);
          Word& word = bitmap(key / 32);
          if (is_serial<Exec>) {
            word &= ~get_bit_mask(key);
          } else {
            Kokkos::atomic_fetch_and(&word, ~get_bit_mask(key));
          }
        });
  }
  std::size_t size() override {
    auto const bitmap = bitmap_;
    return parallel_sum<Exec>(
        bitmap.size(), KOKKOS_LAMBDA(std::size_t i) {
          unsigned count = 0;
          for (Word word = bitmap(i); word != 0; word &= word - 1) ++count;
          return count;
        });
  }

 private:
  Array<Exec, Word> slots_;
  Array<Exec, Word> bitmap_;
};

bool const is_registered = for_each_space([](auto space) {
  using Exec = typename decltype(space)::type;
  register_implementation<ArrayWithBits<Exec>>(
      make_registrations("floor-array", {"perfect-bits", "perfect-bits-ref"}));
  register_implementation<ArrayWithEmptyValue<Exec>>(
      make_registrations("floor-array", {"perfect-empty", "perfect-empty-ref"}));
});

}  // namespace
}  // namespace bench::core
