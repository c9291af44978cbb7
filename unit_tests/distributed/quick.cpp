// Between them, these launch every kernel of the package.
#include "mpi_failures.hpp"
#include "numbering.hpp"
#include "rows.hpp"
