# clang for a bundled board. clang brings no bare-metal libraries, so it borrows GCC's.

# The folders that GCC searches for a language's headers, less GCC's own.
function(_bareprof_gcc_includes result language)
  execute_process(COMMAND ${CMAKE_COMMAND} -E echo ""
                  COMMAND ${board_triple}-gcc ${board_gcc_flags} -x ${language} -E -v -
                  OUTPUT_QUIET ERROR_VARIABLE log COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "<\\.\\.\\.> search starts here:\n (.*)\nEnd of search list" log "${log}")
  string(REPLACE "\n " ";" folders "${CMAKE_MATCH_1}")
  list(FILTER folders EXCLUDE REGEX "/${board_triple}/[0-9.]+/include(-fixed)?$")
  set(${result} ${folders} PARENT_SCOPE)
endfunction()

# The -L options of GCC's link command.
function(_bareprof_gcc_library_folders result)
  execute_process(COMMAND ${board_triple}-gcc ${board_gcc_flags} "-###" -lc
                  ERROR_VARIABLE log COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL " -L[^ ]+| \"-L[^\"]+\"" options "${log}")
  string(JOIN "" options ${options})
  set(${result} "${options}" PARENT_SCOPE)
endfunction()

set(CMAKE_C_COMPILER clang)
set(CMAKE_CXX_COMPILER clang++)
if(NOT DEFINED BOARD_LIBRARY_FOLDERS)
  _bareprof_gcc_includes(board_c_includes c)
  _bareprof_gcc_includes(board_cxx_includes c++)
  _bareprof_gcc_library_folders(board_library_folders)
  set(BOARD_C_INCLUDES "${board_c_includes}" CACHE INTERNAL "")
  set(BOARD_CXX_INCLUDES "${board_cxx_includes}" CACHE INTERNAL "")
  set(BOARD_LIBRARY_FOLDERS "${board_library_folders}" CACHE INTERNAL "")
endif()
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES ${BOARD_C_INCLUDES})
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${BOARD_CXX_INCLUDES})

list(JOIN BOARD_CPU_FLAGS " " board_flags)
if(BOARD_FAMILY STREQUAL "riscv")
  string(REGEX MATCH "rv(32|64)" board_clang_triple "${board_flags}")
  string(APPEND board_flags " --target=riscv${CMAKE_MATCH_1}-unknown-elf")
  # lld cannot link RV64 code above 2 GiB that refers to a null symbol, as picolibc does.
  set(board_link_flags "--ld-path=${board_triple}-ld -Wl,-melf${CMAKE_MATCH_1}lriscv")
else()
  # Enumerations are as wide as in GCC's libraries.
  string(APPEND board_flags " --target=${board_triple} -fshort-enums")
  set(board_link_flags "-fuse-ld=lld -Wl,--target2=rel,-z,norelro")
endif()
set(CMAKE_EXE_LINKER_FLAGS_INIT
    "-nostdlib -Qunused-arguments ${board_link_flags} ${BOARD_LIBRARY_FOLDERS}")

set(board_suffix "")
if(BAREPROF_LIBC STREQUAL "newlib-nano")
  set(board_suffix _nano)
endif()
set(CMAKE_C_STANDARD_LIBRARIES "-lc${board_suffix} -lgcc")
set(CMAKE_CXX_STANDARD_LIBRARIES "-lm ${CMAKE_C_STANDARD_LIBRARIES}")
if(BAREPROF_LIBC MATCHES "^newlib")
  string(PREPEND CMAKE_CXX_STANDARD_LIBRARIES "-lstdc++${board_suffix} ")
endif()
