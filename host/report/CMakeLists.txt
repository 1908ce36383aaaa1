pkg_check_modules(REPORT_LIBRARIES REQUIRED IMPORTED_TARGET capstone jansson libutf8proc)

bareprof_stage(report USES bareprof_base $<TARGET_NAME_IF_EXISTS:bareprof_os>
               $<TARGET_NAME_IF_EXISTS:bareprof_analysis> PkgConfig::REPORT_LIBRARIES)
