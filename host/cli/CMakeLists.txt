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
  if(WIN32)
    target_sources(${program} PRIVATE ${PROJECT_SOURCE_DIR}/packaging/windows/program.rc)
    # The stack is as large as on other systems, where it is 8 MiB.
    target_link_options(${program} PRIVATE LINKER:--stack,0x800000)
  endif()
endforeach()

target_include_directories(gmonstacks SYSTEM PRIVATE ${LIBIBERTY_INCLUDE_DIR})
target_link_libraries(gmonstacks PRIVATE ${LIBIBERTY_LIBRARY})

# Windows' shells leave a pattern such as runs\*.out to the program.
if(MINGW)
  target_link_libraries(gmonreport PRIVATE -l:CRT_glob.o)
endif()
