#include "project/staged.h"

#include "base/path.h"
#include "base/redirect.h"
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

GHashTable *staged_texts_before(const char *folder, const GPtrArray *files)
{
    GHashTable *texts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    const char *work_tree = path_find_above(redirect_undo(folder), ".git");
    const char *const words[] = {"diff-index", "--cached", "--raw", "-z", "--no-renames", "HEAD", NULL};
    g_autoptr(GPtrArray) records = work_tree ? git_records(work_tree, index_of_commit(work_tree), words, NULL) : NULL;
    /* ":100644 100644 OLD NEW M", and then the path. */
    for (unsigned i = 0; records && i + 1 < records->len; i += 2) {
        if (!text_matches(records->pdata[i], "\\A:([01]00\\d+ ){2}")) {
            g_hash_table_remove_all(texts);
            break;
        }
        const char *path = redirect_path(path_join(work_tree, records->pdata[i + 1]));
        const char *blob = text_capture(records->pdata[i], " (\\w+) \\w+ M\\z");
        const char *const show[] = {"cat-file", "blob", blob, NULL};
        GString *text = blob && strings_contain(files, path) ? git_output(work_tree, NULL, show, NULL) : NULL;
        if (text)
            g_hash_table_insert(texts, (void *)path, g_string_free(text, false));
    }
    return texts;
}

typedef struct {
    const char *work_tree, *prefix;
    GHashTable *leading_back; /* the untracked files that lead to the rest of the work tree, and their folders */
} StagedCopy;

static bool fail_to_copy(const char *path, GError **error)
{
    return FAIL(error, "cannot copy '%s' to the temporary folder: %s", path_relative(path), g_strerror(errno));
}

/* The time tells whether a generated file may have been made from this one. */
static bool write_copy(const StagedCopy *copy, const char *path, GString *text, struct timespec modified,
                       GError **error)
{
    /* An #include may name a file of the work tree by its absolute path. */
    g_autofree char *quoted = g_regex_escape_string(copy->work_tree, -1);
    g_autoptr(GMatchInfo) match = NULL;
    const GRegex *absolute = pattern(intern_format("^[ \\t]*#[^\"<\\n]*[\"<](?=%s/)", quoted));
    for (int end = 0;
         is_compiled(path) && g_regex_match_full(absolute, text->str, (gssize)text->len, end, 0, &match, NULL);) {
        g_match_info_fetch_pos(match, 0, NULL, &end);
        g_clear_pointer(&match, g_match_info_unref);
        g_string_insert(text, end, copy->prefix);
    }
    const char *written = path_join(copy->prefix, path);
    if (!file_write(written, text->str, (gssize)text->len, 0600, error))
        return false;
    utimensat(AT_FDCWD, written, (struct timespec[]){modified, modified}, 0);
    return true;
}

static bool copy_link(const StagedCopy *copy, const char *path, const char *target, GError **error)
{
    if (path_is_within(target, copy->work_tree))
        target = path_join(copy->prefix, target);
    return symlink(target, path_join(copy->prefix, path)) == 0 || fail_to_copy(path, error);
}

/* What is not `copied` gets a link that stands in for it, and so keeps the stamp by which the cache knows it. */
static bool take_from_work_tree(const StagedCopy *copy, const char *path, bool copied, GError **error)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    g_autofree char *data = NULL;
    size_t size = 0;
    if (S_ISREG(status.st_mode) && copied && g_file_get_contents(path, &data, &size, NULL)) {
        g_autoptr(GString) text = g_string_new_len(data, (gssize)size);
        return write_copy(copy, path, text, status.st_mtim, error);
    }
    g_autofree char *target = g_file_read_link(path, NULL);
    if (target)
        return copy_link(copy, path, target, error);
    return symlink(path, path_join(copy->prefix, path)) == 0 || fail_to_copy(path, error);
}

static bool take_from_index(const StagedCopy *copy, const Repository *repository, const char *path, const char *object,
                            bool is_link, GError **error)
{
    g_autoptr(GString) content =
        git_output(repository->folder, NULL, (const char *const[]){"cat-file", "blob", object, NULL}, error);
    if (!content)
        return false;
    if (is_link)
        return copy_link(copy, path, content->str, error);
    return write_copy(copy, path, content, (struct timespec){0}, error);
}

static bool copy_repository(const StagedCopy *copy, const char *folder, const char *index, GError **error);

static bool copy_submodule(const StagedCopy *copy, const Repository *outer, const char *folder, const char *commit,
                           GError **error)
{
    if (!path_exists(path_join(folder, ".git")))
        return g_mkdir_with_parents(path_join(copy->prefix, folder), 0700) == 0 || fail_to_copy(folder, error);
    if (!g_hash_table_contains(outer->unstaged, folder))
        return copy_repository(copy, folder, NULL, error);
    const char *scratch = scratch_folder(error);
    if (!scratch)
        return false;
    const char *index = path_join(scratch, "index");
    g_autoptr(GString) said = git_output(folder, index, (const char *const[]){"read-tree", commit, NULL}, error);
    if (!said) {
        g_prefix_error(error, "the submodule '%s' lacks the commit that is staged for it: ", path_relative(folder));
        return false;
    }
    return copy_repository(copy, folder, index, error);
}

