# Language level, warnings and sanitizers for everything that runs on the host.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
                    -Wmissing-prototypes -Wvla -Wundef)
# In C an enumerator is a plain int, which may stand in any arithmetic.
add_compile_options($<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-enum-float-conversion>)
add_compile_definitions(BAREPROF_VERSION="${PROJECT_VERSION}")

# The tools parse files from strangers, so the system must be free to load them at any address.
include(CheckPIESupported)
include(CheckLinkerFlag)
include(CheckSymbolExists)
check_symbol_exists(__PIE__ "" BAREPROF_PIE_BY_DEFAULT)
if(NOT BAREPROF_PIE_BY_DEFAULT)
  check_pie_supported()
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
endif()
check_linker_flag(C "LINKER:-z,pack-relative-relocs,--fatal-warnings" BAREPROF_PACKS_RELOCATIONS)
if(BAREPROF_PACKS_RELOCATIONS AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_link_options("LINKER:-z,pack-relative-relocs")
endif()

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
