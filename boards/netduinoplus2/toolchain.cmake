set(BAREPROF_BOARD netduinoplus2)
include(${CMAKE_CURRENT_LIST_DIR}/../../cmake/firmware_toolchain.cmake)
