// The Morton keys of the cells' lowest corners, radix sorted, and a binary search. Searches come in
// sorted order, and start with doubling steps from a nearby cell.
#include <algorithm>
#include <cmath>

#include "harness/HugePages.hpp"
#include "keyed/RadixSort.hpp"
#include "spatial/Jobs.hpp"

namespace bench::spatial {
namespace {

/// Inserts dim - 1 zeros above each bit.
template <int dim>
std::uint64_t spread_bits(std::uint64_t x) {
  if constexpr (dim == 2) {
    x = (x | x << 16U) & 0x0000FFFF0000FFFF;
    x = (x | x << 8U) & 0x00FF00FF00FF00FF;
    x = (x | x << 4U) & 0x0F0F0F0F0F0F0F0F;
    x = (x | x << 2U) & 0x3333333333333333;
    return (x | x << 1U) & 0x5555555555555555;
  } else {
    x = (x | x << 32U) & 0x001F00000000FFFF;
    x = (x | x << 16U) & 0x001F0000FF0000FF;
    x = (x | x << 8U) & 0x100F00F00F00F00F;
    x = (x | x << 4U) & 0x10C30C30C30C30C3;
    return (x | x << 2U) & 0x1249249249249249;
  }
}

template <class Base, class Key>
class SortedCells {
  using Exec = typename Base::Exec;
  static constexpr int dim = Base::dim;

 public:
  struct Item {
    Key key;
    std::uint32_t cell : 27;
    std::uint32_t shift : 5;  ///< levels below this cell's

    Key span() const { return Key{1} << dim * shift; }
  };

  explicit SortedCells(std::size_t cell_count)
      : items_(allocate_huge_pages<Exec, Item>(cell_count)),
        scratch_(allocate_huge_pages<Exec, Item>(cell_count)) {}

  void sort(typename Base::Mesh const& mesh) {
    for_each_index<Exec>(items_.size(), [&](std::size_t cell) {
      std::uint32_t const shift = mesh.grid.max_level() - mesh.levels(cell);
      std::uint64_t key = 0;
      for (int axis = 0; axis < dim; ++axis)
        key |= spread_bits<dim>(mesh.coordinates(cell, axis)) << axis;
      items_(cell) = {Key(key << dim * shift), std::uint32_t(cell) & 0x7FFFFFF, shift & 31};
    });
    auto const width = double(mesh.grid.extent(0, mesh.grid.max_level()));
    keyed::radix_sort<Exec>(items_, scratch_, dim * unsigned(std::ceil(std::log2(width))));
  }

  Item const& operator[](std::size_t i) const { return items_(i); }
  std::size_t size() const { return items_.size(); }

  /// The position of the cell that contains the point.
  std::size_t find(Key point, std::size_t hint) const {
    std::size_t low = hint;
    std::size_t high = hint + 1;
    for (std::size_t step = 1; items_(low).key > point; step *= 2)
      high = std::exchange(low, low - std::min(low, step));
    for (std::size_t step = 1; high < size() && items_(high).key <= point; step *= 2)
      low = std::exchange(high, std::min(size(), high + step));
    for (std::size_t length = high - low; length > 1; length -= length / 2)
      low += items_(low + length / 2).key <= point ? length / 2 : 0;
    return low;
  }

 private:
  Array<Exec, Item> items_;
  Array<Exec, Item> scratch_;
};

template <class Base, class Key>
class Morton : public Base {
  using Exec = typename Base::Exec;
  static constexpr int dim = Base::dim;

 public:
  explicit Morton(typename Base::Config const& input)
      : Base(input), source_(input.source_values.size()), target_(input.target_values.size()) {}

  void find_neighbours() override {
    auto const& grid = this->config.source.grid;
    auto const last = Key(spread_bits<dim>(grid.extent(0, grid.max_level()) - 1));
    source_.sort(this->config.source);
    for_each_thread_range<Exec>(source_.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        auto const item = source_[i];
        for (int axis = 0; axis < dim; ++axis) {
          auto const bits = Key(spread_bits<dim>(dim == 2 ? 0xFFFFFFFF : 0x1FFFFF) << axis);
          Key const other_axes = item.key & ~bits;
          Key const low = item.key & bits;
          Key const high = (item.key | (item.span() - 1)) & bits;
          auto const find_cell = [&](Key axis_bits) {
            return source_[source_.find(axis_bits | other_axes, i)].cell;
          };
          int* const sides = &this->config.neighbours(item.cell, 2 * axis);
          sides[0] = low == 0 ? item.cell : find_cell((low - 1) & bits);
          sides[1] = high == last << axis ? item.cell : find_cell(((high | ~bits) + 1) & bits);
        }
      }
    });
  }

  void remap() override {
    source_.sort(this->config.source);
    target_.sort(this->config.target);
    auto const& source_values = this->config.source_values;
    for_each_thread_range<Exec>(target_.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t t = begin, s = 0; t < end; ++t) {
        auto const target = target_[t];
        s = source_.find(target.key, s);
        double mean = source_values(source_[s].cell);
        if (source_[s].shift < target.shift) {
          mean *= double(source_[s].span());
          for (; s + 1 < source_.size() && source_[s + 1].key - target.key < target.span(); ++s)
            mean += source_values(source_[s + 1].cell) * double(source_[s + 1].span());
          mean /= double(target.span());
        }
        this->config.target_values(target.cell) = mean;
      }
    });
  }

 private:
  SortedCells<Base, Key> source_;
  SortedCells<Base, Key> target_;
};

bool const added = for_each_amr_job([](auto job) {
  using Base = typename decltype(job)::type;
  // Keys of 32 bits, where they are enough, halve the sort.
  auto const make = [](typename Base::Config const& config) -> std::unique_ptr<Base> {
    auto const& grid = config.source.grid;
    if (grid.extent(0, grid.max_level()) <= 1 << 32 / Base::dim)
      return std::make_unique<Morton<Base, std::uint32_t>>(config);
    return std::make_unique<Morton<Base, std::uint64_t>>(config);
  };
  get_implementations<Base>().push_back(
      {make_registrations("Morton", {"neighbours", "remap"}), "", make});
});

}  // namespace
}  // namespace bench::spatial
