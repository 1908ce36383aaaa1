# A Pico SDK project that writes its flash. Only the last three lines, and two in main.c, are for the
# profiler. It builds for an RP2350 too, with -DPICO_BOARD=pico2.
#
#   cmake -S . -B build -DPICO_SDK_PATH=$HOME/pico-sdk
#   cmake --build build
#   gmonpull build/app.elf --openocd-config interface/cmsis-dap.cfg target/rp2040.cfg \
#            --flash --duration 10s
#   gmonreport build/app.elf
cmake_minimum_required(VERSION 3.21)
include(${PICO_SDK_PATH}/pico_sdk_init.cmake)
project(app C CXX ASM)
pico_sdk_init()

add_executable(app main.c)
target_link_libraries(app PRIVATE pico_stdlib hardware_flash)

set(BAREPROF_DIR ${CMAKE_CURRENT_SOURCE_DIR}/../.. CACHE PATH "Where bareprof is")
add_subdirectory(${BAREPROF_DIR} bareprof)
bareprof_enable(app CALLS)
