# Libraries that Debian has compiled, with its patches.
evpack_prebuilt(brotli ARCHIVES brotlienc brotlidec brotlicommon)
evpack_prebuilt(libffi ARCHIVES ffi)
evpack_prebuilt(nghttp2 ARCHIVES nghttp2)

evpack_prebuilt(zstd ARCHIVES zstd)
# Debian's build also reads the formats from before zstd 1.0, which Node refuses. With this their decoders are not linked.
add_library(zstd_without_legacy OBJECT "${CMAKE_CURRENT_LIST_DIR}/zstd_without_legacy.c")
target_link_libraries(zstd_without_legacy PRIVATE zstd)
target_link_libraries(evpack_libraries INTERFACE $<TARGET_OBJECTS:zstd_without_legacy>)

evpack_prebuilt(c-ares ARCHIVES cares)
# Its calls that take and give a message's bytes are deprecated, but stay in its ABI.
target_compile_definitions(cares INTERFACE CARES_NO_DEPRECATED)

# From the packages in packages.txt.
target_link_libraries(evpack_libraries INTERFACE -l:libseccomp.a -l:libxxhash.a)
