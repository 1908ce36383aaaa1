set(BAREPROF_BOARD mps2-an386)
include(${CMAKE_CURRENT_LIST_DIR}/../../cmake/firmware_toolchain.cmake)
