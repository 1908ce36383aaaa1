# cmake -S . -B build --toolchain ../../boards/mps2-an385/toolchain.cmake && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(demo C)

add_subdirectory(../.. bareprof)

add_executable(demo.elf main.c)
target_compile_options(demo.elf PRIVATE -O2)
target_link_libraries(demo.elf PRIVATE bareprof::board)
bareprof_enable(demo.elf CALLS)
