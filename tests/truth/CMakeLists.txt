# The QEMU plugin that tests and benchmarks take as ground truth. See tests/support/truth.py.
set(base ${PROJECT_SOURCE_DIR}/host/base)
add_library(truth MODULE block.c decode.c flow.c functions.c plugin.c
                         ${base}/memory.c ${base}/vector.c)
target_include_directories(truth PRIVATE ${base}/.. ${PROJECT_SOURCE_DIR}/qemu)

# QEMU has no sanitizer runtime, and its own symbols must not replace ours.
target_compile_options(truth PRIVATE -O2 -fno-sanitize=all)
target_link_options(truth PRIVATE -fno-sanitize=all)
set_target_properties(truth PROPERTIES C_VISIBILITY_PRESET hidden SUFFIX .so
                                       LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(APPLE)
  target_link_options(truth PRIVATE -undefined dynamic_lookup)
endif()
