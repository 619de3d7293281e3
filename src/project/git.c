#include "project/git.h"

#include "base/path.h"
#include "base/process.h"
#include "base/redirect.h"
#include "base/scratch.h"

#define LIST_IGNORED "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"

GString *git_output(const char *folder, const char *index, const char *const *words, GError **error)
{
    const char *git = path_find_program("git");
    if (!git) {
        (void)FAIL(error, "git is not installed");
        return NULL;
    }
    g_auto(Command) command = {.arguments = g_ptr_array_new(), .folder = redirect_undo(folder)};
    g_auto(Output) output = {0};
    /* In a hook, these variables name the repository of the commit, which is not that of a submodule. */
    strings_add(command.arguments, "/usr/bin/env", "-uGIT_DIR", "-uGIT_WORK_TREE", "-uGIT_INDEX_FILE", NULL);
    if (index)
        strings_add(command.arguments, intern_format("GIT_INDEX_FILE=%s", index), NULL);
    /* A repository's configuration could name a program as its monitor. `status` would refresh the index. */
    strings_add(command.arguments, git, "-c", "core.fsmonitor=false", "--no-optional-locks", NULL);
    for (; *words; words++)
        strings_add(command.arguments, redirect_undo(*words), NULL);
    if (!process_run(&command, &output, error))
        return NULL;
    if (output.status == 0)
        return g_steal_pointer(&output.out);
    (void)FAIL(error, "git says \"%s\"", text_capture(output.err->str, "\\A(?:(?s).*^fatal: )?(.*)"));
    return NULL;
}

GPtrArray *git_records(const char *folder, const char *index, const char *const *words, GError **error)
{
    g_autoptr(GString) out = git_output(folder, index, words, error);
    if (!out)
        return NULL;
    GPtrArray *records = g_ptr_array_new();
    for (const char *record = out->str; record < out->str + out->len; record += strlen(record) + 1)
        strings_add(records, record, NULL);
    return records;
}

/* Adds the records to the list. */
static bool run_git(const char *folder, const char *const *words, GPtrArray *list, GError **error)
{
    g_autoptr(GPtrArray) records = git_records(folder, NULL, words, error);
    strings_extend(list, records);
    return records != NULL;
}

/* An empty repository of our own lets git read the .gitignore files of any folder. */
static bool list_without_repository(const char *folder, GPtrArray *names, GError **error)
{
    const char *repository = scratch_folder(error);
    if (!repository)
        return false;
    const char *const create[] = {"init", "--quiet", "--bare", "--template=", repository, NULL};
    const char *const list[] = {"--git-dir", repository, "--work-tree", folder, LIST_IGNORED, NULL};
    return run_git(repository, create, names, error) && run_git(folder, list, names, error);
}

/* A project may be unpacked where another repository ignores all, such as in a home folder that git tracks. */
static bool belongs_to_repository(const char *folder)
{
    const char *top = path_find_above(folder, ".git");
    if (!top || top == folder)
        return top != NULL;
    g_autoptr(GPtrArray) answer = g_ptr_array_new();
    return !run_git(folder, (const char *const[]){"check-ignore", "--quiet", folder, NULL}, answer, NULL);
}

bool git_list_ignored(const char *folder, GHashTable *ignored, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    bool listed = belongs_to_repository(folder)
                      ? run_git(folder, (const char *const[]){LIST_IGNORED, NULL}, names, error)
                      : list_without_repository(folder, names, error);
    FOR_EACH (const char, name, names) {
        g_autofree char *path = g_canonicalize_filename(name, folder);
        g_hash_table_add(ignored, (void *)intern(path));
    }
    return listed;
}

bool git_list_committed(const char *folder, GPtrArray *files, GPtrArray *absent, GError **error)
{
    g_autoptr(GPtrArray) records = g_ptr_array_new();
    if (!run_git(folder, (const char *const[]){"ls-files", "-z", "-t", NULL}, records, error))
        return false;
    /* "H src/a.cu", or "S src/b.cu" for a file that git does not expect in the work tree. */
    FOR_EACH (const char, record, records) {
        const char *path = path_join(folder, record + 2);
        strings_add(*record == 'S' && !path_exists(path) ? absent : files, path, NULL);
    }
    return true;
}
