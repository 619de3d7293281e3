#include "probe/probe.h"

#include "base/path.h"
#include "base/replace.h"
#include "check/causes.h"
#include "probe/build.h"
#include "probe/bundle.h"
#include "probe/plain.h"
#include "probe/program.h"
#include "probe/protocol.h"
#include "probe/remote.h"

struct Prober {
    const Settings *settings;
    json_t *devices; /* by back end: the runner's answer to a program that only asks for the device */
    GMutex lock;     /* for all below */
    GPtrArray *saved;
    GPtrArray *errors;
    GPtrArray *absences; /* why default sides had no device */
    bool had_device;
};

static Device device_of(const json_t *answer)
{
    const json_t *device = json_object_get(answer, "device");
    return (Device){json_get_text(device, "name"), json_get_text(device, "driver"),
                    json_get_text(device, "architecture")};
}

/* A runner that cannot be reached has failed each program. */
static json_t *run_programs(const Prober *prober, json_t *programs)
{
    if (!json_array_size(programs))
        return json_array();
    g_autoptr(GError) error = NULL;
    json_t *answers = remote_run(prober->settings, programs, &error);
    if (!error)
        return answers;
    answers = json_array();
    for (size_t i = 0; i < json_array_size(programs); i++)
        json_array_append_new(answers, json_pack("{ss so}", "status", "failed", "reason", json_text(error->message)));
    return answers;
}

static void find_devices(Prober *prober, const GPtrArray *units)
{
    g_autoptr(GPtrArray) apis = g_ptr_array_new();
    g_autoptr(json_t) questions = json_array();
    FOR_EACH (const Unit, unit, units)
        FOR_EACH (const View, view, unit->views)
            if (side_code_kind(view->side))
                strings_add_once(apis, side_code_kind(view->side)->api);
    FOR_EACH (const char, api, apis)
        json_array_append_new(questions, json_pack("{ss}", "api", api));
    g_autoptr(json_t) answers = run_programs(prober, questions);
    for (unsigned i = 0; i < apis->len; i++)
        json_object_set(prober->devices, apis->pdata[i], json_array_get(answers, i));
    FOR_EACH (const Unit, unit, units) {
        FOR_EACH (const View, view, unit->views) {
            const char *api = side_follows_api(view->side);
            Device device = device_of(api ? json_object_get(prober->devices, api) : NULL);
            side_aim_at(view->side, &device);
        }
    }
}

Prober *prober_new(const Settings *settings, const GPtrArray *units)
{
    Prober *prober = g_new(Prober, 1);
    *prober = (Prober){.settings = settings,
                       .devices = json_object(),
                       .saved = g_ptr_array_new_with_free_func(g_free),
                       .errors = g_ptr_array_new(),
                       .absences = g_ptr_array_new()};
    if (settings->probe)
        find_devices(prober, units);
    return prober;
}

static void leave_out(Prober *prober, const Reading *reading, const char *reason, bool is_error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&prober->lock);
    g_autofree char *line = g_regex_replace_literal(pattern("\\s*\\n\\s*"), reason, -1, 0, " | ", 0, NULL);
    reading->result->not_probed = intern_span(reason, strcspn(reason, "\n"));
    if (is_error)
        strings_add_once(prober->errors, intern_format("%s could not be probed: %s", reading->side->name, line));
    else
        strings_add_once(prober->absences, reason);
}

static const char *reason_in(const json_t *answer)
{
    return json_get_text(answer, "reason") ? json_get_text(answer, "reason") : "the runner's answer makes no sense";
}

/* The side's device. If it has none, that is recorded. */
static Device claim_device(Prober *prober, const Reading *reading)
{
    const CodeKind *kind = side_code_kind(reading->side);
    const json_t *answer = kind ? json_object_get(prober->devices, kind->api) : NULL;
    Device device = device_of(answer);
    if (!kind)
        leave_out(prober, reading, "the probe cannot launch this side's kernels", reading->side->named);
    else if (!device.name)
        leave_out(prober, reading, reason_in(answer),
                  reading->side->named || json_get_text(answer, "status") != intern("no-device"));
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&prober->lock);
    prober->had_device |= device.name != NULL;
    return device;
}

static bool reads_code(const Prober *prober, const ProbeBuild *build)
{
    When when = prober->settings->generated;
    if (build->kind->loading == LOAD_OBJECT || when == WHEN_NEVER)
        return false;
    return when == WHEN_ALWAYS || build->sends || build->kind->doubted;
}

/* NULL if there is nothing to do for the side. */
static ProbeBuild *plan_build(Prober *prober, const Check *check, unsigned side)
{
    const Reading *reading = check_reading(check, side);
    if (!reading || !reading_is_ok(reading) || reading->result->role != ROLE_DEVICE)
        return NULL;
    ProbeBuild build = {.check = check, .reading = reading, .kind = side_code_kind(reading->side)};
    if (prober->settings->probe)
        build.device = claim_device(prober, reading);
    else if (prober->settings->probe_bundle && !build.kind)
        leave_out(prober, reading, "the probe cannot launch this side's kernels", reading->side->named);
    build.sends = build.device.name || prober->settings->probe_bundle;
    if (!build.kind || !(build.sends || reads_code(prober, &build)))
        return NULL;
    /* Reading code takes one more compile, which most of a project's sources can do without. */
    bool skips_plain = check->unit->in_project && !build.sends && prober->settings->generated != WHEN_ALWAYS;
    g_autoptr(GHashTable) plain = skips_plain ? plain_subjects(check->file) : g_hash_table_new(NULL, NULL);
    build.collection = collection_new(check->file, side, plain);
    if (skips_plain && !build.collection->probed_types->len) {
        collection_free(build.collection);
        return NULL;
    }
    return g_memdup2(&build, sizeof build);
}

