# Only the readers are instrumented. The rest of what they link is hardly run, and builds quickly.
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
set(languages ${PROJECT_SOURCE_DIR}/src/lang)
file(GLOB readers CONFIGURE_DEPENDS RELATIVE ${languages} ${languages}/*)
list(TRANSFORM readers PREPEND lang_)
list(APPEND readers syntax analysis model base audit certificate report)
list(TRANSFORM readers PREPEND unplait_)

add_executable(unplait_fuzz main.cpp readers.cpp)
target_include_directories(unplait_fuzz PRIVATE ..)
target_link_libraries(unplait_fuzz PRIVATE ${readers})
target_link_options(unplait_fuzz PRIVATE ${sanitizers} -fsanitize=fuzzer -Wl,--wrap=fopen)
foreach(target unplait_fuzz ${readers})
  target_compile_options(${target} PRIVATE -O1 -gline-tables-only ${sanitizers}
                                           -fsanitize=fuzzer-no-link)
endforeach()
