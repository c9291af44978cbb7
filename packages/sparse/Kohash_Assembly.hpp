#ifndef KOHASH_ASSEMBLY_HPP
#define KOHASH_ASSEMBLY_HPP

#include <Kokkos_Core.hpp>
// Older versions of this header need Kokkos_Core.hpp before them.
#include <KokkosSparse_CrsMatrix.hpp>

#include "Kohash_AssemblyRef.hpp"
#include "impl/Kohash_SparseAdd.hpp"
#include "impl/Kohash_SparseFilter.hpp"
#include "impl/Kohash_SparseIds.hpp"

namespace Kohash {

/// A KokkosSparse::CrsMatrix with sorted rows, built from unsorted triples with duplicates; its id
/// maps; and the value index of each triple. Copies are shallow, as of a View. See docs/sparse.md.
template <class Matrix, class GlobalId = std::int64_t>
class Assembly {
  static_assert(std::is_integral_v<GlobalId>, "Kohash::Assembly: GlobalId must be an integer type");

 public:
  using matrix_type = Matrix;
  using memory_space = typename Matrix::values_type::memory_space;
  using index_type = Index<GlobalId, int, memory_space>;
  using ref_type = AssemblyRef<Matrix, GlobalId>;

  Assembly() = default;

  /// The pattern of the pairs (rows(i), columns(i)), with values of zero. Fences exec. The options,
  /// in any order, are InOrder, SkipNegativeIds, and either LocalIds or two index_types: the first
  /// for the rows, the second for the columns. By default rows and columns share a new Index.
  template <class Exec, class Rows, class Columns, class... Options>
  Assembly(Exec const& exec, Rows const& rows, Columns const& columns, Options const&... options)
      : skips_negative_ids_(Impl::Sparse::option_count<SkipNegativeIds, Options...> != 0) {
    Support::ProfilingRegion const region("Kohash::Assembly");
    using namespace Impl::Sparse;
    constexpr std::size_t numbering_count =
        option_count<index_type, Options...> + 2 * option_count<LocalIds, Options...>;
    static_assert(
        (numbering_count == 0 || numbering_count == 2) && option_count<InOrder, Options...> <= 1 &&
            option_count<InOrder, Options...> + option_count<SkipNegativeIds, Options...> +
                    option_count<index_type, Options...> + option_count<LocalIds, Options...> ==
                sizeof...(Options),
        "Kohash::Assembly: the options are InOrder{}, SkipNegativeIds{}, and either LocalIds{} or "
        "two of Assembly::index_type");
    int const triple_count = count_triples<Exec>("Assembly", rows, columns);
    if constexpr (option_count<SkipNegativeIds, Options...> != 0) {
      auto const kept = remove_negative_ids<memory_space>(exec, rows, columns);
      build_from_ids(exec, kept.rows, kept.columns, kept.input_indices, options...);
      restore_input_indices(exec, pattern_.entries, kept.input_indices.data());
    } else {
      build_from_ids(exec, rows, columns, {}, options...);
    }
    triple_count_ = triple_count;
  }

  Matrix const& matrix() const { return matrix_; }

  /// Global id to local id; their `keys(exec)` is the inverse map. Not allocated with LocalIds.
  index_type const& row_index() const { return row_index_; }
  index_type const& column_index() const { return column_index_; }

  /// Sets every value to zero. Asynchronous.
  template <class Exec>
  void zero(Exec const& exec) const {
    Support::ProfilingRegion const region("Kohash::Assembly::zero");
    Impl::Sparse::check_vector<Exec, typename Matrix::values_type>();
    Impl::Sparse::fill_array(exec, static_cast<int>(matrix_.nnz()), matrix_.values.data(),
                             typename Matrix::non_const_value_type{});
  }

  /// Adds values(i) to the entry of pair i of the constructor, in the order of i. Asynchronous.
  template <class Exec, class Values, class... Order>
  auto add(Exec const& exec, Values const& values, Order... /*order*/) const
      -> std::enable_if_t<sizeof...(Order) <= 1> {
    Support::ProfilingRegion const region("Kohash::Assembly::add");
    static_assert((std::is_same_v<Order, InOrder> && ...),
                  "Kohash::Assembly::add: only InOrder{} may follow the values");
    check_values<Exec>(values, triple_count_);
    Impl::Sparse::add_values(exec, pattern_, values, matrix_.values.data());
  }

