#include "project/staged.h"

#include "base/path.h"
#include "base/scratch.h"
#include "project/git.h"
#include "project/tree.h"
#include "side/shader/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* One repository: the project's, or a submodule's. */
typedef struct {
    const char *folder;
    const char *index;     /* its file; NULL for the repository's own */
    GPtrArray *edited;     /* the paths in which the index differs from the last commit */
    GHashTable *unstaged;  /* those in which the work tree differs from the index */
    GHashTable *forgotten; /* sources and headers that were never added, and the folders above them */
} Repository;

static void repository_clear(Repository *repository)
{
    g_ptr_array_unref(repository->edited);
    g_hash_table_unref(repository->unstaged);
    g_hash_table_unref(repository->forgotten);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Repository, repository_clear)

static Repository repository_new(const char *folder, const char *index)
{
    return (Repository){.folder = folder,
                        .index = index,
                        .edited = g_ptr_array_new(),
                        .unstaged = g_hash_table_new(NULL, NULL),
                        .forgotten = g_hash_table_new(NULL, NULL)};
}

static bool is_compiled(const char *path)
{
    return tree_is_code(path) || path_is_shader(path);
}

static void add_untracked(Repository *repository, const char *path)
{
    if (!is_compiled(path))
        return;
    /* Not everyone has git ignore the folder of a build. */
    for (const char *folder = path_folder(path); folder != repository->folder; folder = path_folder(folder))
        if (tree_is_hidden_or_generated(folder) || path_exists(path_join(folder, "compile_commands.json")))
            return;
    for (; path != repository->folder; path = path_folder(path))
        g_hash_table_add(repository->forgotten, (void *)path);
}

static bool read_status(Repository *repository, GError **error)
{
    const char *const words[] = {"status", "--porcelain", "-z", "--no-renames", "-uall", "--ignore-submodules=none",
                                 NULL};
    g_autoptr(GPtrArray) records = git_records(repository->folder, repository->index, words, error);
    /* "MM src/a.cu": the index against the last commit, the work tree against the index, and the path. */
    FOR_EACH (const char, record, records) {
        const char *path = path_join(repository->folder, record + 3);
        if (text_matches(record, "\\A(U.|.U|AA|DD)"))
            return FAIL(error, "'%s' has a conflict, so there is no commit to check yet", path_relative(path));
        if (record[0] == '?') {
            add_untracked(repository, path);
            continue;
        }
        if (record[0] != ' ')
            strings_add(repository->edited, path, NULL);
        if (record[1] != ' ')
            g_hash_table_add(repository->unstaged, (void *)path);
    }
    return records != NULL;
}

/* For `git commit -a`, or with paths, git gives its hooks an index of their own. */
static const char *index_of_commit(const char *work_tree)
{
    const char *index = g_getenv("GIT_INDEX_FILE");
    if (!index || !*index)
        return NULL;
    return g_path_is_absolute(index) ? intern(index) : path_join(work_tree, index);
}

bool staged_read(Staged *staged, const char *work_tree, GError **error)
{
    g_auto(Repository) repository = repository_new(work_tree, index_of_commit(work_tree));
    if (!read_status(&repository, error))
        return false;
    *staged = (Staged){.edited = g_ptr_array_ref(repository.edited),
                       .needs_copy = g_hash_table_size(repository.forgotten) > 0};
    g_autoptr(GPtrArray) unstaged = strings_of_set(repository.unstaged);
    FOR_EACH (const char, path, unstaged)
        staged->needs_copy |= !tree_is_document(path);
    return true;
}

static bool fail_to_copy(const char *path, GError **error)
{
    return FAIL(error, "cannot copy '%s' to the temporary folder: %s", path_relative(path), g_strerror(errno));
}

/* The time tells whether a generated file may have been made from this one. */
static bool write_copy(const char *copy, const char *data, size_t size, struct timespec modified, GError **error)
{
    if (!g_file_set_contents_full(copy, data, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, error))
        return false;
    utimensat(AT_FDCWD, copy, (struct timespec[]){modified, modified}, 0);
    return true;
}

/* Only what a compiler reads must be a file of its own, so that its includes are found beside it. */
static bool take_from_work_tree(const char *path, const char *prefix, GError **error)
{
    const char *copy = path_join(prefix, path);
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    g_autofree char *data = NULL;
    size_t size = 0;
    if (S_ISREG(status.st_mode) && is_compiled(path) && g_file_get_contents(path, &data, &size, NULL))
        return write_copy(copy, data, size, status.st_mtim, error);
    g_autofree char *target = g_file_read_link(path, NULL);
    return symlink(target ? target : path, copy) == 0 || fail_to_copy(path, error);
}

