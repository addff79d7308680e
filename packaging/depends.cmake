# Run by cpack: finds the Debian packages that the program needs. CPack's own search would miss those
# of the plugins, which lie inside the program.
if(CPACK_GENERATOR STREQUAL DEB)
  file(GLOB plugins ${CPACK_IRSCAN_BUILD_DIR}/libirscan_*_plugin.so)
  set(folder ${CPACK_IRSCAN_BUILD_DIR}/packaging)
  file(WRITE ${folder}/debian/control "") # dpkg-shlibdeps will not run without one
  execute_process(COMMAND dpkg-shlibdeps -O ${CPACK_IRSCAN_BUILD_DIR}/irscan ${plugins}
    WORKING_DIRECTORY ${folder} RESULT_VARIABLE failure
    OUTPUT_VARIABLE depends OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_VARIABLE complaints)
  if(failure)
    message(FATAL_ERROR "dpkg-shlibdeps, from the package dpkg-dev, failed: ${failure}\n${complaints}")
  endif()
  string(REPLACE "shlibs:Depends=" "" CPACK_DEBIAN_PACKAGE_DEPENDS "${depends}")
endif()
