// Kohash's tables on an OpenCL device. This header includes the whole adapter and the core. See
// docs/opencl.md.
#ifndef KOHASH_OPENCL_HPP
#define KOHASH_OPENCL_HPP

#include <Kohash.hpp>

#include "Kohash_OpenCLBuffer.hpp"
#include "Kohash_OpenCLDevice.hpp"
#include "Kohash_OpenCLError.hpp"
#include "Kohash_OpenCLKernel.hpp"
#include "Kohash_OpenCLTypes.hpp"
#include "impl/table/Kohash_OpenCLBatchBackend.hpp"
#include "impl/table/Kohash_OpenCLIndex.hpp"

#endif
