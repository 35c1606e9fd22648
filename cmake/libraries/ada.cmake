evpack_source(ada n/nodejs/nodejs_20.19.2+dfsg.orig-ada.tar.xz
              26deff017c505b316f2498aaf293c896f4ab92b5349b367cf21fe14fa2cbd1e1)
set(ada_folder "${PROJECT_BINARY_DIR}/patched-ada")
if(NOT EXISTS "${ada_folder}")
  file(COPY "${ada_SOURCE}/src/" DESTINATION "${ada_folder}")
  execute_process(COMMAND patch -s -p1 -d "${ada_folder}" -i "${CMAKE_CURRENT_LIST_DIR}/ada.patch"
                  COMMAND_ERROR_IS_FATAL ANY)
endif()
add_library(ada STATIC "${ada_folder}/ada.cpp")
target_include_directories(ada SYSTEM PUBLIC "${ada_SOURCE}/include" PRIVATE "${ada_folder}")
target_compile_options(ada PRIVATE -w)
target_link_libraries(evpack_libraries INTERFACE ada)
