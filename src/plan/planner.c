#include "plan/planner.h"

Unit *planner_new_unit(const Planner *planner, const char *file, const char *reason)
{
    const Config *config = planner->settings->config;
    Unit *unit = unit_new(file, reason);
    selection_extend(&unit->selection, &planner->settings->selection);
    g_autoptr(GPtrArray) all = config_settings_for(config, file, NULL);
    FOR_EACH (const PathSettings, settings, all)
        selection_extend(&unit->selection, &settings->selection);
    g_array_append_vals(unit->warnings, config->warnings->data, config->warnings->len);
    return unit;
}

/* Strings are interned, so their addresses stand for them. */
static const char *view_identity(const View *view)
{
    const Side *side = view->side;
    g_autoptr(GPtrArray) files = strings_of_set(view->files);
    const char *const parts[] = {side->name,
                                 side->architecture,
                                 side->program,
                                 side->host_program,
                                 side->host_target,
                                 strings_join(side->flags, "\n"),
                                 strings_join(side->found_folders, "\n"),
                                 view->file,
                                 view->text,
                                 strings_join(files, "\n")};
    g_autoptr(GString) identity = g_string_new(side->named ? "named" : "default");
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        g_string_append_printf(identity, " %p", (const void *)intern(parts[i]));
    return intern(identity->str);
}

const View *planner_share_view(const Planner *planner, View *view)
{
    const char *identity = view_identity(view);
    const View *known = g_hash_table_lookup(planner->plan->views, identity);
    if (known) {
        view_free(view);
        return known;
    }
    g_hash_table_insert(planner->plan->views, (void *)identity, view);
    return view;
}

GHashTable *planner_header_set(const Planner *planner, const GPtrArray *headers)
{
    const char *key = strings_join(headers, "\n");
    if (!g_hash_table_contains(planner->goals, key)) {
        GHashTable *set = g_hash_table_new(NULL, NULL);
        FOR_EACH (char, header, headers)
            g_hash_table_add(set, header);
        g_hash_table_insert(planner->goals, (void *)key, set);
    }
    return g_hash_table_lookup(planner->goals, key);
}