static bool take_from_index(const Repository *repository, const char *path, const char *object, bool is_link,
                            const char *prefix, GError **error)
{
    g_autoptr(GString) content =
        git_output(repository->folder, NULL, (const char *const[]){"cat-file", "blob", object, NULL}, error);
    if (!content)
        return false;
    if (is_link)
        return symlink(content->str, path_join(prefix, path)) == 0 || fail_to_copy(path, error);
    return write_copy(path_join(prefix, path), content->str, content->len, (struct timespec){0}, error);
}

static bool copy_repository(const char *folder, const char *index, const char *prefix, GError **error);

static bool copy_submodule(const Repository *outer, const char *folder, const char *commit, const char *prefix,
                           GError **error)
{
    if (!path_exists(path_join(folder, ".git")))
        return g_mkdir_with_parents(path_join(prefix, folder), 0700) == 0 || fail_to_copy(folder, error);
    if (!g_hash_table_contains(outer->unstaged, folder))
        return copy_repository(folder, NULL, prefix, error);
    const char *scratch = scratch_folder(error);
    if (!scratch)
        return false;
    const char *index = path_join(scratch, "index");
    g_autoptr(GString) said = git_output(folder, index, (const char *const[]){"read-tree", commit, NULL}, error);
    if (!said) {
        g_prefix_error(error, "the submodule '%s' lacks the commit that is staged for it: ", path_relative(folder));
        return false;
    }
    return copy_repository(folder, index, prefix, error);
}

/* `record` is "100644 OBJECT 0\tsrc/a.cu". */
static bool copy_entry(const Repository *repository, const char *record, const char *prefix, GError **error)
{
    const char *path = path_join(repository->folder, strchr(record, '\t') + 1);
    const char *object = text_capture(record, "\\A\\d+ (\\w+)");
    if (g_mkdir_with_parents(path_folder(path_join(prefix, path)), 0700) != 0)
        return fail_to_copy(path, error);
    if (g_str_has_prefix(record, "160000"))
        return copy_submodule(repository, path, object, prefix, error);
    if (g_hash_table_contains(repository->unstaged, path))
        return take_from_index(repository, path, object, g_str_has_prefix(record, "120000"), prefix, error);
    return take_from_work_tree(path, prefix, error);
}

/* Adds what the folder has in the work tree, and not yet in the copy. */
static bool copy_untracked(const Repository *repository, const char *folder, const char *prefix, GError **error)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        const char *path = path_join(folder, name);
        struct stat status;
        bool copied = true;
        if (lstat(path_join(prefix, path), &status) == 0) {
            if (S_ISDIR(status.st_mode) && !path_exists(path_join(path, ".git")))
                copied = copy_untracked(repository, path, prefix, error);
        } else if (!g_hash_table_contains(repository->forgotten, path) && !strings_contain(repository->edited, path)) {
            copied = take_from_work_tree(path, prefix, error);
        }
        if (!copied)
            return false;
    }
    return true;
}

static bool copy_repository(const char *folder, const char *index, const char *prefix, GError **error)
{
    g_auto(Repository) repository = repository_new(folder, index);
    if (!read_status(&repository, error))
        return false;
    if (g_mkdir_with_parents(path_join(prefix, folder), 0700) != 0)
        return fail_to_copy(folder, error);
    g_autoptr(GPtrArray) records = git_records(folder, index, (const char *const[]){"ls-files", "-sz", NULL}, error);
    FOR_EACH (const char, record, records)
        if (!copy_entry(&repository, record, prefix, error))
            return false;
    return records && copy_untracked(&repository, folder, prefix, error);
}

/* An #include or a flag may lead out of the work tree with "..". */
static void link_surroundings(const char *work_tree, const char *prefix)
{
    for (const char *inner = work_tree; strlen(inner) > 1; inner = path_folder(inner)) {
        g_autoptr(GDir) listing = g_dir_open(path_folder(inner), 0, NULL);
        for (const char *name; listing && (name = g_dir_read_name(listing));) {
            const char *path = path_join(path_folder(inner), name);
            if (path != inner && symlink(path, path_join(prefix, path)) != 0)
                return;
        }
    }
}

bool staged_copy(const char *work_tree, const char *prefix, GError **error)
{
    if (!copy_repository(work_tree, index_of_commit(work_tree), prefix, error))
        return false;
    link_surroundings(work_tree, prefix);
    return true;
}
