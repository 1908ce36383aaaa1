cmake_minimum_required(VERSION 3.20)

# Inside a firmware project, bareprof is the runtime and the boards. On its own, it is the host tools.
if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  include(cmake/firmware.cmake)
  return()
endif()

project(bareprof VERSION 0.1.0 LANGUAGES C DESCRIPTION "A profiler for bare-metal and RTOS firmware")

option(BAREPROF_TESTS "Build the tests, with warnings as errors" OFF)
option(BAREPROF_SANITIZE "Build the host code with ASan and UBSan" OFF)
option(BAREPROF_FUZZ "Build the libFuzzer targets (clang; implies the sanitizers)" OFF)

include(cmake/host_flags.cmake)
add_subdirectory(host)
if(NOT WIN32)
  add_subdirectory(qemu/plugin)
endif()
add_subdirectory(packaging)

if(BAREPROF_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
