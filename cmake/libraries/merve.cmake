evpack_pin(merve deps/merve)
add_custom_command(
  OUTPUT merve.cpp
  COMMAND patch -s -o merve.cpp "${merve_SOURCE}/deps/merve/merve.cpp" "${CMAKE_CURRENT_LIST_DIR}/merve-linear.patch"
  DEPENDS "${merve_SOURCE}/deps/merve/merve.cpp" "${CMAKE_CURRENT_LIST_DIR}/merve-linear.patch")
add_library(merve STATIC merve.cpp)
target_include_directories(merve PRIVATE "${merve_SOURCE}/deps/merve")
target_compile_options(merve PRIVATE -w)
target_link_libraries(evpack_libraries INTERFACE $<LINK_ONLY:merve>)
set_source_files_properties("${PROJECT_SOURCE_DIR}/runtime/modules/export_names.cc"
                            PROPERTIES COMPILE_OPTIONS "-isystem${merve_SOURCE}/deps/merve")
