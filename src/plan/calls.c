#include "plan/planned_calls.h"

#include "base/path.h"
#include "follow/follow.h"
#include "link/copies.h"
#include "plan/callers.h"
#include "plan/program_flags.h"
#include "plan/target.h"
#include "project/glob.h"
#include "project/kernels.h"
#include "side/c/toolchain/sdk.h"
#include "text/source.h"

static PlannedCalls *planned_calls_of(Planner *planner)
{
    if (!planner->calls) {
        PlannedCalls made = {.waiting = g_ptr_array_new(),
                             .targets = g_hash_table_new(NULL, NULL),
                             .definitions = g_hash_table_new(NULL, NULL),
                             .scans = g_hash_table_new(NULL, NULL),
                             .followed = g_ptr_array_new(),
                             .builds = builds_new()};
        planner->calls = g_memdup2(&made, sizeof made);
    }
    return planner->calls;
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
            if (g_hash_table_contains(scope->planner->calls->targets, file))
                return true;
        if (file_is_in_scope(scope, recipient->handle->source) || string_is_in_scope(scope, recipient->handle->program))
            return true;
    }
    return false;
}

/* Takes `followed`. */
static void take_calls(const CallScope *scope, Followed *followed)
{
    PlannedCalls *planned = scope->planner->calls;
    g_autoptr(Callees) callees = callees_new(scope->planner, scope->hosts, scope->devices, followed);
    g_autoptr(GPtrArray) handles = g_ptr_array_new();
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    copies_add_calls(followed);
    FOR_EACH (Call, call, followed->calls) {
        if (scope->planner->settings->shaders->len || !is_wanted(scope, callees, call))
            continue;
        g_ptr_array_add(planned->waiting, call);
        FOR_EACH_VALUE (const Recipient, recipient, call->recipients)
            if (recipient->handle && g_hash_table_add(taken, recipient->handle))
                g_ptr_array_add(handles, recipient->handle);
    }
    handles_define(planned->builds, callees, handles);
    program_flags_take(planned->definitions, callees, followed->handles);
    g_ptr_array_add(planned->followed, followed);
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

bool calls_follow_project(Planner *planner, const GArray *targets, const char *folder, const GPtrArray *edited)
{
    PlannedCalls *planned = planned_calls_of(planner);
    g_autoptr(GPtrArray) hosts = g_ptr_array_new_with_free_func((GDestroyNotify)readable_free);
    g_autoptr(GPtrArray) devices = g_ptr_array_new_with_free_func((GDestroyNotify)readable_free);
    CallScope scope = {planner, folder, edited, hosts, devices};
    g_autoptr(GPtrArray) callers = choose_callers(&scope, targets);
    /* A plan is to take seconds, and parsing the callers is most of some runs. */
    if (!callers->len || planner->settings->task == TASK_PLAN)
        return callers->len > 0;
    FOR_EACH_VALUE (const Target, target, targets)
        if (target->device)
            g_hash_table_add(planned->targets, (void *)target->device->file);
    add_project_devices(&scope);
    follow_programs(&scope, callers);
    return planned->waiting->len > 0;
}

void calls_follow_file(Planner *planner, const char *file, const char *device_file)
{
    if (path_has_extension(file, "cl") || !file_may_call(planner, file))
        return;
    planned_calls_of(planner);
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

const GPtrArray *calls_results(const Planner *planner)
{
    return planner->calls ? planner->calls->followed : NULL;
}

void calls_add_definitions(const Planner *planner, const char *file, Side *side)
{
    if (!side->kind->family)
        return;
    const GPtrArray *flags = planner->calls ? g_hash_table_lookup(planner->calls->definitions, file) : NULL;
    if (!flags && planner->calls && side->stands_for_run_time)
        flags = g_hash_table_lookup(planner->calls->definitions, ANY_RUN_TIME_SOURCE);
    side_add_program_flags(side, flags, source_get(file) ? source_get(file)->code : NULL);
}
