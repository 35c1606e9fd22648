target_link_libraries(evpack_libraries INTERFACE "-l:libz.a")