  /// Adds any triples that lie in the pattern, in their order. If one does not, it throws and adds
  /// nothing. Fences exec.
  template <class Exec, class Rows, class Columns, class Values, class... Options>
  void add(Exec const& exec, Rows const& rows, Columns const& columns, Values const& values,
           Options... /*options*/) const {
    Support::ProfilingRegion const region("Kohash::Assembly::add");
    using namespace Impl::Sparse;
    constexpr std::size_t skip_count = option_count<SkipNegativeIds, Options...>;
    static_assert(option_count<InOrder, Options...> + skip_count == sizeof...(Options),
                  "Kohash::Assembly::add: the options are InOrder{} and SkipNegativeIds{}");
    check_values<Exec>(values, count_triples<Exec>("Assembly::add", rows, columns));
    add_triples<GlobalId>(exec, ref(exec), rows, columns, values, matrix_.values,
                          skips_negative_ids_ || skip_count != 0);
  }

  /// A new View with the index into matrix().values of each pair of the constructor. Asynchronous.
  template <class Exec>
  Kokkos::View<int*, memory_space> places(Exec const& exec) const {
    Support::ProfilingRegion const region("Kohash::Assembly::places");
    Impl::Sparse::check_vector<Exec, typename Matrix::values_type>();
    return Impl::Sparse::get_value_indices(exec, pattern_, triple_count_);
  }

  /// For kernels on exec. If exec has one thread, the ref uses no atomics.
  template <class Exec>
  ref_type ref(Exec const& exec) const {
    ref_type result;
    result.row_map_ = matrix_.graph.row_map;
    result.entries_ = matrix_.graph.entries;
    result.values_ = matrix_.values;
    result.row_count_ = static_cast<int>(matrix_.numRows());
    result.column_count_ = static_cast<int>(matrix_.numCols());
    result.is_single_threaded_ = exec.concurrency() == 1;
    result.skips_negative_ids_ = skips_negative_ids_;
    result.shares_index_ = shares_index_;
    result.has_id_maps_ = row_index_.is_allocated();
    if (result.has_id_maps_) {
      result.row_ids_ = row_index_.const_ref();
      result.column_ids_ = column_index_.const_ref();
    }
    return result;
  }

 private:
  template <class Exec, class Rows, class Columns>
  static int count_triples(char const* call, Rows const& rows, Columns const& columns) {
    Impl::Sparse::check_vector<Exec, typename Matrix::values_type>();
    Impl::Sparse::check_integer_vector<Exec, Rows>();
    Impl::Sparse::check_integer_vector<Exec, Columns>();
    static_assert(sizeof(typename Rows::value_type) <= sizeof(GlobalId) &&
                      sizeof(typename Columns::value_type) <= sizeof(GlobalId),
                  "Kohash::Assembly: the ids must be no wider than GlobalId");
    Impl::Sparse::check_extent(call, "columns", columns.extent(0), rows.extent(0));
    return Impl::Sparse::check_count(call, "rows.extent(0)", rows.extent(0));
  }

  template <class Exec, class Values>
  static void check_values(Values const& values, std::size_t triple_count) {
    Impl::Sparse::check_vector<Exec, typename Matrix::values_type>();
    Impl::Sparse::check_vector<Exec, Values>();
    Support::check_value_conversion<typename Values::value_type,
                                    typename Matrix::non_const_value_type>();
    Impl::Sparse::check_extent("Assembly::add", "values", values.extent(0), triple_count);
  }

  /// `input_indices` is empty unless the triples have been filtered.
  template <class Exec, class Rows, class Columns, class... Options>
  void build_from_ids(Exec const& exec, Rows const& rows, Columns const& columns,
                      [[maybe_unused]] Kokkos::View<int*, memory_space> const& input_indices,
                      Options const&... options) {
    using namespace Impl::Sparse;
    if constexpr (option_count<LocalIds, Options...> != 0) {
      build_from_local_ids(exec, rows, columns, input_indices,
                           std::get<0>(select_options<LocalIds>(options...)));
    } else {
      if constexpr (option_count<index_type, Options...> != 0) {
        std::tie(row_index_, column_index_) = select_options<index_type>(options...);
      } else {
        row_index_ = column_index_ = index_type(exec, "sparse::ids");
        shares_index_ = true;
      }
      if constexpr (option_count<InOrder, Options...> != 0)
        build_from_global_ids(exec, rows, columns, InOrder{});
      else
        build_from_global_ids(exec, rows, columns);
    }
  }

