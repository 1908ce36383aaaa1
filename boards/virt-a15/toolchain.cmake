set(BAREPROF_BOARD virt-a15)
include(${CMAKE_CURRENT_LIST_DIR}/../../cmake/firmware_toolchain.cmake)
