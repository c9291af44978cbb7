// The compact kinds on the host. A loop of Single inserts would wait for a cache miss in each call,
// so while one thread fills a large table, they pass through a queue.
#ifndef KOHASH_HASHFACTORYCOMPACTTABLE_HPP
#define KOHASH_HASHFACTORYCOMPACTTABLE_HPP

#include "Kohash_HashFactoryHostTable.hpp"
#include "Kohash_HashFactoryInsertQueue.hpp"

namespace Kohash::HashFactory {

template <class Key, class Value>
class CompactTable final : public HostTable<Key, Value> {
  using Base = HostTable<Key, Value>;

 public:
  explicit CompactTable(TableConfig const& config) : Base(config, std::nullopt) { open_queue(); }

  void query(std::size_t n, Key const* keys, Value* out) override {
    if (queue_.has_pending()) close_queue();
    Base::query(n, keys, out);
  }

  InsertFailures insert(std::size_t n, Key const* keys, Value const* values,
                        bool overwrite) override {
    if (queue_.is_open() || queue_.has_pending()) close_queue();
    return Base::insert(n, keys, values, overwrite);
  }

  int query_single(Key key, Value* out) {
    return queue_.has_pending() ? query_after_queue(key, out) : query_directly(key, out);
  }

  template <bool overwrite>
  int insert_single(Key key, Value value, char const* call) {
    if (queue_.is_open() || queue_.has_pending())
      return insert_by_queue(key, value, overwrite, call);
    return insert_directly<overwrite>(key, value, call);
  }

 private:
  struct Insert {
    Key key;
    Value value;
    bool overwrite;
  };

  void clear() override {
    Base::clear();
    open_queue();
  }

  void assume_compact() const {
    if (this->ref_.kind() == Kind::Perfect) __builtin_unreachable();
  }

  // Each path is a function of its own, so that the fast paths need no stack frame.
  __attribute__((noinline)) int query_directly(Key key, Value* out) const {
    assume_compact();
    this->find_value(key, out);
    return 0;
  }

  __attribute__((noinline)) int query_after_queue(Key key, Value* out) {
    close_queue();
    return query_directly(key, out);
  }

  template <bool overwrite>
  __attribute__((noinline)) int insert_directly(Key key, Value value, char const* call) {
    assume_compact();
    Status const status = this->insert_value(key, value, overwrite);
    if (status < Status::Full) return 0;
    return this->report_failures(call, {status == Status::Full, status == Status::Invalid}, 1);
  }

  __attribute__((noinline)) int insert_by_queue(Key key, Value value, bool overwrite,
                                                char const* call) {
    if (!queue_.is_writer()) {
      close_queue();
      return overwrite ? insert_directly<true>(key, value, call)
                       : insert_directly<false>(key, value, call);
    }
    assume_compact();
    this->ref_.prefetch(key);
    queue_.append({key, value, overwrite}, make_apply_functor());
    return 0;
  }

  /// A key of another type than an integer may be invalid, which its own call must report.
  void open_queue() {
    bool const should_queue = std::is_integral_v<Key> && this->exceeds_prefetch_threshold();
    queue_.open(should_queue ? this->map_.capacity() : 0);
  }

  __attribute__((noinline)) void close_queue() { queue_.close(make_apply_functor()); }

  auto make_apply_functor() {
    return [this](Insert const& insert) {
      assume_compact();
      Status const status = this->insert_value(insert.key, insert.value, insert.overwrite);
      // Only possible if other threads filled the table during the call that queued this insert.
      if (status == Status::Full) this->report_failures("InsertSingle", {1, 0}, 1);
      return status == Status::Inserted;
    };
  }

  InsertQueue<Insert> queue_;
};

}  // namespace Kohash::HashFactory

#endif
