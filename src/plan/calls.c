#include "plan/calls.h"

#include "base/path.h"
#include "follow/follow.h"
#include "jobs/progress.h"
#include "link/copies.h"
#include "plan/callers.h"
#include "plan/definitions.h"
#include "plan/program_flags.h"
#include "plan/target.h"
#include "project/glob.h"
#include "project/kernels.h"
#include "side/c/flow.h"
#include "side/c/toolchain/sdk.h"
#include "text/source.h"

/* It stays for the run. */
struct Crossings {
    GPtrArray *calls;        /* Call: those that no unit has yet */
    GHashTable *targets;     /* the files of the device sources that are checked, in any shard */
    GHashTable *definitions; /* a device source -> the flags with which it is built at run time */
    GHashTable *scans;       /* a source, its flags and a side -> HostScan */
    GPtrArray *followed;     /* Followed: owns the calls */
    Builds *builds;
};

/* What is to be checked. */
typedef struct {
    Planner *planner;
    const char *folder;      /* NULL for a file by itself */
    const GPtrArray *edited; /* or NULL */
    GPtrArray *hosts;        /* Readable */
    GPtrArray *devices;
} CallScope;

typedef struct {
    View *view;
    HostSource source;
} HostScan;

static Crossings *crossings_of(Planner *planner)
{
    if (!planner->crossings) {
        Crossings made = {.calls = g_ptr_array_new(),
                          .targets = g_hash_table_new(NULL, NULL),
                          .definitions = g_hash_table_new(NULL, NULL),
                          .scans = g_hash_table_new(NULL, NULL),
                          .followed = g_ptr_array_new(),
                          .builds = builds_new()};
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
        node_add(scan.flow->top, lost);
    }
    host->source.flow = scan.flow;
    host->source.errors = scan.errors;
}

static void add_scan(const CallScope *scope, const Readable *host, const char *name, GPtrArray *list)
{
    GHashTable *scans = crossings_of(scope->planner)->scans;
    const char *flags = host->compilation ? strings_join(host->compilation->flags, "\n") : "";
    const char *identity = intern_format("%s %s %s", host->file, name, flags);
    HostScan *scan = g_hash_table_lookup(scans, identity);
    if (!scan) {
        scan = g_new(HostScan, 1);
        *scan = (HostScan){view_new(readable_side(scope->planner, host, name), host->file, NULL),
                           {.file = host->file, .side = name, .owner = host->compilation}};
        g_hash_table_insert(scans, (void *)identity, scan);
    }
    if (!g_ptr_array_find(list, scan, NULL))
        g_ptr_array_add(list, scan);
}

/* A HostScan for each side, and for each set of flags with which the build compiles the source. */
static GPtrArray *readings_of(const CallScope *scope, const Readable *host)
{
    GPtrArray *scans = g_ptr_array_new();
    g_autoptr(GPtrArray) names = host_sides(host);
    FOR_EACH (const char, name, names)
        add_scan(scope, host, name, scans);
    const Compilation *first = host->compilation;
    FOR_EACH (const Compilation, entry,
              first ? g_hash_table_lookup(scope->planner->project->by_file, host->file) : NULL) {
        if (entry == first || !entry->listed)
            continue;
        g_autoptr(Readable) other = readable_of_source(scope->planner, entry);
        g_autoptr(GPtrArray) other_names = host_sides(other);
        FOR_EACH (const char, name, other_names)
            add_scan(scope, other, name, scans);
    }
    return scans;
}

/* Gives the sources (HostSource) in their Nth reading, or in their last. NULL if none has so many. */
static GPtrArray *scan_hosts(const CallScope *scope, unsigned number)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GPtrArray) unscanned = g_ptr_array_new();
    bool has_reading = false;
    FOR_EACH (const Readable, host, scope->hosts) {
        g_autoptr(GPtrArray) readings = readings_of(scope, host);
        if (!readings->len)
            continue;
        has_reading |= number < readings->len;
        HostScan *scan = readings->pdata[MIN(number, readings->len - 1)];
        if (!scan->source.flow)
            g_ptr_array_add(unscanned, scan);
        g_ptr_array_add(all, &scan->source);
    }
    if (!has_reading)
        return NULL;
    progress_expect(unscanned->len, false);
    parallel_each(unscanned, process_jobs(), scan_host, NULL);
    return g_steal_pointer(&all);
}

static bool is_in_scope(const CallScope *scope, const Compilation *source)
{
    const Config *config = scope->planner->settings->config;
    bool is_reached = !scope->edited && path_is_within(source->file, scope->folder);
    FOR_EACH (const char, file, scope->edited)
        is_reached = is_reached || reach_has(compilation_reach(source), file);
    /* A file that the user names is checked whatever the configuration lists. The hook keeps to the list. */
    if (!is_reached || (scope->edited && !scope->planner->settings->changed))
        return is_reached;
    FOR_EACH (const char, glob, config->files)
        if (glob_covers(glob, tree_relative(scope->planner->plan->root, source->file)))
            return true;
    return !config->files->len;
}

