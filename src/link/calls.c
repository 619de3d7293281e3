#include "link/calls.h"

#include "base/path.h"
#include "follow/follow.h"
#include "jobs/progress.h"
#include "link/callees.h"
#include "link/copies.h"
#include "plan/callers.h"
#include "plan/target.h"
#include "project/glob.h"
#include "project/kernels.h"
#include "side/c/flow.h"
#include "side/c/toolchain/sdk.h"
#include "text/source.h"

/* The callers of a wrapper may be wrappers themselves. */
enum { MOST_WIDENINGS = 4 };

/* It stays for the run. */
struct Crossings {
    GPtrArray *calls;        /* Call: those that no unit has yet */
    GHashTable *targets;     /* the files of the device sources that are checked, in any shard */
    GHashTable *definitions; /* a device source -> the flags with which it is built at run time */
    GHashTable *scans;       /* "file side" -> HostScan */
    GPtrArray *followed;     /* Followed: owns the calls */
};

/* What is to be checked. */
typedef struct {
    Planner *planner;
    const char *folder;      /* NULL for a file by itself */
    const GPtrArray *edited; /* or NULL */
    GPtrArray *hosts;        /* Readable */
    GPtrArray *devices;
} Scope;

typedef struct {
    View *view;
    HostSource source;
} HostScan;

static Crossings *crossings_of(Planner *planner)
{
    if (!planner->crossings) {
        Crossings made = {g_ptr_array_new(), g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL),
                          g_hash_table_new(NULL, NULL), g_ptr_array_new()};
        planner->crossings = g_memdup2(&made, sizeof made);
    }
    return planner->crossings;
}

/* A device source's host code is read by the host pass of one compiler, and any other source by each plain host. */
static GPtrArray *host_sides(const Readable *host)
{
    GPtrArray *plain = g_ptr_array_new();
    const char *pass = NULL;
    Vendor vendor = extension_vendor(host->file);
    if (host->compilation && (host->compilation->languages & LANGUAGE_BIT(LANGUAGE_HIP)))
        vendor = VENDOR_AMD;
    FOR_EACH (const char, name, host->names) {
        const SideKind *kind = side_kind_named(name);
        if (kind->role == ROLE_HOST && !kind->family)
            strings_add(plain, name, NULL);
        else if (kind->role == ROLE_HOST &&
                 (!pass || (kind->vendor == vendor && side_kind_named(pass)->vendor != vendor)))
            pass = name;
    }
    if (pass && (!plain->len || extension_vendor(host->file) || file_has_word(host->file, "__global__"))) {
        g_ptr_array_set_size(plain, 0);
        strings_add(plain, pass, NULL);
    }
    return plain;
}

static void scan_host(void *data, G_GNUC_UNUSED void *context)
{
    HostScan *host = data;
    progress_begin_step(intern_format("reading the calls of %s", path_name(host->view->file)));
    FlowScan scan = view_scan_flow(host->view, true);
    progress_end_step();
    if (!scan.flow) {
        /* The whole source stands for the calls that it may have. */
        scan.flow = flow_new(model_new());
        Node *lost = flow_add_node(scan.flow, NODE_LOST);
        lost->location = (Location){.file = host->view->file, .line = 1, .column = 1};
        if (file_names_runtime(host->view->file))
            node_add(scan.flow->top, lost);
    }
    host->source = (HostSource){host->view->file, host->view->side->name, scan.flow, scan.errors};
}

/* Gives the sources (HostSource) as their Nth host side reads them, or NULL if none has so many. */
static GPtrArray *scan_hosts(const Scope *scope, unsigned number)
{
    GHashTable *scans = crossings_of(scope->planner)->scans;
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GPtrArray) unscanned = g_ptr_array_new();
    bool has_side = false;
    FOR_EACH (const Readable, host, scope->hosts) {
        g_autoptr(GPtrArray) names = host_sides(host);
        if (!names->len)
            continue;
        has_side |= number < names->len;
        const char *name = names->pdata[MIN(number, names->len - 1)],
                   *identity = intern_format("%s %s", host->file, name);
        if (!g_hash_table_contains(scans, identity)) {
            HostScan *scan = g_new0(HostScan, 1);
            scan->view = view_new(readable_side(scope->planner, host, name), host->file, NULL);
            g_hash_table_insert(scans, (void *)identity, scan);
            g_ptr_array_add(unscanned, scan);
        }
        g_ptr_array_add(all, &((HostScan *)g_hash_table_lookup(scans, identity))->source);
    }
    if (!has_side)
        return NULL;
    progress_expect(unscanned->len, false);
    parallel_each(unscanned, process_jobs(), scan_host, NULL);
    return g_steal_pointer(&all);
}

