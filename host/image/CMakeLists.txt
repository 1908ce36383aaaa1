find_package(ZLIB REQUIRED)
pkg_check_modules(CAPSTONE REQUIRED IMPORTED_TARGET capstone)

# Debian 12's libdwarf has no pkg-config file.
find_path(LIBDWARF_INCLUDE_DIR libdwarf.h PATH_SUFFIXES libdwarf-2 libdwarf-0 libdwarf REQUIRED)
find_library(LIBDWARF_LIBRARY dwarf REQUIRED)

# GNU libiberty, for its demanglers.
find_path(LIBIBERTY_INCLUDE_DIR demangle.h PATH_SUFFIXES libiberty REQUIRED)
find_library(LIBIBERTY_LIBRARY iberty REQUIRED)

bareprof_stage(image USES bareprof_base)
target_include_directories(bareprof_image SYSTEM PRIVATE ${LIBDWARF_INCLUDE_DIR}
                                                         ${LIBIBERTY_INCLUDE_DIR})
target_link_libraries(bareprof_image PRIVATE ${LIBDWARF_LIBRARY} ZLIB::ZLIB ${LIBIBERTY_LIBRARY})

# Capstone's tables hold some 77,000 pointers. Linked statically, they are relocated only in the
# program that disassembles, and from a packed list.
find_library(CAPSTONE_ARCHIVE libcapstone.a PATHS ${CAPSTONE_LIBDIR} NO_DEFAULT_PATH)
if(CAPSTONE_ARCHIVE AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_include_directories(bareprof_image SYSTEM PRIVATE ${CAPSTONE_INCLUDE_DIRS})
  target_link_libraries(bareprof_image PRIVATE ${CAPSTONE_ARCHIVE})
else()
  target_link_libraries(bareprof_image PRIVATE PkgConfig::CAPSTONE)
endif()
