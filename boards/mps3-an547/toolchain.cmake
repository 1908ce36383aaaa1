set(BAREPROF_BOARD mps3-an547)
include(${CMAKE_CURRENT_LIST_DIR}/../../cmake/firmware_toolchain.cmake)
