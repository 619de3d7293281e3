#include "settings/config.h"

#include "base/path.h"
#include "model/runtime.h"
#include "project/build/nvcc_command.h"
#include "project/build/words.h"
#include "project/glob.h"
#include "project/tree.h"
#include "settings/functions.h"
#include "settings/side_groups.h"
#include "settings/yaml_reader.h"
#include "side/flags.h"

#include <glob.h>

typedef struct {
    Config *config;
    PathSettings *settings;
    const Trust *trust;
} ConfigReader;

typedef struct {
    const char *name;
    bool (*read)(ConfigReader *reader, YamlValue value, GError **error);
    enum { TOP = 1, OVERRIDE = 2 } places;
} Key;

static PathSettings *add_settings(Config *config)
{
    PathSettings *settings = g_new(PathSettings, 1);
    *settings = (PathSettings){g_ptr_array_new(), g_ptr_array_new(), g_array_new(false, false, sizeof(SideFlags)),
                               .selection = selection_new()};
    for (Rule rule = 0; rule < RULE_COUNT; rule++)
        settings->severities[rule] = SEVERITY_UNSET;
    g_ptr_array_add(config->settings, settings);
    return settings;
}

Config *config_new(const char *root)
{
    Config *config = g_new(Config, 1);
    *config = (Config){.root = root,
                       .files = g_ptr_array_new(),
                       .excluded = g_ptr_array_new(),
                       .pairs = g_array_new(false, false, sizeof(FilePair)),
                       .shaders = g_array_new(false, false, sizeof(FilePair)),
                       .functions = g_array_new(false, false, sizeof(RuntimeFunction)),
                       .settings = g_ptr_array_new(),
                       .responses = g_ptr_array_new(),
                       .warnings = warnings_new()};
    add_settings(config);
    return config;
}

GPtrArray *config_settings_for(const Config *config, const char *file, const char *other)
{
    GPtrArray *found = g_ptr_array_new();
    FOR_EACH (PathSettings, settings, config->settings) {
        bool applies = !settings->paths->len;
        FOR_EACH (const char, glob, settings->paths)
            applies |= glob_covers(glob, tree_relative(config->root, file)) ||
                       (other && glob_covers(glob, tree_relative(config->root, other)));
        if (applies)
            g_ptr_array_add(found, settings);
    }
    return found;
}

/* Gives another part's error the place of the value. */
static bool fail_at(YamlValue value, const GError *fault, GError **error)
{
    return value_fail(value, error, "%s", fault->message);
}

static bool read_version(G_GNUC_UNUSED ConfigReader *reader, YamlValue value, GError **error)
{
    const char *text = value_text(value, "a number", error);
    if (!text_matches(text, "\\A[1-9]\\d*(\\.0)?\\z"))
        return text && value_fail(value, error, "'version' needs a number, such as %d, not '%s'", CONFIG_VERSION, text);
    return g_ascii_strtoull(text, NULL, 10) <= CONFIG_VERSION ||
           value_fail(value, error, "version %s needs a newer kabicheck; this one reads up to version %d", text,
                      CONFIG_VERSION);
}

static bool read_files(ConfigReader *reader, YamlValue value, GError **error)
{
    reader->config->files_line = value.line;
    return value_texts(value, "a list of paths", reader->config->files, error);
}

static bool read_excluded(ConfigReader *reader, YamlValue value, GError **error)
{
    return value_texts(value, "a list of paths", reader->config->excluded, error);
}

static bool read_paths(ConfigReader *reader, YamlValue value, GError **error)
{
    return value_texts(value, "a list of paths", reader->settings->paths, error);
}

static bool read_ignored_types(ConfigReader *reader, YamlValue value, GError **error)
{
    return value_texts(value, "a list of type names", reader->settings->selection.ignored_types, error);
}

static bool read_sides(ConfigReader *reader, YamlValue value, GError **error)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    if (!value_texts(value, "a list of sides", texts, error))
        return false;
    text_capture_all(strings_join(texts, ","), "([^,\\s]+)", names);
    bool roles[2] = {false, false};
    FOR_EACH (const char, name, names) {
        g_autoptr(GError) fault = NULL;
        g_autoptr(Side) side = side_new(name, &fault);
        if (!side)
            return fail_at(value, fault, error);
        roles[side->kind->role] = true;
        strings_add_once(reader->settings->sides, name);
    }
    return roles[ROLE_HOST] == roles[ROLE_DEVICE] ||
           value_fail(value, error, "'sides' needs a host and a device to compare, such as [host, amdgcn]");
}

