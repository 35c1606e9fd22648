evpack_source(uvwasi n/nodejs/nodejs_20.19.2+dfsg.orig.tar.xz
              5e5559381ad031d245a8efa403458abbb73755f74c3e6380f185a4dd342b7949 "*/deps/uvwasi")
file(GLOB uvwasi_files "${uvwasi_SOURCE}/deps/uvwasi/src/*.c")
add_library(uvwasi STATIC ${uvwasi_files})
target_include_directories(uvwasi SYSTEM PUBLIC "${uvwasi_SOURCE}/deps/uvwasi/include")
target_compile_definitions(uvwasi PRIVATE _GNU_SOURCE)
target_compile_options(uvwasi PRIVATE -w)
target_link_libraries(uvwasi PRIVATE uv_a)
target_link_libraries(evpack_libraries INTERFACE uvwasi)
