# leaklab_layer(NAME FOLDER [USES layers...] [LINKS libraries...] [EMBEDS files...])
#
# Makes a library of a source folder. It sees only the headers of the layers that it uses, so the compiler enforces the
# direction of dependencies. An embedded file "report.css" becomes the string EMBEDDED_REPORT_CSS.
function(leaklab_layer name folder)
    cmake_parse_arguments(LAYER "" "" "USES;LINKS;EMBEDS" ${ARGN})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${folder}/*.c")
    list(FILTER sources EXCLUDE REGEX "/${folder}/(examples/.*|cli/main\\.c)$")

    foreach(file IN LISTS LAYER_EMBEDS)
        get_filename_component(file_name "${file}" NAME)
        string(MAKE_C_IDENTIFIER "EMBEDDED_${file_name}" symbol)
        string(TOUPPER "${symbol}" symbol)
        set(input "${PROJECT_SOURCE_DIR}/${folder}/${file}")
        set(output "${PROJECT_BINARY_DIR}/embedded/${symbol}.c")
        add_custom_command(OUTPUT "${output}" DEPENDS "${input}" VERBATIM
            COMMAND "${CMAKE_COMMAND}" "-DINPUT=${input}" "-DOUTPUT=${output}" "-DSYMBOL=${symbol}"
                    -P "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake")
        list(APPEND sources "${output}")
    endforeach()

    set(headers "${PROJECT_BINARY_DIR}/include/${name}")
    file(MAKE_DIRECTORY "${headers}")
    file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${headers}/${folder}" SYMBOLIC)
    add_library(${name} STATIC ${sources})
    target_include_directories(${name} PUBLIC "${headers}")
    target_link_libraries(${name} PUBLIC ${LAYER_USES} ${LAYER_LINKS})
endfunction()
