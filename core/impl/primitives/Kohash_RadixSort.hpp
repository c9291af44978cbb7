// A stable least-significant-digit radix sort with 8-bit digits. It moves 64-bit words with an
// item's index in the low bits and its sort key above, so that each pass reads memory sequentially.
#ifndef KOHASH_RADIXSORT_HPP
#define KOHASH_RADIXSORT_HPP

#include <utility>

#include "../platform/Kohash_Buffer.hpp"
#include "../platform/Kohash_DeviceLimits.hpp"
#include "Kohash_CountingSort.hpp"

#if KOHASH_HAS_GPU
#include "Kohash_TeamCountingSort.hpp"
#endif

namespace Kohash::Impl {

/// The number of significant bytes in `value`.
inline U32 count_digits(U64 value) { return static_cast<U32>(ceil_div(bit_width(value), 8)); }

struct GetDigit {
  U64 const* words;
  U32 shift;
  KOHASH_FAST_PATH U64 operator()(U64 i) const { return words[i] >> shift & 0xFF; }
};

struct CopyWord {
  U64 const* input;
  U64* output;
  KOHASH_FAST_PATH void operator()(U64 i, U64 position) const { output[position] = input[i]; }
};

/// Sorts up to `capacity` words, one digit at a time.
template <class Exec>
class WordSort {
 public:
  template <class Memory>
  WordSort(Exec const& exec, std::string const& label, Buffer<Memory>& workspace, U64 capacity)
      : exec_(exec),
        label_(label),
        words_(workspace.template reuse<U64>(exec, label, bytes(exec, capacity) / sizeof(U64))),
        output_(words_ + capacity),
        team_counters_(output_ + capacity) {}

  /// The size of the workspace.
  static U64 bytes(Exec const& /*exec*/, U64 capacity) {
    U64 word_count = 2 * capacity;
#if KOHASH_HAS_GPU
    if (!is_cpu<Exec>) word_count += TeamSortPass::get_max_counter_count(capacity);
#endif
    return word_count * sizeof(U64);
  }

  /// Each sort_by_digit changes this pointer.
  U64* words() const { return words_; }

  /// Sorts the first word_count words stably by the byte that starts at bit `shift`.
  void sort_by_digit(U64 word_count, U32 shift) {
    U64* const input = words_;
    std::swap(words_, output_);
#if KOHASH_HAS_GPU
    if constexpr (!is_cpu<Exec>)
      if (try_sort_in_teams(exec_, {input, word_count, shift, team_counters_}, words_)) return;
#endif
    counting_sort(exec_, label_, worker_counters_, word_count, 256, static_cast<U64*>(nullptr),
                  GetDigit{input, shift}, CopyWord{input, words_});
    wait_for(exec_);  // worker_counters_ may be freed next
  }

 private:
  Exec const& exec_;
  std::string const& label_;
  U64* words_;
  U64* output_;
  U64* team_counters_;
  Buffer<typename Exec::memory_space> worker_counters_;
};

struct SortedItems {
  U64* words;
  U32 item_bits;
  bool has_complete_keys;  ///< if false, the words hold only the most significant digits

  KOHASH_FAST_PATH U64 item(U64 position) const {
    return words[position] & ((U64{1} << item_bits) - 1);
  }
  KOHASH_FAST_PATH U64 key(U64 position) const { return words[position] >> item_bits; }
};

/// Packs digit_count digits of each item's key into its word, and reduces the bits in which the
/// packed keys differ.
template <class GetKeyDigit>
struct PackDigitsKernel {
  SortedItems sorted;
  GetKeyDigit get_key_digit;
  U32 first_digit;
  U32 digit_count;

  KOHASH_FAST_PATH U64 pack_digits(U64 item) const {
    U64 key = 0;
    for (U32 digit = digit_count; digit-- > 0;)
      key = key << 8 | get_key_digit(item, first_digit + digit);
    return key;
  }

  KOKKOS_FUNCTION void operator()(U64 position, U64& differing_bits) const {
    U64 const item = first_digit == 0 ? position : sorted.item(position);
    U64 const key = pack_digits(item);
    sorted.words[position] = key << sorted.item_bits | item;
    differing_bits |= key ^ pack_digits(0);
  }
};

/// Sorts the items 0 ... item_count-1 by the bytes get_key_digit(item, digit), of which digit 0 is
/// the least significant. The result points into `workspace`, and is ordered with later work on
/// exec.
template <class Exec, class Memory, class GetKeyDigit>
SortedItems sort_stably(Exec const& exec, std::string const& label, Buffer<Memory>& workspace,
                        U64 item_count, U32 digit_count, GetKeyDigit const& get_key_digit) {
  WordSort<Exec> sort(exec, label, workspace, item_count);
  U32 const item_bits = bit_width(item_count);
  U32 const digits_per_word = (64 - item_bits) / 8;
  auto const get_result = [&] {
    return SortedItems{sort.words(), item_bits, digit_count <= digits_per_word};
  };
  for (U32 first = 0; first < max(digit_count, 1U); first += digits_per_word) {
    U64 differing_bits = 0;
    Kokkos::parallel_reduce(
        "Kohash::pack_digits", Range<Exec>(exec, 0, item_count),
        PackDigitsKernel<GetKeyDigit>{get_result(), get_key_digit, first,
                                      min(digits_per_word, digit_count - first)},
        Kokkos::BOr<U64>(differing_bits));
    wait_for(exec);
    for (U32 shift = item_bits; differing_bits != 0; differing_bits >>= 8, shift += 8)
      if (differing_bits % 256 != 0) sort.sort_by_digit(item_count, shift);
  }
  return get_result();
}

}  // namespace Kohash::Impl

#endif
