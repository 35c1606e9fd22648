evpack_source(ada n/nodejs/nodejs_20.19.2+dfsg.orig-ada.tar.xz
              26deff017c505b316f2498aaf293c896f4ab92b5349b367cf21fe14fa2cbd1e1)
evpack_patched(ada_folder "${ada_SOURCE}" ada.patch)
add_library(ada STATIC "${ada_folder}/src/ada.cpp")
target_include_directories(ada SYSTEM PUBLIC "${ada_folder}/include")
target_compile_options(ada PRIVATE -w -O3 "SHELL:-mllvm -inline-threshold=1000")
target_link_libraries(evpack_libraries INTERFACE ada)
