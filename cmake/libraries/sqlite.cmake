evpack_pin(sqlite)
set(sqlite_folder "${sqlite_SOURCE}/amalgamation")

function(amalgamate_sqlite output)
  set(compilers "CC=${CMAKE_C_COMPILER} CC_FOR_BUILD=${CMAKE_C_COMPILER}")
  execute_process(COMMAND sh -c "sh ../configure ${compilers} --disable-tcl && make sqlite3.c" OUTPUT_QUIET
                  WORKING_DIRECTORY "${output}" COMMAND_ERROR_IS_FATAL ANY)
endfunction()
evpack_make_once("${sqlite_folder}" "${sqlite_SOURCE}" amalgamate_sqlite)

set(sqlite_features COLUMN_METADATA DBSTAT_VTAB FTS3 FTS3_PARENTHESIS FTS5 GEOPOLY MATH_FUNCTIONS PERCENTILE
    PREUPDATE_HOOK RTREE SESSION)
list(TRANSFORM sqlite_features PREPEND SQLITE_ENABLE_)
add_library(sqlite STATIC "${sqlite_folder}/sqlite3.c")
# A connection stays on its thread, so it needs no lock.
target_compile_definitions(sqlite PRIVATE ${sqlite_features} SQLITE_THREADSAFE=2 SQLITE_DEFAULT_MEMSTATUS=0
                           HAVE_USLEEP)
target_compile_options(sqlite PRIVATE -w -fno-sanitize=all -fno-asynchronous-unwind-tables)
file(GLOB sqlite_users CONFIGURE_DEPENDS runtime/sqlite/*.cc compiler/graph/database.cc)
set_property(SOURCE ${sqlite_users} runtime/process/versions.cc APPEND PROPERTY COMPILE_OPTIONS
             "-isystem${sqlite_folder}" -DSQLITE_ENABLE_SESSION)
target_link_libraries(evpack_libraries INTERFACE sqlite)
