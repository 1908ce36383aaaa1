# The body of every boards/<name>/toolchain.cmake, which sets BAREPROF_BOARD.
include(${CMAKE_CURRENT_LIST_DIR}/../boards/boards.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/../boards/${BAREPROF_BOARD}/board.cmake)

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR ${BOARD_FAMILY})
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_CXX_COMPILER arm-none-eabi-g++)
set(CMAKE_ASM_COMPILER arm-none-eabi-gcc)

list(JOIN BOARD_CPU_FLAGS " " board_flags)
foreach(language C CXX ASM)
  set(CMAKE_${language}_FLAGS_INIT "${board_flags} -ffunction-sections -fdata-sections")
endforeach()
