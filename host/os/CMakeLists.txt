pkg_check_modules(LIBUV REQUIRED IMPORTED_TARGET libuv>=1.41)
bareprof_stage(os USES bareprof_base)
target_link_libraries(bareprof_os PRIVATE PkgConfig::LIBUV)
