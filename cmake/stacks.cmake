# The unwind table that STACKS needs: gmonstacks wraps the link command. See docs/stacks.md.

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
    message(FATAL_ERROR "${log}\nbareprof: STACKS needs the host tool gmonstacks, which did not "
      "build. Install what it lacks, or put the tool on PATH or in BAREPROF_GMONSTACKS.")
  endif()
  find_program(built gmonstacks PATHS ${folder}/bin PATH_SUFFIXES MinSizeRel
               NO_CACHE NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  set(${result} ${built} PARENT_SCOPE)
endfunction()

# The user's choice, else the checkout's own build, the installed copy, PATH, or a new build.
function(_bareprof_find_gmonstacks result)
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH root)
  set(BAREPROF_GMONSTACKS "" CACHE FILEPATH "The tool that STACKS needs; empty: find or build it")
  if(BAREPROF_GMONSTACKS)
    set(tool ${BAREPROF_GMONSTACKS})
  else()
    unset(tool)
    find_program(tool gmonstacks HINTS ${root}/build/bin ${root}/../../bin
                 NO_CACHE NO_CMAKE_FIND_ROOT_PATH)
  endif()
  if(NOT tool)
    _bareprof_build_gmonstacks(tool ${root})
  endif()
  set(${result} ${tool} PARENT_SCOPE)
endfunction()

function(bareprof_add_unwind_table target)
  if(CMAKE_VERSION VERSION_LESS 3.21)
    message(FATAL_ERROR "bareprof_enable: STACKS needs CMake 3.21 or later.")
  endif()
  _bareprof_find_gmonstacks(gmonstacks)
  target_compile_definitions(${target} PRIVATE BAREPROF_UNWIND_BYTES=0)
  foreach(language C CXX)
    get_property(launcher TARGET ${target} PROPERTY ${language}_LINKER_LAUNCHER)
    set_property(TARGET ${target} PROPERTY ${language}_LINKER_LAUNCHER
                 ${gmonstacks} --link ${launcher})
  endforeach()
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${gmonstacks})
endfunction()
