# CPack runs this after each generator. It makes the npm package from the files of the tarball.
if(NOT CPACK_GENERATOR STREQUAL TGZ)
  return()
endif()

set(folder "${CPACK_TOPLEVEL_DIRECTORY}/npm")
file(GLOB documents LIST_DIRECTORIES false "${CPACK_TEMPORARY_DIRECTORY}/share/doc/evpack/*")
file(COPY "${CPACK_TEMPORARY_DIRECTORY}/bin" ${documents} DESTINATION "${folder}/package")
file(CONFIGURE OUTPUT "${folder}/package/package.json" @ONLY CONTENT [[
{
  "name": "evpack",
  "version": "@CPACK_PACKAGE_VERSION@",
  "description": "@CPACK_PACKAGE_DESCRIPTION_SUMMARY@",
  "license": "SEE LICENSE IN LICENSE",
  "bin": { "evpack": "bin/evpack" },
  "os": ["linux"],
  "cpu": ["x64"],
  "libc": ["glibc"]
}
]])
execute_process(COMMAND "${CMAKE_COMMAND}" -E tar czf "${CPACK_PACKAGE_DIRECTORY}/evpack-${CPACK_PACKAGE_VERSION}.tgz" package
                WORKING_DIRECTORY "${folder}" COMMAND_ERROR_IS_FATAL ANY)
