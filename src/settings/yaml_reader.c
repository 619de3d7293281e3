#include "settings/yaml_reader.h"

#include "base/path.h"

#include <sys/stat.h>

/* libyaml's time grows with the square of the nesting. Real files are a hundred times smaller. */
enum { LARGEST_KIB = 256, MOST_BRACKETS = 4096 };

void yaml_file_clear(YamlFile *file)
{
    yaml_document_delete(&file->document);
}

bool value_fail(YamlValue value, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return FAIL(error, "%s:%u: %s", path_relative(value.file->path), value.line, message);
}

static const char *scalar_of(const yaml_node_t *node)
{
    return node && node->type == YAML_SCALAR_NODE ? intern((const char *)node->data.scalar.value) : NULL;
}

static YamlValue value_at(YamlValue parent, int index)
{
    const yaml_node_t *node = yaml_document_get_node(&parent.file->document, index);
    bool empty = !node || (text_matches(scalar_of(node), "\\A(|~|null)\\z") &&
                           node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE);
    return (YamlValue){parent.file, empty ? NULL : node, parent.key, node ? (unsigned)node->start_mark.line + 1 : 1};
}

static bool parse(YamlFile *file, const char *text, size_t length, GError **error)
{
    yaml_parser_t parser;
    g_auto(YamlFile) next = {0};
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, length);
    bool parsed = yaml_parser_load(&parser, &file->document) && yaml_parser_load(&parser, &next.document);
    YamlValue place = {file, .line = (unsigned)(parsed ? next.document.start_mark.line : parser.problem_mark.line) + 1};
    const char *problem = intern(parser.problem);
    yaml_parser_delete(&parser);
    if (!parsed)
        return value_fail(place, error, "not YAML: %s%s", problem,
                          text_matches(text, "^ *\\t")        ? "; indent with spaces, not tabs"
                          : strstr(text, "\xC2\xA0")          ? "; the file has a no-break space"
                          : text_matches(text, "[-:,[] *\\*") ? "; put a pattern that starts with '*' in quotes"
                                                              : "");
    return !value_at((YamlValue){.file = &next}, 1).node || value_fail(place, error, "a second document starts here");
}

bool yaml_file_load(YamlFile *file, const char *path, YamlValue *root, GError **error)
{
    struct stat status;
    g_autofree char *bytes = NULL;
    size_t length = 0, brackets = 0;
    file->path = path;
    if (stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || status.st_size > (off_t)LARGEST_KIB << 10))
        return FAIL(error, "%s is not a regular file of at most %d KiB", path_relative(path), LARGEST_KIB);
    if (!g_file_get_contents(path, &bytes, &length, error))
        return false;
    for (size_t i = 0; i < length; i++)
        brackets += bytes[i] == '[' || bytes[i] == '{';
    if (brackets > MOST_BRACKETS)
        return FAIL(error, "%s has more than %d brackets, which is the limit", path_relative(path), MOST_BRACKETS);
    /* libyaml reads UTF-16 itself, and refuses Latin-1 even in a comment. */
    g_autofree char *valid = memchr(bytes, 0, length) ? NULL : g_utf8_make_valid(bytes, (gssize)length);
    if (!parse(file, valid ? valid : bytes, valid ? strlen(valid) : length, error))
        return false;
    *root = value_at((YamlValue){.file = file}, 1);
    return true;
}

static bool mistyped(YamlValue value, const char *expected, GError **error)
{
    const char *found = !value.node                              ? "nothing"
                        : value.node->type == YAML_SEQUENCE_NODE ? "a list"
                        : value.node->type == YAML_MAPPING_NODE  ? "'key: value' pairs"
                                                                 : intern_format("'%s'", scalar_of(value.node));
    return value_fail(value, error, "%s needs %s, not %s", value.key ? intern_format("'%s'", value.key) : "the file",
                      expected, found);
}

const char *value_text(YamlValue value, const char *expected, GError **error)
{
    const char *text = scalar_of(value.node);
    return (text && *text) || mistyped(value, expected, error) ? text : NULL;
}

bool value_flag(YamlValue value, bool *flag, GError **error)
{
    *flag = text_matches(scalar_of(value.node), "(?i)\\A(true|yes|on)\\z");
    return *flag || text_matches(scalar_of(value.node), "(?i)\\A(false|no|off)\\z") ||
           mistyped(value, "true or false", error);
}

GArray *value_items(YamlValue value)
{
    GArray *items = g_array_new(false, false, sizeof(YamlValue));
    if (!value.node || value.node->type != YAML_SEQUENCE_NODE)
        return g_array_append_vals(items, &value, value.node != NULL);
    for (const int *at = value.node->data.sequence.items.start; at < value.node->data.sequence.items.top; at++) {
        YamlValue item = value_at(value, *at);
        g_array_append_vals(items, &item, item.node != NULL);
    }
    return items;
}

bool value_texts(YamlValue value, const char *expected, GPtrArray *texts, GError **error)
{
    g_autoptr(GArray) items = value_items(value);
    FOR_EACH_VALUE (const YamlValue, item, items) {
        if (!value_text(*item, expected, error))
            return false;
        strings_add(texts, scalar_of(item->node), NULL);
    }
    return true;
}

static bool add_pair(GArray *pairs, YamlValue key, YamlValue value, GError **error)
{
    value.key = value_text(key, "a name for each key", error);
    value.line = key.line;
    if (!value.key)
        return false;
    FOR_EACH_VALUE (const YamlValue, known, pairs)
        if (known->key == value.key)
            return value_fail(key, error, "'%s' stands on line %u already", value.key, known->line);
    g_array_append_val(pairs, value);
    return true;
}

GArray *value_pairs(YamlValue value, const char *expected, GError **error)
{
    g_autoptr(GArray) pairs = g_array_new(false, false, sizeof(YamlValue));
    if (!value.node)
        return g_steal_pointer(&pairs);
    if (value.node->type != YAML_MAPPING_NODE && !mistyped(value, expected, error))
        return NULL;
    for (const yaml_node_pair_t *at = value.node->data.mapping.pairs.start; at < value.node->data.mapping.pairs.top;
         at++)
        if (!add_pair(pairs, value_at(value, at->key), value_at(value, at->value), error))
            return NULL;
    return g_steal_pointer(&pairs);
}
