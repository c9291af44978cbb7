// The random gather that is the lower bound of a find.
#ifndef KOHASH_BENCH_CORE_GATHER_HPP
#define KOHASH_BENCH_CORE_GATHER_HPP

#include "core/Operations.hpp"
#include "harness/Allocations.hpp"
#include "harness/HugePages.hpp"

namespace bench::core {

/// The floor of a find: one read at a hashed index. A host thread reads a word and prefetches; a
/// GPU thread reads a 32-byte sector.
template <class Table>
struct Gather {
  using Exec = typename Table::Exec;
  using Value = typename Table::Value;
  using Keys = typename Table::Keys;
  using Found = typename Table::Found;

  static constexpr std::size_t block_words = is_gpu<Exec> ? 32 / sizeof(Value) : 1;
  struct alignas(block_words * sizeof(Value)) Block {
    Value words[block_words];
  };
  using Blocks = Array<Exec, Block>;

  KOKKOS_FUNCTION static std::uint64_t get_block_index(typename Table::Key const& key,
                                                       std::size_t blocks) {
    return reduce_to_range(CheapHash{}(key), blocks);
  }

  /// Every word of a block holds the block's index.
  static Blocks make(std::size_t bytes) {
    auto blocks = allocate_huge_pages<Exec, Block>(bytes / sizeof(Block));
    for_each_index<Exec>(
        blocks.size(), KOKKOS_LAMBDA(std::size_t i) {
          for (auto& word : blocks(i).words) word = static_cast<Value>(i);
        });
    return blocks;
  }

  static void run_on_gpu(Blocks const& blocks, Keys const& keys, Found const& found) {
    for_each_index<Exec>(
        keys.size(), KOKKOS_LAMBDA(std::size_t i) {
          Block const block = blocks(get_block_index(keys(i), blocks.size()));
          Value all = 0;
          for (auto const word : block.words) all |= word;
          found(i) = all;
        });
  }

  static void run_on_host(Blocks const& blocks, Keys const& keys, Found const& found) {
    for_each_thread_range<Exec>(keys.size(), [&](std::size_t begin, std::size_t end) {
      constexpr std::size_t prefetch_distance = 64;
      auto const* const key = keys.data();
      Block const* const block = blocks.data();
      Value* const out = found.data();
      std::size_t const count = blocks.size();
      for (auto i = begin; i < end; ++i) {
        if (i + prefetch_distance < end)
          __builtin_prefetch(block + get_block_index(key[i + prefetch_distance], count), 0, 2);
        out[i] = block[get_block_index(key[i], count)].words[0];
      }
    });
  }

  static bool check(std::size_t blocks, Keys const& keys, Found const& found) {
    return 0 == parallel_sum<Exec>(
                    keys.size(), KOKKOS_LAMBDA(std::size_t i) {
                      bool const differs = found(i) != get_block_index(keys(i), blocks);
                      found(i) = missing_value<Value>;
                      return differs ? 1U : 0U;
                    });
  }
};

/// Times the gather over as many bytes as Kohash's table takes, for the hits of this family.
template <class Table>
void time_gather(Session& session, std::string const& family, std::string const& name,
                 Workload<Table> const& work) {
  using Exec = typename Table::Exec;
  using Floor = Gather<Table>;
  ResultId const result_id{family + "/hit/" + name, "floor-gather"};
  if (!session.is_selected(result_id)) return;

  auto const table = track_allocations([&] { make_kohash_table<Table>(family, work.config); });
  auto const blocks = Floor::make(static_cast<std::size_t>(table.peak_bytes));
  auto const found =
      allocate<Exec, typename Table::Value>(get_find_batch_size<Exec>(session, work.size()));
  SliceCursor batch(work.hits.size(), found.size());
  auto const run = [&] {
    if constexpr (is_gpu<Exec>) {
      Floor::run_on_gpu(blocks, batch.get_slice(work.hits), found);
    } else {
      Floor::run_on_host(blocks, batch.get_slice(work.hits), found);
    }
  };
  session.measure({result_id},
                  {found.size(), [&] { batch.advance(); }, run,
                   [&] { return Floor::check(blocks.size(), batch.get_slice(work.hits), found); }});
}

}  // namespace bench::core

#endif
