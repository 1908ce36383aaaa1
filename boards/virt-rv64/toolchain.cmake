set(BAREPROF_BOARD virt-rv64)
include(${CMAKE_CURRENT_LIST_DIR}/../../cmake/firmware_toolchain.cmake)
