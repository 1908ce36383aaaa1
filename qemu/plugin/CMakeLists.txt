# The plugin that gmonpull loads into QEMU. gmonpull finds it from its own place, in ../lib/bareprof.
set(host ${PROJECT_SOURCE_DIR}/host)
file(GLOB sources CONFIGURE_DEPENDS *.c)

# The host's own code, built again: QEMU has no sanitizer runtime, and has symbols of the same names.
file(GLOB shared CONFIGURE_DEPENDS ${host}/base/*.c ${host}/capture/capture*.c
     ${host}/capture/timeline*.c ${host}/capture/format1/capture*.c)
foreach(set a32 riscv thumb)
  list(APPEND shared ${host}/image/arch/${set}.c)
endforeach()

find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
add_library(bareprof_plugin MODULE ${sources} ${shared})
target_include_directories(bareprof_plugin PRIVATE ${host} ${PROJECT_SOURCE_DIR}/target/include)
target_link_libraries(bareprof_plugin PRIVATE Threads::Threads ZLIB::ZLIB m ${CMAKE_DL_LIBS})
# Adding the two clocks as a vector stalls on the store before, in every block.
target_compile_options(bareprof_plugin PRIVATE -O2 -fno-tree-vectorize -fno-sanitize=all -ffunction-sections)
target_link_options(bareprof_plugin PRIVATE -fno-sanitize=all
                    $<IF:$<PLATFORM_ID:Darwin>,-Wl$<COMMA>-dead_strip,-Wl$<COMMA>--gc-sections>)
set_target_properties(
  bareprof_plugin
  PROPERTIES C_VISIBILITY_PRESET hidden PREFIX "" OUTPUT_NAME qemu-plugin SUFFIX .so
             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/bareprof)

# Each call of the firmware's passes through several files.
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  target_compile_options(bareprof_plugin PRIVATE -flto)
  target_link_options(bareprof_plugin PRIVATE -flto -flto-partition=one)
endif()
if(APPLE)
  target_link_options(bareprof_plugin PRIVATE -undefined dynamic_lookup)
endif()
add_dependencies(gmonpull bareprof_plugin)
install(TARGETS bareprof_plugin LIBRARY DESTINATION lib/bareprof)
