# The static runtime that apps ship, and the evpack tool, which carries it and the stdlib in its payload.

target_link_options(runtime_objects INTERFACE "LINKER:-T,${CMAKE_CURRENT_LIST_DIR}/payload.ld,--build-id=fast")

# Code that runs at start lies together, so that it takes few page faults. A name that has gone is harmless.
set(packed_order "${CMAKE_CURRENT_LIST_DIR}/startup-order.zst")
set(order "${PROJECT_BINARY_DIR}/startup-order.txt")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${packed_order}")
execute_process(COMMAND zstd -dqf "${packed_order}" -o "${order}" COMMAND_ERROR_IS_FATAL ANY)
target_link_options(runtime_objects INTERFACE "LINKER:--symbol-ordering-file=${order},--no-warn-symbol-ordering")
set_property(TARGET runtime_objects PROPERTY INTERFACE_LINK_DEPENDS "${order}" "${CMAKE_CURRENT_LIST_DIR}/payload.ld")

file(SIZE "${ICU_DATA}/basic" icu_data_size)
set_source_files_properties(runtime/payload/icu_data.cc PROPERTIES COMPILE_DEFINITIONS EVPACK_ICU_DATA_SIZE=${icu_data_size})

# v8::internal::Intl::BuildLocaleSet().
set(build_locale_set _ZN2v88internal4Intl14BuildLocaleSetERKNSt3__16vectorINS2_12basic_stringIcNS2_11char_traitsIcEENS2_9allocatorIcEEEENS7_IS9_EEEEPKcSF_)
set_source_files_properties(runtime/engine/available_locales.cc
                            PROPERTIES COMPILE_DEFINITIONS EVPACK_BUILD_LOCALE_SET="${build_locale_set}")
target_link_options(runtime_objects INTERFACE "LINKER:--wrap=${build_locale_set}")

add_executable(static-runtime runtime/launch/main.cc)
target_link_libraries(static-runtime PRIVATE runtime_objects)
# A sanitizer needs the dynamic loader.
target_link_options(static-runtime PRIVATE $<$<NOT:$<BOOL:${EVPACK_SANITIZE}>>:-static>)

target_link_options(static-runtime PRIVATE "LINKER:-z,norelro,--eh-frame-hdr,--wrap=__register_frame_info,--wrap=__deregister_frame_info")

if(NOT EVPACK_SANITIZE)
  file(GLOB link_scripts CONFIGURE_DEPENDS cmake/link/*.py runtime/engine/processor/gates.S)
  set_target_properties(static-runtime PROPERTIES CXX_LINKER_LAUNCHER "python3;-B;${CMAKE_CURRENT_LIST_DIR}/link"
                                                  LINK_DEPENDS "${link_scripts}")
endif()

# Linked to glibc, so that it can load addons. It is also the runtime of the apps that have some.
add_executable(bare-tool packer/cli/main.cc)
target_link_libraries(bare-tool PRIVATE runtime_objects tool_objects)
target_link_options(bare-tool PRIVATE "LINKER:--export-dynamic-symbol=napi_*,--export-dynamic-symbol=node_api_*"
                    "LINKER:--export-dynamic-symbol=uv_*,--undefined-glob=uv_*")

file(GLOB_RECURSE stdlib_files CONFIGURE_DEPENDS stdlib/*.js stdlib/*.json)
set(EVPACK_TOOL "${PROJECT_BINARY_DIR}/bin/evpack")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_custom_command(
  OUTPUT "${EVPACK_TOOL}"
  COMMAND bare-tool --assemble "${PROJECT_SOURCE_DIR}" $<TARGET_FILE:static-runtime> "${ICU_DATA}" "${EVPACK_TOOL}"
  DEPENDS bare-tool static-runtime ${stdlib_files} compiler/typescript/driver.js compiler/typescript/emit.js
          "${ICU_DATA}/basic" package-lock.json
  COMMENT "Assembling bin/evpack")
add_custom_target(evpack ALL DEPENDS "${EVPACK_TOOL}")
add_dependencies(evpack layers)

# The tool as it is installed, with the glibc that the other processor's tool runs it on (packer/build/target_tool.cc).
file(GLOB tool_libraries "${CMAKE_SYSROOT}/lib/${TRIPLET}/ld-linux-*" "${CMAKE_SYSROOT}/lib/${TRIPLET}/lib[cm].so.6")
set(installable "${NATIVE_BUILD}/lib/evpack/linux-${ARCH}")
add_custom_command(
  OUTPUT "${installable}/evpack"
  COMMAND install -D -t "${installable}" ${tool_libraries}
  COMMAND llvm-strip-22 -o "${installable}/evpack" "${EVPACK_TOOL}"
  DEPENDS "${EVPACK_TOOL}"
  COMMENT "Making lib/evpack/linux-${ARCH}")
add_custom_target(installable ALL DEPENDS "${installable}/evpack")
add_dependencies(installable evpack)
