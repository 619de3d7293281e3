#include "plan/edited_files.h"

#include "base/path.h"
#include "side/shader/files.h"

#include <sys/stat.h>

/* Whether the file says how all others are checked or built. */
static bool is_setting(const Settings *settings, const char *file)
{
    const Config *config = settings->config;
    if ((config->path && file == path_real(config->path)) || file == config->baseline ||
        strings_contain(config->responses, file))
        return true;
    return tree_is_build_file(file) ||
           text_matches(path_name(file),
                        "\\A(\\.kabicheck.*|\\.git(modules|ignore)|\\.pre-commit-config\\.yaml|compile_commands\\.json|"
                        ".*\\.rsp)\\z");
}

/* A folder or a shader that is gone leaves no trace of what it held or served. */
static bool leaves_no_trace(const char *file)
{
    bool may_be_folder = !strchr(path_name(file), '.') && !tree_is_document(file);
    return (may_be_folder || path_is_shader(file)) && !path_exists(file);
}

/* In seconds; 0 for a file that is gone. */
static int64_t time_of(const char *file)
{
    struct stat status;
    return stat(file, &status) == 0 ? status.st_mtime : 0;
}

/* No text says what a build made from what. As for make, what is older than every edit was made from none of them. */
static int64_t time_of_first_edit(const GPtrArray *edited)
{
    enum { CLOCK_SLACK = 2 };
    int64_t first = INT64_MAX;
    FOR_EACH (const char, file, edited)
        if (!tree_is_document(file))
            first = MIN(first, time_of(file) - CLOCK_SLACK);
    return first;
}

static bool bears_on_everything(const Planner *planner)
{
    g_autoptr(GPtrArray) scripts = g_ptr_array_new();
    FOR_EACH (const char, file, planner->settings->files) {
        if (is_setting(planner->settings, file) || leaves_no_trace(file) ||
            (planner->project->learnt && strings_contain(planner->project->learnt->changed, file)))
            return true;
        if (!tree_is_code(file) && !path_is_shader(file))
            strings_add(scripts, file, NULL);
    }
    return planner->project->database && time_of(planner->project->database) >= time_of_first_edit(scripts);
}

/* config.h is made from config.h.in, even where git does not ignore it. */
static bool has_edited_template(const GPtrArray *edited, const char *file)
{
    size_t length = strlen(path_name(file));
    FOR_EACH (const char, template, edited)
        if (g_str_has_prefix(path_name(template), path_name(file)) && path_name(template)[length] == '.')
            return true;
    return false;
}

static void add_generated(const Planner *planner, GPtrArray *found, GHashTable *readers)
{
    const GPtrArray *edited = planner->settings->files;
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
    FOR_EACH (char, file, planner->project->tree->files)
        g_hash_table_add(own, file);
    g_autoptr(GPtrArray) templates = g_ptr_array_new();
    FOR_EACH (const char, file, edited)
        if (!tree_is_code(file))
            strings_add(templates, file, NULL);
    int64_t first = time_of_first_edit(edited);
    g_autoptr(GPtrArray) files = strings_of_set(readers);
    FOR_EACH (const char, file, files)
        if (g_hash_table_contains(own, file) ? has_edited_template(templates, file) : time_of(file) >= first)
            strings_add_once(found, file);
}

GPtrArray *edited_files(const Planner *planner)
{
    if (!planner->settings->changed || bears_on_everything(planner))
        return NULL;
    GPtrArray *edited = g_ptr_array_copy(planner->settings->files, NULL, NULL);
    add_generated(planner, edited, planner->programs->devices);
    add_generated(planner, edited, planner->programs->hosts);
    return edited;
}
