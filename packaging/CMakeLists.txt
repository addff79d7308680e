# What `cmake --install` installs, and the Debian package that `cpack` makes of it.
include(GNUInstallDirs)

install(TARGETS irscan)
install(FILES ../README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(FILES ../LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY ../docs ../examples DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN .irscan EXCLUDE)
install(PROGRAMS ../recipes/parallel.sh ../recipes/shard.sh ../recipes/slurm.sh
  DESTINATION ${CMAKE_INSTALL_DOCDIR}/recipes)

find_package(Python3 3.9)
if(Python3_FOUND)
  set(here ${CMAKE_CURRENT_BINARY_DIR})
  set(share ${CMAKE_INSTALL_DATADIR})
  # The man page and the completions are written at install time, from the program's own list of
  # its flags.
  install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND \"${Python3_EXECUTABLE}\" -B
    \"${CMAKE_CURRENT_SOURCE_DIR}/generate.py\" \"$<TARGET_FILE:irscan>\" \"${here}\")")
  install(FILES ${here}/irscan.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${here}/irscan.bash DESTINATION ${share}/bash-completion/completions RENAME irscan)
  install(FILES ${here}/irscan.fish DESTINATION ${share}/fish/vendor_completions.d)
  # Debian's zsh reads site-functions only under /usr/local, and vendor-completions under /usr.
  install(FILES ${here}/_irscan DESTINATION ${share}/zsh/site-functions)
  install(FILES ${here}/_irscan DESTINATION ${share}/zsh/vendor-completions)
else()
  message(WARNING "Without Python 3, no man page or completions are made")
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The irscan project")
set(CPACK_PACKAGE_DESCRIPTION
  "irscan verifies every module of a tree in parallel with LLVM ${LLVM_VERSION_MAJOR}, which it contains,
says which failures its tests do not account for, and builds an index for
searches and cross-references.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# irscan loads it only when needed, so dpkg-shlibdeps does not see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libarchive13 | libarchive13t64")
set(CPACK_STRIP_FILES OFF) # `irscan bench` names LLVM's functions from the program's symbol table
include(CPack)
