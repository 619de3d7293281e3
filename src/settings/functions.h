/* The key 'functions': a project's own rows for the table of the runtimes' functions. */
#pragma once

#include "settings/yaml_reader.h"

/* Adds a RuntimeFunction of API_KERNELS for each. Its `stem` is the whole name, and it has no `prefixes`. */
bool functions_read(YamlValue value, GArray *functions, GError **error);
