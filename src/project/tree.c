/* git says what is ignored and what is committed. The folders are walked here, since git neither follows links nor
 * fails for a folder that it cannot list. */
#include "project/tree.h"

#include "base/path.h"
#include "project/git.h"
#include "project/glob.h"
#include "side/shader/files.h"
#include "text/foreign.h"
#include "text/source.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

/* A link may lead to a data set, or to a whole disk. */
enum { MOST_ENTRIES_BEHIND_A_LINK = 100000 };

/* A file or folder that the walk has come to. */
typedef struct {
    const char *path;  /* with no link in the folders above it */
    const char *place; /* the way to it from the root, through links */
    bool borrowed;
    bool git_was_asked; /* about a folder above it */
} WalkedPath;

typedef struct {
    Tree *tree;
    const GPtrArray *excluded;
    GHashTable *ignored;
    GHashTable *visited; /* files and folders */
    GHashTable *taken;   /* the members of tree->files */
    GArray *links; /* WalkedPath. They come last, so that a file which is in the project anyway keeps its own place. */
    size_t entries_left;
} Walk;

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
    return path_is_source(path) ||
           path_has_extension(path, "h|hh|hpp|hxx|h++|H|cuh|clh|inl|inc|icc|ipp|tpp|tcc|txx|def");
}

bool tree_is_document(const char *path)
{
    return path_has_extension(path, "md|markdown|rst|adoc|html|pdf|svg|png|jpg|jpeg|gif") ||
           text_matches(path_name(path), "\\A(README|LICEN[CS]E|COPYING|AUTHORS|CHANGELOG|NEWS)(\\.txt)?\\z");
}

static bool is_template(const char *path)
{
    return path_has_extension(path, "in|cmake|cmakein|meson|template") &&
           text_matches(path, "\\.([ch](pp|xx)?|cc|hh|cuh?|hip|cl)(\\.(in|cmake|cmakein|meson|template))+\\z");
}

bool tree_is_build_file(const char *path)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    return !tree_is_code(name) && !is_template(name) &&
           text_matches(
               name, "\\A(CMakeLists\\.txt|CMakePresets\\.json|(GNU)?[Mm]akefile([._].*)?|[Mm]ake\\.\\w+|meson\\.build|"
                     "meson[._]options(\\.txt)?|setup\\.py|build\\.ninja|.+\\.(cmake|mk|make))\\z");
}

const char *tree_vendored_part(const Tree *tree, const char *file)
{
    return text_capture(tree_relative(tree->root, tree_place(tree, file)),
                        "(?i)(?:\\A|/)(?:(?:third|3rd)[-_]?part(?:y|ies)|externals?|extern|ext|vendor(?:ed)?|deps|"
                        "dependencies|submodules|subprojects)(/.*)");
}

static bool is_listed(const char *path)
{
    return tree_is_build_file(path) || is_template(path) || tree_is_code(path) || path_is_shader(path) ||
           foreign_language_of(path);
}

const char *tree_relative(const char *root, const char *path)
{
    if (!path_is_within(path, root))
        return path;
    const char *rest = path + strlen(root);
    return *rest == '/' ? rest + 1 : rest;
}

const char *tree_place(const Tree *tree, const char *file)
{
    const char *place = g_hash_table_lookup(tree->places, file);
    return place ? place : file;
}

static bool is_excluded(const Walk *walk, WalkedPath entry)
{
    return globs_cover(walk->excluded, tree_relative(walk->tree->root, entry.place));
}

static void add_unread(Walk *walk, WalkedPath entry, const char *reason, bool may_hold_gpu_code)
{
    Unread unread = {entry.place, reason, may_hold_gpu_code};
    if (!entry.borrowed && !is_excluded(walk, entry))
        g_array_append_val(walk->tree->unread, unread);
}

/* For a file that no compiler will read. Visual Studio's resource.h, which is UTF-16, and a header that is one huge
 * array have none of these words. */
