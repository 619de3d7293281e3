#include "check/check.h"

#include "base/path.h"
#include "check/advice.h"
#include "check/causes.h"
#include "check/peers.h"
#include "check/shaders.h"
#include "compare/calls.h"
#include "compare/compare.h"
#include "explain/blocks.h"
#include "jobs/progress.h"
#include "link/account.h"
#include "link/census.h"
#include "link/fragments.h"
#include "link/guesses.h"
#include "link/regions.h"
#include "plan/planner.h"
#include "policy/policy.h"
#include "probe/probe.h"
#include "side/binary/against.h"
#include "side/shader/provider.h"
#include "text/source.h"

typedef struct {
    const Settings *settings;
    const Plan *plan;
    Policy *policy;
    const GPtrArray *units;
    Prober *prober; /* or NULL */
    FileListener listener;
    GPtrArray *order; /* the units, as they are begun */
    PeerScans *peer_scans;
    GMutex lock;         /* for all below */
    GHashTable *results; /* Unit -> FileResult */
    unsigned told;       /* how many of `order` the listener has had */
    bool has_stopped;    /* at a mismatch, so no further unit is begun */
} Batch;

static const char *unreadable(const char *path)
{
    const char *problem = source_problem(path);
    if (!problem)
        return NULL;
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return intern_format("'%s' is a folder; name the files in it, or run kabicheck there with no file",
                             path_relative(path));
    return intern_format("cannot read '%s': %s", path_relative(path), problem);
}

static void lay_out(Check *check)
{
    g_autoptr(GPtrArray) providers = g_ptr_array_new();
    FOR_EACH (const View, view, check->unit->views) {
        const SideKind *kind = view->side->kind;
        SideResult *result = file_add_side(check->file, view->side->name, kind->role);
        result->family = intern(kind->family);
        result->vendor = kind->vendor;
        result->file = view->file;
        strings_extend(result->flags, view->side->flags);
        const Provider *provider = check->unit->shaders && kind->role == ROLE_HOST ? &struct_provider : kind->provider;
        if (!g_ptr_array_find(providers, provider, NULL))
            g_ptr_array_add(providers, (void *)provider);
    }
    FOR_EACH (const Provider, provider, providers)
        provider->lay_out(check);
}

/* A project's source may have nothing that crosses, such as kernels that nothing names. The census answers for it. */
static bool may_be_empty(const Batch *batch, const Unit *unit)
{
    return batch->plan->census && (!batch->settings->config->files->len || path_is_source(unit->file));
}

static FileResult *check_unit(const Batch *batch, const Unit *unit)
{
    Check check = {.unit = unit, .file = file_result_new(unit->path)};
    FOR_EACH (const View, view, unit->views) {
        if (view->side->kind->language == LANGUAGE_SHADER)
            continue;
        check.file->error = unreadable(view->file);
        if (check.file->error)
            return check.file;
    }
    lay_out(&check);
    check_shaders(&check);
    bool is_fragment = fragment_account(check.file, unit);
    if (unit->in_project)
        advise_in_project(check.file, unit, batch->plan->planner->project);
    compare_calls(check.file, unit->calls, &unit->selection);
    regions_account(check.file, unit);
    if (unit->views->len && !unit->shaders && !is_fragment) {
        compare_file(check.file, &unit->selection);
        compare_report_empty(check.file, &unit->selection, may_be_empty(batch, unit));
    }
    calls_settle_kernels(check.file);
    check_peers(&check, batch->peer_scans);
    if (batch->plan->planner->project && (unit->in_project || !unit->views->len))
        weigh_guesses(check.file, unit, batch->plan->planner->project);
    if (batch->prober)
        prober_check(batch->prober, &check);
    policy_weigh(batch->policy, batch->plan, unit, check.file);
    check_causes(&check);
    explain_blocks(check.file);
    g_clear_pointer(&check.uploads, g_array_unref);
    if (check.readings)
        g_ptr_array_unref(check.readings);
    return check.file;
}

static void tell_listener(Batch *batch)
{
    for (; batch->told + 1 < batch->order->len; batch->told++) {
        const FileResult *file = g_hash_table_lookup(batch->results, batch->order->pdata[batch->told]);
        if (!file)
            return;
        batch->listener.take(file, batch->listener.context);
    }
}

static bool has_stopped(Batch *batch)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&batch->lock);
    return batch->has_stopped;
}

static void check_in_batch(void *data, void *context)
{
    const Unit *unit = data;
    Batch *batch = context;
    if (has_stopped(batch))
        return;
    progress_begin_step(intern_format("checking %s", path_name(unit->path)));
    FileResult *file = check_unit(batch, unit);
    progress_end_step();
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&batch->lock);
    file->unit = unit;
    g_hash_table_insert(batch->results, data, file);
    FOR_EACH (const Finding, finding, file->findings)
        batch->has_stopped |= batch->plan->stops_at_mismatch && finding_is_mismatch(finding);
    if (batch->listener.take)
        tell_listener(batch);
}

