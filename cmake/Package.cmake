include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set_target_properties(clgate_fixtures PROPERTIES EXPORT_NAME fixtures)
set_target_properties(clgate_main PROPERTIES EXPORT_NAME main)
set_target_properties(clgate_protocol PROPERTIES EXPORT_NAME _internal)
set_target_properties(clgate_clc PROPERTIES EXPORT_NAME _internal_clc)
set_target_properties(clgate_io PROPERTIES EXPORT_NAME _internal_io)
# Otherwise an installed program loses the libraries that lie outside the system's folders.
set_target_properties(clgate PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS clgate clgate_fixtures clgate_main clgate_protocol clgate_clc clgate_io EXPORT clgateTargets
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(CLGATE_BENCH)
  set_target_properties(clgate-bench PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS clgate-bench)
endif()
install(DIRECTORY fixtures/include/ TYPE INCLUDE)
install(DIRECTORY docs examples TYPE DOC)
install(FILES CHANGELOG.md README.md TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/clgate)
install(EXPORT clgateTargets NAMESPACE clgate:: DESTINATION ${package_folder})
write_basic_package_version_file(clgateConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/BuildBase.cmake cmake/clgateConfig.cmake cmake/EmbedKernels.cmake cmake/Suites.cmake
  ${PROJECT_BINARY_DIR}/clgateConfigVersion.cmake DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The clgate project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# For the virtual opencl-icd alone, apt would choose a GPU's driver. Only a suite in C++ needs the headers.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "pocl-opencl-icd | opencl-icd, git, libbenchmark-dev, libfmt-dev, ocl-icd-opencl-dev, opencl-clhpp-headers")
include(CPack)
