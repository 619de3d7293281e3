#include "plan/units.h"

#include "base/path.h"
#include "plan/calls.h"
#include "plan/lone_host.h"
#include "plan/named_buffers.h"
#include "plan/offers.h"
#include "plan/sides.h"
#include "plan/views.h"
#include "settings/sides.h"
#include "side/c/preprocess.h"

/* A unit that is being made. */
typedef struct {
    Target *target;
    const Compilation *device;
    Unit *unit;
    GHashTable *headers; /* of a device source: the files that it may read */
    Cover *hosts;
    LoneHost *lone_host;
} Draft;

static void draft_free(void *data)
{
    Draft *draft = data;
    g_clear_pointer(&draft->headers, g_hash_table_unref);
    g_clear_pointer(&draft->hosts, cover_free);
    g_clear_pointer(&draft->lone_host, lone_host_free);
    g_free(draft);
}

void units_add_file(Planner *planner, const char *file, const char *device_file)
{
    g_autoptr(GPtrArray) names = sides_for_file(planner, file, device_file);
    Unit *unit = planner_new_unit(planner, file, "named");
    calls_follow_file(planner, file, device_file);
    FOR_EACH (const char, name, names) {
        const char *own = side_kind_named(name)->role == ROLE_DEVICE ? device_file : file;
        Side *side = settings_side(planner->settings, name, file, own);
        if (planner->project)
            side_add_found_folders(side, project_as_device(planner->project, own));
        calls_add_definitions(planner, own, side);
        g_ptr_array_add(unit->views, (void *)planner_share_view(planner, view_new(side, own, NULL)));
    }
    g_ptr_array_add(planner->plan->units, unit);
}

static Draft *draft_new(const Planner *planner, Target *target, const Compilation *device)
{
    Draft *draft = g_new(Draft, 1);
    *draft = (Draft){target, device, .unit = planner_new_unit(planner, target->file, target->reason)};
    draft->unit->in_project = true;
    draft->unit->paired = target->device && !target_is_source(target);
    target->unit = draft->unit;
    return draft;
}

/* Who names a header asks about the header, and not about every way in which the project includes it. */
static void add_warnings(const Planner *planner, Unit *unit, const Cover *cover)
{
    const Settings *settings = planner->settings;
    unsigned first = unit->warnings->len;
    g_array_append_vals(unit->warnings, cover->warnings->data, cover->warnings->len);
    g_array_append_vals(unit->warnings, cover->remarks->data, cover->remarks->len);
    for (unsigned i = first; i < unit->warnings->len; i++)
        g_array_index(unit->warnings, Warning, i).is_advice = cover->goal && settings->files->len && !settings->changed;
}

static void add_chosen(const Planner *planner, Unit *unit, const Candidate *chosen)
{
    const TextTry *attempt = chosen->attempt;
    g_autoptr(GPtrArray) untried = g_ptr_array_new();
    g_ptr_array_add(untried, attempt->kind == TEXT_WHOLE ? NULL : (void *)chosen->includer->prefix);
    bool all_counts = chosen->tied && attempt->kind == TEXT_WHOLE;
    views_add(planner, unit, chosen->includer->source, attempt->tried ? attempt->texts : untried,
              all_counts ? NULL : chosen->headers);
}

/* A header has a unit for each way in which device sources see it, and one of its own if none does. */
static void draft_header(const Planner *planner, Target *target, const Cover *devices, GPtrArray *drafts)
{
    FOR_EACH (const Candidate, chosen, devices->chosen) {
        Draft *draft = draft_new(planner, target, chosen->includer->source);
        add_chosen(planner, draft->unit, chosen);
        add_warnings(planner, draft->unit, devices);
        g_ptr_array_add(drafts, draft);
    }
    if (devices->chosen->len)
        return;
    Draft *draft = draft_new(planner, target, project_as_shared(planner->project, target->file));
    views_add(planner, draft->unit, draft->device, NULL, NULL);
    add_warnings(planner, draft->unit, devices);
    g_ptr_array_add(drafts, draft);
}

static GPtrArray *draft_devices(const Planner *planner, GArray *targets)
{
    g_autoptr(GPtrArray) covers = g_ptr_array_new_with_free_func((GDestroyNotify)cover_free);
    FOR_EACH_VALUE (const Target, target, targets)
        if (!target->device)
            g_ptr_array_add(covers, offer_header_devices(planner, target->file));
    covers_settle(planner, covers);
    GPtrArray *drafts = g_ptr_array_new_with_free_func(draft_free);
    unsigned next = 0;
    FOR_EACH_VALUE (Target, target, targets) {
        if (!target->device) {
            draft_header(planner, target, covers->pdata[next++], drafts);
            continue;
        }
        Draft *draft = draft_new(planner, target, target->device);
        views_add(planner, draft->unit, target->device, NULL, NULL);
        g_ptr_array_add(drafts, draft);
    }
    return drafts;
}

static void add_keys(GHashTable *set, GHashTable *table)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, table);
    for (void *key; g_hash_table_iter_next(&each, &key, NULL);)
        g_hash_table_add(set, key);
}

/* Where a macro names an include, only the preprocessor knows what is read. */
static void add_computed_headers(void *data, G_GNUC_UNUSED void *context)
{
    const Draft *draft = data;
    FOR_EACH (const View, view, draft->unit->views) {
        g_auto(HeaderDigests) preprocessed = {0};
        if (view->side->kind->family && view_preprocess(view, &preprocessed))
            add_keys(draft->headers, preprocessed.digests);
    }
}

