/* Globs, and the list of a project's files. */
#include "project/tree.h"
#include "base/path.h"
#include "base/process.h"
#include "base/scratch.h"
#include "project/glob.h"

#include <stdio.h>

static void globs_match_as_in_gitignore(void)
{
    static const struct {
        const char *glob, *path;
        bool matches, covers;
    } cases[] = {
        {"*.cu", "a.cu", true, true},
        {"*.cu", "src/deep/a.cu", true, true},
        {"*.cu", "a.cuh", false, false},
        {"/a.cu", "a.cu", true, true},
        {"/a.cu", "src/a.cu", false, false},
        {"./src/a.cu", "src/a.cu", true, true},
        {"src/*.cu", "src/deep/a.cu", false, false},
        {"src/*.cu", "old/src/a.cu", false, false},
        {"src/**/*.cu", "src/a.cu", true, true},
        {"src/**/*.cu", "src/x/y/a.cu", true, true},
        {"**/gen/*.h", "gen/a.h", true, true},
        {"**/gen/*.h", "gen/gen/x/gen/a.h", true, true},
        {"src/**", "src/x/a.cu", true, true},
        {"src", "src/x/a.cu", false, true},
        {"src/", "lib/src/a.cu", false, true},
        {"src", "srcs/a.cu", false, false},
        {".", "src/a.cu", false, true},
        {"k[0-9]?.cu", "k1a.cu", true, true},
        {"a\\*.cu", "ab.cu", false, false},
        {"my kernels/\xE9*", "my kernels/\xE9t\xE9.cu", true, true},
        {"", "a.cu", false, false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_message("'%s' on '%s'", cases[i].glob, cases[i].path);
        g_assert_cmpint(glob_matches(cases[i].glob, cases[i].path), ==, cases[i].matches);
        g_assert_cmpint(glob_covers(cases[i].glob, cases[i].path), ==, cases[i].covers);
    }
}

static void many_stars_do_not_multiply_the_work(void)
{
    g_autoptr(GString) glob = g_string_new("");
    g_autoptr(GString) path = g_string_new("");
    for (int i = 0; i < 60; i++) {
        g_string_append(glob, "**/a/");
        g_string_append(path, "a/a/");
    }
    g_assert_false(glob_covers(g_string_append(glob, "b")->str, g_string_append(path, "c")->str));
}

static void put(const char *root, const char *name, const char *text)
{
    g_mkdir_with_parents(path_folder(path_join(root, name)), 0700);
    g_assert_true(g_file_set_contents_full(path_join(root, name), text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static void git(const char *folder, const char *words)
{
    g_auto(GStrv) list = g_strsplit(words, " ", -1);
    g_auto(Command) command = {.arguments = g_ptr_array_new(), .folder = folder};
    g_auto(Output) output = {0};
    strings_add(command.arguments, "git", NULL);
    for (char **word = list; *word; word++)
        strings_add(command.arguments, *word, NULL);
    g_assert_true(process_run(&command, &output, NULL));
    g_assert_cmpint(output.status, ==, 0);
}

/* A tree stays for the run. */
static GPtrArray *trees;

static const Tree *read_tree(const char *root)
{
    Tree *tree = tree_read(root, NULL);
    g_ptr_array_add(trees, tree);
    return tree;
}

static const char *files_of(const Tree *tree)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (const char, file, tree->files)
        strings_add(names, tree_relative(tree->root, file), NULL);
    return strings_join(names, " ");
}

static const char *new_project(void)
{
    const char *root = path_real(scratch_folder(NULL));
    put(root, ".gitignore", "/out/\n*.gen.cu\n");
    put(root, "a.cu", "");
    put(root, "b.gen.cu", "");
    put(root, "out/c.cu", "");
    put(root, "src/d.cu", "");
    put(root, "src/e.gen.cu", "");
    put(root, ".hidden/f.cu", "");
    return root;
}

static void git_decides_in_and_outside_a_repository(void)
{
    const char *root = new_project();
    g_assert_cmpstr(files_of(read_tree(root)), ==, "a.cu src/d.cu");
    git(root, "init -q");
    g_assert_cmpstr(files_of(read_tree(root)), ==, "a.cu src/d.cu");
    g_assert_cmpstr(files_of(read_tree(path_join(root, "src"))), ==, "d.cu");
    git(root, "add -f out/c.cu .hidden/f.cu");
    g_assert_cmpstr(files_of(read_tree(root)), ==, ".hidden/f.cu a.cu out/c.cu src/d.cu");
}

static void a_project_inside_an_ignored_folder_has_its_own_rules(void)
{
    const char *root = new_project();
    git(root, "init -q");
    put(root, "out/unpacked/.gitignore", "old.cu\n");
    put(root, "out/unpacked/old.cu", "");
    put(root, "out/unpacked/new.gen.cu", "");
    g_assert_cmpstr(files_of(read_tree(path_join(root, "out/unpacked"))), ==, "new.gen.cu");
}

static void a_hook_does_not_hide_a_nested_repository(void)
{
    const char *root = new_project();
    git(root, "init -q");
    put(root, "nested/.gitignore", "*.cu\n");
    put(root, "nested/kept.cu", "");
    put(root, "nested/made.cu", "");
    git(root, "-C nested init -q");
    git(root, "-C nested add -f kept.cu");
    g_setenv("GIT_INDEX_FILE", path_join(root, ".git/index"), true);
    const Tree *tree = read_tree(root);
    g_unsetenv("GIT_INDEX_FILE");
    g_assert_cmpstr(files_of(tree), ==, "a.cu nested/kept.cu src/d.cu");
}

static void nothing_is_ignored_if_git_cannot_say_what_is_committed(void)
{
    const char *root = new_project();
    put(root, ".git", "gitdir: /nowhere\n");
    const Tree *tree = read_tree(root);
    g_assert_cmpstr(files_of(tree), ==, "a.cu b.gen.cu out/c.cu src/d.cu src/e.gen.cu");
    g_assert_nonnull(strstr(strings_join(tree->notes, ""), "not a git repository"));
}

static void a_source_outside_a_sparse_checkout_is_named(void)
{
    const char *root = new_project();
    git(root, "init -q");
    git(root, "add src");
    git(root, "update-index --skip-worktree src/d.cu");
    g_assert_cmpint(remove(path_join(root, "src/d.cu")), ==, 0);
    const Tree *tree = read_tree(root);
    g_assert_cmpuint(tree->unread->len, ==, 1);
    g_assert_cmpstr(g_array_index(tree->unread, Unread, 0).path, ==, path_join(root, "src/d.cu"));
}

static void a_shorter_text_replaces_a_longer(void)
{
    const char *folder = scratch_folder(NULL);
    scratch_write(folder, "unit.c", "struct Slice { int a, b, c; };", NULL);
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(scratch_write(folder, "unit.c", "int a;", NULL), &text, NULL, NULL));
    g_assert_cmpstr(text, ==, "int a;");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    process_start(1, 60, NULL);
    trees = g_ptr_array_new();
    g_test_add_func("/glob/as in gitignore", globs_match_as_in_gitignore);
    g_test_add_func("/glob/many stars", many_stars_do_not_multiply_the_work);
    g_test_add_func("/tree/git decides", git_decides_in_and_outside_a_repository);
    g_test_add_func("/tree/inside an ignored folder", a_project_inside_an_ignored_folder_has_its_own_rules);
    g_test_add_func("/tree/in a hook", a_hook_does_not_hide_a_nested_repository);
    g_test_add_func("/tree/git refuses", nothing_is_ignored_if_git_cannot_say_what_is_committed);
    g_test_add_func("/tree/sparse checkout", a_source_outside_a_sparse_checkout_is_named);
    g_test_add_func("/scratch/written twice", a_shorter_text_replaces_a_longer);
    int status = g_test_run();
    scratch_remove();
    return status;
}