/* One string is a command line. An item of a list is one word, or a flag and its value. */
static bool read_words(YamlValue value, GPtrArray *words, GError **error)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    if (!value_texts(value, "a list of flags", texts, error))
        return false;
    FOR_EACH (const char, text, texts) {
        g_autoptr(GError) fault = NULL;
        const char *flag = text_capture(text, "\\A(\\S+) ");
        if (value.node->type == YAML_SCALAR_NODE && !words_split(words, text, &fault))
            return fail_at(value, fault, error);
        if (value.node->type != YAML_SCALAR_NODE && flag && flag_takes_next_word(flag))
            strings_add(words, flag, text + strlen(flag) + strspn(text + strlen(flag), " "), NULL);
        else if (value.node->type != YAML_SCALAR_NODE && text_matches(text, "\\A-\\S+ +-[A-Za-z]"))
            return value_fail(value, error, "'%s' holds several flags; part them with commas", text);
        else if (value.node->type != YAML_SCALAR_NODE)
            strings_add(words, text, NULL);
    }
    return true;
}

static bool add_flags(ConfigReader *reader, YamlValue value, const char *sides, bool for_nvcc, GError **error)
{
    const char *root = reader->config->root;
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_autoptr(GPtrArray) expanded = g_ptr_array_new();
    g_autoptr(GPtrArray) translated = g_ptr_array_new();
    g_autoptr(GPtrArray) refused = g_ptr_array_new();
    g_autoptr(GError) fault = NULL;
    SideFlags flags = {sides, g_ptr_array_new()};
    NvccCommand nvcc = {.words = translated, .own = flags.flags, .among_gcc_flags = !for_nvcc};
    g_array_append_val(reader->settings->flags, flags);
    if (!read_words(value, words, error))
        return false;
    FOR_EACH (const char, word, words)
        if (*word == '@')
            strings_add(reader->config->responses, path_real(path_from(root, word + 1)), NULL);
    if (!words_expand(expanded, words, root, &fault) || !nvcc_translate(&nvcc, expanded, root, &fault) ||
        !trust_flags(reader->trust, translated, root, flags.flags, refused, &fault))
        return fail_at(value, fault, error);
    trust_refuse_unknown(translated, refused);
    if (nvcc.host)
        strings_add(refused, intern_format("-ccbin %s", nvcc.host), NULL);
    FOR_EACH (const char, flag, refused) {
        if (*flag != '-')
            return value_fail(value, error, "'%s' needs a list of flags, and '%s' is none", value.key, flag);
        warnings_add(reader->config->warnings, reader->config->path, value.line, trust_refusal(flag));
    }
    return true;
}

static bool read_flags(ConfigReader *reader, YamlValue value, GError **error)
{
    return add_flags(reader, value, NULL, false, error);
}

static bool read_side_flags(ConfigReader *reader, YamlValue value, GError **error)
{
    g_autoptr(GArray) pairs = value_pairs(value, "'side: [flags]' pairs", error);
    FOR_EACH_VALUE (const YamlValue, pair, pairs) {
        g_autoptr(GError) fault = NULL;
        g_autoptr(Side) side = sides_named(pair->key, &fault);
        if (fault)
            return fail_at(*pair, fault, error);
        if (!add_flags(reader, *pair, pair->key, side && side->kind->vendors_own, error))
            return false;
    }
    return pairs != NULL;
}

static bool read_launches(ConfigReader *reader, YamlValue value, GError **error)
{
    g_autoptr(GArray) pairs = value_pairs(value, "'kernel: struct' pairs", error);
    FOR_EACH_VALUE (const YamlValue, pair, pairs) {
        LaunchPair launch = {pair->key, value_text(*pair, "the name of a struct", error)};
        if (!launch.buffer)
            return false;
        g_array_append_val(reader->settings->selection.launches, launch);
    }
    return pairs != NULL;
}

static bool read_type_pairs(ConfigReader *reader, YamlValue value, GError **error)
{
    g_autoptr(GArray) pairs = value_pairs(value, "'host type: device type' pairs", error);
    FOR_EACH_VALUE (const YamlValue, pair, pairs) {
        TypePair types = {pair->key, value_text(*pair, "the name of the device's type", error)};
        if (!types.device)
            return false;
        g_array_append_val(reader->settings->selection.pairs, types);
    }
    return pairs != NULL;
}

