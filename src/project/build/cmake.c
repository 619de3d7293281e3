/* CMake writes a compile database when it configures. */
#include "project/build/tool.h"

#include "project/build/find_cuda.h"

#define TAKES_NEXT_WORD "\\A(-[BCDUGTA]|--(preset|toolchain|install-prefix|log-level))\\z"

bool cmake_list_commands(DryRun *run, GError **error)
{
    if (strings_contain(run->words, "--build"))
        return FAIL(error,
                    "give the command that configures, such as 'cmake -DUSE_CUDA=ON', or the build's folder with -p");
    g_autoptr(GPtrArray) call = g_ptr_array_new();
    const char *before = "";
    bool has_source = false;
    FOR_EACH (const char, word, run->words) {
        has_source |=
            g_str_has_prefix(word, "-S") || (call->len && *word != '-' && !text_matches(before, TAKES_NEXT_WORD));
        if (!g_str_has_prefix(word, "-B") && !g_str_equal(before, "-B"))
            strings_add(call, word, NULL);
        before = word;
    }
    if (!has_source)
        strings_add(call, "-S", ".", NULL);
    strings_add(call, "-B", run->build_folder, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", NULL);
    if (!dry_run_configure(run, call, error))
        return false;
    find_cuda_list_commands(run->build_folder, run->entries);
    return true;
}
