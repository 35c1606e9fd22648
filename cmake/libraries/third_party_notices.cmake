# The versions and licence texts behind `evpack inspect --sbom` and `--licenses`.
set(notices_script "${CMAKE_CURRENT_LIST_DIR}/third_party_notices.py")
set(notices_table "${PROJECT_BINARY_DIR}/third_party_notices.cc")
set(THIRD_PARTY_NOTICES "${PROJECT_BINARY_DIR}/THIRD-PARTY-NOTICES.txt")
add_custom_command(
  OUTPUT "${notices_table}" "${THIRD_PARTY_NOTICES}"
  COMMAND python3 "${notices_script}" "${PROJECT_SOURCE_DIR}" "${ENGINE_SOURCE}" "${ada_SOURCE}" "${brotli_SOURCE}"
          "${libuv_SOURCE}" "${llhttp_SOURCE}/deps/llhttp" "${openssl_BUILT}" "${sqlite_SOURCE}" "${zlib_folder}"
          "${mozilla_roots_SOURCE}" "${uvwasi_SOURCE}/deps/uvwasi" "${notices_table}" "${THIRD_PARTY_NOTICES}"
  DEPENDS "${notices_script}" "${PROJECT_SOURCE_DIR}/stdlib/vendor.json" "${PROJECT_SOURCE_DIR}/package-lock.json")
add_library(third_party_notices STATIC "${notices_table}")
target_include_directories(third_party_notices PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(evpack_libraries INTERFACE third_party_notices)
