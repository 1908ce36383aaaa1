# cmake -S . -B build --toolchain ../../boards/mps2-an385/toolchain.cmake && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(inversion C)

add_subdirectory(../.. bareprof)

add_executable(inversion.elf main.c kernel.c)
target_compile_options(inversion.elf PRIVATE -O2)
target_link_libraries(inversion.elf PRIVATE bareprof::board)
bareprof_enable(inversion.elf TIMELINE STACKS RATE 4000)
