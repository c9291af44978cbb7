// Tables in your own OpenCL kernels: their source, their buffer, and a short way to run a kernel.
#ifndef KOHASH_OPENCLKERNEL_HPP
#define KOHASH_OPENCLKERNEL_HPP

#include "impl/codegen/Kohash_OpenCLPrograms.hpp"
#include "impl/table/Kohash_OpenCLIndex.hpp"

namespace Kohash {

namespace Impl {

template <class Key, class Value, class Hasher, class Op>
std::string make_table_user_source(TableState<Key, Value, Hasher, OpenCLSpace> const* /*type*/,
                                   std::string const& prefix, Op const& op, bool is_writable,
                                   bool for_hash_factory) {
  using T = Element<Value>;
  if constexpr (!std::is_same_v<Op, Sum>) check_operation<T, Op>();
  return make_user_source(prefix,
                          get_table_definitions<Key, Value, Hasher>() +
                              get_argument_definitions<Key, Value>() +
                              make_operation_definitions<T>(op),
                          is_writable, for_hash_factory);
}

template <class Table>
using StateOf = std::remove_reference_t<decltype(Access::get_state(std::declval<Table const&>()))>;

template <class Table>
inline constexpr bool is_index = false;
template <class Key, class Id, class Space, class Hasher>
inline constexpr bool is_index<Index<Key, Id, Space, Hasher>> = true;

}  // namespace Impl

/// The OpenCL C source of the functions on one type of table, whose names all start with `prefix`.
/// `accumulate` uses `op`. It needs no build options, and several sources may be concatenated.
template <class Table, class Op = Sum>
std::string opencl_source(std::string const& prefix, Op const& op = {}) {
  return Impl::make_table_user_source(static_cast<Impl::StateOf<Table> const*>(nullptr), prefix, op,
                                      !Impl::is_index<std::remove_cv_t<Table>>, false);
}

/// Only the functions that read, for kernels during which nothing updates the table. They need no
/// atomic operation.
template <class Table>
std::string opencl_const_source(std::string const& prefix) {
  return Impl::make_table_user_source(static_cast<Impl::StateOf<Table> const*>(nullptr), prefix,
                                      Sum{}, false, false);
}

/// opencl_source for a Map, with HashFactory's constants, device functions and Range kernels.
template <class Key, class Value>
std::string hash_factory_source(std::string const& prefix) {
  using State = Impl::TableState<Key, Value, Hash<Key>, OpenCLSpace>;
  return Impl::make_table_user_source(static_cast<State const*>(nullptr), prefix, Sum{}, true,
                                      true);
}

/// Returns and resets the table's counts of failed inserts. Clearing or growing the table also
/// resets them. Fences the queue.
template <class Table>
HashFactoryRefusals take_hash_factory_refusals(OpenCL const& exec, Table const& table) {
  auto const& state = Impl::Access::get_state(table);
  HashFactoryRefusals const none;
  HashFactoryRefusals counts;
  state.memory.read(exec, state.label, Impl::failed_insert_counts_offset, sizeof counts, &counts);
  if (counts.full != 0 || counts.invalid != 0)
    state.memory.write(exec, state.label, Impl::failed_insert_counts_offset, sizeof none, &none);
  return counts;
}

/// The table as an argument of those functions. The handle is not retained for the caller, and is
/// valid until a bulk update grows the table, or another call replaces its memory.
template <class Table>
cl_mem opencl_buffer(Table const& table) {
  auto& state = Impl::Access::get_state(table);
  if constexpr (!Impl::is_index<Table>) state.has_mutable_ref = true;
  return state.memory.handle();
}

/// The same handle, which serves kernels with any operation.
template <class Table, class Op>
cl_mem opencl_buffer(OpenCL const& /*exec*/, Table const& table, Op const& /*op*/) {
  static_assert(!Impl::is_index<Table>, "Kohash: an Index does not accumulate");
  return opencl_buffer(table);
}

/// One kernel of a source, which is built once for each context and device.
class OpenCLKernel {
 public:
  OpenCLKernel(OpenCL const& exec, std::string source, std::string name);
  /// `preamble`, such as a table's source, comes before the file's text.
  static OpenCLKernel from_file(OpenCL const& exec, std::string const& path,
                                std::string const& name, std::string const& preamble = "");

  /// Enqueues at least `items` work items, in whole work-groups. An argument is a table, an
  /// OpenCLBuffer, or what clSetKernelArg takes by value, such as a number or a cl_mem.
  template <class... Arguments>
  void run(OpenCL const& exec, std::size_t items, Arguments const&... arguments) const {
    enqueue(exec, items, {make_argument(arguments)...});
  }

 private:
  template <class T>
  Impl::KernelArgument make_argument(T const& input) const {
    if constexpr (Impl::is_opencl_buffer<T>) {
      if (input.offset() != 0)
        throw Error(
            name_, "run: an argument is a slice with offset() = " + std::to_string(input.offset()) +
                       "; pass the whole buffer, and the offset as another argument");
      return {&input.impl_memory(), nullptr, 0};
    } else if constexpr (std::is_trivially_destructible_v<T>) {
      // NOLINTNEXTLINE(bugprone-sizeof-expression): a cl_mem
      return {nullptr, static_cast<void const*>(&input), sizeof(T)};
    } else {
      opencl_buffer(input);
      return {&Impl::Access::get_state(input).memory, nullptr, 0};
    }
  }

  void enqueue(OpenCL const& exec, std::size_t items,
               std::vector<Impl::KernelArgument> const& arguments) const;

  std::string source_;
  std::string name_;
};

}  // namespace Kohash

#endif
