# The test that kabicheck_add_test adds: runs PROGRAM with ARGS on FILES, or else on the sources of TARGET.
cmake_minimum_required(VERSION 3.20)

function(check)
  execute_process(COMMAND "${PROGRAM}" ${ARGS} ${ARGN} RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "kabicheck ended with status ${status}")
  endif()
endfunction()

# No source of the project reads these headers, so they get the flags of the one that stands for their users.
function(check_headers database)
  string(REGEX MATCH "\"command\": [^\n]*\n *\"own\":" entry "${database}")
  string(JSON command GET "{${entry} 0}" command)
  separate_arguments(words UNIX_COMMAND "${command}")
  string(REGEX REPLACE ";(-isystem|-include);" ";\\1" words "${words}")
  list(FILTER words INCLUDE REGEX "^-([IDUfm]|isystem|include|std=)")
  list(TRANSFORM words PREPEND "--side-flag=host=" REGEX "^-[fm]")
  check(${FILES} ${words})
endfunction()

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
if(TYPE STREQUAL "INTERFACE_LIBRARY")
  check_headers("${database}")
  return()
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
check(-p "${FOLDER}" ${FILES})
