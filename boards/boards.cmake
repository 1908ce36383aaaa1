# Reads the boards' descriptions, for the firmware build and for gmonpull. docs/porting.md lists the facts.

# Called by boards/<name>/board.cmake. Each fact becomes a variable, such as BOARD_FAMILY.
macro(bareprof_board)
  cmake_parse_arguments(BOARD ""
    "DESCRIPTION;FAMILY;STACK;INTERRUPTS;QEMU;QEMU_MACHINE;ICOUNT_SHIFT"
    "CPU_FLAGS;FLASH;RAM;INTERRUPT_NAMES;DEFINITIONS;PROFILER;QEMU_ARGUMENTS" ${ARGN})
endmacro()

# Writes one C initializer a board.
function(bareprof_write_board_table output)
  set(boards ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  file(GLOB descriptions RELATIVE ${boards} CONFIGURE_DEPENDS ${boards}/*/board.cmake)
  set(rows "")
  foreach(description ${descriptions})
    include(${boards}/${description})
    cmake_path(GET description PARENT_PATH name)
    set(arguments "")
    foreach(argument ${BOARD_QEMU_ARGUMENTS})
      string(APPEND arguments "\"${argument}\", ")
    endforeach()
    set(openocd "")
    if(EXISTS ${boards}/${name}/openocd.cfg)
      set(openocd boards/${name}/openocd.cfg)
    endif()
    string(APPEND rows
      "{.name = \"${name}\", .description = \"${BOARD_DESCRIPTION}\",\n"
      " .qemu = \"${BOARD_QEMU}\", .machine = \"${BOARD_QEMU_MACHINE}\",\n"
      " .arguments = (const char *const[]){${arguments}NULL},\n"
      " .icount_shift = ${BOARD_ICOUNT_SHIFT}, .openocd = \"${openocd}\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "${rows}" @ONLY)
endfunction()
