#include "check/pass.h"

#include "base/path.h"
#include "base/source.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* Real headers are a thousand times smaller. */
enum { LARGEST_FILE_MIB = 64 };

Unit *unit_new(const char *path, const Selection *selection)
{
    Unit *unit = g_new(Unit, 1);
    *unit = (Unit){intern(path), g_ptr_array_new_with_free_func((GDestroyNotify)side_free), selection};
    return unit;
}

void unit_free(Unit *unit)
{
    g_ptr_array_unref(unit->sides);
    g_free(unit);
}

static void pass_free(void *data)
{
    Pass *pass = data;
    side_free(pass->side);
    inventory_free(pass->inventory);
    g_array_unref(pass->entries);
    model_free(pass->artifact);
    g_free(pass);
}

static const char *unreadable(const char *path)
{
    struct stat status;
    const char *name = path_relative(path);
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return intern_format("cannot read '%s': %s", name, g_strerror(errno));
    if (S_ISDIR(status.st_mode))
        return intern_format("'%s' is a folder; name the files in it, or run kabicheck there with no file", name);
    if (!S_ISREG(status.st_mode))
        return intern_format("'%s' is not a regular file", name);
    if (status.st_size > (off_t)LARGEST_FILE_MIB << 20)
        return intern_format("'%s' is larger than %d MiB, which is the limit", name, LARGEST_FILE_MIB);
    return NULL;
}

static void add_passes(Check *check)
{
    FOR_EACH (const Side, side, check->unit->sides) {
        Pass *pass = g_new0(Pass, 1);
        pass->side = side_copy(side);
        pass->entries = g_array_new(false, false, sizeof(Entry));
        pass->result = file_add_side(check->file, side->name, side->kind->role);
        pass->result->family = intern(side->kind->family);
        pass->result->vendor = side->kind->vendor;
        pass->result->file = side->file;
        pass->result->freestanding = side->kind->run_time || side->kind->language == LANGUAGE_OPENCL;
        pass->result->c_language = !side_is_cxx(side);
        strings_extend(pass->result->flags, side->flags);
        g_ptr_array_add(check->passes, pass);
    }
}

static void each_pass(Check *check, void (*stage)(Pass *, const Check *))
{
    g_autoptr(GPtrArray) working = g_ptr_array_new();
    /* The slowest compilers are last in the table, and should start first. */
    FOR_EACH (Pass, pass, check->passes)
        if (pass_is_ok(pass))
            g_ptr_array_insert(working, 0, pass);
    parallel_each(working, working->len, (GFunc)stage, check);
}

/* Which instances of a kernel template exist is decided in function bodies. */
static void warn_of_skipped_bodies(Check *check)
{
    g_autoptr(GPtrArray) sides = g_ptr_array_new();
    FOR_EACH (const Pass, pass, check->passes)
        FOR_EACH (const char, path, pass->result->body_error ? pass->result->sources : NULL)
            if (source_get(path) && text_matches(source_get(path)->code, "\\btemplate\\s*<[^;{]*\\b__global__\\b"))
                strings_add_once(sides, pass->side->name);
    if (sides->len)
        file_add_finding(check->file, RULE_PARTLY_CHECKED, NULL,
                         intern_format("instances of kernel templates may be missed on %s, where a function's body "
                                       "does not compile and all bodies were skipped",
                                       file_describe_sides(check->file, sides)));
}

static void lay_out(Check *check)
{
    skip_by_text(check);
    each_pass(check, pass_survey);
    skip_by_scans(check);
    entries_from_scans(check);
    each_pass(check, pass_measure);
    bool unscanned = false;
    FOR_EACH (const Pass, pass, check->passes)
        unscanned |= pass_is_ok(pass) && pass_has_unscanned_kernels(pass);
    if (unscanned) {
        each_pass(check, pass_scan_bodies);
        entries_from_scans(check);
    }
    /* A type that a compiler discovers may have virtual bases, which takes one round more. */
    for (int round = 0; round < 2; round++) {
        entries_from_artifacts(check);
        each_pass(check, pass_measure);
    }
    skip_by_failures(check);
    each_pass(check, pass_assemble);
    warn_of_skipped_bodies(check);
}

FileResult *check_unit(const Unit *unit, const GArray *steps)
{
    g_autoptr(GPtrArray) passes = g_ptr_array_new_with_free_func(pass_free);
    Check check = {unit, file_result_new(unit->path), passes};
    FOR_EACH (const Side, side, unit->sides)
        if ((check.file->error = unreadable(side->file)))
            return check.file;
    add_passes(&check);
    lay_out(&check);
    compare_file(check.file, unit->selection);
    FOR_EACH_VALUE (const Step, step, steps)
        step->run(&check, step->context);
    return check.file;
}

typedef struct {
    const GPtrArray *units;
    const GArray *steps;
    Progress progress;
    GMutex lock;
    GHashTable *results;
} Batch;

static void check_in_batch(void *data, void *context)
{
    const Unit *unit = data;
    Batch *batch = context;
    g_mutex_lock(&batch->lock);
    if (batch->progress)
        batch->progress(g_hash_table_size(batch->results), batch->units->len,
                        intern_format("checking %s", path_name(unit->path)));
    g_mutex_unlock(&batch->lock);
    FileResult *file = check_unit(unit, batch->steps);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&batch->lock);
    g_hash_table_insert(batch->results, data, file);
}

void check_units(Run *run, const GPtrArray *units, const GArray *steps, Progress progress)
{
    g_autoptr(GHashTable) results = g_hash_table_new(NULL, NULL);
    Batch batch = {.units = units, .steps = steps, .progress = progress, .results = results};
    parallel_each(units, process_jobs(), check_in_batch, &batch);
    FOR_EACH (const Unit, unit, units)
        run_add_file(run, g_hash_table_lookup(results, unit));
}
