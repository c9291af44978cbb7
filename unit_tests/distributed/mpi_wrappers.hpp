// The state of the MPI wrappers in main.cpp, which measure traffic and inject failures.
#ifndef KOHASH_TEST_DISTRIBUTED_MPI_WRAPPERS_HPP
#define KOHASH_TEST_DISTRIBUTED_MPI_WRAPPERS_HPP

#include <cstddef>
#include <string>

namespace KohashTest {

struct Traffic {
  std::size_t bytes_sent = 0;
  std::size_t max_bytes_received = 0;  ///< in one call
  bool used_world = false;
};

inline Traffic traffic;

/// The MPI function of this name fails with MPI_ERR_INTERN.
inline std::string failing_function;
/// The communicators, datatypes and operations that have been created and not freed.
inline int live_handle_count = 0;

template <class Work>
Traffic measure_traffic(Work const& work) {
  traffic = {};
  work();
  return traffic;
}

}  // namespace KohashTest

#endif
