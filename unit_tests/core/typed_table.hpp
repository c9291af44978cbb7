// AnyTable over one type of Map or Set. Each type costs seconds to compile.
#ifndef KOHASH_TEST_TYPED_TABLE_HPP
#define KOHASH_TEST_TYPED_TABLE_HPP

#include "numbered.hpp"
#ifdef KOHASH_TEST_OPENCL
#include "opencl/device_kernels.hpp"
#else
#include "ref_kernels.hpp"
#endif

namespace KohashTest {

template <class Table>
class TypedTable final : public AnyTable {
  using Key = typename Table::key_type;
  using Value = typename ValuesOf<Table>::type;
  static constexpr bool is_map = ValuesOf<Table>::exist;

 public:
  explicit TypedTable(Table table) : table_(std::move(table)) {}

  static std::unique_ptr<AnyTable> make(TableConfig const& config) {
    auto const make_with_options = [&](auto... options) {
      return std::make_unique<TypedTable>(Table(Exec{}, "table", config.capacity, options...));
    };
    if constexpr (std::is_integral_v<Key>) {
      Kohash::KeyRange const range{config.first, config.last};
      if (config.hashing == Hashing::Bitmap)
        return config.forced ? make_with_options(range, Kohash::Perfect{})
                             : make_with_options(range);
      if constexpr (is_map) {
        Kohash::EmptyValue<Value> const empty{NumberedValue<Value>::make(empty_value)};
        if (config.hashing == Hashing::EmptyValue)
          return config.forced ? make_with_options(Kohash::Perfect{}, empty, range)
                               : make_with_options(range, empty);
      }
    }
    if (!config.grows) return make_with_options(Kohash::NoGrowth{});
    Kohash::Load const load{config.load};
    if (config.hashing == Hashing::Linear)
      return config.load == 0 ? make_with_options(Kohash::Linear{})
                              : make_with_options(load, Kohash::Linear{});
    return config.load == 0 ? make_with_options() : make_with_options(Kohash::Quadratic{}, load);
  }

  static double to_stored_value(double number) {
    return is_map ? NumberedValue<Value>::read(NumberedValue<Value>::make(number)) : 0;
  }

  void update(Operation operation, ApiKind api_kind, Ids const& ids,
              Numbers const& numbers) override {
    if (api_kind == ApiKind::Ref) {
      update_by_ref(operation, false, ids, numbers);
      return;
    }
    auto const keys = make_key_view(ids);
    auto const values = make_value_view(numbers);
    if (operation == Operation::Erase)
      table_.erase(Exec{}, keys);
    else if (api_kind == ApiKind::InOrder)
      store(operation, keys, values, Kohash::InOrder{});
    else
      store(operation, keys, values);
    Kokkos::fence();
  }

  std::vector<Status> try_update(Operation operation, Ids const& ids,
                                 Numbers const& numbers) override {
    return to_vector(update_by_ref(operation, true, ids, numbers));
  }

  Numbers find(ApiKind api_kind, Ids const& ids) override {
    auto const keys = make_key_view(ids);
    Value const missing = NumberedValue<Value>::make(absent_value);
    View<bool> const found("test", ids.size());
    View<Value> const values("test", ids.size());
    if (api_kind == ApiKind::Ref) {
      View<Value> const pointees("test", ids.size());
      kernels_.find(table_, missing, keys, found, values, pointees);
      EXPECT_TRUE(values_match(ids, read_numbers(pointees), read_numbers(values))) << "find_ptr";
    } else {
      table_.contains(Exec{}, keys, found);
      if constexpr (is_map) table_.find(Exec{}, keys, values, missing);
    }
    return check_against_flags(ids, to_vector(found), read_numbers(values));
  }

  Contents get_contents(ApiKind api_kind) override {
    if (api_kind == ApiKind::Ref) {
      View<bool> const valid("test", slots());
      View<Key> const keys("test", slots());
      View<Value> const values("test", slots());
      kernels_.read_slots(table_, valid, keys, values);
      return zip_entries(to_vector(valid), read_ids(keys), read_numbers(values));
    }
    auto const entries = table_.entries(Exec{});
    Numbers numbers(entries.keys.size());
    if constexpr (is_map) numbers = read_numbers(entries.values);
    return zip_entries(std::vector<bool>(numbers.size(), true), read_ids(entries.keys), numbers);
  }

  std::size_t size() const override { return table_.size(Exec{}); }
  std::size_t capacity() const override { return table_.capacity(); }
  std::size_t slots() const override { return table_.slots(); }
  std::size_t bytes() const override { return table_.bytes(); }
  Kohash::Kind kind() const override { return table_.kind(); }
  Kohash::Statistics statistics() const override { return table_.statistics(Exec{}); }
  void reserve(std::size_t n) override { table_.reserve(Exec{}, n); }
  void clear() override { table_.clear(Exec{}); }
  std::unique_ptr<AnyTable> make_shallow_copy() const override {
    return std::make_unique<TypedTable>(table_);
  }

  void copy_from(AnyTable const& source) override {
    Table const& from = static_cast<TypedTable const&>(source).table_;
    auto const mirror = Kohash::create_mirror_view(from);
    Kohash::deep_copy(Exec{}, mirror, from);
    Kohash::deep_copy(Exec{}, table_, mirror);
  }

 private:
  static View<Key> make_key_view(Ids const& ids) {
    return to_view(convert_all(ids, NumberedKey<Key>::make));
  }
  static View<Value> make_value_view(Numbers const& numbers) {
    return to_view(convert_all(numbers, NumberedValue<Value>::make));
  }
  template <class Keys>
  static Ids read_ids(Keys const& keys) {
    return convert_all(to_vector(keys), NumberedKey<Key>::read);
  }
  template <class Values>
  static Numbers read_numbers(Values const& values) {
    return convert_all(to_vector(values), NumberedValue<Value>::read);
  }

  static Numbers check_against_flags(Ids const& ids, std::vector<bool> const& found,
                                     Numbers numbers) {
    std::vector<bool> has_value(found.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (!is_map && !found[i]) numbers[i] = absent_value;
      has_value[i] = numbers[i] != absent_value;
    }
    EXPECT_TRUE(values_match(ids, found, has_value)) << "contains contradicts find";
    return numbers;
  }

  static Contents zip_entries(std::vector<bool> const& valid, Ids const& ids,
                              Numbers const& numbers) {
    Contents pairs;
    for (std::size_t i = 0; i < valid.size(); ++i)
      if (valid[i]) pairs.emplace_back(ids[i], numbers[i]);
    return sorted(std::move(pairs));
  }

  template <class... Order>
  void store([[maybe_unused]] Operation operation, View<Key> const& keys,
             [[maybe_unused]] View<Value> const& values, Order... order) {
    if constexpr (is_map) {
      if (operation == Operation::Insert) table_.insert(Exec{}, keys, values, order...);
      if (operation == Operation::Assign) table_.insert_or_assign(Exec{}, keys, values, order...);
      if (operation == Operation::Accumulate) table_.accumulate(Exec{}, keys, values, order...);
    } else {
      table_.insert(Exec{}, keys, order...);
    }
  }

  View<Status> update_by_ref(Operation operation, bool use_try_variant, Ids const& ids,
                             Numbers const& numbers) {
    View<Status> statuses("test", ids.size());
    kernels_.update(table_, operation, use_try_variant, make_key_view(ids),
                    make_value_view(numbers), statuses);
    return statuses;
  }

  Table table_;
  RefKernels<Table> kernels_;
};

}  // namespace KohashTest

#endif
