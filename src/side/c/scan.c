#include "side/c/scan.h"

#include "base/path.h"
#include "side/c/reading.h"
#include "side/c/toolchain/sdk.h"
#include "side/c/vendor_names.h"
#include "side/flags.h"
#include "text/source.h"

bool reading_force_include(Reading *reading, const char *forced_include, GError **error)
{
    g_autoptr(GPtrArray) includes = g_ptr_array_new();
    if (forced_include)
        strings_add(includes, forced_include, NULL);
    /* hipRTC includes it unasked. */
    if (reading->side->stands_for_run_time && reading->side->runtime_header)
        strings_add_once(includes, reading->side->runtime_header);
    FOR_EACH (const char, flag, reading->side->flags)
        if (flag_included_file(flag))
            strings_add(includes, flag_included_file(flag), NULL);
    if (!reading->view->text)
        strings_add(includes, reading->view->file, NULL);
    reading->forced_include = intern(forced_include);
    reading->includes = harness_includes(includes, error);
    if (reading->includes && reading->handles)
        reading->includes = intern_format("%s%s", reading->handles, reading->includes);
    if (reading->includes && reading->view->text)
        reading->includes = intern_format("%s%s", reading->includes, reading->view->text);
    return reading->includes != NULL;
}

const char *reading_include_for(const Reading *reading, const char *errors)
{
    const Side *side = reading->side;
    Vendor vendor = extension_vendor(reading->view->file);
    if (text_matches(errors, "file not found|No such file"))
        return NULL;
    /* A file with the other vendor's extension is not made to compile: that it does not is what skips the side. */
    if (side->runtime_header && !side->stands_for_run_time &&
        (side->named || side->builds_it || !vendor || vendor == side->kind->vendor) &&
        reading->forced_include != intern(side->runtime_header))
        return intern(side->runtime_header);
    bool has_library = side->kind->language != LANGUAGE_OPENCL && !side->kind->run_time;
    if (has_library && !reading->forced_include && text_matches(errors, "error.*['\"]u?int(\\d+|ptr|max)_t['\"]"))
        return intern("<stdint.h>");
    return NULL;
}

/* The compilers' macros for the device pass, and those that Thrust, CUB, libcu++ and Eigen make of them. */
static bool tells_passes_apart(const Side *side, const Inventory *inventory)
{
    const char *names = "CUDA_ARCH|PTX_ARCH|NVPTX|(DEVICE|HOST|GPU)_(CODE|COMPIL)|NV_(IF|IS|DISPATCH)_";
    if (text_matches(strings_join(side->flags, " "), names))
        return true;
    FOR_EACH (const char, path, inventory->own)
        if (!source_get(path) || text_matches(source_get(path)->code, names))
            return true;
    return false;
}

/* All that nvcc's device pass needs of a scan is names. Where the project's files never ask which pass reads them, the
 * host pass's scan has the same. NULL otherwise. */
static Inventory *scan_as_host_pass(Reading *reading, const ScanJob *job)
{
    if (reading->side->kind != side_kind_named("nvcc") || reading->side->stands_for_run_time)
        return NULL;
    g_autoptr(Side) host = side_copy(reading->view->side);
    host->kind = side_kind_named("nvcc-host");
    if (!side_locate(host, NULL))
        return NULL;
    side_search_around(host, reading->view->file);
    g_autoptr(Inventory) inventory = job_scan(host, job, NULL);
    return inventory && !tells_passes_apart(host, inventory) ? g_steal_pointer(&inventory) : NULL;
}

static Inventory *scan(Reading *reading, const Check *check, bool bodies, GError **error)
{
    const Side *side = reading->side;
    bool is_header = !reading->view->text && !path_is_source(reading->view->file);
    /* Kernels that are compiled at run time are often kept in headers. */
    ScanJob job = {.text = reading->includes,
                   .wanted = check->unit->selection.types,
                   .bodies = bodies,
                   .is_alone = is_header && !(reading->in_project && side->kind->vendor)};
    Inventory *inventory = scan_as_host_pass(reading, &job);
    reading->scanned_as_host = inventory != NULL;
    if (!inventory)
        inventory = job_scan(side, &job, error);
    /* GCC's own precompiled header takes long to make, which pays only for a header that is edited again and again. */
    if (inventory && side->can.gnu_precompiled && !is_header)
        inventory->preambles = 0;
    return inventory;
}

/* The forced include stays if it mends the file's first error. */
static void try_forced_include(Reading *reading, const Check *check)
{
    const char *errors = reading->inventory->errors;
    const char *forced_include = errors ? reading_include_for(reading, errors) : NULL;
    if (!forced_include || !reading_force_include(reading, forced_include, NULL))
        return;
    g_autoptr(Inventory) mended = scan(reading, check, reading->inventory->bodies, NULL);
    bool helps = mended && !mended->errors;
    if (mended && mended->errors)
        helps = !strstr(mended->errors, text_capture(errors, "\\A(.*)")) &&
                !text_matches(mended->errors, "\\A.*redefinition");
    if (helps) {
        inventory_free(reading->inventory);
        reading->inventory = g_steal_pointer(&mended);
    } else {
        reading_force_include(reading, NULL, NULL);
    }
}

