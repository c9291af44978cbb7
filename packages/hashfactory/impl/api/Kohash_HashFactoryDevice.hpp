// A factory's OpenCL device.
#ifndef KOHASH_HASHFACTORYDEVICE_HPP
#define KOHASH_HASHFACTORYDEVICE_HPP

#include "../tables/Kohash_HashFactoryTable.hpp"

#ifdef KOHASH_HASHFACTORY_OPENCL
#include "../tables/Kohash_HashFactoryDeviceTable.hpp"
#endif

namespace Kohash::HashFactory {

template <class T>
inline constexpr bool is_device_number = std::is_arithmetic_v<T> && sizeof(T) <= 8;

/// The primary template has no device: for a build without OpenCL, or types that it lacks.
template <class Key, class Value, bool = is_device_number<Key>&& is_device_number<Value>>
struct Device {
  static std::string source(char const* /*prefix*/) { return "\n"; }
  bool open(std::size_t /*local_size*/, cl_context const* /*context*/,
            cl_command_queue const* /*queue*/, bool /*is_optional*/) {
    return false;
  }
  Table<Key, Value>* make_table(TableConfig const& /*config*/,
                                std::optional<Value> const& /*empty*/) const {
    return nullptr;
  }
};

#ifdef KOHASH_HASHFACTORY_OPENCL
template <class Key, class Value>
class Device<Key, Value, true> {
 public:
  static std::string source(char const* prefix) { return hash_factory_source<Key, Value>(prefix); }

  /// Takes CreateFactory's arguments. False if the machine has no device and `is_optional`.
  bool open(std::size_t local_size, cl_context const* context, cl_command_queue const* queue,
            bool is_optional) {
    if (context == nullptr && is_optional && OpenCL::devices().empty()) return false;
    require(context == nullptr || queue != nullptr,
            "context is given but queue is NULL; pass both or neither");
    OpenCL const exec = context == nullptr ? OpenCL() : OpenCL(*context, *queue);
    exec_ = exec.with_local_size(local_size == 0 ? HASH_DEFAULT_LOCAL_WORK_SIZE
                                                 : bit_floor(local_size));
    return true;
  }

  Table<Key, Value>* make_table(TableConfig const& config,
                                std::optional<Value> const& empty) const {
    return new DeviceTable<Key, Value>(exec_.value(), config, empty);
  }

 private:
  std::optional<OpenCL> exec_;
};
#endif

}  // namespace Kohash::HashFactory

#endif
