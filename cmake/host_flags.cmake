# Language level, warnings and sanitizers for everything that runs on the host.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
                    -Wmissing-prototypes -Wvla -Wundef)
add_compile_definitions(BAREPROF_VERSION="${PROJECT_VERSION}")

if(BAREPROF_TESTS)
  add_compile_options(-Werror)
endif()
if(BAREPROF_SANITIZE OR BAREPROF_FUZZ)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
if(BAREPROF_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
