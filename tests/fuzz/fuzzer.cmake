# Turns the program into one that can fuzz. scripts/fuzz passes this file as CMAKE_PROJECT_INCLUDE.
function(add_fuzzer)
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libclang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR}.a
                  OUTPUT_VARIABLE libfuzzer OUTPUT_STRIP_TRAILING_WHITESPACE)
  target_sources(cglua PRIVATE tests/fuzz/driver.c)
  target_link_libraries(cglua PRIVATE ${libfuzzer} stdc++)
  target_link_options(cglua PRIVATE -rdynamic -Wl,--wrap=cg_buffer_new)
  foreach(target cglua cglua_core)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
    target_compile_definitions(${target} PRIVATE __SANITIZE_ADDRESS__) # as gcc does
  endforeach()
  foreach(target simd_avx2 simd_avx512) # the fuzzer runs the generic kernels, so these need only be built quickly
    if(TARGET ${target})
      target_compile_options(${target} PRIVATE -fno-sanitize=all)
    endif()
  endforeach()
endfunction()
cmake_language(DEFER CALL add_fuzzer)
