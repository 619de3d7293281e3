#include "plan/changes.h"

#include "base/path.h"
#include "plan/context.h"
#include "plan/encounter.h"

/* The file may be what the include meant before it was deleted, or what a macro names. */
static bool may_mean(const Include *include, const char *file)
{
    if (!include->name)
        return !path_is_source(file);
    return path_name(include->name) == path_name(file) && (!include->path || !path_exists(file));
}

static bool touches(const Compilation *source, const char *file, const GPtrArray *changed)
{
    FOR_EACH (const char, edited, changed) {
        if (path_is_within(file, edited)) /* a submodule is named by its folder */
            return true;
        FOR_EACH_VALUE (const Include, include, tree_is_code(edited) ? search_includes(source->search, file) : NULL)
            if (may_mean(include, edited))
                return true;
    }
    return false;
}

static bool touches_any(const Compilation *source, const GPtrArray *changed)
{
    FOR_EACH (const char, file, compilation_reach(source)->files)
        if (touches(source, file, changed))
            return true;
    return false;
}

bool changes_affect_context(const Compilation *source, GHashTable *shared, const GPtrArray *changed)
{
    bool touched = false, shares = false;
    FOR_EACH (const char, file, compilation_reach(source)->files)
        shares |= g_hash_table_contains(shared, file);
    FOR_EACH_VALUE (const Encounter, encounter, shares ? encounters_of(source) : NULL) {
        touched |= touches(source, encounter->file, changed);
        /* A shared header may itself include a file for this side alone. */
        if (g_hash_table_contains(shared, encounter->file) && touched)
            return true;
        FOR_EACH (const char, edited, g_hash_table_contains(shared, encounter->file) ? changed : NULL)
            if (reach_has(search_reach(source->search, encounter->file), edited))
                return true;
    }
    return false;
}

bool changes_affect(const Project *project, const Compilation *device, const GPtrArray *changed)
{
    if (touches_any(device, changed))
        return true;
    Inquiry inquiry = {project, device, .shared.files = compilation_reach(device)->set};
    FOR_EACH (const Compilation, host, project->hosts) {
        g_autoptr(GHashTable) shared = touches_any(host, changed) ? inquiry_headers(&inquiry, host) : NULL;
        if (shared && (changes_affect_context(host, shared, changed) || host_is_tied(project, host, device)))
            return true;
    }
    return false;
}
