/* CMake's FindCUDA compiles device sources in custom commands, which no compile database has. It writes a script for
 * each, whose variables hold the flags. Those are read as data. */
#pragma once

#include "base/json.h"

/* Adds an entry of a compile database for each such script under the build folder. */
void find_cuda_list_commands(const char *build_folder, json_t *entries);
/* The entry for one script's text, or NULL if it is no such script. `configuration` is as "Release". */
json_t *find_cuda_entry(const char *script, const char *configuration, const char *folder);
