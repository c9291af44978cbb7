#include "impl/tables/Kohash_HashFactoryTable.hpp"

#include <array>
#include <cstdio>

namespace Kohash::HashFactory {
namespace {

[[noreturn]] void throw_not_on_device() {
  throw std::invalid_argument("only the CL kinds have and take buffers; this table is on the host");
}

}  // namespace

void AnyTable::empty() {
  clear();
  printed_ = 0;
}

int AnyTable::report_failures(char const* call, InsertFailures failures, std::size_t n) noexcept {
  std::array<char, 256> message;
  auto const record_key_failure = [&](int code, std::size_t keys, char const* cause,
                                      std::size_t limit, char const* advice) {
    std::array<char, 32> total_text{};
    if (n != 0) std::snprintf(total_text.data(), total_text.size(), " of %zu", n);
    std::snprintf(message.data(), message.size(), "%zu%s keys not stored: %s %zu; %s", keys,
                  total_text.data(), cause, limit, advice);
    return record_failure(code, call, message.data(), &printed_);
  };
  if (failures.full != 0)
    return record_key_failure(HASH_EXIT_CODE_CYCLE, failures.full,
                              "the table is full. It was made for", config_.capacity,
                              "create it with a larger numEntries");
  if (failures.invalid == 0) return 0;
  if ((kind() & HASH_COMPACT_HASHES) != 0)
    return record_failure(HASH_EXIT_CODE_ERROR, call, "a key that has a NaN was not stored",
                          &printed_);
  return record_key_failure(HASH_EXIT_CODE_BUCKET_INDEX_OOB, failures.invalid,
                            "the table takes keys from 0 to", config_.key_range,
                            "create it with a larger keyRange, or as a compact kind");
}

cl_mem* AnyTable::buffer() { throw_not_on_device(); }

void AnyTable::query_buffer(std::size_t /*n*/, cl_mem /*keys*/, cl_mem /*out*/) {
  throw_not_on_device();
}

InsertFailures AnyTable::insert_buffer(std::size_t /*n*/, cl_mem /*keys*/, cl_mem /*values*/,
                                       bool /*overwrite*/) {
  throw_not_on_device();
}

}  // namespace Kohash::HashFactory