/* `record` is "100644 OBJECT 0\tsrc/a.cu". Only what a compiler reads must be a file of its own. */
static bool copy_entry(const StagedCopy *copy, const Repository *repository, const char *record, GError **error)
{
    const char *path = path_join(repository->folder, strchr(record, '\t') + 1);
    const char *object = text_capture(record, "\\A\\d+ (\\w+)");
    if (g_mkdir_with_parents(path_folder(path_join(copy->prefix, path)), 0700) != 0)
        return fail_to_copy(path, error);
    if (g_str_has_prefix(record, "160000"))
        return copy_submodule(copy, repository, path, object, error);
    if (g_hash_table_contains(repository->unstaged, path))
        return take_from_index(copy, repository, path, object, g_str_has_prefix(record, "120000"), error);
    return take_from_work_tree(copy, path, is_compiled(path), error);
}

/* Whether a name that the file has leads out of the untracked folder `top`, and into the rest of the work tree. */
static bool name_leads_back(const StagedCopy *copy, const char *top, const char *file, const char *name)
{
    g_autofree char *target = g_canonicalize_filename(name, path_folder(file));
    return path_is_within(target, copy->work_tree) && (g_path_is_absolute(name) || !path_is_within(target, top));
}

/* A build's folder may have a link to a header of the project, or a header that includes one by its path. */
static bool find_ways_back(const StagedCopy *copy, const char *top, const char *path)
{
    g_autofree char *target = g_file_read_link(path, NULL);
    bool leads_back = target && name_leads_back(copy, top, path, target);
    g_autoptr(GDir) listing = target ? NULL : g_dir_open(path, 0, NULL);
    /* A Python environment has thousands of headers, and none was made from the project's. */
    if (listing && (path_exists(path_join(path, "pyvenv.cfg")) || g_str_equal(path_name(path), ".git")))
        return false;
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        leads_back |= find_ways_back(copy, top, path_join(path, name));
    g_autofree char *text = NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    if (!target && is_compiled(path) && path_is_file(path) && g_file_get_contents(path, &text, NULL, NULL))
        text_capture_all(text, "^[ \\t]*#[^\"<\\n]*[\"<]((?:/|[^\">\\n]*\\.\\./)[^\">\\n]*)", names);
    FOR_EACH (const char, name, names)
        leads_back |= name_leads_back(copy, top, path, name);
    if (leads_back)
        g_hash_table_add(copy->leading_back, (void *)path);
    return leads_back;
}

/* A compiler that came through a link to a whole folder would go on in the work tree. */
static bool take_untracked(const StagedCopy *copy, const char *path, GError **error)
{
    bool leads_back = g_hash_table_contains(copy->leading_back, path);
    g_autoptr(GDir) listing =
        leads_back && !g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? g_dir_open(path, 0, NULL) : NULL;
    if (!listing)
        return take_from_work_tree(copy, path, leads_back, error);
    if (mkdir(path_join(copy->prefix, path), 0700) != 0)
        return fail_to_copy(path, error);
    for (const char *name; (name = g_dir_read_name(listing));)
        if (!take_untracked(copy, path_join(path, name), error))
            return false;
    return true;
}

/* Adds what the folder has in the work tree, and not yet in the copy. */
static bool copy_untracked(const StagedCopy *copy, const Repository *repository, const char *folder, GError **error)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        const char *path = path_join(folder, name);
        struct stat status;
        bool copied = true;
        if (lstat(path_join(copy->prefix, path), &status) == 0) {
            if (S_ISDIR(status.st_mode) && !path_exists(path_join(path, ".git")))
                copied = copy_untracked(copy, repository, path, error);
        } else if (!g_hash_table_contains(repository->forgotten, path) && !strings_contain(repository->edited, path)) {
            if (find_ways_back(copy, path, path) || !is_compiled(path))
                copied = take_untracked(copy, path, error);
            else
                copied = take_from_work_tree(copy, path, true, error);
        }
        if (!copied)
            return false;
    }
    return true;
}

static bool copy_repository(const StagedCopy *copy, const char *folder, const char *index, GError **error)
{
    g_auto(Repository) repository = repository_new(folder, index);
    if (!read_status(&repository, error))
        return false;
    if (g_mkdir_with_parents(path_join(copy->prefix, folder), 0700) != 0)
        return fail_to_copy(folder, error);
    g_autoptr(GPtrArray) records = git_records(folder, index, (const char *const[]){"ls-files", "-sz", NULL}, error);
    FOR_EACH (const char, record, records)
        if (!copy_entry(copy, &repository, record, error))
            return false;
    return records && copy_untracked(copy, &repository, folder, error);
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
    g_autoptr(GHashTable) leading_back = g_hash_table_new(NULL, NULL);
    StagedCopy copy = {.work_tree = work_tree, .prefix = prefix, .leading_back = leading_back};
    if (!copy_repository(&copy, work_tree, index_of_commit(work_tree), error))
        return false;
    link_surroundings(work_tree, prefix);
    return true;
}
