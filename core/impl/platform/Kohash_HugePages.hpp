// Page advice for host allocations.
#ifndef KOHASH_HUGEPAGES_HPP
#define KOHASH_HUGEPAGES_HPP

#include "Kohash_BitOps.hpp"

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace Kohash::Impl {

/// Requests transparent huge pages, which Kokkos does not, and prefaults the base pages before and
/// after them, which costs half as much as a page fault for each. Call it before the first write.
template <class MemorySpace>
void advise_huge_pages([[maybe_unused]] Byte* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  if constexpr (std::is_same_v<MemorySpace, Kokkos::HostSpace>) {
    constexpr U64 huge_page_bytes = U64{2} << 20;
    constexpr U64 min_advised_bytes = U64{32} << 10;
    auto const address = reinterpret_cast<std::uintptr_t>(memory);
    // Advises the whole pages between two offsets, and returns their offsets.
    auto const advise_pages = [&](U64 min_offset, U64 max_offset, U64 page_bytes, int advice) {
      U64 const begin = min<U64>(round_up(address + min_offset, page_bytes) - address, max_offset);
      U64 const end = begin + (max_offset - begin) / page_bytes * page_bytes;
      if (end - begin >= min_advised_bytes) madvise(memory + begin, end - begin, advice);
      return Kokkos::pair<U64, U64>(begin, end);
    };
    [[maybe_unused]] auto const huge_range = advise_pages(0, bytes, huge_page_bytes, MADV_HUGEPAGE);
#ifdef MADV_POPULATE_WRITE
    auto const base_page_bytes = static_cast<U64>(sysconf(_SC_PAGESIZE));
    advise_pages(0, huge_range.first, base_page_bytes, MADV_POPULATE_WRITE);
    advise_pages(huge_range.second, bytes, base_page_bytes, MADV_POPULATE_WRITE);
#endif
  }
#endif
}

}  // namespace Kohash::Impl

#endif
