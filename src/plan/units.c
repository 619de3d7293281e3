#include "plan/units.h"

#include "base/path.h"
#include "jobs/progress.h"
#include "plan/launches.h"
#include "settings/sides.h"
#include "side/c/scan.h"

/* The project is for one thread at a time. A thread lets go of it while it waits for a scan. */
static GMutex lock;

/* A unit that is being made. */
typedef struct {
    Planner *planner;
    const char *file;
    const Compilation *device;
    GHashTable *read; /* the files that its devices read; NULL unless the file is their source */
    Unit *unit;
} Draft;

void units_add_file(Planner *planner, const char *file, const char *device_file)
{
    g_autoptr(GPtrArray) names = sides_for_file(planner, file, device_file);
    Unit *unit = planner_new_unit(planner, file, "named");
    FOR_EACH (const char, name, names) {
        g_autoptr(Side) named = side_new(name, NULL);
        const char *own = named->kind->role == ROLE_DEVICE ? device_file : file;
        g_ptr_array_add(unit->views,
                        (void *)planner_share_view(
                            planner, view_new(settings_side(planner->settings, name, file, own), own, NULL)));
    }
    g_ptr_array_add(planner->plan->units, unit);
}

static View *view_for(const Draft *draft, const char *name, Context context)
{
    return view_new(side_for_source(draft->planner, name, context.source, draft->file), context.source->file,
                    context.excerpt);
}

static void scan(const Draft *draft, const View *view, GHashTable *read, const char **errors)
{
    g_mutex_unlock(&lock);
    view_scan(view, &draft->planner->settings->selection, read, errors);
    g_mutex_lock(&lock);
}

static GPtrArray *names_for(const Draft *draft, const Compilation *source)
{
    return sides_for_source(draft->planner, source, draft->file);
}

/* A Trial. A device pass comes after its host pass. */
static const char *try_context(Context context, GHashTable *read, void *data)
{
    const Draft *draft = data;
    g_autoptr(GPtrArray) names = names_for(draft, context.source);
    unsigned which = compilation_is_for_device(context.source) ? names->len - 1 : 0;
    g_autoptr(View) view = names->len ? view_for(draft, names->pdata[which], context) : NULL;
    const char *errors = NULL;
    if (view)
        scan(draft, view, read, &errors);
    return errors;
}

static bool has_side(const Unit *unit, const char *name)
{
    FOR_EACH (const View, view, unit->views)
        if (view->side->name == name)
            return true;
    return false;
}

static const char *free_name(const Unit *unit, const char *name, const Compilation *source)
{
    g_autofree char *label =
        g_strcanon(g_strdup(path_name(source->file)), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS ".-", '_');
    const char *labelled = has_side(unit, name) ? intern_format("%s@%s", name, label) : name;
    for (unsigned number = 2; has_side(unit, labelled); number++)
        labelled = intern_format("%s@%s-%u", name, label, number);
    return labelled;
}

/* Plain hosts stand first in a report. */
static void add_context(const Draft *draft, Context context)
{
    g_autoptr(GPtrArray) names = names_for(draft, context.source);
    GPtrArray *sides = draft->unit->views;
    FOR_EACH (const char, name, names) {
        const View *view =
            planner_share_view(draft->planner, view_for(draft, free_name(draft->unit, name, context.source), context));
        unsigned at = view->side->kind->family ? sides->len : 0;
        while (at < sides->len && !unit_view(draft->unit, at)->side->kind->family)
            at++;
        g_ptr_array_insert(sides, (int)at, (void *)view);
    }
    const Reach *reach = compilation_reach(context.source);
    FOR_EACH (const Include, include, reach->includes) {
        FOR_EACH (const char, candidate, include->candidates) {
            Ambiguity ambiguity = {context.source->file,
                                   include->includer,
                                   include->name,
                                   candidate,
                                   reach_has(reach, candidate),
                                   include_ambiguity(include, draft->planner->plan->root)};
            g_array_append_val(draft->unit->ambiguities, ambiguity);
        }
    }
    FOR_EACH (const char, message, context.source->warnings)
        warnings_add(draft->unit->warnings, draft->planner->project->database, 1, message);
}

