#include "plan/changes.h"
#include "plan/peers.h"

#include "base/path.h"
#include "plan/offers.h"
#include "plan/prefix.h"
#include "text/outline.h"

typedef struct {
    const Planner *planner;
    const GPtrArray *edited;
    GHashTable *names;      /* of the edited files, without their folders */
    GHashTable *includable; /* those that a macro may name */
    GHashTable *touched;    /* a file or a Compilation -> the edited file that bears on it, or NULL */
} Changes;

/* An edited file may be new or gone, so a name is enough: in an #include, in __has_include, or in a macro for either.
 */
static const char *named_in(const Changes *changes, const Compilation *source, const char *file)
{
    FOR_EACH_VALUE (const Include, include, search_includes(source->search, file)) {
        FOR_EACH (const char, edited, changes->edited) {
            if (include->computed && g_hash_table_contains(changes->includable, edited))
                return edited;
            if (include->name && g_hash_table_contains(changes->names, path_name(include->name)) &&
                path_name(include->name) == path_name(edited) && (!include->path || !path_exists(edited)))
                return edited;
        }
    }
    FOR_EACH_VALUE (const Directive, directive, source_directives(file)) {
        if (directive_includes(directive) || !strpbrk(directive->rest, "\"<"))
            continue;
        FOR_EACH (const char, edited, changes->edited)
            if (strstr(directive->rest, path_name(edited)))
                return edited;
    }
    return NULL;
}

static const char *edit_of_file(const Changes *changes, const Compilation *source, const char *file)
{
    const char *key = intern_format("%p %p", (void *)source->search, (const void *)file);
    void *found = NULL;
    if (g_hash_table_lookup_extended(changes->touched, key, NULL, &found))
        return found;
    FOR_EACH (char, edited, changes->edited)
        if (path_is_within(file, edited)) /* a submodule is named by its folder */
            found = edited;
    if (!found)
        found = (void *)named_in(changes, source, file);
    g_hash_table_insert(changes->touched, (void *)key, found);
    return found;
}

static const char *edit_of_files(const Changes *changes, const Compilation *source, const GPtrArray *files)
{
    const char *edit = NULL;
    for (unsigned i = 0; i < files->len && !edit; i++)
        edit = edit_of_file(changes, source, files->pdata[i]);
    return edit;
}

static const char *edit_of_source(const Changes *changes, const Compilation *source)
{
    if (!g_hash_table_contains(changes->touched, source))
        g_hash_table_insert(changes->touched, (void *)source,
                            (void *)edit_of_files(changes, source, compilation_reach(source)->files));
    return g_hash_table_lookup(changes->touched, source);
}

static void add_reach(const Compilation *source, const char *file, GHashTable *files)
{
    FOR_EACH (char, reached, search_reach(source->search, file)->files)
        g_hash_table_add(files, reached);
}

void changes_add_prefix_files(const Compilation *source, GHashTable *headers, GHashTable *files)
{
    FOR_EACH (const char, forced, search_forced(source->search))
        add_reach(source, forced, files);
    const GArray *includes = search_includes(source->search, source->file);
    for (unsigned i = 0, length = prefix_length(source, headers); i < length; i++)
        if (g_array_index(includes, Include, i).path)
            add_reach(source, g_array_index(includes, Include, i).path, files);
}

/* What a source includes after the last of the headers has no bearing on them. */
static const char *edit_of_prefix(const Changes *changes, const Compilation *source, GHashTable *headers)
{
    if (!edit_of_source(changes, source))
        return NULL;
    g_autoptr(GHashTable) set = g_hash_table_new(NULL, NULL);
    g_hash_table_add(set, (void *)source->file);
    changes_add_prefix_files(source, headers, set);
    g_autoptr(GPtrArray) files = strings_of_set(set);
    return edit_of_files(changes, source, files);
}

GPtrArray *changes_whole_sources(const Planner *planner, const Compilation *device)
{
    GPtrArray *sources = hosts_tied_to(planner, device);
    g_ptr_array_extend_and_steal(sources, peers_of(planner, device));
    return sources;
}

static const char *edit_of_device(const Changes *changes, const Compilation *device)
{
    const char *edit = edit_of_source(changes, device);
    if (edit)
        return edit;
    /* Where a macro names an include, any of the project's headers may be shared. */
    const Programs *programs = changes->planner->programs;
    GHashTable *headers = compilation_reach(device)->computed ? programs->hosts : compilation_reach(device)->set;
    g_autoptr(GArray) sharers = programs_sharers(programs, device, headers);
    FOR_EACH_VALUE (const Sharer, sharer, sharers)
        if (!edit)
            edit = edit_of_prefix(changes, sharer->source, sharer->headers);
    g_autoptr(GPtrArray) others = changes_whole_sources(changes->planner, device);
    FOR_EACH (const Compilation, other, others)
        if (!edit)
            edit = edit_of_source(changes, other);
    return edit;
}

static const char *edit_of_target(const Changes *changes, const Target *target)
{
    const char *edit = target->device ? edit_of_device(changes, target->device) : NULL;
    if (edit || target_is_source(target))
        return edit;
    g_autoptr(GHashTable) header = g_hash_table_new(NULL, NULL);
    g_hash_table_add(header, (void *)target->file);
    FOR_EACH (const Compilation, source, g_hash_table_lookup(changes->planner->programs->devices, target->file))
        if (!edit && !target->device)
            edit = edit_of_prefix(changes, source, header);
    return edit ? edit : edit_of_device(changes, project_as_device(changes->planner->project, target->file));
}

/* A macro may put any header's name together. The name of another file, such as a README, would have to stand in one.
 */
static bool may_be_computed(const Project *project, const char *file)
{
    if (tree_is_code(file))
        return !path_is_source(file);
    g_autoptr(GPtrArray) definitions = tree_definitions(project->tree);
    FOR_EACH (const Directive, definition, definitions)
        if (strstr(definition->rest, path_name(file)))
            return true;
    return strstr(project->graph->macro_flags->str, path_name(file)) != NULL;
}

void changes_keep_affected(const Planner *planner, GArray *targets, const GPtrArray *edited)
{
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) touched = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) includable = g_hash_table_new(NULL, NULL);
    FOR_EACH (char, file, edited) {
        g_hash_table_add(names, (void *)path_name(file));
        if (planner->project->graph->has_all_macros && may_be_computed(planner->project, file))
            g_hash_table_add(includable, file);
    }
    Changes changes = {planner, edited, names, includable, touched};
    unsigned kept = 0;
    FOR_EACH_VALUE (Target, target, targets) {
        const char *edit = edit_of_target(&changes, target);
        if (!edit)
            continue;
        target->reason = edit == target->file ? "it was edited" : intern_format("'%s' was edited", path_relative(edit));
        g_array_index(targets, Target, kept++) = *target;
    }
    g_array_set_size(targets, kept);
}
