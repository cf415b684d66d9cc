# The Debian package. It is for the release and the architecture on which it is built.
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The leaklab authors" CACHE STRING "The package's maintainer, as NAME <ADDRESS>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "memory leak test lab")
set(CPACK_PACKAGE_DESCRIPTION [[
leaklab drives a web page, a phone's app, or a Node, JVM or native program
through a scenario, and says what leaks per iteration and who holds it. It
verifies fixes, names the commit that brought a leak, and runs daily scans.]])
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "git, tzdata")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "adb, bash-completion, chromium, default-jdk-headless, git-lfs, nodejs")
include(CPack)
