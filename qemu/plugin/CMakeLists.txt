# The plugin that gmonpull loads into QEMU. gmonpull finds it from its own place, in ../lib/bareprof.
set(host ${PROJECT_SOURCE_DIR}/host)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(bareprof_plugin MODULE ${sources})
target_include_directories(bareprof_plugin PRIVATE ${host})

# QEMU has no sanitizer runtime, and its own symbols must not replace ours.
target_compile_options(bareprof_plugin PRIVATE -O2 -fno-sanitize=all)
target_link_options(bareprof_plugin PRIVATE -fno-sanitize=all)
set_target_properties(
  bareprof_plugin
  PROPERTIES C_VISIBILITY_PRESET hidden PREFIX "" OUTPUT_NAME qemu-plugin SUFFIX .so
             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/bareprof)
if(APPLE)
  target_link_options(bareprof_plugin PRIVATE -undefined dynamic_lookup)
endif()
add_dependencies(gmonpull bareprof_plugin)
install(TARGETS bareprof_plugin LIBRARY DESTINATION lib/bareprof)
