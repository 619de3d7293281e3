/* Decides which files are checked, and with what. */
#include "cli/gate.h"
#include "cli/init.h"
#include "cli/review.h"
#include "cli/sides.h"
#include "cli/targets.h"

#include "base/path.h"
#include "project/database.h"
#include "project/words.h"

static struct {
    const char *database, *config, *shard;
    GPtrArray *compilers;
    bool changed, init;
} given;

static Setup setup;
static Trust trust;
static GPtrArray *listed;
static GError *postponed; /* why the database cannot be used */
static unsigned shard = 1, shards = 1;

static const Option options[] = {
    {"-p", OPTION_TEXT, &given.database, "DIR", "take compilers and flags from its compile_commands.json"},
    {"--config", OPTION_TEXT, &given.config, "FILE", "the configuration; by default the nearest " CONFIG_NAME},
    {"--init", OPTION_FLAG, &given.init, NULL, "write a commented " CONFIG_NAME " from what is found"},
    {"--changed", OPTION_FLAG, &given.changed, NULL, "the FILEs were edited: check what they affect"},
    {"--shard", OPTION_TEXT, &given.shard, "I/N", "check only the Ith of N parts of the files"},
    {"--trust-compiler", OPTION_LIST, &given.compilers, "GLOB", "let the compile database name this compiler"},
    {0},
};

static bool check_options(const Plan *plan, GError **error)
{
    const char *part = text_capture(given.shard, "\\A(\\d+)/\\d+\\z");
    if (given.shard && !(part && option_number("", part, &shard, NULL) &&
                         option_number("", strchr(given.shard, '/') + 1, &shards, NULL) && shard <= shards))
        return FAIL(error, "--shard needs I/N with I from 1 to N, such as 2/4, not '%s'", given.shard);
    if (given.init && (plan->files->len || given.changed))
        return FAIL(error, "--init takes no files; run it in the project");
    if (sides_device_file() && (!plan->files->len || given.changed))
        return FAIL(error,
                    "--device-file needs the host's file; for a whole project, use 'device-files' in " CONFIG_NAME);
    return true;
}

static const char *find_config(const Plan *plan)
{
    if (given.config)
        return path_join(path_real(path_folder(given.config)), path_name(given.config));
    const char *folder = tree_find_above(path_real("."), CONFIG_NAME);
    if (!folder && plan->files->len && !given.changed)
        folder = tree_find_above(path_folder(path_real(plan->files->pdata[0])), CONFIG_NAME);
    return folder ? path_join(folder, CONFIG_NAME) : NULL;
}

static bool read_config(Plan *plan, GError **error)
{
    const char *here = path_real("."), *path = find_config(plan), *top = tree_find_above(here, ".git");
    /* A configuration of another name may be kept anywhere, and speaks of the project in which kabicheck runs. */
    const char *root = path && g_str_equal(path_name(path), CONFIG_NAME) ? path_folder(path) : top ? top : here;
    setup = (Setup){.plan = plan, .config = config_new(root)};
    trust = (Trust){g_ptr_array_new(), given.compilers};
    strings_add(trust.checkouts, tree_checkout(root), top ? tree_checkout(top) : NULL, NULL);
    if (given.init && path && (path_exists(path) || g_file_test(path, G_FILE_TEST_IS_SYMLINK)))
        return FAIL(error, "%s exists already, and is left as it is", path_relative(path));
    if (path && !given.init && !config_read(setup.config, path, &trust, error))
        return false;
    plan->run->strict |= setup.config->strict;
    if (setup.config->baseline)
        gate_default_baseline(setup.config->baseline);
    return true;
}

/* Where neither a configuration nor a repository says what the project is, as in a build folder beside it. */
static const char *root_of_sources(const char *root)
{
    const char *common = NULL, *build = path_folder(setup.database);
    bool any_inside = false, any_outside = false;
    FOR_EACH (const Compilation, source, listed) {
        if (path_is_within(source->file, build) && path_is_within(root, build))
            continue;
        *(path_is_within(source->file, root) ? &any_inside : &any_outside) = true;
        for (common = common ? common : path_folder(source->file); !path_is_within(source->file, common);)
            common = path_folder(common);
    }
    if (!any_outside || any_inside)
        return root;
    const char *top = tree_find_above(common, ".git");
    return top ? top : common;
}

static bool check_place(GError **error)
{
    const Config *config = setup.config;
    bool any_here = !listed->len;
    FOR_EACH (const Compilation, source, listed)
        any_here |= path_is_within(source->file, config->root);
    return any_here || FAIL(error, "%s names no source under '%s'; run kabicheck in the project that it was made for",
                            path_relative(setup.database), config->root);
}

static bool read_database(const char *path, GError **error)
{
    g_ptr_array_set_size(listed, 0);
    if (!(setup.database = database_read(path, &trust, listed, error)))
        return false;
    bool unknown = given.database && !setup.config->path && !tree_find_above(setup.config->root, ".git");
    const char *root = unknown ? root_of_sources(setup.config->root) : setup.config->root;
    if (root == setup.config->root)
        return check_place(error);
    /* What may run depends on where the project is. */
    setup.config->root = root;
    strings_add(trust.checkouts, tree_checkout(root), NULL);
    return read_database(path, error);
}

