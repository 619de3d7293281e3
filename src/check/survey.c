#include "check/survey.h"

#include "base/path.h"
#include "check/pass.h"
#include "side/flags.h"
#include "side/sdk.h"

bool pass_set_help(Pass *pass, const char *help, GError **error)
{
    g_autoptr(GPtrArray) includes = g_ptr_array_new();
    strings_add(includes, help, NULL);
    FOR_EACH (const char, flag, pass->side->flags)
        strings_add(includes, text_capture(flag, "(?s)\\A-include(?!-pch)(.+)"), NULL);
    strings_extend(includes, pass->side->preludes);
    strings_add(includes, pass->side->excerpt ? NULL : pass->side->file, NULL);
    pass->help = intern(help);
    pass->precompiled = NULL;
    pass->includes = harness_includes(includes, error);
    if (pass->includes && pass->side->excerpt)
        pass->includes = intern_format("%s%s", pass->includes, pass->side->excerpt);
    return pass->includes != NULL;
}

const char *pass_help_for(const Pass *pass, const char *errors)
{
    const Side *side = pass->side;
    Vendor vendor = extension_vendor(side->file);
    if (text_matches(errors, "file not found|No such file"))
        return NULL;
    /* A file with the other vendor's extension is not made to compile: that it does not is what skips the side. */
    if (side->runtime_header && (side->named || !vendor || vendor == side->kind->vendor) &&
        pass->help != intern(side->runtime_header))
        return intern(side->runtime_header);
    bool has_library = side->kind->language != LANGUAGE_OPENCL && !side->kind->run_time;
    if (has_library && !pass->help && text_matches(errors, "error.*['\"]u?int(\\d+|ptr|max)_t['\"]"))
        return intern("<stdint.h>");
    return NULL;
}

static Inventory *scan(Pass *pass, const Check *check, bool bodies, GError **error)
{
    ScanJob job = {.text = pass->includes, .wanted = check->unit->selection->types, .bodies = bodies};
    Inventory *inventory = pass->side->excerpt ? NULL : pass_scan_precompiled(pass, &job);
    return inventory ? inventory : job_scan(pass->side, &job, error);
}

/* The help stays if it mends the file's first error. */
static void try_help(Pass *pass, const Check *check)
{
    const char *errors = pass->inventory->errors, *help = errors ? pass_help_for(pass, errors) : NULL;
    if (!help || !pass_set_help(pass, help, NULL))
        return;
    g_autoptr(Inventory) helped = scan(pass, check, pass->inventory->bodies, NULL);
    const char *place = text_capture(helped ? helped->errors : NULL, "\\A(.*)");
    if (helped &&
        (!place || (!strstr(helped->errors, text_capture(errors, "\\A(.*)")) && !strstr(place, "redefinition")))) {
        inventory_free(pass->inventory);
        pass->inventory = g_steal_pointer(&helped);
    } else {
        pass_set_help(pass, NULL, NULL);
    }
}

static void describe(const Pass *pass)
{
    SideResult *result = pass->result;
    result->compiler = pass->side->description;
    result->target = pass->side->target;
    result->vague = pass->side->can.vague;
    result->builtin_headers = pass->side->builtin_headers && pass->side->kind->vendor;
    if (result->family || !pass->inventory)
        return;
    /* A plain host that read one vendor's headers says nothing about the other's devices. */
    FOR_EACH (const char, path, pass->inventory->system) {
        result->vendor |= header_vendor(path);
        result->builtin_headers |= path_is_within(path, sdk_builtin_folder());
    }
}

void pass_survey(Pass *pass, const Check *check)
{
    g_autoptr(GError) error = NULL;
    /* A header's kernels and launches rarely need bodies, and a source's usually do. */
    if (side_locate(pass->side, &error) && pass_set_help(pass, NULL, &error))
        pass->inventory = scan(pass, check, pass->side->excerpt || path_is_source(pass->side->file), &error);
    if (pass->inventory)
        try_help(pass, check);
    else
        pass_fail(pass, error->message);
    describe(pass);
}

void pass_scan_bodies(Pass *pass, const Check *check)
{
    if (pass->inventory->bodies || !pass->result->family)
        return;
    g_autoptr(GError) error = NULL;
    Inventory *inventory = scan(pass, check, true, &error);
    if (!inventory) {
        pass_fail(pass, error->message);
        return;
    }
    inventory_free(pass->inventory);
    pass->inventory = inventory;
}

/* Whether the first error may be libclang's alone: it lacks GCC's own headers, such as omp.h, and rejects some others
 * and some code that nvcc accepts. */
static bool is_doubtful(const Side *side, const char *errors)
{
    const char *missing = text_capture(errors, "error: '(.+)' file not found");
    const char *place = text_capture(errors, "\\A(/.+?):\\d+");
    FOR_EACH (const char, folder, missing ? side->system_folders : NULL)
        if (path_exists(path_join(folder, missing)))
            return true;
    return !missing && (side->kind->family || (place && path_is_within_any(path_real(place), side->system_folders)));
}

/* An error in a function's body stops no GPU side that can skip it. */
static const char *confirmed_errors(Pass *pass, const Check *check)
{
    const char *errors = pass->inventory->errors;
    g_auto(Built) built = {0};
    if (!errors || !is_doubtful(pass->side, errors))
        return errors;
    if (pass->side->can.exact_scan) {
        g_autoptr(Inventory) bare = scan(pass, check, false, NULL);
        return bare && pass->side->kind->family ? bare->errors : errors;
    }
    Invocation request = {.goal = GOAL_LAYOUTS, .text = pass->includes};
    return job_compile(pass->side, pass->inventory, request, &built, NULL) && built.product ? NULL : errors;
}

void side_survey(const Side *side, const Selection *selection, GHashTable *read, const char **errors)
{
    g_autoptr(Side) copy = side_copy(side);
    g_autoptr(FileResult) file = file_result_new(side->file);
    Pass pass = {.side = copy, .result = file_add_side(file, side->name, side->kind->role)};
    Check check = {.unit = &(Unit){.selection = selection}, .file = file};
    pass_survey(&pass, &check);
    g_autoptr(Inventory) inventory = pass.inventory;
    FOR_EACH (char, path, inventory ? inventory->own : NULL)
        g_hash_table_add(read, path);
    if (errors)
        *errors = inventory ? confirmed_errors(&pass, &check) : pass.result->reason;
}
