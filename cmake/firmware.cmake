# bareprof in a firmware project: bareprof_enable() and, under a bundled toolchain file,
# bareprof::board. docs/integrating.md describes the keywords.
include_guard(GLOBAL)
cmake_policy(VERSION 3.20...3.25)

option(BAREPROF_OFF "Build without the profiler: its calls compile to nothing" OFF)

include(${CMAKE_CURRENT_LIST_DIR}/firmware_keywords.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/firmware_flags.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/firmware_board.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/stacks.cmake OPTIONAL)

# Every source guards itself. Leaving out those that would come out empty only saves build time.
function(_bareprof_runtime_sources result root)
  file(GLOB_RECURSE sources RELATIVE ${root}/target CONFIGURE_DEPENDS ${root}/target/*.[cS])
  if(BOARD_FAMILY)
    set(families cortex_m cortex_a riscv)
    list(REMOVE_ITEM families ${BOARD_FAMILY})
    list(JOIN families "|" families)
    list(FILTER sources EXCLUDE REGEX "^arch/(${families})/")
  endif()
  if(NOT ARG_STACKS)
    list(FILTER sources EXCLUDE REGEX "^stacks/")
  endif()
  list(TRANSFORM sources PREPEND ${root}/target/)
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# The runtime's sources join the executable, so they get its CPU flags wherever those were set.
function(_bareprof_add_runtime target root)
  _bareprof_runtime_sources(sources ${root})
  target_sources(${target} PRIVATE ${sources})
  _bareprof_own_sources(${target} ${sources})
  set_property(TARGET ${target} PROPERTY BAREPROF_SETTINGS ${settings})
endfunction()

function(bareprof_enable target)
  if(NOT TARGET ${target})
    message(FATAL_ERROR "bareprof_enable: '${target}' is not a target. Call add_executable first.")
  endif()
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH root)
  _bareprof_parse_keywords(${root} ${ARGN})
  target_include_directories(${target} PRIVATE ${root}/target/include)
  if(BAREPROF_OFF)
    target_compile_definitions(${target} PRIVATE BAREPROF_OFF=1)
    return()
  endif()

  target_compile_definitions(${target} PRIVATE ${features})
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:C,CXX,ASM>:-g>)
  if(ARG_CALLS)
    _bareprof_count_calls(${target} ${root})
  endif()
  if(ARG_TIMING)
    _bareprof_time_functions(${target})
  endif()

  # A library is only instrumented. The executable that links it brings the runtime.
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "EXECUTABLE")
    _bareprof_add_runtime(${target} ${root})
  endif()
endfunction()

if(BAREPROF_BOARD)
  cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH _bareprof_root)
  _bareprof_add_board(${_bareprof_root})
endif()
