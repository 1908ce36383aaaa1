include(${CMAKE_CURRENT_LIST_DIR}/../cmake/firmware.cmake)

# bareprof_enable for Zephyr's `app`, which is a library and so would get no runtime.
function(bareprof_enable_zephyr target)
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH root)
  _bareprof_parse_keywords(${root})
  if(ARG_STACKS OR ARG_TIMING OR ARG_REGIONS)
    message(FATAL_ERROR "bareprof_enable_zephyr: STACKS, TIMING and REGIONS need a change to the "
                        "link, which this module does not make. Use samples, CALLS or TASKS.")
  endif()
  bareprof_enable(${ARGV})
  if(NOT BAREPROF_OFF)
    _bareprof_add_runtime(${target} ${root})
  endif()
endfunction()
