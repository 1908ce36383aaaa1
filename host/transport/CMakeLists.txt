pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
bareprof_stage(transport USES bareprof_os PkgConfig::JANSSON)

include(${PROJECT_SOURCE_DIR}/boards/boards.cmake)
bareprof_write_board_table(${PROJECT_BINARY_DIR}/generated/board_table.inc)
target_include_directories(bareprof_transport PRIVATE ${PROJECT_BINARY_DIR}/generated)
