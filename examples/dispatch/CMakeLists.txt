# cmake -S . -B build --toolchain ../../boards/mps2-an385/toolchain.cmake && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(dispatch C)

add_subdirectory(../.. bareprof)

# One program, profiled four ways.
foreach(mode samples stacks calls timing)
  add_executable(${mode}.elf main.c)
  target_compile_options(${mode}.elf PRIVATE -O2)
  target_link_libraries(${mode}.elf PRIVATE bareprof::board)
endforeach()

bareprof_enable(samples.elf)
bareprof_enable(stacks.elf STACKS)
bareprof_enable(calls.elf CALLS)
bareprof_enable(timing.elf TIMING)
