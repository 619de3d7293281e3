#include "project/tree.h"

#include "base/path.h"
#include "base/process.h"
#include "project/glob.h"

#include <dirent.h>
#include <errno.h>

/* A line of a .gitignore. */
typedef struct {
    const char *folder;
    const char *glob;
    bool keeps;
} Ignore;

const char *tree_checkout(const char *folder)
{
    const char *outermost = folder;
    for (; strlen(folder) > 1; folder = path_folder(folder))
        if (path_exists(path_join(folder, ".git")))
            outermost = folder;
    return outermost;
}

bool tree_is_code(const char *path)
{
    return path_is_source(path) || path_has_extension(path, "h|hh|hpp|hxx|h++|H|cuh|clh|inl|inc|ipp|tpp|tcc|def");
}

const char *tree_relative(const char *root, const char *path)
{
    const char *rest = path_is_within(path, root) ? path + strlen(root) : NULL;
    return rest ? rest + (*rest == '/') : path;
}

static void capture_in_file(const char *path, const char *expression, GPtrArray *list)
{
    g_autofree char *text = NULL;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &text, NULL, NULL))
        text_capture_all(text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0), expression, list);
}

static void read_ignores(GArray *ignores, const char *folder, const char *name)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    capture_in_file(path_join(folder, name), "^([^#\\r\\n].*?)[ \\r]*$", lines);
    FOR_EACH (const char, line, lines) {
        Ignore ignore = {folder, line + (*line == '!'), *line == '!'};
        g_array_append_val(ignores, ignore);
    }
}

static bool is_ignored(const GArray *ignores, const char *path, bool is_folder)
{
    for (unsigned i = ignores->len; i-- > 0;) {
        const Ignore *ignore = &g_array_index(ignores, Ignore, i);
        if ((is_folder || !g_str_has_suffix(ignore->glob, "/")) &&
            glob_matches(ignore->glob, tree_relative(ignore->folder, path)))
            return !ignore->keeps;
    }
    return false;
}

static void add_file(Tree *tree, const char *path)
{
    GPtrArray *namesakes = g_hash_table_lookup(tree->by_name, path_name(path));
    if (!namesakes)
        g_hash_table_insert(tree->by_name, (void *)path_name(path), namesakes = g_ptr_array_new());
    if (strings_contain(namesakes, path) || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return;
    strings_add(namesakes, path, NULL);
    if (!path_is_within_any(path, tree->borrowed) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        strings_add(tree->files, path, NULL);
}

static bool is_generated(const char *folder)
{
    return text_matches(path_name(folder), "\\A(\\..*|CMakeFiles)\\z") ||
           path_exists(path_join(folder, "pyvenv.cfg")) || path_exists(path_join(folder, "meson-private")) ||
           (path_exists(path_join(folder, "CMakeCache.txt")) && !path_exists(path_join(folder, "CMakeLists.txt")));
}

static void walk(Tree *tree, const char *folder, GArray *ignores);

static void visit(Tree *tree, const char *path, bool is_folder, GArray *ignores)
{
    if (!is_folder) {
        if (tree_is_code(path) && !is_ignored(ignores, path, false))
            add_file(tree, path);
    } else if (path_exists(path_join(path, "CMakeCache.txt")) && is_generated(path)) {
        strings_add_once(tree->borrowed, path_join(path, "_deps"));
    } else if (!is_generated(path) && !is_ignored(ignores, path, true) && !strings_contain(tree->borrowed, path)) {
        walk(tree, path, ignores);
    }
}

static void walk(Tree *tree, const char *folder, GArray *ignores)
{
    unsigned inherited = ignores->len;
    read_ignores(ignores, folder, ".git/info/exclude");
    read_ignores(ignores, folder, ".gitignore");
    g_autoptr(GPtrArray) submodules = g_ptr_array_new();
    capture_in_file(path_join(folder, ".gitmodules"), "^\\s*path\\s*=\\s*\"?(.+?)[\"\\s]*$", submodules);
    FOR_EACH (const char, submodule, submodules) {
        const char *path = path_real(path_join(folder, submodule));
        g_autoptr(GArray) own_ignores = g_array_new(false, false, sizeof(Ignore));
        if (path == folder || !path_is_within(path, folder) || !path_exists(path) ||
            strings_contain(tree->borrowed, path))
            continue;
        strings_add(tree->borrowed, path, NULL);
        walk(tree, path, own_ignores);
    }
    DIR *listing = opendir(folder);
    if (!listing)
        tree->complaint =
            intern_format("the folder '%s' was not searched: %s", path_relative(folder), g_strerror(errno));
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        g_autofree char *path = g_build_filename(folder, entry->d_name, NULL);
        bool is_folder = entry->d_type == DT_UNKNOWN
                             ? g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK)
                             : entry->d_type == DT_DIR;
        if (!is_folder || *entry->d_name != '.')
            visit(tree, is_folder ? intern(path) : path, is_folder, ignores);
    }
    if (listing)
        closedir(listing);
    g_array_set_size(ignores, inherited);
}

/* A file that is committed counts even if a pattern names it, as "build*" does builder.cu. */
static void add_tracked(Tree *tree)
{
    g_auto(Command) command = {.arguments = g_ptr_array_new()};
    g_auto(Output) output = {0};
    const char *git = path_find_program("git");
    strings_add(command.arguments, git ? git : "git", "-C", tree->root, "-c", "core.fsmonitor=false", "ls-files", "-z",
                NULL);
    if (!process_run(&command, &output, NULL) || output.status != 0) {
        tree->complaint = "git could not list the committed files, so any that .gitignore names were not searched";
        return;
    }
    for (const char *name = output.out->str; name < output.out->str + output.out->len; name += strlen(name) + 1)
        if (tree_is_code(name))
            add_file(tree, path_join(tree->root, name));
}

Tree *tree_read(const char *root)
{
    Tree *tree = g_new(Tree, 1);
    *tree = (Tree){root, g_ptr_array_new(), g_ptr_array_new(), g_hash_table_new(NULL, NULL), NULL};
    g_autoptr(GArray) ignores = g_array_new(false, false, sizeof(Ignore));
    const char *top = path_find_above(root, ".git");
    for (const char *above = root; top && above != top;) {
        g_autoptr(GArray) outer = g_array_new(false, false, sizeof(Ignore));
        above = path_folder(above);
        read_ignores(outer, above, ".gitignore");
        g_array_prepend_vals(ignores, outer->data, outer->len);
    }
    walk(tree, root, ignores);
    if (top)
        add_tracked(tree);
    strings_sort(tree->files);
    return tree;
}

void tree_files_ending_in(const Tree *tree, const char *name, GPtrArray *files)
{
    const char *ending = intern_format("/%s", name);
    g_autoptr(GPtrArray) namesakes = g_ptr_array_new();
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    strings_extend(namesakes, g_hash_table_lookup(tree->by_name, path_name(name)));
    strings_sort(namesakes);
    FOR_EACH (const char, path, namesakes) {
        if (g_str_has_suffix(path, ending) && !strings_contain(seen, path_real(path))) {
            strings_add(seen, path_real(path), NULL);
            strings_add(files, path, NULL);
        }
    }
}
