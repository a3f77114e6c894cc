include(GNUInstallDirs)

set(manual_folder "${PROJECT_BINARY_DIR}/manual")
add_custom_command(OUTPUT "${manual_folder}/podwave.1.gz" "${manual_folder}/podwave.bash" "${manual_folder}/_podwave"
  COMMAND write_manual "${manual_folder}"
  COMMAND gzip -9nf "${manual_folder}/podwave.1"
  DEPENDS write_manual VERBATIM)
add_custom_target(manual ALL DEPENDS "${manual_folder}/podwave.1.gz")
add_custom_target(installable DEPENDS podwave manual)

# Debian's zsh looks in the first under /usr, and every zsh in the second under /usr/local.
install(CODE "
  set(folder site-functions)
  if(CMAKE_INSTALL_PREFIX STREQUAL /usr AND EXISTS /etc/debian_version)
    set(folder vendor-completions)
  endif()
  file(INSTALL \"${manual_folder}/_podwave\" DESTINATION \"\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_DATADIR}/zsh/\${folder}\"
    PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)")
install(FILES "${manual_folder}/podwave.bash" DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions"
  RENAME podwave)
install(FILES "${manual_folder}/podwave.1.gz" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(TARGETS podwave)
install(DIRECTORY plans/schemas DESTINATION "${CMAKE_INSTALL_DATADIR}/podwave")
install(FILES README.md LICENSE cmake/copyright TYPE DOC)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The podwave project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "It updates a fleet pod by pod, in waves, with canaries, health gates, power\nstress tests, rollback and an audited history.")
# The libraries are found in the program, but libssh's symbols would allow too old a one. Windows and freezes need the time zones.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "tzdata, libssh-4 (>= 0.10)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS slurm-client)
include(CPack)
