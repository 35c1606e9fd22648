# Static libraries from the packages in packages.txt.
foreach(name zstd nghttp2 cares ffi seccomp xxhash)
  target_link_libraries(evpack_libraries INTERFACE "-l:lib${name}.a")
endforeach()
