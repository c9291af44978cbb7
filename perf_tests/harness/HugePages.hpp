// Arrays on huge pages.
#ifndef KOHASH_BENCH_HARNESS_HUGE_PAGES_HPP
#define KOHASH_BENCH_HARNESS_HUGE_PAGES_HPP

#include <cstddef>
#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

#include "harness/Spaces.hpp"

namespace bench {

/// Allocates an uninitialized array. On the host it requests huge pages, as Kohash's tables do.
template <class Exec, class T>
Array<Exec, T> allocate_huge_pages(std::size_t size) {
  auto array = allocate<Exec, T>(size);
#ifdef __linux__
  constexpr std::size_t page = std::size_t{2} << 20U;
  void* begin = array.data();
  std::size_t bytes = size * sizeof(T);
  if (!is_gpu<Exec> && std::align(page, page, begin, bytes) != nullptr) {
    madvise(begin, bytes / page * page, MADV_HUGEPAGE);
  }
#endif
  return array;
}

}  // namespace bench

#endif