static bool is_in_scope(const Scope *scope, const Compilation *source)
{
    const Config *config = scope->planner->settings->config;
    FOR_EACH (const char, file, scope->edited)
        if (reach_has(compilation_reach(source), file))
            return true;
    if (scope->edited || !path_is_within(source->file, scope->folder))
        return false;
    FOR_EACH (const char, glob, config->files)
        if (glob_covers(glob, tree_relative(scope->planner->plan->root, source->file)))
            return true;
    return !config->files->len;
}

static bool file_is_in_scope(const Scope *scope, const char *file)
{
    FOR_EACH (const Readable, host, scope->hosts)
        if (host->file == file)
            return !host->compilation || is_in_scope(scope, host->compilation);
    return false;
}

static bool string_is_in_scope(const Scope *scope, const Program *program)
{
    if (!program || !program->text)
        return false;
    FOR_EACH (const Readable, host, scope->hosts)
        if (host->compilation && reach_has(compilation_reach(host->compilation), program->location.file) &&
            is_in_scope(scope, host->compilation))
            return true;
    return false;
}

static bool is_wanted(const Scope *scope, Callees *callees, const Call *call)
{
    if (file_is_in_scope(scope, call->source))
        return true;
    FOR_EACH_VALUE (const Attempt, attempt, call->attempts) {
        if (!attempt->handle)
            continue;
        g_autoptr(GPtrArray) files = callees_files(callees, attempt->handle);
        FOR_EACH (const char, file, files)
            if (g_hash_table_contains(scope->planner->crossings->targets, file))
                return true;
        if (file_is_in_scope(scope, attempt->handle->source) || string_is_in_scope(scope, attempt->handle->program))
            return true;
    }
    return false;
}

/* A source that is built in several ways has one unit. It gets the first value of each macro that all ways define. */
static void note_definitions(GHashTable *definitions, const char *file, const char *options)
{
    g_autoptr(GPtrArray) flags = options_definitions(options);
    GPtrArray *known = g_hash_table_lookup(definitions, file);
    if (!known) {
        g_hash_table_insert(definitions, (void *)file, g_steal_pointer(&flags));
        return;
    }
    for (unsigned i = known->len; i-- > 0;) {
        bool is_common = false;
        FOR_EACH (const char, flag, flags)
            is_common |= text_capture(flag, "\\A([^=]*)") == text_capture(known->pdata[i], "\\A([^=]*)");
        if (!is_common)
            g_ptr_array_remove_index(known, i);
    }
}

static void take_definitions(const Scope *scope, Callees *callees, const Followed *followed)
{
    GHashTable *definitions = scope->planner->crossings->definitions;
    FOR_EACH (const Handle, handle, followed->handles) {
        if (!handle->program || !handle->program->options->len)
            continue;
        g_autoptr(GPtrArray) files = callees_files(callees, handle);
        FOR_EACH (const char, file, files)
            FOR_EACH (const char, options, handle->program->options)
                note_definitions(definitions, file, options);
    }
}

static void take_calls(const Scope *scope, const Followed *followed)
{
    Crossings *crossings = scope->planner->crossings;
    g_autoptr(Callees) callees = callees_new(scope->planner, scope->hosts, scope->devices, followed->programs);
    g_autoptr(GPtrArray) handles = g_ptr_array_new();
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    copies_add_calls(followed);
    FOR_EACH (Call, call, followed->calls) {
        if (scope->planner->settings->shaders->len || !is_wanted(scope, callees, call))
            continue;
        g_ptr_array_add(crossings->calls, call);
        FOR_EACH_VALUE (const Attempt, attempt, call->attempts)
            if (attempt->handle && g_hash_table_add(taken, attempt->handle))
                g_ptr_array_add(handles, attempt->handle);
    }
    callees_define(callees, handles);
    take_definitions(scope, callees, followed);
    g_ptr_array_add(crossings->followed, g_memdup2(followed, sizeof *followed));
}

