pkg_check_modules(REPORT_LIBRARIES REQUIRED IMPORTED_TARGET jansson libprotobuf-c libutf8proc zlib)
find_program(PROTOC_C protoc-c REQUIRED)

add_custom_command(
  OUTPUT pprof.pb-c.c pprof.pb-c.h
  COMMAND ${PROTOC_C} --c_out=. --proto_path=${CMAKE_CURRENT_SOURCE_DIR}/export pprof.proto
  DEPENDS export/pprof.proto
  VERBATIM)

file(GLOB page_parts CONFIGURE_DEPENDS html/*.css html/*.js)
foreach(page report diff)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/html/${page}.html)
  add_custom_command(
    OUTPUT ${page}_html.c
    COMMAND ${CMAKE_COMMAND} -DPAGE=${source} -DOUTPUT=${page}_html.c -P
            ${CMAKE_CURRENT_SOURCE_DIR}/html/embed.cmake
    DEPENDS ${source} ${page_parts} html/embed.cmake
    VERBATIM)
endforeach()

add_custom_target(generated_sources DEPENDS pprof.pb-c.c report_html.c diff_html.c)

bareprof_stage(report USES bareprof_os bareprof_analysis PkgConfig::REPORT_LIBRARIES)
add_dependencies(bareprof_report generated_sources)
target_sources(bareprof_report PRIVATE pprof.pb-c.c report_html.c diff_html.c)
target_include_directories(bareprof_report SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
