#include "project/build/find_cuda.h"

#include "base/path.h"

/* The items of `set(NAME "a b";c d [==[e;f]==])`, each after the prefix. */
static void add_items(GPtrArray *words, const char *script, const char *name, const char *prefix)
{
    const char *value = text_capture(script, intern_format("^set\\(%s\\b(.*)\\)(?: #.*)?\\r?$", name));
    const char *list = text_capture(value, "\\[==\\[(.*)\\]==\\]");
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    if (list)
        text_capture_all(list, "([^;]+)", items);
    else
        text_capture_all(value, "(?|\"((?:\\\\.|[^\"\\\\])*+)\"|([^;\\s]+))", items);
    FOR_EACH (const char, item, items)
        if (*item)
            strings_add(words, intern_format("%s%s", prefix, item), NULL);
}

json_t *find_cuda_entry(const char *script, const char *configuration, const char *folder)
{
    g_autoptr(GPtrArray) source = g_ptr_array_new();
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_autofree char *suffix = g_ascii_strup(configuration, -1);
    add_items(source, script, "source_file", "");
    add_items(words, script, "CUDA_NVCC_EXECUTABLE", "");
    if (source->len != 1 || words->len != 1)
        return NULL;
    add_items(words, script, "CUDA_HOST_COMPILER", "-ccbin=");
    add_items(words, script, "cuda_language_flag", "");
    add_items(words, script, "nvcc_flags", "");
    add_items(words, script, "CUDA_NVCC_COMPILE_DEFINITIONS", "-D");
    add_items(words, script, "CMAKE_HOST_FLAGS", "-Xcompiler=");
    add_items(words, script, intern_format("CMAKE_HOST_FLAGS_%s", suffix), "-Xcompiler=");
    add_items(words, script, "CUDA_NVCC_FLAGS", "");
    add_items(words, script, intern_format("CUDA_NVCC_FLAGS_%s", suffix), "");
    add_items(words, script, "format_flag", "");
    strings_add(words, "-DNVCC", NULL);
    add_items(words, script, "CUDA_NVCC_INCLUDE_DIRS", "-I");
    const char *target = text_capture(folder, "([^/]+)\\.dir(?:/|\\z)");
    return json_pack("{so so so s[o]}", "directory", json_text(folder), "file", json_text(source->pdata[0]),
                     "arguments", json_texts(words), "targets", json_text(target));
}

static void add_script(const char *path, json_t *entries)
{
    /* With no build type the script's name has none, and it takes Debug's flags. */
    const char *configuration = text_capture(path, "\\.(?:o|obj|ptx|cubin|fatbin)\\.(\\w+)\\.cmake\\z");
    g_autofree char *script = NULL;
    file_watch(path);
    if (!path_is_file(path) || !g_file_get_contents(path, &script, NULL, NULL))
        return;
    json_t *entry = find_cuda_entry(script, configuration ? configuration : "Debug", path_folder(path));
    if (entry)
        json_array_append_new(entries, entry);
}

static void search(const char *folder, json_t *entries)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (*name != '.')
            strings_add(paths, path_join(folder, name), NULL);
    strings_sort(paths);
    FOR_EACH (const char, path, paths) {
        if (g_str_has_suffix(path, ".cmake") && strstr(path_name(path), "_generated_"))
            add_script(path, entries);
        else if (g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            search(path, entries);
    }
}

void find_cuda_list_commands(const char *build_folder, json_t *entries)
{
    g_autofree char *cache = NULL;
    const char *path = path_join(build_folder, "CMakeCache.txt");
    if (path_is_file(path) && g_file_get_contents(path, &cache, NULL, NULL) && strstr(cache, "CUDA_NVCC_EXECUTABLE"))
        search(build_folder, entries);
}
