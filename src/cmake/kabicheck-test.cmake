# The test that kabicheck_add_test adds: runs PROGRAM with ARGS on FILES, or else on the sources of TARGET.
cmake_minimum_required(VERSION 3.20)

# string(JSON) parses the whole text for each value, which takes minutes for a large project. CMake writes a key a
# line, and only an entry's command, which comes just before its file, tells which target it is for.
file(READ "${DATABASE}" database)
string(REGEX REPLACE "[.+]" "\\\\\\0" name "${TARGET}")
string(REGEX REPLACE "(CMakeFiles/${name}\\.dir/[^\n]*\n *)\"file\":" "\\1\"own\":" database "${database}")
string(REGEX MATCHALL "\n *\"own\": \"[^\n]*\"" sources "${database}")
list(TRANSFORM sources REPLACE "^\n *\"own\": \"(.*)\"$" "\\1")
if(NOT sources)
  message(FATAL_ERROR "${DATABASE} has no command for the target '${TARGET}'")
endif()

# Another target may compile the same source with other flags. kabicheck passes over an entry whose file is absent.
foreach(source IN LISTS sources)
  string(REPLACE "\"file\": \"${source}\"" "\"file\": \"${source}.of-another-target\"" database "${database}")
endforeach()
string(REGEX REPLACE "(\n *)\"own\":" "\\1\"file\":" database "${database}")
file(WRITE "${FOLDER}/compile_commands.json" "${database}")

# kabicheck finds the host sources that share a header with a device source.
if(NOT FILES)
  set(FILES ${sources})
  list(FILTER FILES INCLUDE REGEX "\\.(cu|hip)$")
endif()
if(NOT FILES)
  set(FILES ${sources})
  list(FILTER FILES INCLUDE REGEX "\\.(c|cc|cpp|cxx|c\\+\\+|C)$")
endif()
if(NOT FILES)
  message(FATAL_ERROR "the target '${TARGET}' has no C, C++, CUDA or HIP source")
endif()

execute_process(COMMAND "${PROGRAM}" -p "${FOLDER}" ${FILES} ${ARGS} RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "kabicheck ended with status ${status}")
endif()