static GHashTable *read_by_devices(const Draft *draft)
{
    GHashTable *read = g_hash_table_new(NULL, NULL);
    FOR_EACH (const View, view, draft->unit->views)
        if (view->side->kind->role == ROLE_DEVICE)
            scan(draft, view, read, NULL);
    return read;
}

static bool has_host(const Unit *unit)
{
    FOR_EACH (const View, view, unit->views)
        if (view->side->kind->role == ROLE_HOST)
            return true;
    return false;
}

static bool compiles(Draft *draft, Context context)
{
    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);
    return !try_context(context, read, draft);
}

/* No host source includes the device source's headers, as in a library. A plain host reads those that it can. */
static void add_lone_host(Draft *draft, const Compilation *device, GHashTable *shared)
{
    Context context = {project_as_host(draft->planner->project, device->file), NULL};
    bool needed = !has_host(draft->unit);
    if (device->listed && !needed)
        return;
    if (needed && !path_has_extension(device->file, "cl") && compiles(draft, context)) {
        add_context(draft, context);
        return;
    }
    context.excerpt = "";
    FOR_EACH_VALUE (const Include, include, search_includes(device->search, device->file)) {
        if (!g_hash_table_contains(shared, include->path) || path_has_extension(include->path, "cu|cuh|hip|cl") ||
            strpbrk(include->path, "\"\r\n"))
            continue;
        Context more = {context.source, intern_format("%s#include \"%s\"\n", context.excerpt, include->path)};
        context = compiles(draft, more) ? more : context;
    }
    if (needed || *context.excerpt)
        add_context(draft, context);
}

/* The file as its entry in the database has it, if there is one. */
static const Compilation *as_host(Project *project, const char *file)
{
    FOR_EACH (const Compilation, host, project->hosts)
        if (host->file == file)
            return host;
    return project_as_host(project, file);
}

/* A launch's struct may be one that no device reads. */
static void add_buffers(Draft *draft, const Compilation *device, GHashTable *shared)
{
    const Project *project = draft->planner->project;
    GArray *launches = draft->unit->selection.launches;
    for (unsigned i = launches->len; i-- > 0;) {
        LaunchPair launch = g_array_index(launches, LaunchPair, i);
        const char *file = NULL;
        const Compilation *host = launch_find_buffer(project, launch.buffer, &file);
        if (!launch_concerns(project, device, launch.kernel))
            g_array_remove_index(launches, i);
        else if (host && host->file != file)
            g_hash_table_add(shared, (void *)file);
        else if (host && !host_is_tied(project, host, device))
            add_context(draft, (Context){host, NULL});
    }
}

static void add_source_hosts(Draft *draft, GHashTable *others)
{
    const Project *project = draft->planner->project;
    Inquiry inquiry = {project, draft->device, {draft->read, NULL}, others, try_context, draft, draft->unit->warnings};
    add_buffers(draft, draft->device, draft->read);
    g_autoptr(GArray) contexts = contexts_choose(&inquiry, project->hosts);
    FOR_EACH_VALUE (const Context, context, contexts)
        add_context(draft, *context);
    if (!contexts->len)
        add_lone_host(draft, draft->device, draft->read);
}

static void add_header_hosts(Draft *draft)
{
    Project *project = draft->planner->project;
    Shared shared = {search_reach(draft->device->search, draft->file)->set, draft->file};
    Inquiry inquiry = {project, draft->device, shared, NULL, try_context, draft, draft->unit->warnings};
    g_autoptr(GArray) contexts = contexts_choose(&inquiry, path_is_source(draft->file) ? NULL : project->hosts);
    FOR_EACH_VALUE (const Context, context, contexts)
        add_context(draft, *context);
    if (!contexts->len)
        add_context(draft, (Context){as_host(project, draft->file), NULL});
}