static void judge_code(Prober *prober, const ProbeBuild *build, Verdicts *verdicts)
{
    if (build->failure && build->sends)
        leave_out(prober, build->reading, intern_format("in '%s', %s", build->check->file->path, build->failure), true);
    else if (build->failure)
        verdicts_add_failure(verdicts, build->collection->side, build->failure);
    else if (reads_code(prober, build))
        verdicts_add(verdicts, &(Measured){RULE_GENERATED_CODE, build->collection, build->values, true}, NULL);
    if (build->sends && !build->failure && !build->program)
        build->reading->result->not_probed = intern("it has no type that the probe can name");
}

static void judge_answer(Prober *prober, const ProbeBuild *build, const json_t *answer, Verdicts *verdicts)
{
    g_autofree uint64_t *values = values_new(build->collection->slots);
    Device device = device_of(answer);
    g_autoptr(GArray) changes = device.name ? program_read_answer(answer, build->collection, values) : NULL;
    /* If only some launch failed, the other types still count. */
    if (!changes || !text_matches(json_get_text(answer, "status"), "\\A(mis)?match\\z"))
        leave_out(prober, build->reading, intern_format("in '%s', %s", build->check->file->path, reason_in(answer)),
                  true);
    if (!changes)
        return;
    FOR_EACH_VALUE (ProbeChange, change, changes) {
        const Sender *sender = g_hash_table_lookup(build->senders, change->probed);
        change->sender = sender ? sender->side : NULL;
    }
    SideResult *result = build->reading->result;
    result->not_probed = NULL;
    result->device.name = device.name;
    result->device.driver = device.driver ? device.driver : "?";
    result->device.architecture = device.architecture ? device.architecture : "?";
    verdicts_add(verdicts, &(Measured){RULE_PROBE, build->collection, values, build->kind->loading != LOAD_SOURCE},
                 changes);
}

/* All of a file's sides go in one bundle, since a call may have to wait in a scheduler's queue. */
static void launch(Prober *prober, const GPtrArray *builds, Verdicts *verdicts)
{
    g_autoptr(json_t) programs = json_array();
    FOR_EACH (const ProbeBuild, build, builds)
        if (build->program && build->device.name)
            json_array_append(programs, build->program);
    g_autoptr(json_t) answers = run_programs(prober, programs);
    size_t index = 0;
    FOR_EACH (const ProbeBuild, build, builds)
        if (build->program && build->device.name)
            judge_answer(prober, build, json_array_get(answers, index++), verdicts);
}

static void save(Prober *prober, const ProbeBuild *build)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&prober->lock);
    g_ptr_array_add(prober->saved, json_dumps(build->program, JSON_COMPACT));
    if (!prober->settings->probe)
        build->reading->result->not_probed =
            intern_format("saved for later: kabicheck-probe < %s", prober->settings->probe_bundle);
}

static void build_one(void *build, G_GNUC_UNUSED void *context)
{
    probe_build(build);
}

void prober_check(Prober *prober, const Check *check)
{
    g_autoptr(GPtrArray) builds = g_ptr_array_new_with_free_func((GDestroyNotify)build_free);
    for (unsigned side = 0; side < check->file->sides->len; side++) {
        ProbeBuild *build = plan_build(prober, check, side);
        if (build)
            g_ptr_array_add(builds, build);
    }
    parallel_each(builds, builds->len, build_one, NULL);
    /* What a launch shows of a known mismatch is listed under that one's cause. */
    if (prober->settings->probe)
        check_causes(check);
    g_autoptr(Verdicts) verdicts = verdicts_new(check->file);
    FOR_EACH (const ProbeBuild, build, builds) {
        judge_code(prober, build, verdicts);
        if (build->program && prober->settings->probe_bundle)
            save(prober, build);
    }
    launch(prober, builds, verdicts);
}

static bool write_bundle(const Prober *prober, GError **error)
{
    if (!prober->saved->len)
        return FAIL(error, "there is nothing to probe");
    /* The files were checked in any order. */
    strings_sort(prober->saved);
    g_autoptr(json_t) programs = json_array();
    FOR_EACH (const char, program, prober->saved)
        json_array_append_new(programs, json_loads(program, 0, NULL));
    g_autofree char *text = bundle_write(programs);
    return file_replace(prober->settings->probe_bundle, text, strlen(text), error);
}

void prober_finish(Prober *prober, Run *run)
{
    g_autoptr(GError) error = NULL;
    strings_sort(prober->errors);
    strings_sort(prober->absences);
    if (!prober->had_device && !prober->errors->len && prober->absences->len && prober->settings->probe)
        strings_add(prober->errors,
                    intern_format("--probe found no device: %s; --probe-via runs it on another machine",
                                  strings_join(prober->absences, "; ")),
                    NULL);
    if (prober->settings->probe_bundle && !write_bundle(prober, &error))
        strings_add(prober->errors, intern_format("the bundle was not saved: %s", error->message), NULL);
    strings_extend(run->errors, prober->errors);
    json_decref(prober->devices);
    g_ptr_array_unref(prober->saved);
    g_ptr_array_unref(prober->errors);
    g_ptr_array_unref(prober->absences);
    g_free(prober);
}
