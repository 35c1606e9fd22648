# Mozilla's root certificates, as the table that runtime/tls/roots.cc reads.
evpack_source(mozilla_roots c/ca-certificates/ca-certificates_20250419.tar.xz
              33b44ef78653ecd3f0f2f13e5bba6be466be2e7da72182f737912b81798ba5d2 "*/mozilla/certdata.txt")
set(roots_table "${PROJECT_BINARY_DIR}/root_certificates.c")
add_custom_command(
  OUTPUT "${roots_table}"
  COMMAND python3 "${CMAKE_CURRENT_LIST_DIR}/root_certificates.py" "${mozilla_roots_SOURCE}/mozilla/certdata.txt"
          "${roots_table}"
  DEPENDS "${CMAKE_CURRENT_LIST_DIR}/root_certificates.py" "${CMAKE_CURRENT_LIST_FILE}")
add_library(root_certificates STATIC "${roots_table}")
target_link_libraries(evpack_libraries INTERFACE root_certificates)
