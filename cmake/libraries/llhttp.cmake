evpack_source(llhttp n/nodejs/nodejs_20.19.2+dfsg.orig.tar.xz
              5e5559381ad031d245a8efa403458abbb73755f74c3e6380f185a4dd342b7949 "*/deps/llhttp")
file(GLOB llhttp_files "${llhttp_SOURCE}/deps/llhttp/src/*.c")
add_library(llhttp STATIC ${llhttp_files})
target_include_directories(llhttp SYSTEM PUBLIC "${llhttp_SOURCE}/deps/llhttp/include")
target_compile_options(llhttp PRIVATE -w)
target_link_libraries(evpack_libraries INTERFACE llhttp)
