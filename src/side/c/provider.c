/* C and C++: scan each view, write a harness for the names that any scan found, compile it, and read its DWARF. */
#include "side/c/reading.h"

#include "text/source.h"

static void reading_free(void *data)
{
    Reading *reading = data;
    side_free(reading->side);
    inventory_free(reading->inventory);
    g_array_unref(reading->entries);
    model_free(reading->artifact);
    g_free(reading);
}

static void add_readings(Check *check)
{
    check->readings = g_ptr_array_new_with_free_func(reading_free);
    for (unsigned i = 0; i < check->unit->views->len; i++) {
        const View *view = unit_view(check->unit, i);
        const SideKind *kind = view->side->kind;
        if (kind->provider != &c_provider)
            continue;
        Reading *reading = g_new(Reading, 1);
        *reading = (Reading){.view = view,
                             .side = side_copy(view->side),
                             .result = file_side(check->file, i),
                             .in_project = check->unit->in_project,
                             .entries = g_array_new(false, false, sizeof(Entry))};
        reading->result->freestanding = kind->run_time || kind->language == LANGUAGE_OPENCL;
        reading->result->c_language = !side_is_cxx(view->side);
        g_ptr_array_add(check->readings, reading);
    }
}

const Reading *check_reading(const Check *check, unsigned side)
{
    FOR_EACH (const Reading, reading, check->readings)
        if (reading->result == file_side(check->file, side))
            return reading;
    return NULL;
}

static void each_reading(Check *check, void (*stage)(Reading *, const Check *))
{
    g_autoptr(GPtrArray) working = g_ptr_array_new();
    /* The slowest compilers are last in the table, and should start first. */
    FOR_EACH (Reading, reading, check->readings)
        if (reading_is_ok(reading))
            g_ptr_array_insert(working, 0, reading);
    parallel_each(working, working->len, (GFunc)stage, check);
}

static bool lacks_artifact(const Reading *reading)
{
    return reading_is_ok(reading) && !reading->artifact;
}

static bool same_strings(const GPtrArray *a, const GPtrArray *b)
{
    return strings_join(a, "\n") == strings_join(b, "\n");
}

/* nvcc runs its device pass whenever it is asked for the host's. */
static bool is_device_pass_of(const Reading *device, const Reading *host)
{
    const Side *ours = host->side, *theirs = device->side;
    return ours->kind == side_kind_named("nvcc-host") && theirs->kind == side_kind_named("nvcc") &&
           host->includes == device->includes && ours->tool == theirs->tool && ours->compiler == theirs->compiler &&
           same_strings(ours->arguments, theirs->arguments) && same_strings(ours->flags, theirs->flags) &&
           same_strings(ours->last_folders, theirs->last_folders);
}

static void measure_all(Check *check)
{
    g_autoptr(GPtrArray) working = g_ptr_array_new();
    FOR_EACH (Reading, reading, check->readings) {
        reading->device_pass = NULL;
        if (lacks_artifact(reading))
            g_ptr_array_insert(working, 0, reading);
    }
    FOR_EACH (Reading, host, check->readings)
        FOR_EACH (Reading, device, check->readings)
            if (lacks_artifact(host) && !host->device_pass && is_device_pass_of(device, host) &&
                g_ptr_array_remove(working, device))
                host->device_pass = device;
    parallel_each(working, working->len, (GFunc)reading_measure, check);
}

/* Which instances of a kernel template exist is decided in function bodies. */
static void warn_of_skipped_bodies(Check *check)
{
    g_autoptr(GPtrArray) sides = g_ptr_array_new();
    FOR_EACH (const Reading, reading, check->readings) {
        if (!reading->result->body_error || !reading->result->family)
            continue;
        FOR_EACH (const char, path, reading->result->sources)
            if (source_get(path) && text_matches(source_get(path)->code, "\\btemplate\\s*<[^;{]*\\b__global__\\b"))
                strings_add_once(sides, reading->side->name);
    }
    if (sides->len)
        file_add_finding(check->file, RULE_PARTLY_CHECKED, NULL,
                         intern_format("instances of kernel templates may be missed on %s, where a function's body "
                                       "does not compile and all bodies were skipped",
                                       file_describe_sides(check->file, sides)));
}

static void lay_out(Check *check)
{
    add_readings(check);
    skip_by_text(check);
    each_reading(check, reading_scan);
    skip_by_scans(check);
    entries_from_scans(check);
    measure_all(check);
    bool unscanned = false;
    FOR_EACH (const Reading, reading, check->readings)
        unscanned |= reading_is_ok(reading) && reading_has_unscanned_kernels(reading);
    if (unscanned) {
        each_reading(check, reading_scan_bodies);
        entries_from_scans(check);
    }
    /* A type that a compiler discovers may have virtual bases, which takes one round more. */
    for (int round = 0; round < 2; round++) {
        entries_from_artifacts(check);
        measure_all(check);
    }
    skip_by_failures(check);
    each_reading(check, reading_assemble);
    warn_of_skipped_bodies(check);
}

static GBytes *preprocess(const Check *check, unsigned side)
{
    const Reading *reading = check_reading(check, side);
    g_auto(Built) built = {0};
    Invocation request = {.goal = GOAL_PREPROCESS, .text = reading->includes};
    job_compile(reading->side, reading->inventory, request, &built, NULL);
    return g_steal_pointer(&built.product);
}

const Provider c_provider = {lay_out, preprocess};