  template <class Exec, class Rows, class Columns>
  void build_from_local_ids(Exec const& exec, Rows const& rows, Columns const& columns,
                            Kokkos::View<int*, memory_space> const& input_indices, LocalIds size) {
    using namespace Impl::Sparse;
    int const row_count = check_count("Assembly", "LocalIds::rows", size.rows);
    int const column_count = check_count("Assembly", "LocalIds::columns", size.columns);
    FirstError<memory_space> const error(exec);
    using CheckedTriplets =
        CooTriplets<CheckedIds<Rows, memory_space>, CheckedIds<Columns, memory_space>>;
    auto const grouped = group_coo_entries<memory_space>(
        exec, static_cast<int>(rows.extent(0)), row_count,
        CheckedTriplets{{rows, row_count, error}, {columns, column_count, error}});
    error.throw_if_any(exec, "Assembly", [&](int i) {
      int const triple = input_indices.extent(0) != 0 ? read_element(exec, input_indices, i) : i;
      return "triple " + std::to_string(triple) + " has " + describe_ids(exec, rows, columns, i) +
             ", outside LocalIds{" + std::to_string(row_count) + ", " +
             std::to_string(column_count) + "}";
    });
    build_matrix(exec, grouped, row_count, column_count);
  }

  template <class Exec, class Rows, class Columns, class... Order>
  void build_from_global_ids(Exec const& exec, Rows const& rows, Columns const& columns,
                             Order... order) {
    using namespace Impl::Sparse;
    int const triple_count = static_cast<int>(rows.extent(0));
    if (!row_index_.is_allocated() || !column_index_.is_allocated())
      throw Error("Assembly",
                  "row_index or column_index is default-constructed; construct it with an "
                  "execution space and a label");
    auto row_ids = number_ids(exec, row_index_, rows, order...);
    int const row_count = check_count("Assembly", "the size of row_index", row_index_.size(exec));
    auto column_ids = number_ids(exec, column_index_, columns, order...);
    int const column_count =
        check_count("Assembly", "the size of column_index", column_index_.size(exec));
    auto const grouped = group_coo_entries<memory_space>(
        exec, triple_count, row_count,
        CooTriplets<NumberedIds, NumberedIds>{{row_ids.data()}, {column_ids.data()}});
    wait_for(exec);
    row_ids = column_ids = {};
    build_matrix(exec, grouped, row_count, column_count);
  }

  template <class Exec, class Grouped>
  void build_matrix(Exec const& exec, Grouped const& grouped, int row_count, int column_count) {
    using namespace Impl::Sparse;
    auto const [graph, pattern] =
        build_pattern<typename Matrix::StaticCrsGraphType>(exec, grouped, row_count, column_count);
    pattern_ = pattern;
    matrix_ = make_matrix<Matrix>(
        graph, column_count,
        allocate_view<typename Matrix::values_type>(exec, "values", graph.entries.extent(0)));
    zero(exec);
    Support::wait_for(exec);
  }

  Matrix matrix_;
  index_type row_index_;
  index_type column_index_;
  bool shares_index_ = false;
  bool skips_negative_ids_ = false;
  int triple_count_ = 0;  ///< including skipped triples
  Impl::Sparse::Pattern<memory_space> pattern_;
};

/// An Assembly of the pairs, with the values added. The options are those of its constructor.
template <class Matrix, class GlobalId = std::int64_t, class Exec, class Rows, class Columns,
          class Values, class... Options>
Assembly<Matrix, GlobalId> assemble(Exec const& exec, Rows const& rows, Columns const& columns,
                                    Values const& values, Options const&... options) {
  Support::ProfilingRegion const region("Kohash::assemble");
  Impl::Sparse::check_extent("assemble", "values", values.extent(0), rows.extent(0));
  Assembly<Matrix, GlobalId> assembly(exec, rows, columns, options...);
  assembly.add(exec, values);
  Support::wait_for(exec);
  return assembly;
}

}  // namespace Kohash

#endif
