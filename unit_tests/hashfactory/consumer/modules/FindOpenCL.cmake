# Like the modules of old projects, this defines no target.
set(OPENCL_FOUND TRUE)
set(OpenCL_FOUND TRUE)
