find_package(ZLIB REQUIRED)
bareprof_stage(capture USES bareprof_transport ZLIB::ZLIB)
