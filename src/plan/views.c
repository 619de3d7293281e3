#include "plan/views.h"
#include "plan/calls.h"

#include "base/path.h"
#include "plan/sides.h"

static bool has_side(const Unit *unit, const char *name)
{
    FOR_EACH (const View, view, unit->views)
        if (view->side->name == name)
            return true;
    return false;
}

/* "host", then "host@render.cpp", then "host@render.cpp-2". */
static const char *free_name(const Unit *unit, const char *name, const Compilation *source)
{
    if (!has_side(unit, name))
        return name;
    g_autofree char *label = g_strdup(path_name(source->file));
    g_strcanon(label, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS ".-", '_');
    const char *labelled = intern_format("%s@%s", name, label);
    for (unsigned number = 2; has_side(unit, labelled); number++)
        labelled = intern_format("%s@%s-%u", name, label, number);
    return labelled;
}

/* NULL if a macro may lead to others. */
static GHashTable *with_includes(const Compilation *source, GHashTable *headers)
{
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = strings_of_set(headers);
    FOR_EACH (char, file, pending) {
        if (!g_hash_table_add(files, file))
            continue;
        FOR_EACH_VALUE (const Include, include, search_includes(source->search, file)) {
            if (include->computed)
                return NULL;
            strings_add(pending, include->path, NULL);
        }
    }
    return g_steal_pointer(&files);
}

/* Plain hosts stand first in a report. */
static void insert_view(Unit *unit, const View *view)
{
    unsigned at = view->side->kind->family ? unit->views->len : 0;
    while (at < unit->views->len && !unit_view(unit, at)->side->kind->family)
        at++;
    g_ptr_array_insert(unit->views, (int)at, (void *)view);
}

static void add_ambiguities(const Planner *planner, Unit *unit, const Compilation *source)
{
    const Reach *reach = compilation_reach(source);
    FOR_EACH (const Include, include, reach->includes) {
        const char *advice = include->candidates ? include_ambiguity(include, planner->plan->root) : NULL;
        FOR_EACH (const char, candidate, include->candidates) {
            Ambiguity ambiguity = {source->file, include->includer,           include->name,
                                   candidate,    reach_has(reach, candidate), advice};
            g_array_append_val(unit->ambiguities, ambiguity);
        }
    }
}

void views_add(const Planner *planner, Unit *unit, const Compilation *source, const GPtrArray *texts,
               GHashTable *headers)
{
    g_autoptr(GPtrArray) names = sides_for_source(planner, source, unit->file);
    for (unsigned i = 0; i < names->len; i++) {
        Side *side = side_for_source(planner, free_name(unit, names->pdata[i], source), source, unit->file);
        calls_add_definitions(planner, source->file, side);
        View *view = view_new(side, source->file, texts ? texts->pdata[i < texts->len ? i : 0] : NULL);
        view->files = headers ? with_includes(source, headers) : NULL;
        insert_view(unit, planner_share_view(planner, view));
    }
    add_ambiguities(planner, unit, source);
}