/* Adds the headers that its plain hosts read to the set. */
static bool shares_new_header(const Unit *unit, GHashTable *seen)
{
    bool is_new = !path_is_source(unit->file) && !unit->in_project;
    FOR_EACH (const View, view, unit->views) {
        g_autoptr(GPtrArray) headers = strings_of_set(view->side->kind->family ? NULL : view->files);
        FOR_EACH (char, header, headers)
            is_new |= g_hash_table_add(seen, header);
    }
    return is_new;
}

/* Most faults are in shared headers, so the first unit that has each goes first. One that will fail for a missing
 * header goes before those. */
static GPtrArray *order_of_work(const GPtrArray *units, const Project *project)
{
    GPtrArray *order = g_ptr_array_new();
    g_autoptr(GPtrArray) later = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    int incomplete = 0;
    FOR_EACH (Unit, unit, units) {
        if (project && g_hash_table_contains(project->incomplete, unit->file))
            g_ptr_array_insert(order, incomplete++, unit);
        else
            g_ptr_array_add(shares_new_header(unit, seen) ? order : later, unit);
    }
    g_ptr_array_extend(order, later, NULL, NULL);
    return order;
}

/* The units are checked in parallel, and join the run in the plan's order. */
static void check_batch(Batch *batch, Run *run)
{
    g_autoptr(GHashTable) results = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) order = order_of_work(batch->units, batch->plan->planner->project);
    batch->results = results;
    batch->order = order;
    g_autoptr(PeerScans) peer_scans = peer_scans_new(order);
    batch->peer_scans = peer_scans;
    progress_expect(order->len, true);
    parallel_each(order, process_jobs(), check_in_batch, batch);
    FOR_EACH (const Unit, unit, batch->units)
        if (g_hash_table_contains(results, unit))
            run_add_file(run, g_hash_table_lookup(results, unit));
    unsigned left = batch->units->len - run->files->len + batch->plan->unplanned;
    if (left)
        strings_add(run->notes,
                    intern_format("the check stopped at the first mismatch, before %u more file%s; run kabicheck with "
                                  "no option to see every finding",
                                  left, plural(left)),
                    NULL);
}

static void add_census_gaps(const Plan *plan, Policy *policy, Run *run)
{
    g_autoptr(GPtrArray) files = census_gaps(plan->census, run);
    if (plan->census && !plan->partial)
        check_pairs_of_shaders(plan->planner->settings, run, files);
    /* A project in which nothing was found to cross is more likely misread than correct. */
    if (plan->census && !plan->partial && !files->len && run->files->len && account_is_empty(run) &&
        !census_has_handles(plan->census)) {
        FileResult *file = file_result_new(((const FileResult *)run->files->pdata[0])->path);
        Finding *finding = file_add_finding(file, RULE_NOTHING_CHECKED, NULL,
                                            "nothing was compared: no host was found that uses the project's GPU code");
        finding->location = (Location){.file = path_real(file->path), .line = 1, .column = 1};
        finding->help = "if the build defines macros that turn it on, run kabicheck with --build";
        g_ptr_array_add(files, file);
    }
    FOR_EACH (FileResult, file, files) {
        policy_accept(policy, path_real(file->path), file);
        run_add_file(run, file);
    }
}

/* A --type that matches nothing would be a pass with nothing checked. */
static void check_type_globs(Run *run, const GPtrArray *globs)
{
    if (!globs->len)
        return;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    bool compared = false;
    FOR_EACH (const FileResult, file, run->files) {
        compared |= file->pairs->len > 0;
        FOR_EACH (const Subject, subject, file->subjects) {
            strings_add(names, subject->name, NULL);
            strings_extend(names, subject->aliases);
        }
    }
    FOR_EACH (const char, glob, globs) {
        bool found = false;
        FOR_EACH (const char, name, names)
            found |= name_matches(name, glob);
        if (compared && !found)
            strings_add(run->errors, intern_format("--type '%s' matches no type%s", glob, text_suggestion(glob, names)),
                        NULL);
    }
}

Run *check_units(const Settings *settings, const Plan *plan, const GPtrArray *units)
{
    Run *run = run_new();
    g_autoptr(Policy) policy = policy_new(settings);
    check_batch(&(Batch){.settings = settings, .plan = plan, .policy = policy, .units = units}, run);
    return run;
}

Run *check_plan(const Settings *settings, const Plan *plan, FileListener listener)
{
    Run *run = run_new();
    run->strict = settings->strict;
    run->other_files = plan->other_files;
    run->partial = plan->partial;
    strings_extend(run->notes, plan->notes);
    strings_extend(run->errors, plan->errors);
    Prober *prober = prober_new(settings, plan->units);
    g_autoptr(Policy) policy = policy_new(settings);
    Batch batch = {.settings = settings,
                   .plan = plan,
                   .policy = policy,
                   .units = plan->units,
                   .prober = plan->unplanned ? NULL : prober,
                   .listener = listener};
    check_batch(&batch, run);
    prober_finish(prober, run);
    if (!batch.has_stopped)
        add_census_gaps(plan, policy, run);
    check_type_globs(run, settings->selection.types);
    if (!plan->partial)
        check_pairs_were_found(run, settings->selection.pairs);
    if (settings->against->len)
        check_against(run, settings->against, plan->partial);
    policy_finish(policy, run);
    return run;
}
