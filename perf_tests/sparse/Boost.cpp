// Local ids for the peers, from Boost's flat map.
#include <boost/unordered/unordered_flat_map.hpp>

#include "harness/HugePages.hpp"
#include "harness/Keys.hpp"
#include "sparse/Jobs.hpp"

namespace bench::sparse {
namespace {

/// One thread numbers the rows, and all then look the columns up.
template <class Exec>
Renumbered<Exec> renumber(GlobalTriples<Exec> const& global) {
  std::size_t const n = global.values.size();
  Renumbered<Exec> local{{global.order, allocate_huge_pages<Exec, int>(n),
                          allocate_huge_pages<Exec, int>(n), global.values},
                         allocate<Exec, std::int64_t>(global.order)};
  boost::unordered_flat_map<std::uint64_t, int, CheapHash> map;
  map.reserve(global.order);
  for (std::size_t i = 0; i < n; ++i) {
    auto const [entry, is_new] = map.try_emplace(global.rows(i), static_cast<int>(map.size()));
    if (is_new) local.ids(entry->second) = global.rows(i);
    local.triples.rows(i) = entry->second;
  }
  for_each_index<Exec>(
      n, [&](std::size_t i) { local.triples.columns(i) = map.find(global.columns(i))->second; });
  return local;
}

bool const is_registered = for_each_space([](auto space) {
  add_job("assemble", "boost-flat", renumber<typename decltype(space)::type>);
});

}  // namespace
}  // namespace bench::sparse