/* The files that a path names, or a pattern in which '*' stands for a part of one name. */
static GPtrArray *files_named(const char *root, const char *text)
{
    GPtrArray *files = g_ptr_array_new();
    const char *path = path_from(root, text);
    if (path_exists(path)) {
        strings_add(files, path_real(path), NULL);
        return files;
    }
    g_autofree char *literal = g_regex_replace(pattern("[][?\\\\]"), path, -1, 0, "\\\\\\0", 0, NULL);
    glob_t found = {0};
    if (glob(literal, 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            strings_add(files, path_real(found.gl_pathv[i]), NULL);
    globfree(&found);
    return files;
}

/* "blur" for the name "blur_host.h" and the pattern "*_host.h": what the '*' stands for. */
static const char *stem_of(const char *file, const char *text)
{
    const char *name = path_name(file), *own = path_name(text), *star = strchr(own, '*');
    if (!star)
        return NULL;
    size_t before = (size_t)(star - own), after = strlen(strrchr(own, '*') + 1);
    return before + after <= strlen(name) ? intern_span(name + before, strlen(name) - before - after) : NULL;
}

/* If both patterns have a '*' in the file's name, it stands for the same in both, unless no two files agree on that. */
static void add_file_pairs(GArray *pairs, const GPtrArray *hosts, const char *host_glob, const GPtrArray *devices,
                           const char *device_glob)
{
    unsigned before = pairs->len;
    for (int by_stem = 1; by_stem >= 0 && pairs->len == before; by_stem--)
        FOR_EACH (const char, host, hosts)
            FOR_EACH (const char, device, devices)
                if (!by_stem || (stem_of(host, host_glob) && stem_of(host, host_glob) == stem_of(device, device_glob)))
                    g_array_append_vals(pairs, &(FilePair){host, device}, 1);
}

static bool read_file_pairs(ConfigReader *reader, YamlValue value, GArray *found, GError **error)
{
    g_autoptr(GArray) pairs = value_pairs(value, "'host file: device file' pairs", error);
    FOR_EACH_VALUE (const YamlValue, pair, pairs) {
        g_autoptr(GPtrArray) texts = g_ptr_array_new();
        if (!value_texts(*pair, "a device file, or a list of them", texts, error))
            return false;
        g_autoptr(GPtrArray) hosts = files_named(reader->config->root, pair->key);
        FOR_EACH (const char, text, texts) {
            g_autoptr(GPtrArray) devices = files_named(reader->config->root, text);
            if (!hosts->len || !devices->len)
                return value_fail(*pair, error, "there is no file '%s'", hosts->len ? text : pair->key);
            add_file_pairs(found, hosts, pair->key, devices, text);
        }
    }
    return pairs != NULL;
}

static bool read_device_files(ConfigReader *reader, YamlValue value, GError **error)
{
    return read_file_pairs(reader, value, reader->config->pairs, error);
}

static bool read_functions(ConfigReader *reader, YamlValue value, GError **error)
{
    return functions_read(value, reader->config->functions, error);
}

static bool read_shaders(ConfigReader *reader, YamlValue value, GError **error)
{
    return read_file_pairs(reader, value, reader->config->shaders, error);
}

static bool read_severity(PathSettings *settings, YamlValue pair, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) levels = g_ptr_array_new();
    unsigned rule = 0, level = 0;
    for (Rule each = 0; each < RULE_COUNT; each++)
        strings_add(names, rules[each].name, NULL);
    strings_add(levels, severity_names[SEVERITY_ERROR], severity_names[SEVERITY_WARNING], severity_names[SEVERITY_NOTE],
                "off", NULL);
    if (!g_ptr_array_find(names, pair.key, &rule))
        return value_fail(pair, error, "unknown rule '%s'%s", pair.key, text_suggestion(pair.key, names));
    if (rule == RULE_UNCHECKED)
        return value_fail(pair, error, "'unchecked' is always an error; leave the type out with 'ignore-types'");
    const char *text = value_text(pair, "error, warning, note or off", error);
    g_autofree char *lower = text ? g_ascii_strdown(text, -1) : NULL;
    if (text && !g_ptr_array_find(levels, intern(lower), &level))
        return value_fail(pair, error, "'%s' needs error, warning, note or off, not '%s'", pair.key, text);
    settings->severities[rule] = (int)level;
    return text != NULL;
}

static bool read_severities(ConfigReader *reader, YamlValue value, GError **error)
{
    g_autoptr(GArray) pairs = value_pairs(value, "'rule: severity' pairs", error);
    FOR_EACH_VALUE (const YamlValue, pair, pairs)
        if (!read_severity(reader->settings, *pair, error))
            return false;
    return pairs != NULL;
}

static bool read_path(const ConfigReader *reader, YamlValue value, const char **path, GError **error)
{
    const char *text = value_text(value, "a path", error);
    *path = text ? path_real(path_from(reader->config->root, text)) : NULL;
    return text != NULL;
}

static bool read_database(ConfigReader *reader, YamlValue value, GError **error)
{
    bool wanted = true;
    reader->config->no_database = value_flag(value, &wanted, NULL) && !wanted;
    return reader->config->no_database || read_path(reader, value, &reader->config->database, error);
}

static bool read_baseline(ConfigReader *reader, YamlValue value, GError **error)
{
    return read_path(reader, value, &reader->config->baseline, error);
}

static bool read_host_target(ConfigReader *reader, YamlValue value, GError **error)
{
    const char *text = reader->config->host_target = value_text(value, "a target triple", error);
    return text && (text_matches(text, "\\A\\w[\\w.]*(-[\\w.]+)+\\z") ||
                    value_fail(value, error, "'host-target' needs a triple such as aarch64-linux-gnu, not '%s'", text));
}

static bool read_builtin_headers(ConfigReader *reader, YamlValue value, GError **error)
{
    return value_flag(value, &reader->config->builtin_headers, error);
}

static bool read_strict(ConfigReader *reader, YamlValue value, GError **error)
{
    return value_flag(value, &reader->config->strict, error);
}

static bool read_overrides(ConfigReader *reader, YamlValue value, GError **error);

static const Key keys[] = {
    {"version", read_version, TOP},
    {"files", read_files, TOP},
    {"exclude", read_excluded, TOP},
    {"device-files", read_device_files, TOP},
    {"shaders", read_shaders, TOP},
    {"functions", read_functions, TOP},
    {"database", read_database, TOP},
    {"baseline", read_baseline, TOP},
    {"host-target", read_host_target, TOP},
    {"builtin-headers", read_builtin_headers, TOP},
    {"strict", read_strict, TOP},
    {"overrides", read_overrides, TOP},
    {"paths", read_paths, OVERRIDE},
    {"sides", read_sides, TOP | OVERRIDE},
    {"flags", read_flags, TOP | OVERRIDE},
    {"side-flags", read_side_flags, TOP | OVERRIDE},
    {"ignore-types", read_ignored_types, TOP | OVERRIDE},
    {"launches", read_launches, TOP | OVERRIDE},
    {"pairs", read_type_pairs, TOP | OVERRIDE},
    {"severity", read_severities, TOP | OVERRIDE},
};

static bool read_key(ConfigReader *reader, YamlValue pair, unsigned place, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (!(keys[i].places & place))
            continue;
        if (g_str_equal(pair.key, keys[i].name))
            return keys[i].read(reader, pair, error);
        strings_add(names, keys[i].name, NULL);
    }
    const char *nearest = text_suggestion(pair.key, names);
    return value_fail(pair, error, "unknown key '%s'%s", pair.key,
                      *nearest ? nearest : intern_format("; the keys here are %s", strings_join(names, ", ")));
}

