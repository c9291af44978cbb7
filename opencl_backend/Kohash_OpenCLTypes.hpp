// The OpenCL C names of C++ types.
#ifndef KOHASH_OPENCLTYPES_HPP
#define KOHASH_OPENCLTYPES_HPP

#include <cstddef>
#include <type_traits>

namespace Kohash {
namespace Impl {

template <class T>
constexpr int opencl_type_id() {
  static_assert(!std::is_same_v<T, long double>, "Kohash: OpenCL has no long double; use double");
  if constexpr (std::is_same_v<T, double>) return 1;
  if constexpr (std::is_same_v<T, float>) return 2;
  if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
    constexpr bool is_signed = std::is_signed_v<T>;
    if constexpr (sizeof(T) == 4) return is_signed ? 4 : 3;
    if constexpr (sizeof(T) == 1) return is_signed ? 5 : 6;
    if constexpr (sizeof(T) == 2) return is_signed ? 7 : 8;
    if constexpr (sizeof(T) == 8) return is_signed ? 9 : 10;
  }
  return 0;
}

inline constexpr char const* opencl_type_flags[] = {
    "-D NUMTYP=error_type", "-D NUMTYP=double", "-D NUMTYP=float", "-D NUMTYP=uint",
    "-D NUMTYP=int",        "-D NUMTYP=char",   "-D NUMTYP=uchar", "-D NUMTYP=short",
    "-D NUMTYP=ushort",     "-D NUMTYP=long",   "-D NUMTYP=ulong"};

}  // namespace Impl

/// The OpenCL number type with the size and sign of T. Any other type has the id 0.
template <class T>
struct OpenCLType {
  static constexpr int id = Impl::opencl_type_id<std::remove_cv_t<T>>();
  /// The build option that defines NUMTYP as the name.
  static constexpr char const* flag = Impl::opencl_type_flags[id];
  static constexpr char const* name = flag + sizeof "-D NUMTYP=" - 1;
};

/// To let OpenCL source name the fields of a struct, specialise this with their declarations:
/// `static constexpr char const* source = "int i, j; char level;";`
template <class T>
struct OpenCLFields {};

/// What kernels may do with a buffer, and whose memory it is.
enum class OpenCLMemory {
  WriteOnly,
  ReadOnly,
  ReadWrite,
  NotPinned,    ///< the same as ReadWrite: Kohash pins nothing
  View,         ///< read and write, in the memory of a host View
  NotSpecified  ///< ReadWrite for a new buffer; also what a default-constructed one reports
};

}  // namespace Kohash

#endif
