#include "cli/units.h"

#include "base/path.h"
#include "check/survey.h"
#include "cli/progress.h"
#include "cli/review.h"
#include "cli/sides.h"
#include "project/launches.h"

/* The project is for one thread at a time. A thread lets go of it while it waits for a scan. */
static GMutex lock;

/* A unit that is being made. */
typedef struct {
    Setup *setup;
    const char *file;
    const Compilation *device;
    GHashTable *read; /* the files that its devices read; NULL unless the file is their source */
    Dossier *dossier;
    Unit *unit;
} Draft;

void units_add_file(Setup *setup, const char *file, const char *device_file)
{
    g_autoptr(GPtrArray) names = setup_file_sides(setup, file, device_file);
    Unit *unit = unit_new(path_relative(file), &dossier_new(setup, file)->selection);
    FOR_EACH (const char, name, names) {
        g_autoptr(Side) named = side_new(name, NULL);
        const char *own = named->kind->role == ROLE_DEVICE ? device_file : file;
        g_ptr_array_add(unit->sides, setup_side(setup, name, file, own, NULL));
    }
    g_ptr_array_add(setup->plan->units, unit);
}

static Side *side_for(const Draft *draft, const char *name, Context context)
{
    Side *side = setup_side(draft->setup, name, draft->file, context.source->file, context.source);
    side->excerpt = context.excerpt;
    return side;
}

static void survey(const Side *side, GHashTable *read, const char **errors)
{
    g_mutex_unlock(&lock);
    side_survey(side, sides_selection(), read, errors);
    g_mutex_lock(&lock);
}

static GPtrArray *names_for(const Draft *draft, const Compilation *source)
{
    return (compilation_is_for_device(source) ? setup_gpu_sides : setup_plain_sides)(draft->setup, source, draft->file);
}

/* A Trial. A device pass comes after its host pass. */
static const char *try_context(Context context, GHashTable *read, void *data)
{
    const Draft *draft = data;
    g_autoptr(GPtrArray) names = names_for(draft, context.source);
    unsigned which = compilation_is_for_device(context.source) ? names->len - 1 : 0;
    g_autoptr(Side) side = names->len ? side_for(draft, names->pdata[which], context) : NULL;
    const char *errors = NULL;
    if (side)
        survey(side, read, &errors);
    return errors;
}

static bool has_side(const Unit *unit, const char *name)
{
    FOR_EACH (const Side, side, unit->sides)
        if (side->name == name)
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
    GPtrArray *sides = draft->unit->sides;
    FOR_EACH (const char, name, names) {
        Side *side = side_for(draft, free_name(draft->unit, name, context.source), context);
        unsigned at = side->kind->family ? sides->len : 0;
        while (at < sides->len && !((Side *)sides->pdata[at])->kind->family)
            at++;
        g_ptr_array_insert(sides, (int)at, side);
    }
    g_ptr_array_add(draft->dossier->sources, (void *)context.source);
    FOR_EACH (const char, message, context.source->caveats)
        caveats_add(draft->dossier->caveats, draft->setup->database, 1, message);
}

static GHashTable *read_by_devices(const Draft *draft)
{
    GHashTable *read = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Side, side, draft->unit->sides)
        if (side->kind->role == ROLE_DEVICE)
            survey(side, read, NULL);
    return read;
}

static bool has_host(const Unit *unit)
{
    FOR_EACH (const Side, side, unit->sides)
        if (side->kind->role == ROLE_HOST)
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
    Context context = {project_as_host(draft->setup->project, device->file), NULL};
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
    const Project *project = draft->setup->project;
    GArray *launches = draft->dossier->selection.launches;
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
    const Project *project = draft->setup->project;
    Inquiry inquiry = {project,     draft->device, {draft->read, NULL},    others,
                       try_context, draft,         draft->dossier->caveats};
    add_buffers(draft, draft->device, draft->read);
    g_autoptr(GArray) contexts = contexts_choose(&inquiry, project->hosts);
    FOR_EACH_VALUE (const Context, context, contexts)
        add_context(draft, *context);
    if (!contexts->len)
        add_lone_host(draft, draft->device, draft->read);
}

static void add_header_hosts(Draft *draft)
{
    Project *project = draft->setup->project;
    Shared shared = {search_reach(draft->device->search, draft->file)->set, draft->file};
    Inquiry inquiry = {project, draft->device, shared, NULL, try_context, draft, draft->dossier->caveats};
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

static Draft *draft_new(Setup *setup, const Target *target, Context device, const GArray *caveats)
{
    Draft *draft = g_new(Draft, 1);
    *draft = (Draft){setup, target->file, device.source, .dossier = dossier_new(setup, target->file)};
    draft->unit = unit_new(path_relative(target->file), &draft->dossier->selection);
    draft->dossier->paired = target->device && target->device->file != target->file;
    g_array_append_vals(draft->dossier->caveats, caveats->data, caveats->len);
    add_context(draft, device);
    if (target->device && !draft->dossier->paired)
        draft->read = read_by_devices(draft);
    return draft;
}

static GArray *device_contexts(Setup *setup, const char *header, GArray *caveats)
{
    g_autoptr(GHashTable) shared = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) includers = g_ptr_array_new();
    FOR_EACH (Compilation, source, setup->project->devices) {
        if (!reach_has(compilation_reach(source), header))
            continue;
        g_ptr_array_add(includers, source);
        FOR_EACH (char, file, search_reach(source->search, header)->files)
            g_hash_table_add(shared, file);
    }
    Draft draft = {.setup = setup, .file = header};
    return contexts_choose(&(Inquiry){setup->project, NULL, {shared, header}, NULL, try_context, &draft, caveats},
                           includers);
}

typedef struct {
    Setup *setup;
    GHashTable *drafts; /* Target -> its drafts */
    GHashTable *read;   /* by any device */
    unsigned done, total;
} Batch;

static void plan_devices(void *data, void *context)
{
    const Target *target = data;
    Batch *batch = context;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_autoptr(GArray) caveats = caveats_new();
    g_autoptr(GArray) contexts = target->device ? NULL : device_contexts(batch->setup, target->file, caveats);
    GPtrArray *drafts = g_ptr_array_new_with_free_func(draft_free);
    FOR_EACH_VALUE (const Context, found, contexts)
        g_ptr_array_add(drafts, draft_new(batch->setup, target, *found, caveats));
    if (!drafts->len) {
        Context whole = {target->device ? target->device : project_as_shared(batch->setup->project, target->file),
                         NULL};
        g_ptr_array_add(drafts, draft_new(batch->setup, target, whole, caveats));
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

void units_add(Setup *setup, const GArray *targets)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GHashTable) drafts = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (Target, target, targets)
        g_ptr_array_add(all, target);
    Batch batch = {setup, drafts, read, 0, 2 * all->len};
    parallel_each(all, process_jobs(), plan_devices, &batch);
    parallel_each(all, process_jobs(), plan_hosts, &batch);
    FOR_EACH (const Target, target, all)
        FOR_EACH (const Draft, draft, g_hash_table_lookup(drafts, target))
            g_ptr_array_add(setup->plan->units, draft->unit);
}
