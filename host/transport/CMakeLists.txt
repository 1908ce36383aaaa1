pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
bareprof_stage(transport USES bareprof_os PkgConfig::JANSSON)