static void draft_free(void *data)
{
    Draft *draft = data;
    if (draft->read)
        g_hash_table_unref(draft->read);
    g_free(draft);
}

static Draft *draft_new(Planner *planner, const Target *target, Context device, const GArray *warnings)
{
    Draft *draft = g_new(Draft, 1);
    *draft = (Draft){planner, target->file, device.source,
                     .unit = planner_new_unit(planner, target->file, "a device source")};
    draft->unit->in_project = true;
    draft->unit->paired = target->device && target->device->file != target->file;
    g_array_append_vals(draft->unit->warnings, warnings->data, warnings->len);
    add_context(draft, device);
    if (target->device && !draft->unit->paired)
        draft->read = read_by_devices(draft);
    return draft;
}

static GArray *device_contexts(Planner *planner, const char *header, GArray *warnings)
{
    g_autoptr(GHashTable) shared = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) includers = g_ptr_array_new();
    FOR_EACH (Compilation, source, planner->project->devices) {
        if (!reach_has(compilation_reach(source), header))
            continue;
        g_ptr_array_add(includers, source);
        FOR_EACH (char, file, search_reach(source->search, header)->files)
            g_hash_table_add(shared, file);
    }
    Draft draft = {.planner = planner, .file = header};
    return contexts_choose(&(Inquiry){planner->project, NULL, {shared, header}, NULL, try_context, &draft, warnings},
                           includers);
}

typedef struct {
    Planner *planner;
    GHashTable *drafts; /* Target -> its drafts */
    GHashTable *read;   /* by any device */
    unsigned done, total;
} Batch;

static void plan_devices(void *data, void *context)
{
    const Target *target = data;
    Batch *batch = context;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_autoptr(GArray) warnings = warnings_new();
    g_autoptr(GArray) contexts = target->device ? NULL : device_contexts(batch->planner, target->file, warnings);
    GPtrArray *drafts = g_ptr_array_new_with_free_func(draft_free);
    FOR_EACH_VALUE (const Context, found, contexts)
        g_ptr_array_add(drafts, draft_new(batch->planner, target, *found, warnings));
    if (!drafts->len) {
        Context whole = {target->device ? target->device : project_as_shared(batch->planner->project, target->file),
                         NULL};
        g_ptr_array_add(drafts, draft_new(batch->planner, target, whole, warnings));
    }
    FOR_EACH (const Draft, draft, drafts)
        FOR_EACH (char, file, draft->read ? compilation_reach(draft->device)->files : NULL)
            if (g_hash_table_contains(draft->read, file))
                g_hash_table_add(batch->read, file);
    g_hash_table_insert(batch->drafts, data, drafts);
    progress_update(++batch->done, batch->total, intern_format("scanning %s", path_name(target->file)));
}

static void plan_hosts(void *data, void *context)
{
    const Target *target = data;
    Batch *batch = context;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    FOR_EACH (Draft, draft, g_hash_table_lookup(batch->drafts, target)) {
        if (draft->read)
            add_source_hosts(draft, batch->read);
        else
            add_header_hosts(draft);
    }
    progress_update(++batch->done, batch->total, intern_format("scanning the hosts of %s", path_name(target->file)));
}

void units_add(Planner *planner, const GArray *targets)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GHashTable) drafts = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (Target, target, targets)
        g_ptr_array_add(all, target);
    Batch batch = {planner, drafts, read, 0, 2 * all->len};
    parallel_each(all, process_jobs(), plan_devices, &batch);
    parallel_each(all, process_jobs(), plan_hosts, &batch);
    FOR_EACH (const Target, target, all)
        FOR_EACH (const Draft, draft, g_hash_table_lookup(drafts, target))
            g_ptr_array_add(planner->plan->units, draft->unit);
}