static bool file_is_in_scope(const CallScope *scope, const char *file)
{
    FOR_EACH (const Readable, host, scope->hosts)
        if (host->file == file)
            return !host->compilation || is_in_scope(scope, host->compilation);
    return false;
}

static bool string_is_in_scope(const CallScope *scope, const Program *program)
{
    if (!program || !program->text)
        return false;
    FOR_EACH (const Readable, host, scope->hosts)
        if (host->compilation && reach_has(compilation_reach(host->compilation), program->location.file) &&
            is_in_scope(scope, host->compilation))
            return true;
    return false;
}

static bool is_wanted(const CallScope *scope, Callees *callees, const Call *call)
{
    if (file_is_in_scope(scope, call->source))
        return true;
    FOR_EACH_VALUE (const Recipient, recipient, call->recipients) {
        if (!recipient->handle)
            continue;
        g_autoptr(GPtrArray) files = callees_files(callees, recipient->handle);
        FOR_EACH (const char, file, files)
            if (g_hash_table_contains(scope->planner->crossings->targets, file))
                return true;
        if (file_is_in_scope(scope, recipient->handle->source) || string_is_in_scope(scope, recipient->handle->program))
            return true;
    }
    return false;
}

/* Takes `followed`. */
static void take_calls(const CallScope *scope, Followed *followed)
{
    Crossings *crossings = scope->planner->crossings;
    g_autoptr(Callees) callees = callees_new(scope->planner, scope->hosts, scope->devices, followed);
    g_autoptr(GPtrArray) handles = g_ptr_array_new();
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    copies_add_calls(followed);
    FOR_EACH (Call, call, followed->calls) {
        if (scope->planner->settings->shaders->len || !is_wanted(scope, callees, call))
            continue;
        g_ptr_array_add(crossings->calls, call);
        FOR_EACH_VALUE (const Recipient, recipient, call->recipients)
            if (recipient->handle && g_hash_table_add(taken, recipient->handle))
                g_ptr_array_add(handles, recipient->handle);
    }
    handles_define(crossings->builds, callees, handles);
    program_flags_take(crossings->definitions, callees, followed->handles);
    g_ptr_array_add(crossings->followed, followed);
}

static unsigned host_nearness(const HostSource *a, const HostSource *b)
{
    return a->owner && b->owner ? sources_nearness(a->owner, b->owner) : 0;
}

/* The sources of one program, and all that are being followed. */
typedef struct {
    const Planner *planner;
    const GPtrArray *program;
    GPtrArray *callers;
} Widening;

static bool widens_program(const Followed *followed, void *context)
{
    const Widening *widening = context;
    unsigned known = widening->callers->len;
    callers_add_needed(widening->planner, widening->callers, widening->program, followed);
    return widening->callers->len > known;
}

/* NULL if no source has so many readings. `widening` may be NULL. */
static Followed *follow_reading(const CallScope *scope, unsigned number, Widening *widening)
{
    g_autoptr(GPtrArray) sources = scan_hosts(scope, number);
    if (!sources)
        return NULL;
    FollowOptions options = {.nearness = host_nearness,
                             .functions = scope->planner->settings->config->functions,
                             .has_main = widening && program_has_main(scope->planner->project, widening->program),
                             .is_outdated = widening ? widens_program : NULL,
                             .context = widening};
    Followed followed = follow_calls(sources, &options);
    if (widening)
        widens_program(&followed, widening);
    return g_memdup2(&followed, sizeof followed);
}

static void follow_other_readings(const CallScope *scope, unsigned first)
{
    for (Followed *followed; (followed = follow_reading(scope, first, NULL)); first++)
        take_calls(scope, followed);
}

static bool names_target(const Compilation *caller, const GArray *targets)
{
    FOR_EACH_VALUE (const Target, target, targets)
        if (target->device &&
            (target->device->file == caller->file || source_names_kernel(caller->file, target->device->file)))
            return true;
    return false;
}

/* A device source that only copies to its variables keeps no handle for others, who must call it by name. */
static bool may_serve(Compilation *other, const Compilation *source)
{
    bool only_copies = compilation_is_for_device(other);
    FOR_EACH (const char, file, compilation_reach(other)->files)
        only_copies = only_copies && !runtime_is_called_in(file, API_KERNELS);
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, other);
    return !only_copies || callers_may_serve(alone, source);
}

/* Those in scope, and those that may keep their handles. */
static GPtrArray *choose_callers(const CallScope *scope, const GArray *targets)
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
            is_related = is_related || (sources_are_related(seed, other) && may_serve(other, seed));
        if (is_related)
            g_ptr_array_add(chosen, other);
    }
    return chosen;
}

