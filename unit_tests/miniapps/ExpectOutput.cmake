# Script: runs PROGRAM with ARGUMENTS. Its output must match PATTERN, and it must exit with 0 if and
# only if OUTCOME is `succeeds`. If OUTPUT_FILE is set, it must write there what EXPECTED_FILE holds.
cmake_minimum_required(VERSION 3.22)

if(OUTPUT_FILE)
  file(REMOVE "${OUTPUT_FILE}")
endif()
separate_arguments(arguments UNIX_COMMAND "${ARGUMENTS}")
execute_process(COMMAND "${PROGRAM}" ${arguments}
                RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
set(statuses_of_succeeds "^0$")
set(statuses_of_fails "^[1-9][0-9]*$") # a crash is reported in words
if(NOT status MATCHES "${statuses_of_${OUTCOME}}" OR NOT output MATCHES "${PATTERN}")
  message(FATAL_ERROR "${output}\nStatus ${status}. Expected that it ${OUTCOME} with: ${PATTERN}")
endif()
if(OUTPUT_FILE)
  execute_process(COMMAND "${CMAKE_COMMAND}" -E compare_files "${OUTPUT_FILE}" "${EXPECTED_FILE}"
                  COMMAND_ERROR_IS_FATAL ANY)
endif()
