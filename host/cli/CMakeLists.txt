# The files here are shared. Each folder is a program.
file(GLOB shared_sources CONFIGURE_DEPENDS *.c)
add_library(bareprof_cli STATIC ${shared_sources})
foreach(stage base os transport capture image pull analysis report)
  target_link_libraries(bareprof_cli PUBLIC bareprof_${stage})
endforeach()

foreach(program gmonpull gmonreport gmonstacks)
  file(GLOB sources CONFIGURE_DEPENDS ${program}/*.c)
  add_executable(${program} ${sources})
  target_link_libraries(${program} PRIVATE bareprof_cli)
endforeach()
