#include "settings/settings.h"

#include "base/path.h"
#include "base/redirect.h"
#include "project/build/words.h"
#include "project/tree.h"
#include "settings/command_line.h"
#include "settings/options.h"
#include "settings/side_groups.h"
#include "settings/sides.h"
#include "side/flags.h"

enum { DEFAULT_TIMEOUT = 300 };

static const char *const format_names[FORMAT_COUNT] = {[FORMAT_TEXT] = "text",
                                                       [FORMAT_JSON] = "json",
                                                       [FORMAT_SARIF] = "sarif",
                                                       [FORMAT_GITHUB] = "github",
                                                       [FORMAT_GITLAB] = "gitlab"};

static GPtrArray *real_paths(const GPtrArray *typed)
{
    GPtrArray *paths = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (const char, name, typed) {
        const char *path = path_real(name);
        if (g_hash_table_add(seen, (void *)path))
            strings_add(paths, path, NULL);
    }
    return paths;
}

static Task task_of(const CommandLine *given)
{
    if (given->help)
        return TASK_HELP;
    if (given->version)
        return TASK_VERSION;
    if (given->explain)
        return TASK_EXPLAIN;
    if (given->list_sides)
        return TASK_LIST_SIDES;
    if (given->init)
        return TASK_INIT;
    if (given->plan)
        return TASK_PLAN;
    if (given->diff)
        return TASK_DIFF;
    if (given->fix)
        return TASK_FIX;
    return given->asserts ? TASK_ASSERTS : TASK_CHECK;
}

static bool read_when(const char *option, const char *text, When *when, GError **error)
{
    static const char *const names[] = {[WHEN_AUTO] = "auto", [WHEN_ALWAYS] = "always", [WHEN_NEVER] = "never"};
    for (When each = WHEN_AUTO; text && each <= WHEN_NEVER; each++) {
        if (g_str_equal(text, names[each])) {
            *when = each;
            return true;
        }
    }
    return !text || FAIL(error, "%s needs auto, always or never, not '%s'", option, text);
}

static bool read_report(Settings *settings, const CommandLine *given, GError **error)
{
    const char *name = given->json ? "json" : "text";
    if (given->format)
        name = given->format;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (Format format = 0; format < FORMAT_COUNT; format++)
        strings_add(names, format_names[format], NULL);
    unsigned index = 0;
    if (!g_ptr_array_find(names, intern(name), &index))
        return FAIL(error, "unknown format '%s'%s; the formats are %s", name, text_suggestion(name, names),
                    strings_join(names, ", "));
    settings->format = (Format)index;
    if (given->json && settings->format != FORMAT_JSON)
        return FAIL(error, "--json and --format %s ask for different reports", name);
    return read_when("--color", given->color, &settings->color, error);
}

/* A setting for a side that does not run would silently do nothing. */
static bool read_side_options(const Settings *settings, const char *option, const char *form, const GPtrArray *typed,
                              GArray *read, GError **error)
{
    FOR_EACH (const char, text, typed) {
        SideOption pair;
        if (!option_pair(option, form, text, &pair.side, &pair.value, error))
            return false;
        g_autoptr(GError) fault = NULL;
        g_autoptr(Side) meant = sides_named(pair.side, &fault);
        if (fault)
            return FAIL(error, "%s", fault->message);
        if (!meant && read == settings->side_compilers)
            return FAIL(error, "%s needs one side, and '%s' names several", option, pair.side);
        bool runs = !settings->sides->len;
        FOR_EACH (const char, name, settings->sides) {
            g_autoptr(Side) side = side_new(name, NULL);
            runs |= sides_include(pair.side, side);
        }
        if (!runs)
            return FAIL(error, "%s is for '%s', which is not among --sides", option, pair.side);
        g_array_append_val(read, pair);
    }
    return true;
}

GPtrArray *side_options_for(const GArray *options, const Side *side)
{
    GPtrArray *values = g_ptr_array_new();
    FOR_EACH_VALUE (const SideOption, option, options)
        if (sides_include(option->side, side))
            strings_add(values, option->value, NULL);
    return values;
}

/* Adds the words to `expanded`, with those of each @FILE in its place. */
static bool expand_responses(Settings *settings, GPtrArray *expanded, const GPtrArray *words, GError **error)
{
    FOR_EACH (const char, word, words) {
        if (*word != '@')
            continue;
        if (!g_file_test(word + 1, G_FILE_TEST_IS_REGULAR))
            return FAIL(error, "there is no response file '%s'", word + 1);
        strings_add(settings->responses, path_real(word + 1), NULL);
    }
    return words_expand(expanded, words, path_real("."), error);
}

static bool read_flags(Settings *settings, const GPtrArray *typed, GError **error)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    return expand_responses(settings, words, typed, error) && flags_add(settings->flags, words, ".", error);
}

