find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# Tests may reach any stage below the command line.
add_library(bareprof_stages INTERFACE)
target_link_libraries(bareprof_stages INTERFACE bareprof_report bareprof_pull)
target_include_directories(bareprof_stages INTERFACE . ${PROJECT_SOURCE_DIR}/target)
target_compile_definitions(bareprof_stages
                           INTERFACE FIXTURE_ELF="${CMAKE_CURRENT_SOURCE_DIR}/fixtures/0.2.0/app.elf")

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source ${unit_tests})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE bareprof_stages PkgConfig::CMOCKA)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

if(BAREPROF_FUZZ)
  file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/fuzz_*.c)
  foreach(source ${fuzzers})
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE bareprof_stages -fsanitize=fuzzer)
  endforeach()
endif()

add_subdirectory(truth)
add_subdirectory(probe)
add_subdirectory(image)
