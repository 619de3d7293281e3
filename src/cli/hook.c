#include "cli/hook.h"

#include "base/path.h"
#include "base/scratch.h"
#include "cli/output.h"
#include "project/git.h"
#include "project/staged.h"
#include "project/tree.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

/* More would not fit on every command line. The whole work tree then counts as edited. */
enum { MOST_EDITED = 2000 };

typedef struct {
    const Settings *settings;
    char **words;
    const char *work_tree;
    const char *prefix; /* of the copy that is checked, or NULL */
    GPtrArray *staged;  /* the commit's files */
    GPtrArray *inner;   /* the folders of the projects within this one */
} Hook;

static void hook_clear(Hook *hook)
{
    g_ptr_array_unref(hook->staged);
    g_ptr_array_unref(hook->inner);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Hook, hook_clear)

static bool read_index(Hook *hook, GError **error)
{
    if (!hook->work_tree)
        return FAIL(error, "--staged checks a commit, and this folder is in no git repository");
    Staged staged;
    if (!staged_read(&staged, hook->work_tree, error))
        return false;
    if (staged.edited->len > MOST_EDITED)
        strings_add(hook->staged, hook->work_tree, NULL);
    else
        strings_extend(hook->staged, staged.edited);
    bool has_code = hook->settings->files->len > 0;
    FOR_EACH (const char, path, staged.edited)
        has_code |= !tree_is_document(path);
    g_ptr_array_unref(staged.edited);
    if (!staged.needs_copy || !has_code)
        return true;
    hook->prefix = scratch_folder(error);
    return hook->prefix && staged_copy(hook->work_tree, hook->prefix, error);
}

static bool has_configuration(const Hook *hook, const char *folder)
{
    return path_exists(path_join(hook->prefix ? path_join(hook->prefix, folder) : folder, CONFIG_NAME));
}

static void find_inner_projects(Hook *hook)
{
    const Config *config = hook->settings->config;
    if (hook->settings->config_file)
        return;
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    const char *const words[] = {"ls-files", "-z", "*/" CONFIG_NAME, NULL};
    g_autoptr(GPtrArray) tracked = hook->work_tree ? git_records(config->root, NULL, words, NULL) : NULL;
    FOR_EACH (const char, name, tracked)
        strings_add(folders, path_folder(path_join(config->root, name)), NULL);
    g_autoptr(GPtrArray) edited = g_ptr_array_copy(hook->staged, NULL, NULL);
    strings_extend(edited, hook->settings->files);
    FOR_EACH (const char, file, edited)
        strings_add(folders, path_find_above(path_folder(file), CONFIG_NAME), NULL);
    FOR_EACH (const char, folder, folders)
        if (folder != config->root && path_is_within(folder, config->root) && has_configuration(hook, folder))
            strings_add_once(hook->inner, folder);
    strings_sort(hook->inner);
}

static void enter_child(G_GNUC_UNUSED void *unused)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

/* `folder` is that of an inner project, or NULL for the outer one. Gives the exit status. */
static int run_project(const Hook *hook, const char *folder, bool only_if_reached)
{
    const Config *config = hook->settings->config;
    g_autoptr(GPtrArray) command = g_ptr_array_new();
    strings_add(command, path_real("/proc/self/exe"), "--changed", "--hook-work-tree",
                hook->work_tree ? hook->work_tree : config->root, NULL);
    if (hook->prefix)
        strings_add(command, "--hook-copy", hook->prefix, NULL);
    if (only_if_reached)
        strings_add(command, "--hook-if-reached", NULL);
    if (folder)
        strings_add(command, "--config", path_join(folder, CONFIG_NAME), NULL);
    /* With no configuration of its own, the outer project has no flags for the inner ones. */
    FOR_EACH (const char, inner, hook->inner)
        if (!folder && !has_configuration(hook, config->root))
            strings_add(command, "--hook-exclude", tree_relative(config->root, inner), NULL);
    strings_extend(command, hook->staged);
    for (char **word = hook->words; *word; word++)
        strings_add(command, *word, NULL);
    g_ptr_array_add(command, NULL);

    g_autoptr(GError) error = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, (char **)command->pdata, NULL, G_SPAWN_DEFAULT, enter_child, NULL, NULL, NULL, &status,
                      &error)) {
        output_error(error->message);
        return VERDICT_ERROR;
    }
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    output_error(intern_format("the check was ended by a signal (%s)", g_strsignal(WTERMSIG(status))));
    return VERDICT_ERROR;
}

/* The first project that fails ends the run, so a report in a file is that one's. */
static Verdict run_projects(const Hook *hook)
{
    bool any_reached = false;
    FOR_EACH (const char, folder, hook->inner) {
        int status = run_project(hook, folder, true);
        if (status != VERDICT_MATCH && status != STATUS_NOT_REACHED)
            return (Verdict)status;
        any_reached |= status == VERDICT_MATCH;
    }
    int status = run_project(hook, NULL, any_reached);
    return status == STATUS_NOT_REACHED ? VERDICT_MATCH : (Verdict)status;
}

bool hook_run(const Settings *settings, char **words, Verdict *verdict)
{
    if (!settings->changed || settings->is_part_of_hook || settings->task < TASK_PLAN)
        return false;
    g_auto(Hook) hook = {.settings = settings,
                         .words = words,
                         .work_tree = path_find_above(path_real("."), ".git"),
                         .staged = g_ptr_array_new(),
                         .inner = g_ptr_array_new()};
    g_autoptr(GError) error = NULL;
    if (settings->staged && !read_index(&hook, &error)) {
        output_error(error->message);
        *verdict = VERDICT_ERROR;
        return true;
    }
    find_inner_projects(&hook);
    if (!settings->staged && !hook.inner->len)
        return false;
    *verdict = run_projects(&hook);
    return true;
}
