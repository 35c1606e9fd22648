# Debian 12's brotli is too old to take a dictionary.
evpack_source(brotli b/brotli/brotli_1.1.0.orig.tar.gz
              10973f4b4199eafa1d5735ef661ddb2ec2f97319ee9fd1824d4aabe08cff5265 "*/c" "*/LICENSE")
file(GLOB brotli_files "${brotli_SOURCE}/c/common/*.c" "${brotli_SOURCE}/c/dec/*.c" "${brotli_SOURCE}/c/enc/*.c")
add_library(brotli STATIC ${brotli_files})
target_include_directories(brotli PRIVATE "${brotli_SOURCE}/c/include")
target_compile_options(brotli PRIVATE -w)
set_property(SOURCE runtime/zlib/brotli_codec.cc runtime/process/versions.cc
             APPEND PROPERTY COMPILE_OPTIONS "-isystem${brotli_SOURCE}/c/include")
target_link_libraries(evpack_libraries INTERFACE brotli)
