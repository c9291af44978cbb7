/* HashFactory's OpenCL helpers. Define HAVE_OPENCL to functor them, or to pass any OpenCL handle.
 */
#ifndef KOHASH_CLHASH_UTILITIES_H
#define KOHASH_CLHASH_UTILITIES_H

#if defined(HAVE_OPENCL) && defined(__APPLE__)
#include <OpenCL/opencl.h>
#elif defined(HAVE_OPENCL)
#include <CL/cl.h>
#else
typedef void* cl_mem;
typedef int cl_int;
typedef int cl_context;
typedef int cl_command_queue;
typedef int cl_program;
typedef int cl_device_id;
typedef int cl_platform_id;
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Optional. Error messages then start with this name. */
void CLHash_Init(const char* programName);

/* On a GPU, else an accelerator, else a CPU, with profiling. The caller releases both. A failure
 * sets both to NULL. */
void CLHash_Utilities_CreateContext_p(cl_context* context, cl_command_queue* queue,
                                      const char* file, int line);

/* NULL on failure; the error message has the build log. */
cl_program CLHash_Utilities_BuildProgramString_p(cl_context context, cl_device_id device,
                                                 const char* source, const char* file, int line);
cl_program CLHash_Utilities_BuildProgramFile_p(cl_context context, cl_device_id device,
                                               const char* path, const char* file, int line);

/* Prints the error and exits. */
void CLHash_Utilities_PrintError_p(cl_int error, const char* routine, const char* clRoutine,
                                   const char* file, int line);
/* NULL for CL_SUCCESS. Fallback prints the error and exits. */
const char* CLHash_Utilities_HandleError_p(cl_int error, const char* routine, const char* clRoutine,
                                           const char* file, int line);

#ifdef __cplusplus
}
#endif

#ifdef HAVE_OPENCL
#define CLHash_Utilities_CreateContext(context, queue) \
  CLHash_Utilities_CreateContext_p(context, queue, __FILE__, __LINE__)
#else /* a real handle would not fit in the int that stands for it */
#define CLHash_Utilities_CreateContext(context, queue) \
  (*(context) = *(queue) = 0, CLHash_Utilities_CreateContext_p(0, 0, __FILE__, __LINE__))
#endif
#define CLHash_Utilities_BuildProgramString(context, device, source) \
  CLHash_Utilities_BuildProgramString_p(context, device, source, __FILE__, __LINE__)
#define CLHash_Utilities_BuildProgramFile(context, device, path) \
  CLHash_Utilities_BuildProgramFile_p(context, device, path, __FILE__, __LINE__)
#define CLHash_Utilities_PrintError(error, routine, clRoutine) \
  CLHash_Utilities_PrintError_p(error, routine, clRoutine, __FILE__, __LINE__)
#define CLHash_Utilities_HandleError(error, routine, clRoutine) \
  CLHash_Utilities_HandleError_p(error, routine, clRoutine, __FILE__, __LINE__)

#endif
