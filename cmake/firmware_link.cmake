# gmonstacks wraps the link command: it fills in the unwind table, and takes out unwanted hooks.

# Builds the tool from a checkout, with the host's compiler. The firmware's must not leak in.
function(_bareprof_build_gmonstacks result root)
  set(folder ${CMAKE_BINARY_DIR}/bareprof-host)
  set(clean ${CMAKE_COMMAND} -E env)
  foreach(variable CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CMAKE_TOOLCHAIN_FILE)
    list(APPEND clean --unset=${variable})
  endforeach()
  message(STATUS "bareprof: building gmonstacks in ${folder}")
  execute_process(
    COMMAND ${clean} ${CMAKE_COMMAND} -S ${root} -B ${folder} -G ${CMAKE_GENERATOR}
            -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM} -DCMAKE_BUILD_TYPE=MinSizeRel
    RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(NOT failed)
    execute_process(
      COMMAND ${clean} ${CMAKE_COMMAND} --build ${folder} --target gmonstacks --config MinSizeRel
              --parallel 4
      RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
  endif()
  if(failed)
    message(FATAL_ERROR "${log}\nbareprof: this build needs the host tool gmonstacks, which did not "
      "build. Install what it lacks, or put the tool on PATH or in BAREPROF_GMONSTACKS.")
  endif()
  find_program(built gmonstacks PATHS ${folder}/bin PATH_SUFFIXES MinSizeRel
               NO_CACHE NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  set(${result} ${built} PARENT_SCOPE)
endfunction()

# The user's choice, else the checkout's own build, the installed copy, or PATH.
function(_bareprof_find_gmonstacks result root)
  set(BAREPROF_GMONSTACKS "" CACHE FILEPATH "The tool that finishes the link; empty: find or build it")
  if(BAREPROF_GMONSTACKS)
    set(tool ${BAREPROF_GMONSTACKS})
  else()
    unset(tool)
    find_program(tool gmonstacks HINTS ${root}/build/bin ${root}/../../bin
                 NO_CACHE NO_CMAKE_FIND_ROOT_PATH)
  endif()
  set(${result} ${tool} PARENT_SCOPE)
endfunction()

function(_bareprof_finish_link target root)
  set(options "")
  foreach(kind FILE FUNCTION)
    string(TOLOWER --exclude-${kind} option)
    list(TRANSFORM ARG_CALLS_EXCLUDE_${kind}S PREPEND ${option}= OUTPUT_VARIABLE excluded)
    list(APPEND options ${excluded})
  endforeach()
  _bareprof_find_gmonstacks(gmonstacks ${root})
  if(ARG_STACKS OR options)
    if(CMAKE_VERSION VERSION_LESS 3.21)
      message(FATAL_ERROR "bareprof_enable: STACKS and exclusions from CALLS need CMake 3.21.")
    elseif(NOT gmonstacks)
      _bareprof_build_gmonstacks(gmonstacks ${root})
    endif()
  elseif(NOT gmonstacks OR CMAKE_VERSION VERSION_LESS 3.21)
    if(NOT ARG_HOOKS_IN_RAM)
      message(WARNING "bareprof_enable: without CMake 3.21 and gmonstacks on PATH, code in RAM keeps "
                      "its hooks, and must not run while flash is off.")
    endif()
    return()
  endif()

  if(ARG_STACKS)
    target_compile_definitions(${target} PRIVATE BAREPROF_UNWIND_BYTES=0)
  else()
    list(APPEND options --no-table)
  endif()
  if(ARG_HOOKS_IN_RAM)
    list(APPEND options --hooks-in-ram)
  endif()
  foreach(language C CXX)
    get_property(launcher TARGET ${target} PROPERTY ${language}_LINKER_LAUNCHER)
    set_property(TARGET ${target} PROPERTY ${language}_LINKER_LAUNCHER
                 ${gmonstacks} ${options} --link ${launcher})
  endforeach()
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${gmonstacks})
endfunction()