/* False if no source has so many host sides. */
static bool follow_side(const Scope *scope, unsigned number, Followed *followed)
{
    g_autoptr(GPtrArray) sources = scan_hosts(scope, number);
    if (sources)
        *followed = follow_calls(sources);
    return sources != NULL;
}

static void follow_other_sides(const Scope *scope, unsigned first)
{
    Followed followed;
    for (unsigned number = first; follow_side(scope, number, &followed); number++)
        take_calls(scope, &followed);
}

static bool names_target(const Compilation *caller, const GArray *targets)
{
    FOR_EACH_VALUE (const Target, target, targets)
        if (target->device &&
            (target->device->file == caller->file || source_names_kernel(caller->file, target->device->file)))
            return true;
    return false;
}

/* Those in scope, and those that may keep their handles. */
static GPtrArray *choose_callers(const Scope *scope, const GArray *targets)
{
    g_autoptr(GPtrArray) all = callers_find(scope->planner);
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    GPtrArray *chosen = g_ptr_array_new();
    FOR_EACH (Compilation, caller, all)
        g_ptr_array_add(is_in_scope(scope, caller) || names_target(caller, targets) ? chosen : others, caller);
    /* An edited source may call a wrapper, and nothing of a runtime. */
    g_autoptr(GPtrArray) seeds = g_ptr_array_copy(chosen, NULL, NULL);
    FOR_EACH (Compilation, host, scope->planner->project->hosts)
        if (scope->edited && strings_contain(scope->edited, host->file) && callers_may_serve(others, host))
            g_ptr_array_add(seeds, host);
    FOR_EACH (Compilation, other, others) {
        bool is_related = false;
        FOR_EACH (const Compilation, seed, seeds)
            is_related = is_related || sources_are_related(seed, other);
        if (is_related)
            g_ptr_array_add(chosen, other);
    }
    return chosen;
}

static void add_project_devices(const Scope *scope)
{
    FOR_EACH (const Compilation, device, scope->planner->project->devices)
        g_ptr_array_add(scope->devices, readable_of_source(scope->planner, device));
}

static void readable_free(void *data)
{
    g_ptr_array_unref(((Readable *)data)->names);
    g_free(data);
}

bool crossings_follow_project(Planner *planner, const GArray *targets, const char *folder, const GPtrArray *edited)
{
    Crossings *crossings = crossings_of(planner);
    g_autoptr(GPtrArray) hosts = g_ptr_array_new_with_free_func(readable_free);
    g_autoptr(GPtrArray) devices = g_ptr_array_new_with_free_func(readable_free);
    Scope scope = {planner, folder, edited, hosts, devices};
    g_autoptr(GPtrArray) callers = choose_callers(&scope, targets);
    if (!callers->len)
        return false;
    FOR_EACH_VALUE (const Target, target, targets)
        if (target->device)
            g_hash_table_add(crossings->targets, (void *)target->device->file);
    add_project_devices(&scope);
    for (unsigned round = 0;; round++) {
        while (hosts->len < callers->len)
            g_ptr_array_add(hosts, readable_of_source(planner, callers->pdata[hosts->len]));
        Followed followed;
        if (!follow_side(&scope, 0, &followed))
            return false;
        if (round == MOST_WIDENINGS || !callers_add_users(planner, callers, followed.wrappers)) {
            take_calls(&scope, &followed);
            break;
        }
        followed_clear(&followed);
    }
    follow_other_sides(&scope, 1);
    return crossings->calls->len > 0;
}

void crossings_follow_file(Planner *planner, const char *file, const char *device_file)
{
    if (path_has_extension(file, "cl") || !file_may_call(planner, file))
        return;
    crossings_of(planner);
    g_autoptr(GPtrArray) hosts = g_ptr_array_new_with_free_func(readable_free);
    g_autoptr(GPtrArray) devices = g_ptr_array_new_with_free_func(readable_free);
    Scope scope = {planner, .hosts = hosts, .devices = devices};
    g_ptr_array_add(hosts, readable_of_file(planner, file, file, device_file));
    if (device_file != file || extension_vendor(file) || file_has_word(file, "__global__"))
        g_ptr_array_add(devices, readable_of_file(planner, device_file, file, device_file));
    else if (planner->project)
        add_project_devices(&scope);
    follow_other_sides(&scope, 0);
}