/* A header with `void run(cudaStream_t)` leaves it to its includers to declare that. The plain host may be the only
 * side that differs, so it is not given up for it. A scan tells only its first errors, so this takes rounds. */
static void lend_handles(Reading *reading, const Check *check)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    while (reading->inventory->errors) {
        text_capture_all(reading->inventory->errors, "(?:unknown type name|undeclared identifier) '(\\w+)'", names);
        const char *lent = reading->handles;
        Vendor vendors = VENDOR_NONE;
        const char *handles = handles_declare(reading->side, names, &vendors);
        if (!*handles || handles == lent)
            return;
        reading->handles = handles;
        reading_force_include(reading, reading->forced_include, NULL);
        g_autoptr(Inventory) mended = scan(reading, check, reading->inventory->bodies, NULL);
        if (!mended || text_matches(mended->errors, "redefinition")) {
            reading->handles = lent;
            reading_force_include(reading, reading->forced_include, NULL);
            return;
        }
        inventory_free(reading->inventory);
        reading->inventory = g_steal_pointer(&mended);
        reading->result->vendor |= vendors;
    }
}

static void describe(const Reading *reading)
{
    SideResult *result = reading->result;
    result->compiler = reading->side->description;
    result->target = reading->side->target;
    result->vague = reading->side->can.vague;
    if (reading->inventory)
        side_describe_headers(reading->side, reading->inventory->system, result);
}

void reading_scan(Reading *reading, const Check *check)
{
    g_autoptr(GError) error = NULL;
    /* A header's kernels and launches rarely need bodies, and a source's usually do. */
    bool bodies = reading->view->text || path_is_source(reading->view->file);
    bool located = side_locate(reading->side, &error);
    if (located)
        side_search_around(reading->side, reading->view->file);
    if (located && reading_force_include(reading, NULL, &error))
        reading->inventory = scan(reading, check, bodies, &error);
    if (reading->inventory)
        try_forced_include(reading, check);
    else
        reading_fail(reading, error->message);
    /* The host names the instances that it wants, and bodies often need macros that it defines as it runs. */
    reading->skip_bodies =
        reading->side->stands_for_run_time && (reading->side->can.skips_bodies || reading->side->kind->vendors_own);
    if (reading->inventory && !reading->side->kind->family)
        lend_handles(reading, check);
    describe(reading);
}

void reading_scan_bodies(Reading *reading, const Check *check)
{
    if (reading->inventory->bodies || !reading->result->family)
        return;
    g_autoptr(GError) error = NULL;
    Inventory *inventory = scan(reading, check, true, &error);
    if (!inventory) {
        reading_fail(reading, error->message);
        return;
    }
    inventory_free(reading->inventory);
    reading->inventory = inventory;
}

/* Whether the first error may be libclang's alone: it lacks GCC's own headers, such as quadmath.h, and rejects some
 * others and some code that nvcc accepts. */
static bool is_doubtful(const Side *side, const char *errors)
{
    const char *missing = text_capture(errors, "error: '(.+)' file not found");
    const char *place = text_capture(errors, "\\A(/.+?):\\d+");
    if (!missing)
        return side->kind->family || (place && path_is_within_any(path_real(place), side->system_folders));
    FOR_EACH (const char, folder, side->system_folders)
        if (path_exists(path_join(folder, missing)))
            return true;
    return false;
}

/* An error in a function's body stops no GPU side that can skip it. */
static const char *confirmed_errors(Reading *reading, const Check *check)
{
    const char *errors = reading->inventory->errors;
    g_auto(Built) built = {0};
    if (!errors || !is_doubtful(reading->side, errors))
        return errors;
    if (reading->side->can.exact_scan) {
        g_autoptr(Inventory) bare = scan(reading, check, false, NULL);
        return bare && reading->side->kind->family ? bare->errors : errors;
    }
    Invocation request = {.goal = GOAL_LAYOUTS, .text = reading->includes};
    return job_compile(reading->side, reading->inventory, request, &built, NULL) && built.product ? NULL : errors;
}

void view_scan(const View *view, const Selection *selection, GHashTable *read, const char **errors)
{
    const Side *side = view->side;
    g_autoptr(Side) copy = side_copy(side);
    g_autoptr(FileResult) file = file_result_new(view->file);
    Reading reading = {.view = view, .side = copy, .result = file_add_side(file, side->name, side->kind->role)};
    Check check = {.unit = &(Unit){.selection = *selection}, .file = file};
    reading_scan(&reading, &check);
    g_autoptr(Inventory) inventory = reading.inventory;
    if (errors)
        *errors = inventory ? confirmed_errors(&reading, &check) : reading.result->reason;
    if (!inventory)
        return;
    FOR_EACH (char, path, inventory->own)
        g_hash_table_add(read, path);
}
