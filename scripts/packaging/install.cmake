# What `cmake --install` puts where, and the Debian packages of the target `package`.

install(TARGETS cglua DESTINATION bin COMPONENT program)
install(FILES scripts/packaging/completion.bash DESTINATION share/bash-completion/completions RENAME cglua
        COMPONENT program)

# Side by side as in the checkout, so that the pages' links hold. Small systems drop what is in share/doc.
install(FILES README.md LICENSE DESTINATION share/cglua COMPONENT program)
install(DIRECTORY docs examples DESTINATION share/cglua COMPONENT program PATTERN logs EXCLUDE)

# The program writes its man page and the LuaCATS files. That waits until now, so that any build can be installed.
install(CODE "set(cglua [[$<TARGET_FILE:cglua>]])\nset(source [[${CMAKE_SOURCE_DIR}]])" COMPONENT program)
install(CODE [[
  function(run)
    execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${source}" RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
      message(FATAL_ERROR "This failed; is the build up to date? ${ARGN}")
    endif()
  endfunction()
  set(written "${cglua}-written")
  file(REMOVE_RECURSE "${written}")
  run("${cglua}" scripts/packaging/luacats.lua "${written}/luacats")
  run("${cglua}" scripts/packaging/man_page.lua "${written}/cglua.1")
  run(gzip --best --no-name "${written}/cglua.1")
  file(INSTALL "${written}/luacats" DESTINATION "${CMAKE_INSTALL_PREFIX}/share/cglua" NO_SOURCE_PERMISSIONS)
  file(INSTALL "${written}/cglua.1.gz" DESTINATION "${CMAKE_INSTALL_PREFIX}/share/man/man1" NO_SOURCE_PERMISSIONS)
  file(REMOVE_RECURSE "${written}")
]] COMPONENT program)

# The licences of all that is inside the program. That of Random123 is the first comment of its header.
file(READ LICENSE copyright)
file(GLOB vendored_licences src/web/vendor/*.LICENSE)
foreach(path ${vendored_licences})
  get_filename_component(name ${path} NAME_WE)
  file(READ ${path} licence)
  string(APPEND copyright "\n\nThe board's page includes ${name}:\n\n${licence}")
endforeach()
file(READ ${RANDOM123_DIR}/Random123/philox.h header)
string(REGEX MATCH "Copyright[^#]*DAMAGE\\." licence "${header}")
file(WRITE ${generated}/copyright "${copyright}\n\nThe program includes Random123:\n\n${licence}\n")
install(FILES ${generated}/copyright DESTINATION share/doc/cglua COMPONENT program)

# Always lib, which is where src/ranks/launch.c looks. The path of a cluster's own MPI stays in the module.
if(TARGET cglua-mpi)
  set_target_properties(cglua-mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS cglua-mpi DESTINATION lib/cglua COMPONENT mpi)
  install(FILES LICENSE DESTINATION share/doc/cglua-mpi RENAME copyright COMPONENT mpi)
endif()

# The packages: cglua, and cglua-mpi if that module is built

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                                WORLD_READ WORLD_EXECUTE)
set(CPACK_PACKAGE_CONTACT "The cglua authors" CACHE STRING "The Maintainer field of the Debian packages")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "TensorFlow 1's way of modelling, for Lua")
set(CPACK_DEB_COMPONENT_INSTALL ON)
get_cmake_property(CPACK_COMPONENTS_ALL COMPONENTS) # unasked, CPack ignores a lone component and its dependencies
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME cglua)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "Graphs, sessions, variables and summaries in one program, run by LuaJIT.
It has a REPL, a board that shows runs in the browser, examples and labs.")
# dpkg-shlibdeps sees neither the libraries that are loaded on first use, nor the font of plots, the certificates
# of downloads, or busted, which runs `cglua test` and the labs.
string(JOIN ", " CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS libopenblas0-pthread libcurl4 libturbojpeg0 libzip4 libedit2
       "libmicrohttpd12 (>= 0.9.73)" libcairo2 fonts-dejavu-core ca-certificates lua-busted)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS dataset-fashion-mnist)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS "cglua-mpi, bash-completion")

set(CPACK_DEBIAN_MPI_PACKAGE_NAME cglua-mpi)
set(CPACK_DEBIAN_MPI_DESCRIPTION "The module with which cglua trains on several machines, under mpirun.")
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "cglua (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_MPI_PACKAGE_RECOMMENDS "openmpi-bin | mpich")
include(CPack)