static bool read_side_flags(Settings *settings, const GPtrArray *typed, GError **error)
{
    g_autoptr(GArray) options = g_array_new(false, false, sizeof(SideOption));
    if (!read_side_options(settings, "--side-flag", "SIDE=FLAG", typed, options, error))
        return false;
    FOR_EACH_VALUE (const SideOption, option, options) {
        g_autoptr(GPtrArray) given = g_ptr_array_new();
        g_autoptr(GPtrArray) words = g_ptr_array_new();
        strings_add(given, option->value, NULL);
        if (!expand_responses(settings, words, given, error))
            return false;
        FOR_EACH (const char, word, words)
            g_array_append_vals(settings->side_flags, &(SideOption){option->side, word}, 1);
    }
    FOR_EACH_VALUE (const SideOption, option, settings->side_flags) {
        g_autoptr(GPtrArray) words = g_ptr_array_new();
        FOR_EACH_VALUE (const SideOption, other, settings->side_flags)
            if (other->side == option->side)
                strings_add(words, other->value, NULL);
        g_autoptr(GPtrArray) flags = g_ptr_array_new();
        if (!flags_add(flags, words, ".", error))
            return false;
    }
    return true;
}

static bool read_sides(Settings *settings, const CommandLine *given, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    text_capture_all(strings_join(given->sides, ","), "([^,\\s]+)", names);
    bool roles[2] = {false, false};
    FOR_EACH (const char, name, names) {
        g_autoptr(Side) side = side_new(name, error);
        if (!side)
            return false;
        roles[side->kind->role] = true;
        strings_add_once(settings->sides, name);
    }
    if (given->sides && !given->list_sides && !(roles[ROLE_HOST] && roles[ROLE_DEVICE]))
        return FAIL(error, "--sides needs a host and a device to compare, such as 'host,amdgcn'; it has no %s",
                    roles[ROLE_HOST] ? "device" : "host");
    return read_side_flags(settings, given->side_flags, error) &&
           read_side_options(settings, "--side-compiler", "SIDE=PROGRAM", given->side_compilers,
                             settings->side_compilers, error);
}

static bool read_selection(Selection *selection, const CommandLine *given, GError **error)
{
    strings_extend(selection->types, given->types);
    strings_extend(selection->ignored_types, given->ignored_types);
    FOR_EACH (const char, text, given->launches) {
        LaunchPair pair;
        if (!option_pair("--launch", "KERNEL=STRUCT", text, &pair.kernel, &pair.buffer, error))
            return false;
        g_array_append_val(selection->launches, pair);
    }
    FOR_EACH (const char, text, given->pairs) {
        TypePair pair;
        if (!option_pair("--pair", "HOST=DEVICE", text, &pair.host, &pair.device, error))
            return false;
        g_array_append_val(selection->pairs, pair);
    }
    return true;
}

static bool read_shard(Settings *settings, const char *text, GError **error)
{
    const char *part = text_capture(text, "\\A(\\d+)/\\d+\\z");
    bool valid = part && option_number("", part, &settings->shard, NULL) &&
                 option_number("", strchr(text, '/') + 1, &settings->shards, NULL) &&
                 settings->shard <= settings->shards;
    return !text || valid || FAIL(error, "--shard needs I/N with I from 1 to N, such as 2/4, not '%s'", text);
}

/* The command is split into words as a shell would split it, but no shell runs it. */
static bool read_probe_command(Settings *settings, const char *command, GError **error)
{
    g_auto(GStrv) words = NULL;
    if (command && !g_shell_parse_argv(command, NULL, &words, error)) {
        g_prefix_error(error, "--probe-via needs a command: ");
        return false;
    }
    for (char **word = words; word && *word; word++)
        strings_add(settings->probe_via, *word, NULL);
    return true;
}

static bool check_combinations(const CommandLine *given, GError **error)
{
    if (given->diff + given->fix + given->asserts > 1)
        return FAIL(error, "give only one of --diff, --fix and --emit-asserts");
    if (given->staged && (given->fix || given->write_baseline))
        return FAIL(error, "--staged changes no file; run --fix or --write-baseline without it");
    if (given->build && (given->database || given->alone || given->staged))
        return FAIL(error, "--build goes with none of -p, --alone and --staged; later runs use what it learnt");
    if (given->init && (given->files->len || given->changed))
        return FAIL(error, "--init takes no files; run it in the project");
    if (given->device_file && (!given->files->len || given->changed))
        return FAIL(error,
                    "--device-file needs the host's file; for a whole project, use 'device-files' in " CONFIG_NAME);
    if (given->baseline && given->write_baseline && path_real(given->baseline) != path_real(given->write_baseline))
        return FAIL(error, "--baseline and --write-baseline name different files; --write-baseline alone updates one");
    const char *bundle = given->probe_bundle;
    if (bundle && path_exists(bundle) && !g_file_test(bundle, G_FILE_TEST_IS_REGULAR))
        return FAIL(error, "--probe-bundle needs a regular file, and '%s' is not one", bundle);
    return true;
}

