evpack_source(libuv libu/libuv1/libuv1_1.50.0.orig.tar.gz
              ec9de6ecf2a780fd2afb3b007947d2cd57c3bb17f3b9e721a66774980d35cd4d)
set(LIBUV_BUILD_SHARED OFF CACHE BOOL "" FORCE)
add_subdirectory("${libuv_SOURCE}" libuv EXCLUDE_FROM_ALL SYSTEM)
target_compile_options(uv_a PRIVATE -w)
target_link_libraries(evpack_libraries INTERFACE uv_a)

# libuv sets up an io_uring to batch epoll_ctl, which costs each launch more than it saves. With this it sees none.
set_source_files_properties("${libuv_SOURCE}/src/unix/linux.c" TARGET_DIRECTORY uv_a PROPERTIES COMPILE_OPTIONS
                            "-include;${CMAKE_CURRENT_LIST_DIR}/libuv_without_io_uring.h")