/* A launch's struct may be one that no device reads. */
static void add_buffers(const Planner *planner, const Draft *draft)
{
    GArray *launches = draft->unit->selection.launches;
    for (unsigned i = launches->len; i-- > 0;) {
        LaunchPair launch = g_array_index(launches, LaunchPair, i);
        const char *file = NULL;
        const Compilation *host = named_buffer_find(planner->project, launch.buffer, &file);
        if (!named_buffer_concerns(planner->project, draft->device, launch.kernel))
            g_array_remove_index(launches, i);
        else if (host)
            g_hash_table_add(draft->headers, (void *)file);
    }
}

static void find_headers(const Planner *planner, const GPtrArray *drafts)
{
    g_autoptr(GPtrArray) computing = g_ptr_array_new();
    FOR_EACH (Draft, draft, drafts) {
        if (!target_is_source(draft->target))
            continue;
        draft->headers = g_hash_table_new(NULL, NULL);
        add_keys(draft->headers, compilation_reach(draft->device)->set);
        add_buffers(planner, draft);
        if (compilation_reach(draft->device)->computed)
            g_ptr_array_add(computing, draft);
    }
    parallel_each(computing, process_jobs(), add_computed_headers, NULL);
    /* A host's prefix ends at the last header that any device source reads, so that all of them share its compile. */
    add_keys(planner->shared, planner->programs->devices);
    FOR_EACH (const Draft, draft, drafts)
        if (draft->headers)
            add_keys(planner->shared, draft->headers);
}

/* The file as its entry in the database has it, if there is one. */
static const Compilation *as_host(Project *project, const char *file)
{
    FOR_EACH (const Compilation, host, g_hash_table_lookup(project->by_file, file))
        if (!compilation_is_for_device(host))
            return host;
    return project_as_host(project, file);
}

static void add_hosts(const Planner *planner, Draft *draft)
{
    Unit *unit = draft->unit;
    FOR_EACH (const Candidate, chosen, draft->hosts->chosen)
        add_chosen(planner, unit, chosen);
    add_warnings(planner, unit, draft->hosts);
    if (draft->hosts->chosen->len)
        return;
    bool has_includer = !draft->target->device && draft->device->file != unit->file;
    if (draft->headers || (has_includer && !draft->hosts->warnings->len))
        draft->lone_host = lone_host_new(planner, unit, draft->device);
    else
        views_add(planner, unit, as_host(planner->project, unit->file), NULL, NULL);
    if (has_includer && !draft->lone_host && !draft->hosts->warnings->len && !planner->settings->changed)
        strings_add_once(
            planner->plan->notes,
            intern_format("no host source includes '%s', so no plain host read it; --alone checks it by itself",
                          unit->path));
}

static void add_lone_hosts(const Planner *planner, const GPtrArray *drafts)
{
    g_autoptr(GPtrArray) hosts = g_ptr_array_new();
    FOR_EACH (const Draft, draft, drafts)
        if (draft->lone_host && planner->settings->task != TASK_PLAN)
            g_ptr_array_add(hosts, draft->lone_host);
    parallel_each(hosts, process_jobs(), (GFunc)lone_host_try, (void *)&planner->settings->selection);
    FOR_EACH (const Draft, draft, drafts) {
        const LoneHost *host = draft->lone_host;
        if (!host || (!host->required && host->text && !*host->text))
            continue;
        g_autoptr(GPtrArray) texts = g_ptr_array_new();
        g_ptr_array_add(texts, (void *)host->text);
        GHashTable *headers = draft->headers ? NULL : search_reach(draft->device->search, draft->unit->file)->set;
        views_add(planner, draft->unit, host->source, texts, headers);
    }
}

/* What a missing header would have defined is not known. */
static void note_excerpts(const Planner *planner)
{
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, planner->includers);
    for (void *value; g_hash_table_iter_next(&each, NULL, &value);) {
        const Includer *includer = value;
        bool in_part = includer->incomplete;
        FOR_EACH (const TextTry, attempt, includer->attempts)
            if (attempt->kind == TEXT_EXCERPT && attempt->tried)
                in_part = !attempt->errors;
        if (in_part)
            g_hash_table_add(files, (void *)path_relative(includer->source->file));
    }
    g_autoptr(GPtrArray) sorted = strings_of_set(files);
    if (sorted->len)
        strings_add(planner->plan->notes,
                    intern_format("'%s' %s not compile here, so only an excerpt was read: the definitions, pragmas and "
                                  "types that lead up to the shared headers, with any missing header taken as empty",
                                  (const char *)sorted->pdata[0],
                                  sorted->len == 1 ? "does" : intern_format("and %u more do", sorted->len - 1)),
                    NULL);
}

void units_add(Planner *planner, GArray *targets)
{
    g_autoptr(GPtrArray) drafts = draft_devices(planner, targets);
    find_headers(planner, drafts);
    g_autoptr(GPtrArray) covers = g_ptr_array_new();
    FOR_EACH (Draft, draft, drafts) {
        const GPtrArray *views = draft->unit->views;
        if (draft->headers) {
            draft->hosts = offer_hosts(planner, draft->target, draft->headers);
            draft->hosts->device = views->len ? views->pdata[views->len - 1] : NULL;
            draft->hosts->reach = compilation_reach(draft->device);
        } else {
            draft->hosts = offer_header_hosts(planner, draft->unit->file, draft->device);
        }
        g_ptr_array_add(covers, draft->hosts);
    }
    covers_settle(planner, covers);
    FOR_EACH (Draft, draft, drafts) {
        add_hosts(planner, draft);
        g_ptr_array_add(planner->plan->units, draft->unit);
    }
    add_lone_hosts(planner, drafts);
    note_excerpts(planner);
}
