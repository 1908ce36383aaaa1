set(BAREPROF_BOARD mps2-an500)
include(${CMAKE_CURRENT_LIST_DIR}/../../cmake/firmware_toolchain.cmake)