static bool open_project(GError **error)
{
    const Config *config = setup.config;
    const char *database = given.database ? given.database : config->database;
    if (!database && !config->no_database)
        database = database_find(config->root);
    listed = g_ptr_array_new_with_free_func((GDestroyNotify)compilation_free);
    /* A database that is out of date must not stop a commit that needs none. */
    if (database && !read_database(database, given.changed ? &postponed : error) && !given.changed)
        return false;
    if (postponed)
        g_ptr_array_set_size(listed, 0);
    setup.project = project_open(&(Blueprint){config->root, listed, config->excluded, setup_add_flags, &setup});
    strings_add(setup.plan->run->notes, setup.project->tree->complaint, NULL);
    if (setup.database && !postponed && !given.database && !config->database)
        strings_add(setup.plan->run->notes, intern_format("the flags are those of %s", path_relative(setup.database)),
                    NULL);
    return true;
}

static void note(const char *message)
{
    strings_add(setup.plan->run->notes, message, NULL);
}

static bool in_shard(unsigned index)
{
    return index % shards == shard - 1;
}

static void add_targets(GArray *targets)
{
    for (unsigned i = targets->len; i-- > 0;)
        if (!in_shard(i))
            g_array_remove_index(targets, i);
    units_add(&setup, targets);
}

static void add_lone_files(const GPtrArray *files)
{
    for (unsigned i = 0; i < files->len; i++) {
        const char *file = files->pdata[i];
        unsigned before = setup.plan->units->len;
        FOR_EACH_VALUE (const FilePair, pair, in_shard(i) && !sides_device_file() ? setup.config->pairs : NULL)
            if (pair->host == file || pair->device == file)
                units_add_file(&setup, pair->host, pair->device);
        if (in_shard(i) && setup.plan->units->len == before)
            units_add_file(&setup, file, sides_device_file() ? sides_device_file() : file);
    }
}

static bool check_files(const GPtrArray *files, GError **error)
{
    if (!given.database && !setup.config->database) {
        add_lone_files(files);
        return true;
    }
    FOR_EACH (const char, file, files)
        if (!g_file_test(file, G_FILE_TEST_IS_REGULAR))
            return FAIL(error, "there is no file '%s'", path_relative(file));
    if (!open_project(error))
        return false;
    g_autoptr(GArray) targets = targets_of_files(&setup, files);
    add_targets(targets);
    return true;
}

/* Whether the file says how all others are checked. A database is made anew when the build's own files change. */
static bool is_setting(const char *file)
{
    const Config *config = setup.config;
    const char *name = path_name(file);
    return (config->path && file == path_real(config->path)) || file == config->baseline ||
           text_matches(name, "\\A(\\.kabicheck.*|\\.gitmodules|compile_commands\\.json|.*\\.rsp)\\z") ||
           strings_contain(config->responses, file) ||
           (text_matches(name, "\\A(CMakeLists\\.txt|.*\\.cmake|meson\\.build)\\z") &&
            (given.database || config->database || (!config->no_database && database_find(config->root))));
}

static bool may_matter(const char *file)
{
    return !text_matches(path_name(file),
                         "(?i)\\.(md|rst|txt|py|sh|json|ya?ml|toml|cmake|html|css|js|png|jpe?g|svg|pdf)\\z");
}

/* With no configuration to say what the project is, the current folder narrows it. A folder with no device source, such
 * as the build's, does not. */
static const char *folder_to_check(void)
{
    FOR_EACH (const Compilation, source, setup.config->path || given.changed ? NULL : setup.project->devices)
        if (path_is_within(source->file, path_real(".")))
            return path_real(".");
    return setup.config->root;
}

static bool check_project(const GPtrArray *changed, GError **error)
{
    bool everything = !given.changed, anything = everything;
    FOR_EACH (const char, file, changed) {
        everything |= is_setting(file);
        anything |= everything || may_matter(file);
    }
    if (anything && !open_project(error))
        return false;
    const char *folder = anything ? folder_to_check() : NULL;
    g_autoptr(GArray) targets =
        anything ? targets_of_project(&setup, folder, error) : g_array_new(false, false, sizeof(Target));
    if (!targets)
        return false;
    if (!everything)
        targets_keep_affected(&setup, targets, changed);
    if (targets->len && postponed)
        return FAIL(error, "%s", postponed->message);
    if (!targets->len && given.changed) {

        note("the edited files affect no GPU code");
    } else if (!targets->len) {
        strings_add(setup.plan->run->errors,
                    intern_format(
                        "no device source was found under '%s': no .cu, .hip or .cl file, and none that defines "
                        "a kernel; name a header, as in 'kabicheck params.h', or list it under 'files' in " CONFIG_NAME,
                        setup.config->root),
                    NULL);
    } else if (everything && !setup.config->files->len) {
        setup.plan->run->other_files = project_other_files(setup.project, folder);
    }
    add_targets(targets);
    return true;
}

static bool initialize(Plan *plan, GError **error)
{
    const char *path = given.config ? given.config : path_join(setup.config->root, CONFIG_NAME);
    plan->answered = true;
    return open_project(error) && (plan->product = init_write(&setup, path, error));
}

static bool prepare(Plan *plan, GError **error)
{
    if (!check_options(plan, error) || !read_config(plan, error))
        return false;
    if (given.init)
        return initialize(plan, error);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    FOR_EACH (const char, file, plan->files)
        strings_add_once(files, path_real(file));
    plan->partial = given.changed || given.shard;
    Step review = {review_unit, &setup};
    g_array_append_val(plan->steps, review);
    if (!(files->len && !given.changed ? check_files(files, error) : check_project(files, error)))
        return false;
    if (given.shard)
        note(intern_format("this is shard %u of %u; the other files were not checked", shard, shards));
    return true;
}

static void finish(Plan *plan)
{
    review_finish(plan->run);
}

const Feature project_feature = {"Projects", options, prepare, finish};
