cmake_minimum_required(VERSION 3.18)
project(cglua VERSION 0.1.0 LANGUAGES C)

option(CGLUA_WERROR "Treat compiler warnings as errors" OFF)
option(CGLUA_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(CGLUA_WIDE_GENERIC "Give the generic kernels 64-byte vectors, to test 16-lane code on any CPU" OFF)
option(CGLUA_MPI "Build the module for several machines, if MPI is installed" ON)
option(CGLUA_ROCK "Also build the library as a module for plain luajit; the rockspec sets this" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(LUAJIT REQUIRED IMPORTED_TARGET luajit)
pkg_check_modules(FORMATS REQUIRED IMPORTED_TARGET libprotobuf-c zlib spng libmd)
pkg_check_modules(MINIZIP REQUIRED minizip) # its zip.h would hide libzip's, so only one file gets its folder
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(CURL REQUIRED libcurl) # its header only: the library is loaded on demand, as OpenBLAS is
pkg_check_modules(JPEG REQUIRED libturbojpeg) # likewise
pkg_check_modules(ZIP REQUIRED libzip) # likewise
pkg_check_modules(EDIT REQUIRED libedit) # likewise
pkg_check_modules(HTTP REQUIRED libmicrohttpd>=0.9.73) # likewise
pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
find_path(RANDOM123_DIR Random123/philox.h REQUIRED)
find_program(LUAJIT_PROGRAM luajit REQUIRED)
find_program(PROTOC_C_PROGRAM protoc-c REQUIRED)

set(generated ${CMAKE_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
include_directories(src)
include_directories(SYSTEM ${generated} ${RANDOM123_DIR} ${CURL_INCLUDE_DIRS} ${JPEG_INCLUDE_DIRS}
                    ${ZIP_INCLUDE_DIRS} ${EDIT_INCLUDE_DIRS} ${HTTP_INCLUDE_DIRS})
add_compile_definitions(_GNU_SOURCE CG_VERSION="${PROJECT_VERSION}")

# Results must not depend on the compiler's choices: integers wrap, and no multiply and add are fused unasked.
add_compile_options(-fwrapv -fno-strict-aliasing -ffp-contract=off -fno-math-errno -fno-trapping-math)
add_compile_options(-Wall -Wextra -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes
                    -Wno-missing-field-initializers -Wno-psabi)
if(CGLUA_WERROR)
  add_compile_options(-Werror)
endif()
if(CGLUA_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -g1 -O1)
  add_link_options(-fsanitize=address,undefined)
endif()
if(CGLUA_ROCK)
  add_compile_options(-fPIC -fno-semantic-interposition)
endif()

# Protocol buffers

file(GLOB protos CONFIGURE_DEPENDS src/formats/proto/*.proto)
foreach(proto ${protos})
  get_filename_component(name ${proto} NAME_WE)
  list(APPEND proto_sources ${generated}/${name}.pb-c.c ${generated}/${name}.pb-c.h)
endforeach()
add_custom_command(
  OUTPUT ${proto_sources}
  COMMAND ${PROTOC_C_PROGRAM} --proto_path=${CMAKE_SOURCE_DIR}/src/formats/proto --c_out=${generated} ${protos}
  DEPENDS ${protos}
  VERBATIM)

# The op registry: one family for each file

file(GLOB op_sources CONFIGURE_DEPENDS src/ops/*.c)
foreach(source ${op_sources})
  get_filename_component(name ${source} NAME_WE)
  string(APPEND op_families " X(${name})")
endforeach()
file(CONFIGURE OUTPUT ${generated}/op_families.h CONTENT "#define CG_OP_FAMILIES(X)${op_families}\n")

# The vector kernels, once for each instruction set

file(GLOB simd_sources CONFIGURE_DEPENDS src/kernels/simd/*.c)
function(add_instruction_set name)
  add_library(simd_${name} OBJECT ${simd_sources})
  target_compile_options(simd_${name} PRIVATE -fopenmp-simd ${ARGN})
  set(simd_objects ${simd_objects} $<TARGET_OBJECTS:simd_${name}> PARENT_SCOPE)
endfunction()
add_instruction_set(generic $<$<BOOL:${CGLUA_WIDE_GENERIC}>:-DCG_WIDE_GENERIC>)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_instruction_set(avx2 -DCG_SIMD_AVX2 -mavx2 -mfma)
  add_instruction_set(avx512 -DCG_SIMD_AVX512 -mavx512f -mavx512dq -mavx512bw -mavx512vl -mfma
                      -mprefer-vector-width=512)
endif()

# The core, which knows no Lua

file(GLOB core_sources CONFIGURE_DEPENDS src/base/*.c src/tensor/*.c src/kernels/*.c src/graph/*.c
     src/formats/*.c src/ranks/*.c src/board/*.c src/input/*.c src/ops/support/*.c src/session/*.c)
add_library(cglua_core STATIC ${core_sources} ${op_sources} ${proto_sources} ${simd_objects})
set_source_files_properties(src/formats/archive_write.c PROPERTIES INCLUDE_DIRECTORIES "${MINIZIP_INCLUDE_DIRS}")
target_link_libraries(cglua_core PUBLIC PkgConfig::FORMATS ${MINIZIP_LINK_LIBRARIES} Threads::Threads m ${CMAKE_DL_LIBS})

# The program

file(GLOB_RECURSE lua_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_SOURCE_DIR} lua/*.lua)
file(GLOB reference_pages CONFIGURE_DEPENDS docs/reference/*.md)
add_custom_command(
  OUTPUT ${generated}/embedded_modules.c
  COMMAND ${LUAJIT_PROGRAM} scripts/embed.lua ${generated}/embedded_modules.c ${lua_sources}
  DEPENDS scripts/embed.lua scripts/lib/embedding.lua scripts/lib/annotations.lua ${lua_sources} ${reference_pages}
  WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}
  COMMENT "Compiling the Lua library"
  VERBATIM)
function(embed_folder name folder)
  list(TRANSFORM ARGN PREPEND ${folder}/)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_SOURCE_DIR} ${ARGN})
  add_custom_command(
    OUTPUT ${generated}/embedded_${name}.c
    COMMAND ${LUAJIT_PROGRAM} scripts/embed_folder.lua ${generated}/embedded_${name}.c cg_embedded_${name} ${folder} ${files}
    DEPENDS scripts/embed_folder.lua scripts/lib/embedding.lua ${files}
    WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}
    COMMENT "Embedding ${folder}"
    VERBATIM)
endfunction()
embed_folder(page src/web *.html *.css *.js *.LICENSE)
embed_folder(labs examples/labs *.md *.lua *.csv)
file(GLOB host_sources CONFIGURE_DEPENDS src/bind/*.c src/host/*.c)
add_executable(cglua ${host_sources} ${generated}/embedded_modules.c ${generated}/embedded_page.c
               ${generated}/embedded_labs.c)
target_link_libraries(cglua PRIVATE cglua_core PkgConfig::LUAJIT PkgConfig::JANSSON)
target_link_options(cglua PRIVATE -Wl,--as-needed)

# The rock's module: the program less its main and signals. It uses the LuaJIT of the process, and is never
# unloaded, since the pool's threads outlive Lua.

if(CGLUA_ROCK)
  add_library(cglua-rock MODULE "$<FILTER:$<TARGET_OBJECTS:cglua>,EXCLUDE,/src/host/(main|signals)[.]>")
  add_dependencies(cglua-rock cglua)
  set_target_properties(cglua-rock PROPERTIES PREFIX "" OUTPUT_NAME embedded LINKER_LANGUAGE C)
  target_link_libraries(cglua-rock PRIVATE cglua_core PkgConfig::JANSSON)
  target_link_options(cglua-rock PRIVATE LINKER:--as-needed,-z,nodelete,-Bsymbolic,--exclude-libs,ALL)
endif()

# The optional module, which the program loads under mpirun

if(CGLUA_MPI)
  find_package(MPI QUIET COMPONENTS C)
endif()
if(CGLUA_MPI AND MPI_C_FOUND)
  add_library(cglua-mpi MODULE src/mpi/transport.c)
  set_target_properties(cglua-mpi PROPERTIES PREFIX "")
  target_link_libraries(cglua-mpi PRIVATE MPI::MPI_C)
  add_dependencies(cglua cglua-mpi)
endif()

include(scripts/packaging/install.cmake)

# Tests of the core: cmake --build build --target c_tests

if(CMOCKA_FOUND)
  enable_testing()
  add_custom_target(c_tests)
  file(GLOB c_tests CONFIGURE_DEPENDS tests/c/*_test.c)
  foreach(source ${c_tests})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} EXCLUDE_FROM_ALL ${source})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
    target_link_libraries(${name} PRIVATE cglua_core PkgConfig::CMOCKA)
    add_dependencies(c_tests ${name})
    add_test(NAME ${name} COMMAND ${name})
  endforeach()
endif()
