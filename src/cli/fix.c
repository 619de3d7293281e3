#include "cli/tasks.h"

#include "base/path.h"
#include "fix/trial.h"
#include "report/patch.h"

/* The repository that the run is in. Outside one, the current folder, or that of a file that is named elsewhere. */
static const char *fixable_folder(const Settings *settings)
{
    const char *root = path_real("."), *top = path_find_above(root, ".git");
    if (top)
        return top;
    FOR_EACH (const char, file, settings->files)
        if (!path_is_within(path_folder(file), root))
            root = path_folder(file);
    return root;
}

static bool lies_below(const GPtrArray *rewrites, const char *folder)
{
    FOR_EACH (const Rewrite, rewrite, rewrites)
        if (!path_is_within(rewrite->source->path, folder))
            return false;
    return true;
}

static bool try_to_mend(GString *out, const Settings *settings, Project *project, const Plan *plan, Run *run,
                        GError **error)
{
    const char *root = fixable_folder(settings);
    g_autoptr(GPtrArray) rewrites = fixes_verify(settings, project, plan, run, root, error);
    if (!rewrites)
        return false;
    /* git apply takes paths from the current folder, and passes over those outside it. */
    if (settings->task == TASK_DIFF) {
        const char *base = lies_below(rewrites, path_real(".")) ? path_real(".") : root;
        report_patch(out, rewrites, base);
        if (base != path_real("."))
            strings_add(
                run->notes,
                intern_format("git apply changes no file outside its folder, so apply the patch with 'git -C %s apply'",
                              path_relative(base)),
                NULL);
        return true;
    }
    if (!rewrites_apply(rewrites, error))
        return false;
    FOR_EACH (const Rewrite, rewrite, rewrites)
        strings_add(
            run->notes,
            intern_format("fixed '%s'; the report is of the file as it was", path_relative(rewrite->source->path)),
            NULL);
    return true;
}

void mend(GString *out, const Settings *settings, Project *project, const Plan *plan, Run *run)
{
    g_autoptr(GError) error = NULL;
    if (!try_to_mend(out, settings, project, plan, run, &error))
        strings_add(run->errors, intern_format("nothing was fixed: %s", error->message), NULL);
}
