# Agents load into programs that have no sanitizer runtime, and their speed is part of what is measured.
foreach(property IN ITEMS COMPILE_OPTIONS LINK_OPTIONS)
    get_directory_property(options ${property})
    list(FILTER options EXCLUDE REGEX "sanitize|omit-frame-pointer")
    set_directory_properties(PROPERTIES ${property} "${options}")
endforeach()

file(GLOB native_sources CONFIGURE_DEPENDS native/*.c)
add_library(leaklab-native SHARED ${native_sources})
target_include_directories(leaklab-native PRIVATE .)
target_compile_options(leaklab-native PRIVATE -O2 -fvisibility=hidden -ftls-model=initial-exec -fno-plt)
target_link_options(leaklab-native PRIVATE LINKER:-z,now,-z,defs,-z,nodelete,--exclude-libs,ALL
                    "LINKER:--version-script,${CMAKE_CURRENT_SOURCE_DIR}/native/exports.map")

include(GNUInstallDirs)
install(TARGETS leaklab-native LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/leaklab")
