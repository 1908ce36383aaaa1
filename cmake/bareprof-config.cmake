# find_package(bareprof)
include(${CMAKE_CURRENT_LIST_DIR}/firmware.cmake)
