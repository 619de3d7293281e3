# find_package(kabicheck) gives
#
#     kabicheck_add_test(TARGET [NAME TEST] [FILES FILE...] [ARGS OPTION...])
#
# See kabicheck-ci(7).

if(CMAKE_VERSION VERSION_LESS 3.20)
  set(kabicheck_FOUND FALSE)
  set(kabicheck_NOT_FOUND_MESSAGE "kabicheck needs CMake 3.20 or later")
  return()
endif()

# In bin/ when it is installed, and at the top of its own build folder.
get_filename_component(_kabicheck_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
find_program(KABICHECK_EXECUTABLE kabicheck HINTS "${_kabicheck_prefix}/bin" "${_kabicheck_prefix}" REQUIRED)
unset(_kabicheck_prefix)

# The flags come from the compile database, which also shows the host code that other targets pair with a kernel.
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# An interface library has no command of its own, so a source that is never built uses it.
function(_kabicheck_add_user user library)
  file(GENERATE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/${user}.cpp" CONTENT "")
  add_library(${user} OBJECT EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/${user}.cpp")
  target_link_libraries(${user} PRIVATE ${library})
endfunction()

function(kabicheck_add_test target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" NAME "FILES;ARGS")
  if(NOT TARGET ${target} OR given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: kabicheck_add_test(TARGET [NAME TEST] [FILES FILE...] [ARGS OPTION...]), "
                        "where the target '${target}' exists already")
  endif()
  if(NOT CMAKE_GENERATOR MATCHES "Makefiles|Ninja")
    message(FATAL_ERROR "kabicheck_add_test needs a generator that writes a compile database: Makefiles or Ninja")
  endif()
  if(NOT given_NAME)
    set(given_NAME kabicheck.${target})
  endif()
  string(MAKE_C_IDENTIFIER "${given_NAME}" stem)
  set(files "")
  foreach(file IN LISTS given_FILES)
    get_filename_component(file "${file}" ABSOLUTE)
    list(APPEND files "${file}")
  endforeach()

  get_target_property(alias ${target} ALIASED_TARGET)
  if(alias)
    set(target ${alias})
  endif()
  get_target_property(type ${target} TYPE)
  if(type STREQUAL INTERFACE_LIBRARY)
    if(NOT files)
      message(FATAL_ERROR "kabicheck_add_test: '${target}' is an interface library; name its headers after FILES")
    endif()
    _kabicheck_add_user(${stem}_user ${target})
    set(target ${stem}_user)
  endif()
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS ON)

  add_test(NAME ${given_NAME} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
           COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=${KABICHECK_EXECUTABLE}" "-DTARGET=${target}" "-DFILES=${files}"
                   "-DARGS=${given_ARGS}" "-DDATABASE=${CMAKE_BINARY_DIR}/compile_commands.json"
                   "-DTYPE=${type}" "-DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${stem}"
                   -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/kabicheck-test.cmake")
endfunction()
