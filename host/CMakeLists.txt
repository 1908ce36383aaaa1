find_package(PkgConfig REQUIRED)

# One static library a folder. USES lists the stages and libraries that it may see.
function(bareprof_stage name)
  cmake_parse_arguments(STAGE "" "" "USES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
  add_library(bareprof_${name} STATIC ${sources})
  target_link_libraries(bareprof_${name} PUBLIC ${STAGE_USES})
endfunction()

foreach(stage base os transport capture image pull analysis report cli)
  add_subdirectory(${stage})
endforeach()