static bool read_keys(ConfigReader *reader, YamlValue value, unsigned place, GError **error)
{
    g_autoptr(GArray) pairs = value_pairs(value, "'key: value' pairs", error);
    /* A newer file's keys are unknown here, which is not the thing to say. */
    FOR_EACH_VALUE (const YamlValue, pair, pairs)
        if (g_str_equal(pair->key, "version") && !read_key(reader, *pair, place, error))
            return false;
    FOR_EACH_VALUE (const YamlValue, pair, pairs)
        if (!read_key(reader, *pair, place, error))
            return false;
    return pairs != NULL;
}

static bool read_overrides(ConfigReader *reader, YamlValue value, GError **error)
{
    g_autoptr(GArray) items = value_items(value);
    FOR_EACH_VALUE (const YamlValue, item, items) {
        ConfigReader inner = {reader->config, add_settings(reader->config), reader->trust};
        if (!read_keys(&inner, *item, OVERRIDE, error))
            return false;
        if (!inner.settings->paths->len)
            return value_fail(*item, error, "an override needs 'paths'");
    }
    return true;
}

bool config_read(Config *config, const char *path, const Trust *trust, GError **error)
{
    g_auto(YamlFile) file = {0};
    YamlValue root;
    config->path = path;
    return yaml_file_load(&file, path, &root, error) &&
           read_keys(&(ConfigReader){config, config->settings->pdata[0], trust}, root, TOP, error);
}
