# A project in the shape that STM32CubeMX generates, for an STM32F405. Only the last three lines, and
# two in Core/Src/main.c, are for the profiler.
#
#   cmake -S . -B build --toolchain cmake/gcc-arm-none-eabi.cmake -DCMAKE_BUILD_TYPE=Release
#   cmake --build build
#   gmonpull build/app.elf --qemu netduinoplus2 --duration 2s
#   gmonreport build/app.elf
cmake_minimum_required(VERSION 3.21)
project(app C)

# The vendor's macro tells bareprof the chip.
add_library(stm32cubemx INTERFACE)
target_compile_definitions(stm32cubemx INTERFACE STM32F405xx)
target_sources(stm32cubemx INTERFACE Core/Src/main.c Core/Src/startup.c)

add_executable(app)
target_link_libraries(app PRIVATE stm32cubemx)

set(BAREPROF_DIR ${CMAKE_CURRENT_SOURCE_DIR}/../.. CACHE PATH "Where bareprof is")
add_subdirectory(${BAREPROF_DIR} bareprof)
bareprof_enable(app CALLS)
