/* Reads a YAML document by tables of keys. Every error has the file and the line. */
#pragma once

#include "base/text.h"

#include <yaml.h>

typedef struct {
    const char *path;
    yaml_document_t document;
} YamlFile;

void yaml_file_clear(YamlFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(YamlFile, yaml_file_clear)

/* A value, with the key that it stands under. */
typedef struct {
    YamlFile *file;
    const yaml_node_t *node; /* NULL if the value is left empty */
    const char *key;
    unsigned line; /* of the key */
} YamlValue;

bool yaml_file_load(YamlFile *file, const char *path, YamlValue *root, GError **error);

/* Always false. */
bool value_fail(YamlValue value, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Each gives NULL or false, with an error that names what was expected, if the value is of another type. */
const char *value_text(YamlValue value, const char *expected, GError **error);
bool value_flag(YamlValue value, bool *flag, GError **error);
/* Gives YamlValue. A single item needs no brackets. */
GArray *value_items(YamlValue value);
bool value_texts(YamlValue value, const char *expected, GPtrArray *texts, GError **error);
/* Gives YamlValue. No key may stand twice. */
GArray *value_pairs(YamlValue value, const char *expected, GError **error);
