# OpenSSL 3.0 has no replacement for some of the calls that it deprecates. debian.cmake links it.
file(GLOB openssl_users CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/runtime/crypto/*.cc" "${PROJECT_SOURCE_DIR}/runtime/tls/*.cc")
set_source_files_properties(${openssl_users} PROPERTIES COMPILE_DEFINITIONS OPENSSL_SUPPRESS_DEPRECATED)
