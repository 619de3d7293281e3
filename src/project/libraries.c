#include "project/libraries.h"

#include "base/path.h"
#include "side/flags.h"

bool library_file_is_unused(const Project *project, const char *file)
{
    return project->reached && tree_vendored_part(project->tree, file) &&
           !g_hash_table_contains(project->reached, path_folder(file)) &&
           !g_hash_table_contains(project->reached, path_stem(file));
}

void libraries_find_used(Project *project)
{
    const Tree *tree = project->tree;
    bool runs_in_a_copy = tree_vendored_part(tree, path_join(path_real("."), "any"));
    if (project->database || project->settings->config->files->len || runs_in_a_copy)
        return;
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    g_autoptr(GPtrArray) copied = g_ptr_array_new();
    FOR_EACH (const char, file, tree->files)
        if (path_is_source(file) && !project_excludes(project, file))
            strings_add(tree_vendored_part(tree, file) ? copied : own, file, NULL);
    if (!own->len || !copied->len)
        return;
    GHashTable *reached = g_hash_table_new(NULL, NULL);
    FOR_EACH (const char, source, own) {
        FOR_EACH (const char, file, compilation_reach(project_as_host(project, source))->files) {
            if (tree_vendored_part(tree, file)) {
                g_hash_table_add(reached, (void *)path_folder(file));
                g_hash_table_add(reached, (void *)path_stem(file));
            }
        }
    }
    project->reached = reached;
    FOR_EACH (const char, file, copied)
        if (path_is_device_source(file) && library_file_is_unused(project, file))
            strings_add(project->vendored, path_relative(file), NULL);
}

/* These stand between a program and the GPU, or Python, as an SDK does. Their thousands of types count where a kernel
 * takes one. */
static bool holds_framework(const char *folder)
{
    static const char *const headers[] = {"Kokkos_Core.hpp",     "RAJA/RAJA.hpp",     "alpaka/alpaka.hpp",
                                          "cutlass/cutlass.h",   "torch/extension.h", "torch/torch.h",
                                          "pybind11/pybind11.h", "Python.h"};
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
        if (path_exists(path_join(folder, headers[i])))
            return true;
    return false;
}

void source_sort_folders(const Project *project, Compilation *source, GHashTable *own_folders)
{
    g_autoptr(GPtrArray) claimed = g_ptr_array_new();
    for (unsigned i = source->flags->len; i-- > 0;) {
        const char *flag = source->flags->pdata[i], *folder = flag_folder(flag);
        bool is_own = g_hash_table_contains(own_folders, folder);
        if (is_own && flag_value(flag, "-isystem") && !project_excludes(project, folder)) {
            g_ptr_array_insert(claimed, 0, (void *)intern_format("-I%s", folder));
            g_ptr_array_remove_index(source->flags, i);
        } else if (!is_own && flag_value(flag, "-I") && holds_framework(folder)) {
            source->flags->pdata[i] = (void *)intern_format("-isystem%s", folder);
        }
    }
    strings_extend(source->flags, claimed);
}

GHashTable *tree_own_folders(const Tree *tree)
{
    GHashTable *folders = g_hash_table_new(NULL, NULL);
    FOR_EACH (const char, file, tree->files) {
        const char *folder = tree_vendored_part(tree, file) ? "/" : path_folder(file);
        while (strlen(folder) > 1 && path_is_within(folder, tree->root) && g_hash_table_add(folders, (void *)folder))
            folder = path_folder(folder);
    }
    return folders;
}

bool file_is_of_other_repository(const Project *project, const char *file)
{
    const char *root = project->tree->root;
    const char *repository =
        path_is_within(tree_place(project->tree, file), root) ? NULL : path_find_above(path_folder(file), ".git");
    return path_is_within_any(file, project->tree->borrowed) || (repository && !path_is_within(root, repository));
}