static void add_project_devices(const CallScope *scope)
{
    FOR_EACH (const Compilation, device, scope->planner->project->devices)
        g_ptr_array_add(scope->devices, readable_of_source(scope->planner, device));
}

static void set_hosts(const CallScope *scope, const GPtrArray *sources)
{
    g_ptr_array_set_size(scope->hosts, 0);
    FOR_EACH (const Compilation, source, sources)
        g_ptr_array_add(scope->hosts, readable_of_source(scope->planner, source));
}

static const char *program_identity(const GPtrArray *sources)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    FOR_EACH (const Compilation, source, sources)
        strings_add(files, source->file, NULL);
    return strings_join(files, "\n");
}

static void followed_free(void *followed)
{
    if (followed)
        followed_clear(followed);
    g_free(followed);
}

/* Each program is followed by itself. What is found may call for more sources, such as the callers of a wrapper, and a
 * program that gains some is followed again. */
static void follow_programs(const CallScope *scope, GPtrArray *callers)
{
    g_autoptr(GHashTable) results = g_hash_table_new_full(NULL, NULL, NULL, followed_free);
    g_autoptr(GPtrArray) programs = NULL;
    for (unsigned known = 0; known < callers->len;) {
        known = callers->len;
        /* All are parsed side by side. */
        set_hosts(scope, callers);
        g_autoptr(GPtrArray) scanned = scan_hosts(scope, 0);
        g_clear_pointer(&programs, g_ptr_array_unref);
        programs = programs_divide(callers);
        FOR_EACH (const GPtrArray, program, programs) {
            if (g_hash_table_contains(results, program_identity(program)))
                continue;
            set_hosts(scope, program);
            Followed *followed = follow_reading(scope, 0, &(Widening){scope->planner, program, callers});
            g_hash_table_insert(results, (void *)program_identity(program), followed);
        }
    }
    FOR_EACH (const GPtrArray, program, programs) {
        void *followed = NULL;
        g_hash_table_steal_extended(results, program_identity(program), NULL, &followed);
        set_hosts(scope, program);
        if (followed)
            take_calls(scope, followed);
        follow_other_readings(scope, 1);
    }
}

bool crossings_follow_project(Planner *planner, const GArray *targets, const char *folder, const GPtrArray *edited)
{
    Crossings *crossings = crossings_of(planner);
    g_autoptr(GPtrArray) hosts = g_ptr_array_new_with_free_func((GDestroyNotify)readable_free);
    g_autoptr(GPtrArray) devices = g_ptr_array_new_with_free_func((GDestroyNotify)readable_free);
    CallScope scope = {planner, folder, edited, hosts, devices};
    g_autoptr(GPtrArray) callers = choose_callers(&scope, targets);
    /* A plan is to take seconds, and parsing the callers is most of some runs. */
    if (!callers->len || planner->settings->task == TASK_PLAN)
        return callers->len > 0;
    FOR_EACH_VALUE (const Target, target, targets)
        if (target->device)
            g_hash_table_add(crossings->targets, (void *)target->device->file);
    add_project_devices(&scope);
    follow_programs(&scope, callers);
    return crossings->calls->len > 0;
}

void crossings_follow_file(Planner *planner, const char *file, const char *device_file)
{
    if (path_has_extension(file, "cl") || !file_may_call(planner, file))
        return;
    crossings_of(planner);
    g_autoptr(GPtrArray) hosts = g_ptr_array_new_with_free_func((GDestroyNotify)readable_free);
    g_autoptr(GPtrArray) devices = g_ptr_array_new_with_free_func((GDestroyNotify)readable_free);
    CallScope scope = {planner, .hosts = hosts, .devices = devices};
    g_ptr_array_add(hosts, readable_of_file(planner, file, file, device_file));
    if (device_file != file || extension_vendor(file) || file_has_word(file, "__global__"))
        g_ptr_array_add(devices, readable_of_file(planner, device_file, file, device_file));
    else if (planner->project)
        add_project_devices(&scope);
    follow_other_readings(&scope, 0);
}

const GPtrArray *crossings_results(const Planner *planner)
{
    return planner->crossings ? planner->crossings->followed : NULL;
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
    if (!side->kind->family)
        return;
    const GPtrArray *flags = planner->crossings ? g_hash_table_lookup(planner->crossings->definitions, file) : NULL;
    if (!flags && planner->crossings && side->stands_for_run_time)
        flags = g_hash_table_lookup(planner->crossings->definitions, ANY_RUN_TIME_SOURCE);
    side_add_program_flags(side, flags, source_get(file) ? source_get(file)->code : NULL);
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
    FOR_EACH_VALUE (const Recipient, recipient, call->recipients) {
        if (!recipient->handle)
            continue;
        FOR_EACH_VALUE (const Definition, definition, recipient->handle->definitions) {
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