GPtrArray *crossings_facts(const Planner *planner, Api api)
{
    GPtrArray *facts = g_ptr_array_new();
    if (!planner->crossings)
        return facts;
    FOR_EACH (const Followed, followed, planner->crossings->followed)
        FOR_EACH (Fact, fact, followed->facts)
            if (fact->api == api)
                g_ptr_array_add(facts, fact);
    return facts;
}

GPtrArray *crossings_callers(const Planner *planner)
{
    g_autoptr(GPtrArray) sources = crossings_sources(planner);
    GPtrArray *files = g_ptr_array_new();
    FOR_EACH (const HostSource, source, sources)
        strings_add(files, source->file, NULL);
    return files;
}

GPtrArray *crossings_sources(const Planner *planner)
{
    GPtrArray *sources = g_ptr_array_new();
    if (!planner->crossings)
        return sources;
    GHashTableIter each;
    g_hash_table_iter_init(&each, planner->crossings->scans);
    for (void *scan; g_hash_table_iter_next(&each, NULL, &scan);)
        g_ptr_array_add(sources, &((HostScan *)scan)->source);
    return sources;
}

void crossings_add_definitions(const Planner *planner, const char *file, Side *side)
{
    if (!planner->crossings || !side->kind->family)
        return;
    const GPtrArray *flags = g_hash_table_lookup(planner->crossings->definitions, file);
    for (unsigned i = 0; flags && i < flags->len; i++)
        g_ptr_array_insert(side->flags, (int)i, flags->pdata[i]);
}

static void give(Unit *unit, const Call *call)
{
    if (!unit->calls->len || unit->calls->pdata[unit->calls->len - 1] != call)
        g_ptr_array_add(unit->calls, (void *)call);
}

static Unit *unit_of_host(Planner *planner, GHashTable *by_file, const char *file)
{
    Unit *unit = g_hash_table_lookup(by_file, file);
    if (!unit) {
        unit = planner_new_unit(planner, file, "it passes arguments to kernels");
        g_ptr_array_add(planner->plan->units, unit);
        g_hash_table_insert(by_file, (void *)file, unit);
    }
    return unit;
}

/* A call of a kernel that another shard has is that shard's. */
static void assign(Planner *planner, GHashTable *by_file, GHashTable *by_device, const Call *call)
{
    const Settings *settings = planner->settings;
    bool is_given = false;
    FOR_EACH_VALUE (const Attempt, attempt, call->attempts) {
        if (!attempt->handle)
            continue;
        FOR_EACH_VALUE (const Definition, definition, attempt->handle->definitions) {
            Unit *unit = g_hash_table_lookup(by_device, definition->source);
            if (unit)
                give(unit, call);
            is_given |=
                unit || (settings->sharded && g_hash_table_contains(planner->crossings->targets, definition->source));
        }
    }
    if (is_given || (call->is_guess && !g_hash_table_contains(by_file, call->source) && !call_has_kernel(call)))
        return;
    if (settings->shard == 1 || g_hash_table_contains(by_file, call->source))
        give(unit_of_host(planner, by_file, call->source), call);
}

void crossings_assign(Planner *planner)
{
    if (!planner->crossings)
        return;
    g_autoptr(GHashTable) by_file = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_device = g_hash_table_new(NULL, NULL);
    FOR_EACH (Unit, unit, planner->plan->units) {
        if (unit->shaders)
            continue;
        g_hash_table_insert(by_file, (void *)unit->file, unit);
        FOR_EACH (const View, view, unit->views)
            if (view->side->kind->role == ROLE_DEVICE && !view->text)
                g_hash_table_insert(by_device, (void *)view->file, unit);
    }
    FOR_EACH (const Call, call, planner->crossings->calls)
        assign(planner, by_file, by_device, call);
}
