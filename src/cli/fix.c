/* Causes, and what follows from them: checked fixes, and a header of assertions. */
#include "cli/feature.h"

#include "base/path.h"
#include "check/causes.h"
#include "check/fixes.h"
#include "report/asserts.h"
#include "report/patch.h"

static struct {
    bool diff, fix, asserts;
} given;

static const Option options[] = {
    {"--diff", OPTION_FLAG, &given.diff, NULL, "check the proposed fixes, and print them as a patch"},
    {"--fix", OPTION_FLAG, &given.fix, NULL, "check the proposed fixes, and apply them"},
    {"--emit-asserts", OPTION_FLAG, &given.asserts, NULL, "print a header that asserts the agreed layouts"},
    {0},
};

static bool prepare(Plan *plan, GError **error)
{
    if (given.diff + given.fix + given.asserts > 1)
        return FAIL(error, "give only one of --diff, --fix and --emit-asserts");
    g_array_append_vals(plan->steps, &(Step){check_causes, NULL}, 1);
    return true;
}

/* The repository that the run is in. Outside one, the current folder, or that of a file that is named elsewhere. */
static const char *project_root(const Plan *plan)
{
    const char *root = path_real(".");
    for (const char *folder = root; strlen(folder) > 1; folder = path_folder(folder))
        if (path_exists(path_join(folder, ".git")))
            return folder;
    FOR_EACH (const char, file, plan->files)
        if (!path_is_within(path_real(path_folder(file)), root))
            root = path_real(path_folder(file));
    return root;
}

static bool lies_below(const GPtrArray *rewrites, const char *folder)
{
    FOR_EACH (const Rewrite, rewrite, rewrites)
        if (!path_is_within(rewrite->source->path, folder))
            return false;
    return true;
}

static bool mend(Plan *plan, GError **error)
{
    const char *root = project_root(plan);
    g_autoptr(GPtrArray) rewrites = fixes_verify(plan->run, plan->units, root, error);
    if (!rewrites)
        return false;
    /* git apply takes paths from the current folder, and passes over those outside it. */
    if (given.diff) {
        const char *base = lies_below(rewrites, path_real(".")) ? path_real(".") : root;
        report_patch(plan->product, rewrites, base);
        if (base != path_real("."))
            strings_add(plan->run->notes, intern_format("apply the patch in '%s'", path_relative(base)), NULL);
        return true;
    }
    if (!rewrites_apply(rewrites, error))
        return false;
    FOR_EACH (const Rewrite, rewrite, rewrites)
        strings_add(
            plan->run->notes,
            intern_format("fixed '%s'; the report is of the file as it was", path_relative(rewrite->source->path)),
            NULL);
    return true;
}

static void finish(Plan *plan)
{
    g_autoptr(GError) error = NULL;
    if (given.diff || given.asserts)
        plan->product = g_string_new("");
    if (given.asserts && run_summarize(plan->run).verdict != VERDICT_ERROR)
        report_asserts(plan->product, plan->run);
    if ((given.diff || given.fix) && !mend(plan, &error))
        strings_add(plan->run->errors, intern_format("nothing was fixed: %s", error->message), NULL);
}

const Feature fix_feature = {"Fixes", options, prepare, finish};
