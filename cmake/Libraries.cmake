# Third-party libraries. Each file in libraries/ links one into `evpack_libraries`.

add_library(evpack_libraries INTERFACE)
file(GLOB library_files CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/libraries/*.cmake")
foreach(library_file IN LISTS library_files)
  include("${library_file}")
endforeach()
