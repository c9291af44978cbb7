// The atom map of a molecular dynamics code, after atoms have migrated: it is cleared and refilled
// with the global tag of each local atom, and then translates the tags of the bonded atoms.
#ifndef KOHASH_BENCH_PORTS_ATOMMAP_HPP
#define KOHASH_BENCH_PORTS_ATOMMAP_HPP

#include "ports/Tables.hpp"

namespace bench::ports {

/// Each molecule has 3 atoms with consecutive tags. This process has a random eighth of them.
template <class Exec>
class AtomMap {
 public:
  static constexpr std::size_t molecule_count = is_gpu<Exec> ? 3'000'000 : 330'000;
  static constexpr std::size_t item_count = 3 * molecule_count;

  template <template <class, class, class> class Table>
  struct Solver {
    AtomMap const& problem;
    Table<int, int, Exec> map{item_count};
    void run() { problem.rebuild(map); }
  };

  template <class Map>
  void rebuild(Map& map) const {
    auto const tags = tags_;
    auto const bonded_tags = bonded_tags_;
    auto const bonded_atoms = bonded_atoms_;
    map.clear();
    for_each_index<Exec>(
        item_count,
        KOKKOS_LAMBDA(std::size_t atom) { map.insert(tags(atom), static_cast<int>(atom)); });
    for_each_index<Exec>(
        item_count, KOKKOS_LAMBDA(std::size_t atom) {
          for (std::size_t bond = atom; bond < 2 * item_count; bond += item_count)
            bonded_atoms(bond) = find_value(map, bonded_tags(bond));
        });
  }

  bool check() const { return check_and_reset<Exec>(bonded_atoms_, expected_); }

 private:
  static int get_tag(std::size_t atom) {
    static Shuffle const molecules(8 * molecule_count, 0);
    return static_cast<int>(1 + 3 * molecules(atom / 3) + atom % 3);
  }
  static int get_bonded_atom(std::size_t bond) {
    std::size_t const atom = bond % item_count;
    return static_cast<int>(atom / 3 * 3 + (atom + 1 + bond / item_count) % 3);
  }
  static int get_bonded_tag(std::size_t bond) { return get_tag(get_bonded_atom(bond)); }

  Array<Exec, int> tags_ = generate<Exec, int>(item_count, get_tag);
  Array<Exec, int> bonded_tags_ = generate<Exec, int>(2 * item_count, get_bonded_tag);
  Array<Exec, int> bonded_atoms_ = allocate<Exec, int>(2 * item_count);
  Array<Exec, int> expected_ = generate<Exec, int>(2 * item_count, get_bonded_atom);
};

}  // namespace bench::ports

#endif