static bool may_hold_gpu_code(const char *path)
{
    enum { STEP = 1 << 20, OVERLAP = 256, LARGEST = 1 << 30 };
    if (path_is_device_source(path) || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return true;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    if (!file || g_mapped_file_get_length(file) > LARGEST)
        return true;
    const char *bytes = g_mapped_file_get_contents(file);
    size_t length = g_mapped_file_get_length(file);
    g_autoptr(GString) part = g_string_new("");
    for (size_t start = 0; start < length; start += STEP) {
        g_string_truncate(part, 0);
        for (size_t at = start; at < MIN(start + STEP + OVERLAP, length); at++)
            if (bytes[at])
                g_string_append_c(part, bytes[at]);
        if (text_matches(part->str, "#\\s*include|struct|class|union|global|[kK]ernel|KERNEL|<<<"))
            return true;
    }
    return false;
}

static void add_file(Walk *walk, WalkedPath entry)
{
    Tree *tree = walk->tree;
    if (!tree_is_code(entry.place) && !entry.borrowed)
        strings_add(tree->others, entry.place, NULL);
    if (!is_listed(entry.place))
        return;
    if (tree_is_build_file(entry.place) || is_template(entry.place)) {
        if (!entry.borrowed && !is_excluded(walk, entry))
            strings_add(is_template(entry.place) ? tree->templates : tree->build_files, entry.path, NULL);
        return;
    }
    if (foreign_language_of(entry.place)) {
        if (!entry.borrowed && !is_excluded(walk, entry))
            strings_add(tree->foreign, entry.path, NULL);
        return;
    }
    GPtrArray *namesakes = g_hash_table_lookup(tree->by_name, path_name(entry.place));
    if (!namesakes) {
        namesakes = g_ptr_array_new();
        g_hash_table_insert(tree->by_name, (void *)path_name(entry.place), namesakes);
    }
    strings_add(namesakes, entry.place, NULL);
    if (entry.borrowed || path_is_shader(entry.place) || !g_hash_table_add(walk->taken, (void *)entry.path))
        return;
    const char *problem = source_problem(entry.path);
    if (problem) {
        add_unread(walk, entry, problem, may_hold_gpu_code(entry.path));
        return;
    }
    strings_add(tree->files, entry.path, NULL);
    if (entry.place != entry.path)
        g_hash_table_insert(tree->places, (void *)entry.path, (void *)entry.place);
}

static bool holds(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return path_exists(path);
}

static bool is_cmake_build(const char *folder)
{
    return holds(folder, "CMakeCache.txt") && !holds(folder, "CMakeLists.txt");
}

bool tree_is_hidden_or_generated(const char *folder)
{
    const char *name = path_name(folder);
    /* What --keep-temps leaves has the harnesses, which hold kernels. */
    if (g_str_has_prefix(name, "kabicheck-") && holds(folder, "1"))
        return true;
    return *name == '.' || g_str_equal(name, "CMakeFiles") || is_cmake_build(folder) ||
           holds(folder, "meson-private") || holds(folder, "pyvenv.cfg") || holds(folder, "conda-meta");
}

static void find_submodules(Tree *tree, const char *folder)
{
    const char *list = path_join(folder, ".gitmodules");
    g_autofree char *text = NULL;
    if (!g_file_test(list, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(list, &text, NULL, NULL))
        return;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    text_capture_all(text, "^\\s*path\\s*=\\s*\"?(.+?)[\"\\s]*$", names);
    FOR_EACH (const char, name, names) {
        const char *path = path_real(path_join(folder, name));
        if (path != folder && path_is_within(path, folder) && path_exists(path))
            strings_add_once(tree->borrowed, path);
    }
}

static void ask_git(Walk *walk, WalkedPath *folder)
{
    g_autoptr(GError) error = NULL;
    folder->git_was_asked = true;
    if (git_list_ignored(folder->path, walk->ignored, &error) || folder->borrowed || !holds(folder->path, ".gitignore"))
        return;
    strings_add_once(walk->tree->notes,
                     intern_format("what .gitignore names was searched too, because %s", error->message));
}

static void walk_folder(Walk *walk, WalkedPath folder);

/* `type` is that of a struct dirent. */
static void visit(Walk *walk, WalkedPath entry, unsigned char type)
{
    struct stat status;
    if (type == DT_UNKNOWN && lstat(entry.path, &status) == 0)
        type = IFTODT(status.st_mode);
    if (type == DT_DIR && is_cmake_build(entry.path))
        strings_add_once(walk->tree->borrowed, path_join(entry.path, "_deps"));
    if (g_hash_table_contains(walk->ignored, entry.path))
        return;
    if (type == DT_DIR) {
        entry.borrowed |= g_ptr_array_find(walk->tree->borrowed, entry.path, NULL);
        if (!tree_is_hidden_or_generated(entry.path))
            walk_folder(walk, entry);
    } else if (g_hash_table_add(walk->visited, (void *)entry.path)) {
        if (type == DT_LNK)
            g_array_append_val(walk->links, entry);
        else if (type == DT_REG || is_listed(entry.path))
            add_file(walk, entry);
    }
}

/* The folder itself and its parent, Emacs's lock on a file, and what macOS adds to a file in an archive. */
static bool is_litter(const char *name)
{
    return g_str_equal(name, ".") || g_str_equal(name, "..") || g_str_has_prefix(name, ".#") ||
           g_str_has_prefix(name, "._");
}

static void walk_folder(Walk *walk, WalkedPath folder)
{
    if (!g_hash_table_add(walk->visited, (void *)folder.path))
        return;
    DIR *listing = opendir(folder.path);
    if (!listing) {
        add_unread(walk, folder, intern_format("the folder cannot be listed (%s)", g_strerror(errno)), true);
        return;
    }
    if (holds(folder.path, ".git") || (!folder.git_was_asked && holds(folder.path, ".gitignore")))
        ask_git(walk, &folder);
    find_submodules(walk->tree, folder.path);
    for (const struct dirent *found; walk->entries_left && (found = readdir(listing));) {
        walk->entries_left--;
        bool matters = found->d_type != DT_REG || !tree_is_document(found->d_name);
        if (matters && !is_litter(found->d_name)) {
            WalkedPath entry = folder;
            entry.path = path_join(folder.path, found->d_name);
            entry.place = folder.place == folder.path ? entry.path : path_join(folder.place, found->d_name);
            visit(walk, entry, found->d_type);
        }
    }
    closedir(listing);
}

/* A committed file counts even in a hidden folder, or in one that looks like a build's. */
static void add_committed(Walk *walk)
{
    Tree *tree = walk->tree;
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GPtrArray) absent = g_ptr_array_new();
    git_list_committed(tree->root, files, absent, NULL);
    FOR_EACH (const char, path, files)
        if (!g_hash_table_contains(walk->visited, path) && is_listed(path) && !is_litter(path_name(path)) &&
            path_exists(path))
            visit(walk, (WalkedPath){path, path, path_is_within_any(path, tree->borrowed), true}, DT_UNKNOWN);
    FOR_EACH (const char, path, absent)
        if (path_is_source(path))
            add_unread(walk, (WalkedPath){.place = path}, "it is outside the sparse checkout", false);
}

/* Such as third_party/cuda -> /usr/local/cuda, whose headers define kernels that are not the project's. */
static bool is_installed(const char *folder, const char *root)
{
    const char *prefix = text_capture(folder, "\\A(/(?:usr|opt|nix|proc|sys|dev))(?:/|\\z)");
    return prefix && !path_is_within(root, prefix);
}

static void follow_to_folder(Walk *walk, WalkedPath link, WalkedPath target)
{
    const char *root = walk->tree->root;
    if (is_excluded(walk, link) || g_hash_table_contains(walk->visited, target.path) || is_cmake_build(target.path) ||
        text_matches(path_name(link.path), "\\A(\\.|bazel-)"))
        return;
    if (path_is_within(root, target.path)) {
        add_unread(walk, link, "it is a link to a folder above the project", false);
    } else if (is_installed(target.path, root)) {
        add_unread(walk, link, "it is a link to installed software", false);
    } else {
        target.git_was_asked = false;
        walk->entries_left = MOST_ENTRIES_BEHIND_A_LINK;
        walk_folder(walk, target);
        if (!walk->entries_left)
            add_unread(walk, link, intern_format("it is a link to more than %d files", MOST_ENTRIES_BEHIND_A_LINK),
                       true);
    }
}

static void follow(Walk *walk, WalkedPath link)
{
    struct stat status;
    if (stat(link.path, &status) != 0) {
        bool hidden = errno == EACCES;
        const char *reason = intern_format("it is a link that cannot be followed (%s)", g_strerror(errno));
        /* With no extension, it may have been meant for a folder. */
        if (tree_is_code(link.path) || !strchr(path_name(link.path), '.'))
            add_unread(walk, link, reason, hidden || path_is_device_source(link.path));
        return;
    }
    WalkedPath target = link;
    target.path = path_real(link.path);
    target.borrowed |= path_is_within_any(target.path, walk->tree->borrowed);
    if (S_ISDIR(status.st_mode)) {
        follow_to_folder(walk, link, target);
    } else if (is_listed(link.path)) {
        /* A compiler takes the language from the link's name, as with kernel.hip -> store/3f9a. */
        if (!tree_is_code(target.path) || (path_is_device_source(link.path) && !path_is_device_source(target.path)))
            target.path = link.path;
        add_file(walk, target);
    }
}

static int order_entries(const void *a, const void *b)
{
    return strcmp(((const WalkedPath *)a)->place, ((const WalkedPath *)b)->place);
}

static int order_unread(const void *a, const void *b)
{
    return strcmp(((const Unread *)a)->path, ((const Unread *)b)->path);
}

Tree *tree_read(const char *root, const GPtrArray *excluded)
{
    Tree *tree = g_new(Tree, 1);
    *tree = (Tree){.root = root,
                   .files = g_ptr_array_new(),
                   .foreign = g_ptr_array_new(),
                   .others = g_ptr_array_new(),
                   .build_files = g_ptr_array_new(),
                   .templates = g_ptr_array_new(),
                   .borrowed = g_ptr_array_new(),
                   .by_name = g_hash_table_new(NULL, NULL),
                   .places = g_hash_table_new(NULL, NULL),
                   .unread = g_array_new(false, false, sizeof(Unread)),
                   .notes = g_ptr_array_new()};
    g_autoptr(GHashTable) ignored = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    Walk walk = {tree, excluded, ignored, visited, taken, g_array_new(false, false, sizeof(WalkedPath)), SIZE_MAX};

    WalkedPath top = {.path = root, .place = root};
    const char *repository = path_find_above(root, ".git");
    if (repository && repository != root)
        ask_git(&walk, &top);
    walk_folder(&walk, top);
    if (repository)
        add_committed(&walk);
    while (walk.links->len) {
        g_autoptr(GArray) links = walk.links;
        walk.links = g_array_new(false, false, sizeof(WalkedPath));
        g_array_sort(links, order_entries);
        FOR_EACH_VALUE (const WalkedPath, link, links)
            follow(&walk, *link);
    }
    g_array_unref(walk.links);
    strings_sort(tree->files);
    strings_sort(tree->foreign);
    strings_sort(tree->others);
    strings_sort(tree->build_files);
    strings_sort(tree->templates);
    g_array_sort(tree->unread, order_unread);
    return tree;
}

void tree_files_ending_in(const Tree *tree, const char *name, GPtrArray *files)
{
    const char *ending = intern_format("/%s", name);
    g_autoptr(GPtrArray) fitting = g_ptr_array_new();
    FOR_EACH (const char, path, (const GPtrArray *)g_hash_table_lookup(tree->by_name, path_name(name)))
        if (g_str_has_suffix(path, ending))
            g_ptr_array_add(fitting, (void *)path);
    strings_sort(fitting);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (const char, path, fitting)
        if (g_hash_table_add(seen, (void *)path_real(path)))
            strings_add(files, path, NULL);
}
