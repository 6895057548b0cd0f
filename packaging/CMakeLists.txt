# What `cmake --install` and CPack deliver.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# One archive of all the folders below the command line.
get_target_property(folders unplait_all INTERFACE_LINK_LIBRARIES)
list(FILTER folders EXCLUDE REGEX "_(cli|cluster)$")
if(UNPLAIT_STATIC)
  list(APPEND folders unplait_fmt)
endif()
list(TRANSFORM folders REPLACE "(.+)" "$<TARGET_OBJECTS:\\1>")
add_library(unplait_archive STATIC ${folders})
set_target_properties(unplait_archive PROPERTIES OUTPUT_NAME unplait EXPORT_NAME unplait
                                                 LINKER_LANGUAGE CXX)
target_compile_features(unplait_archive INTERFACE cxx_std_20)
target_link_libraries(unplait_archive INTERFACE ${asmjit_LIBRARY} ${cadical_LIBRARY}
                      ${pugixml_LIBRARY} $<$<NOT:$<BOOL:${UNPLAIT_STATIC}>>:-lfmt> ${CMAKE_DL_LIBS}
                      -pthread)

# The example is a project of its own. Here it is only offered to the compiler and the linter.
add_library(unplait_example OBJECT ${PROJECT_SOURCE_DIR}/examples/library/locks.cpp)
target_include_directories(unplait_example PRIVATE ${PROJECT_SOURCE_DIR}/include)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/unplait)
write_basic_package_version_file(unplait-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS unplait unplait-check)
install(TARGETS unplait_archive EXPORT unplait INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT unplait NAMESPACE unplait:: FILE unplait-config.cmake DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/unplait-config-version.cmake
        DESTINATION ${package_folder})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ TYPE INCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)

# The licence of each library whose code is in the program or is loaded by it, as Debian ships it.
set(UNPLAIT_SYSTEM_SHARE /usr/share CACHE PATH "Where doc/PACKAGE/copyright and common-licenses are")
function(install_licence name path)
  file(REAL_PATH ${UNPLAIT_SYSTEM_SHARE}/${path} text)
  if(EXISTS ${text})
    install(FILES ${text} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences RENAME ${name})
  else()
    message(WARNING "${text} is missing. Add the licence of ${name} before you pass on a build.")
  endif()
endfunction()
foreach(name asmjit cadical cli11 fmt gmp pugixml z3)
  install_licence(${name} doc/lib${name}-dev/copyright)
endforeach()
install_licence(nlohmann-json doc/nlohmann-json3-dev/copyright)
install_licence(libstdc++ doc/libstdc++6/copyright)
install_licence(GPL-3 common-licenses/GPL-3)
install_licence(LGPL-3 common-licenses/LGPL-3)

install(PROGRAMS ${PROJECT_SOURCE_DIR}/contest/BenchKit_head.sh
        DESTINATION ${CMAKE_INSTALL_DATADIR}/unplait)
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME unplait)

foreach(program unplait unplait-check)
  add_custom_command(OUTPUT ${program}.1 DEPENDS ${program} manual.py
                     COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/manual.py
                             $<TARGET_FILE:${program}> ${program}.1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${program}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endforeach()
add_custom_target(unplait_manual ALL DEPENDS unplait.1 unplait-check.1)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The unplait developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Verifier for concurrent systems")
set(CPACK_PACKAGE_DESCRIPTION
    "Checks Petri nets, workflows, asynchronous circuits, communicating automata,\nPromela, CIF controllers and requirements, and synthesises supervisors.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded at run time, where no tool sees them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgmp10, libz3-4")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "graphviz, cvc5")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libasmjit-dev, libcadical-dev, libpugixml-dev")
include(CPack)
