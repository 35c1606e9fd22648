evpack_source(libuv libu/libuv1/libuv1_1.50.0.orig.tar.gz
              ec9de6ecf2a780fd2afb3b007947d2cd57c3bb17f3b9e721a66774980d35cd4d)
set(LIBUV_BUILD_SHARED OFF CACHE BOOL "" FORCE)
add_subdirectory("${libuv_SOURCE}" libuv EXCLUDE_FROM_ALL SYSTEM)
target_compile_options(uv_a PRIVATE -w)
target_link_libraries(evpack_libraries INTERFACE uv_a)
