# What `cmake --install` and CPack deliver. See docs/install.md.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(root ${PROJECT_SOURCE_DIR})
set(programs gmonpull gmonreport gmonstacks)
install(TARGETS ${programs})

# The firmware's side keeps the checkout's layout, since its files name each other by relative path.
set(firmware ${CMAKE_INSTALL_DATADIR}/bareprof)
foreach(folder boards cmake examples linker target zephyr)
  install(DIRECTORY ${root}/${folder} DESTINATION ${firmware}
          PATTERN host_flags.cmake EXCLUDE REGEX "/(build[^./]*|examples/rust/target)$" EXCLUDE)
endforeach()
install(FILES ${root}/CMakeLists.txt ${root}/library.json DESTINATION ${firmware})

set(version_file ${CMAKE_CURRENT_BINARY_DIR}/bareprof-config-version.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES ${version_file} DESTINATION ${firmware}/cmake)

file(GLOB front_pages CONFIGURE_DEPENDS ${root}/*.md)
install(FILES ${front_pages} ${root}/LICENSE TYPE DOC)
install(DIRECTORY ${root}/docs TYPE DOC)
if(BAREPROF_LIBRARY_LICENCES)
  install(DIRECTORY ${BAREPROF_LIBRARY_LICENCES} TYPE DOC)
elseif(CAPSTONE_ARCHIVE)
  # Capstone is linked statically, and its licence asks for its notice in a binary package.
  install(FILES /usr/share/doc/libcapstone-dev/copyright TYPE DOC RENAME LICENSE.capstone OPTIONAL)
endif()

foreach(program ${programs})
  install(FILES completion/bareprof.bash RENAME ${program}
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endforeach()
# Debian's zsh reads site-functions only below /usr/local.
foreach(folder site-functions vendor-completions)
  install(FILES completion/_bareprof DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder})
endforeach()

# A manual page takes its options from the program, which therefore has to run here.
if(NOT CMAKE_CROSSCOMPILING)
  foreach(program ${programs})
    set(template ${CMAKE_CURRENT_SOURCE_DIR}/man/${program}.1.in)
    set(page ${CMAKE_CURRENT_BINARY_DIR}/${program}.1)
    add_custom_command(
      OUTPUT ${page}
      COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:${program}> -DVERSION=${PROJECT_VERSION}
              -DTEMPLATE=${template} -DOUTPUT=${page} -P ${CMAKE_CURRENT_SOURCE_DIR}/man/fill.cmake
      DEPENDS ${program} ${template} man/fill.cmake
      VERBATIM)
    list(APPEND pages ${page})
  endforeach()
  add_custom_target(manual_pages ALL DEPENDS ${pages})
  install(FILES ${pages} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

set(CPACK_GENERATOR TGZ)
if(WIN32)
  set(CPACK_GENERATOR ZIP)
elseif(EXISTS /etc/debian_version)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_FILE_NAME
    bareprof-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The bareprof authors")
set(CPACK_PACKAGE_DESCRIPTION "gmonpull gets a profile from a chip or from QEMU, and gmonreport shows it.
The runtime's sources, the boards and a CMake package are included.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, gcc-arm-none-eabi, libnewlib-arm-none-eabi, \
qemu-system-arm, qemu-system-misc, openocd")
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
