# cmake -S . -B build --toolchain ../../boards/mps2-an385/toolchain.cmake && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(periodic C)

add_subdirectory(../.. bareprof)

add_executable(app.elf main.c)
target_compile_options(app.elf PRIVATE -O2 -g)
target_link_libraries(app.elf PRIVATE bareprof::board)
bareprof_enable(app.elf CALLS STACKS)
