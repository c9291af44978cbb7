# Script: builds TARGET in BUILD_DIR, and passes only if that fails with the text that the first
# line of SOURCE gives.
cmake_minimum_required(VERSION 3.22)

file(READ "${SOURCE}" code)
if(NOT code MATCHES "^// error: ([^\n]+)")
  message(FATAL_ERROR "${SOURCE} must start with the line `// error: TEXT`.")
endif()
set(expected "${CMAKE_MATCH_1}")

execute_process(
  COMMAND "${CMAKE_COMMAND}" --build "${BUILD_DIR}" --config "${CONFIG}" --target ${TARGET}
  RESULT_VARIABLE failed OUTPUT_VARIABLE output ERROR_VARIABLE output)
if(NOT failed)
  message(FATAL_ERROR "${SOURCE} compiled, but must fail with: ${expected}")
endif()

# Compilers quote source lines too, so only their own error lines count.
string(REGEX MATCHALL ": error[: ][^\n]*" errors "${output}")
string(FIND "${errors}" "${expected}" position)
if(position EQUAL -1)
  message(FATAL_ERROR "${output}\n${SOURCE} failed to compile, but not with: ${expected}")
endif()
