set(BAREPROF_BOARD xilinx-zynq-a9)
include(${CMAKE_CURRENT_LIST_DIR}/../../cmake/firmware_toolchain.cmake)
