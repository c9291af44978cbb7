// A peer with the layout of Tpetra's FixedHashTable, for every execution space.
#include <numeric>

#include "core/IdTable.hpp"

namespace bench::core {
namespace {

struct KeyAndId {
  std::int64_t key;
  int id;
};

std::uint32_t find_next_prime(std::uint32_t minimum) {
  for (std::uint32_t candidate = std::max(minimum, 2U);; ++candidate) {
    std::uint32_t divisor = 2;
    while (divisor * divisor <= candidate && candidate % divisor != 0) ++divisor;
    if (divisor * divisor > candidate) return candidate;
  }
}

/// Resolves the leading consecutive keys by a range check. The other keys are sorted into buckets
/// in compressed sparse row form, by an identity hash modulo a prime.
template <class Exec>
class CsrBuckets : public IdTable<Exec> {
 public:
  using Keys = typename IdTable<Exec>::Keys;

  explicit CsrBuckets(Keys const& device_keys) {
    auto const keys = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), device_keys);
    auto const count = static_cast<std::uint32_t>(keys.size());
    first_key_ = keys(0);
    while (range_size_ < count && keys(range_size_) == first_key_ + range_size_) ++range_size_;

    std::uint32_t const bucket_count = find_next_prime(count - range_size_);
    offsets_ = allocate<Exec, std::uint32_t>(bucket_count + 1);
    entries_ = allocate<Exec, KeyAndId>(count - range_size_);
    auto const offsets = Kokkos::create_mirror_view(offsets_);
    auto const entries = Kokkos::create_mirror_view(entries_);
    Kokkos::deep_copy(offsets, 0U);
    for (auto id = range_size_; id < count; ++id) ++offsets(get_bucket(keys(id), bucket_count));
    std::partial_sum(offsets.data(), offsets.data() + offsets.size(), offsets.data());
    for (auto id = range_size_; id < count; ++id) {
      entries(--offsets(get_bucket(keys(id), bucket_count))) = {keys(id), static_cast<int>(id)};
    }
    Kokkos::deep_copy(offsets_, offsets);
    Kokkos::deep_copy(entries_, entries);
  }

  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t get_bucket(std::int64_t key,
                                                              std::uint32_t bucket_count) {
    return IdentityHash{}(static_cast<std::uint64_t>(key)) % bucket_count;
  }

  void find(Keys const& keys, typename IdTable<Exec>::Ids const& ids) override {
    auto const offsets = offsets_;
    auto const entries = entries_;
    std::int64_t const first_key = first_key_;
    std::uint32_t const range_size = range_size_;
    auto const bucket_count = static_cast<std::uint32_t>(offsets.size() - 1);
    for_each_index<Exec>(
        keys.size(), KOKKOS_LAMBDA(std::size_t i) {
          std::int64_t const key = keys(i);
          if (static_cast<std::uint64_t>(key - first_key) < range_size) {
            ids(i) = static_cast<int>(key - first_key);
            return;
          }
          std::uint32_t const bucket = get_bucket(key, bucket_count);
          std::uint32_t const end = offsets(bucket + 1);
          std::uint32_t entry = offsets(bucket);
          while (entry < end && entries(entry).key != key) ++entry;
          ids(i) = entry < end ? entries(entry).id : -1;
        });
  }

 private:
  std::int64_t first_key_ = 0;
  std::uint32_t range_size_ = 0;
  Array<Exec, std::uint32_t> offsets_;
  Array<Exec, KeyAndId> entries_;
};

bool const is_registered = for_each_space([](auto space) {
  register_implementation<CsrBuckets<typename decltype(space)::type>>(
      make_registrations("csr-buckets", {"index"}));
});

}  // namespace
}  // namespace bench::core
