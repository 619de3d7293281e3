#include "plan/pairs.h"

#include "compare/pair_comments.h"
#include "plan/peers.h"
#include "plan/views.h"

/* A host source, and its file that defines a paired type. */
typedef struct {
    const Compilation *source;
    const char *file;
} Half;

static bool is_type(const Mention *mention)
{
    return mention->kind == MENTION_RECORD || mention->kind == MENTION_ALIAS;
}

/* Of the host sources that read the file, the one nearest to the device source replaces a farther one. */
static void consider_readers(const Names *names, const char *file, const Compilation *device, Half *best)
{
    FOR_EACH (const Compilation, source, g_hash_table_lookup(names->readers, file))
        if (!compilation_is_for_device(source) &&
            (!best->source || sources_nearness(source, device) > sources_nearness(best->source, device)))
            *best = (Half){source, file};
}

static void add_type_named(const Names *names, const char *name, const Compilation *device, GArray *halves)
{
    Half best = {0};
    FOR_EACH_VALUE (const Mention, mention, names_mentions(names, name_last_word(name)))
        if (is_type(mention))
            consider_readers(names, mention->file, device, &best);
    if (best.source)
        g_array_append_val(halves, best);
}

static bool has_type(const Names *names, const Compilation *source, const char *name)
{
    return names_find(names, name_last_word(name), MENTION_RECORD, source) ||
           names_find(names, name_last_word(name), MENTION_ALIAS, source);
}

/* A comment in one program does not mean the struct of another. */
static bool has_nearer_device(const Planner *planner, const Half *half, const Compilation *device, const char *name)
{
    FOR_EACH (const Compilation, other, planner->project->devices)
        if (sources_nearness(half->source, other) > sources_nearness(half->source, device) &&
            has_type(peers_names(planner), other, name))
            return true;
    return false;
}

static GArray *halves_for(const Planner *planner, const Compilation *device, const Selection *selection)
{
    const Names *names = peers_names(planner);
    GArray *halves = g_array_new(false, false, sizeof(Half));
    FOR_EACH_VALUE (const TypePair, pair, selection->pairs)
        if (has_type(names, device, pair->device))
            add_type_named(names, pair->host, device, halves);
    FOR_EACH_VALUE (const PairComment, comment, names->pair_comments) {
        if (reach_has(compilation_reach(device), comment->location.file))
            add_type_named(names, comment->name, device, halves);
        Half half = {0};
        if (has_type(names, device, comment->name))
            consider_readers(names, comment->location.file, device, &half);
        if (half.source && !has_nearer_device(planner, &half, device, comment->name))
            g_array_append_val(halves, half);
    }
    return halves;
}

GPtrArray *pairs_hosts_of(const Planner *planner, const Compilation *device)
{
    g_autoptr(Unit) unit = planner_new_unit(planner, device->file, NULL);
    g_autoptr(GArray) halves = halves_for(planner, device, &unit->selection);
    GPtrArray *sources = g_ptr_array_new();
    FOR_EACH_VALUE (const Half, half, halves)
        g_ptr_array_add(sources, (void *)half->source);
    return sources;
}

static bool reads_whole(const Unit *unit, const Half *half)
{
    FOR_EACH (const View, view, unit->views)
        if (!view->side->kind->family && view->file == half->source->file && !view->text &&
            view_covers(view, half->file))
            return true;
    return false;
}

void pairs_add_hosts(const Planner *planner, Unit *unit, const Compilation *device)
{
    g_autoptr(GArray) halves = halves_for(planner, device, &unit->selection);
    FOR_EACH_VALUE (const Half, half, halves) {
        if (reads_whole(unit, half))
            continue;
        g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
        FOR_EACH_VALUE (const Half, other, halves)
            if (other->source == half->source)
                g_hash_table_add(files, (void *)other->file);
        views_add(planner, unit, half->source, NULL, files);
    }
}
