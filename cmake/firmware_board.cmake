# bareprof::board: start-up code, system calls and a linker script for the board BAREPROF_BOARD.

# The name that the board's vector table has for an interrupt.
function(_bareprof_handler_name result irq)
  list(FIND BOARD_INTERRUPT_NAMES ${irq} position)
  if(position EQUAL -1)
    set(${result} Interrupt${irq}_Handler PARENT_SCOPE)
  else()
    math(EXPR position "${position} + 1")
    list(GET BOARD_INTERRUPT_NAMES ${position} name)
    set(${result} ${name}_IRQHandler PARENT_SCOPE)
  endif()
endfunction()

function(_bareprof_write_handler_list output)
  set(lines "")
  math(EXPR last "${BOARD_INTERRUPTS} - 1")
  foreach(irq RANGE ${last})
    _bareprof_handler_name(name ${irq})
    string(APPEND lines "handler ${name}\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "${lines}")
endfunction()

# GNU ld 2.39 and later warn of segments that hold both code and data, which firmware has. Other
# linkers refuse the option that stops it.
function(_bareprof_allow_mixed_segments)
  if(NOT DEFINED BOARD_LINKER_WARNS)
    separate_arguments(flags NATIVE_COMMAND "${CMAKE_C_FLAGS} ${CMAKE_EXE_LINKER_FLAGS}")
    execute_process(COMMAND ${CMAKE_C_COMPILER} ${flags} -Wl,--help OUTPUT_VARIABLE help ERROR_QUIET)
    string(REGEX MATCH "--no-warn-rwx-segments" option "${help}")
    set(BOARD_LINKER_WARNS "${option}" CACHE INTERNAL "")
  endif()
  if(BOARD_LINKER_WARNS)
    target_link_options(bareprof_board INTERFACE LINKER:--no-warn-rwx-segments)
  endif()
endfunction()

function(_bareprof_add_board root)
  include(${root}/boards/boards.cmake)
  include(${root}/boards/${BAREPROF_BOARD}/board.cmake)
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/bareprof_board)
  _bareprof_write_handler_list(${generated}/handlers.inc)
  list(POP_FRONT BOARD_FLASH flash_origin flash_length)
  list(POP_FRONT BOARD_RAM ram_origin ram_length)
  string(MAKE_C_IDENTIFIER ${BAREPROF_BOARD} board_identifier)
  set(BAREPROF_PLACEMENT "" CACHE FILEPATH "Code to run from RAM, as gmonreport -o hot.ld lists it")
  set(board_placement "")
  if(BAREPROF_PLACEMENT)
    file(READ ${BAREPROF_PLACEMENT} board_placement)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${BAREPROF_PLACEMENT})
  endif()
  configure_file(${root}/linker/board.ld.in ${generated}/board.ld @ONLY)

  # An archive, so that the runtime's own copy of the semihosting call wins where there is one, and
  # so that the application may bring its own version of a file.
  file(GLOB sources ${root}/boards/startup/*.c ${root}/boards/startup/${BOARD_FAMILY}/*.[cS]
       ${root}/boards/${BAREPROF_BOARD}/*.c ${root}/boards/libc/*.c)
  list(APPEND sources ${root}/target/semihost/call.c)
  add_library(bareprof_board STATIC ${sources})
  add_library(bareprof::board ALIAS bareprof_board)
  _bareprof_own_sources(bareprof_board ${sources})
  target_compile_definitions(bareprof_board PRIVATE BAREPROF_SEMIHOSTING=1
                             BOARD_INTERRUPTS=${BOARD_INTERRUPTS}
                             PUBLIC ${BOARD_DEFINITIONS})
  if(EXISTS ${root}/boards/${BAREPROF_BOARD}/clocks.c)
    target_compile_definitions(bareprof_board PRIVATE BOARD_HAS_CLOCKS=1)
  endif()
  target_include_directories(bareprof_board PRIVATE ${generated} ${root}/boards ${root}/target
                             PUBLIC ${root}/boards/include ${root}/target/include)

  # The C library comes later on the link line, so its system calls are asked for by name.
  target_link_options(bareprof_board INTERFACE -nostartfiles "SHELL:-T \"${generated}/board.ld\""
                      LINKER:--gc-sections LINKER:--undefined=_exit)
  target_link_libraries(bareprof_board INTERFACE m)
  set_property(TARGET bareprof_board PROPERTY INTERFACE_LINK_DEPENDS ${generated}/board.ld)
  _bareprof_allow_mixed_segments()
endfunction()
