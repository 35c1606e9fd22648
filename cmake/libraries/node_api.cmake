# The headers that addons are compiled with, from package.json. runtime/addons/ defines what they declare.
target_include_directories(evpack_libraries SYSTEM INTERFACE "${PROJECT_SOURCE_DIR}/node_modules/node-api-headers/include")
