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
} Value;

bool yaml_file_load(YamlFile *file, const char *path, Value *root, GError **error);

/* Always false. */
bool value_fail(Value value, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Each gives NULL or false, with an error that names what was expected, if the value is of another type. */
const char *value_text(Value value, const char *expected, GError **error);
bool value_flag(Value value, bool *flag, GError **error);
/* Gives Value. A single item needs no brackets. */
GArray *value_items(Value value);
bool value_texts(Value value, const char *expected, GPtrArray *texts, GError **error);
/* Gives Value. No key may stand twice. */
GArray *value_pairs(Value value, const char *expected, GError **error);
