bareprof_stage(base USES m)
target_include_directories(bareprof_base PUBLIC .. ${PROJECT_SOURCE_DIR}/target/include)
