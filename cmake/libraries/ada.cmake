evpack_source(ada n/nodejs/nodejs_20.19.2+dfsg.orig-ada.tar.xz
              26deff017c505b316f2498aaf293c896f4ab92b5349b367cf21fe14fa2cbd1e1)
add_library(ada STATIC "${ada_SOURCE}/src/ada.cpp")
target_include_directories(ada SYSTEM PUBLIC "${ada_SOURCE}/include" PRIVATE "${ada_SOURCE}/src")
target_compile_options(ada PRIVATE -w)
target_link_libraries(evpack_libraries INTERFACE ada)