static const char *find_config(const Settings *settings)
{
    if (settings->config_file)
        return path_join(path_real(path_folder(settings->config_file)), path_name(settings->config_file));
    const char *folder = path_find_above(path_real("."), CONFIG_NAME);
    if (!folder && settings->files->len && !settings->changed)
        folder = path_find_above(path_folder(settings->files->pdata[0]), CONFIG_NAME);
    return folder ? path_join(folder, CONFIG_NAME) : NULL;
}

/* What the command line gives takes precedence. */
static bool read_config(Settings *settings, GError **error)
{
    const char *here = path_real("."), *path = find_config(settings), *top = path_find_above(here, ".git");
    const char *root = top ? top : here;
    /* A configuration of another name may be kept anywhere, and speaks of the project in which kabicheck runs. */
    if (path && g_str_equal(path_name(path), CONFIG_NAME))
        root = path_folder(path);
    Config *config = config_new(root);
    settings->config = config;
    strings_add(settings->trust.checkouts, tree_checkout(root), NULL);
    if (top)
        strings_add(settings->trust.checkouts, tree_checkout(top), NULL);
    if (settings->task == TASK_INIT) {
        bool exists = path && (path_exists(path) || g_file_test(path, G_FILE_TEST_IS_SYMLINK));
        return !exists || FAIL(error, "%s exists already, and is left as it is", path_relative(path));
    }
    /* The hook starts a run for each project of the commit, which reads the configuration that is staged. */
    if (settings->staged && !settings->is_part_of_hook)
        return true;
    if (path && !config_read(config, path, &settings->trust, error))
        return false;
    settings->strict |= config->strict;
    settings->builtin_headers |= config->builtin_headers;
    if (!settings->host_target)
        settings->host_target = config->host_target;
    if (!settings->baseline)
        settings->baseline = config->baseline;
    if (!settings->database)
        settings->database = config->database;
    return true;
}

/* All that needs no more than copying. */
static Settings settings_from(const CommandLine *given)
{
    Settings settings = {
        .task = task_of(given),
        .rule = given->explain,
        .files = real_paths(given->files),
        .changed = given->changed,
        .staged = given->staged,
        .is_part_of_hook = given->hook_work_tree != NULL,
        .only_if_reached = given->hook_if_reached,
        .device_file = given->device_file ? path_real(given->device_file) : NULL,
        .shaders = real_paths(given->shaders),
        .against = g_ptr_array_new(),
        .selection = selection_new(),
        .sharded = given->shard != NULL,
        .shard = 1,
        .shards = 1,
        .sides = g_ptr_array_new(),
        .flags = g_ptr_array_new(),
        .responses = g_ptr_array_new(),
        .side_flags = g_array_new(false, false, sizeof(SideOption)),
        .side_compilers = g_array_new(false, false, sizeof(SideOption)),
        .host_target = given->host_target,
        .builtin_headers = given->builtin_headers,
        .config_file = given->config,
        .build = given->build,
        .database = given->database,
        .database_typed = given->database != NULL,
        .trust = {g_ptr_array_new(), given->trusted_compilers},
        .strict = given->strict,
        .baseline = given->baseline,
        .write_baseline = given->write_baseline,
        .output = given->output,
        .show = given->show,
        .probe = given->probe || given->probe_via,
        .probe_via = g_ptr_array_new(),
        .probe_bundle = given->probe_bundle,
        .jobs = g_get_num_processors(),
        .timeout = DEFAULT_TIMEOUT,
        .keep_temps = given->keep_temps,
        .alone = given->alone,
        .no_cache = given->no_cache,
        .verbose = given->verbose,
    };
    strings_extend(settings.against, given->against);
    return settings;
}

bool settings_read(Settings *settings, char **words, GError **error)
{
    CommandLine line;
    const CommandLine *given = &line;
    bool understood = command_line_read(&line, words, error);
    line.changed |= line.staged;
    if (line.hook_work_tree && line.hook_copy)
        redirect_start(line.hook_work_tree, line.hook_copy);
    *settings = settings_from(given);
    if (understood && (settings->task == TASK_HELP || settings->task == TASK_VERSION))
        return true;
    bool valid = read_report(settings, given, understood ? error : NULL) && understood &&
                 read_flags(settings, given->flags, error) &&
                 option_number("-j", given->jobs, &settings->jobs, error) &&
                 option_number("--timeout", given->timeout, &settings->timeout, error) &&
                 read_selection(&settings->selection, given, error) && read_sides(settings, given, error) &&
                 read_shard(settings, given->shard, error) &&
                 read_when("--generated", given->generated, &settings->generated, error) &&
                 read_probe_command(settings, given->probe_via, error) && check_combinations(given, error) &&
                 (settings->task < TASK_INIT || read_config(settings, error));
    if (valid && settings->config)
        strings_extend(settings->config->excluded, given->hook_excluded);
    if (valid)
        settings_choose_sdks(settings);
    return valid;
}
