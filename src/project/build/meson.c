/* Meson writes a compile database when it sets a build up. */
#include "project/build/tool.h"

#define TAKES_NEXT_WORD "\\A(-D|--(?!wipe|reconfigure|clearcache|werror|strip|debug|fatal-meson-warnings)[-a-z]+)\\z"

/* meson [setup] [OPTION...] [BUILD [SOURCE]] */
bool meson_list_commands(DryRun *run, GError **error)
{
    g_autoptr(GPtrArray) call = g_ptr_array_new();
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    strings_add(call, run->words->pdata[0], "setup", NULL);
    for (unsigned i = 1; i < run->words->len; i++) {
        const char *word = run->words->pdata[i];
        bool is_option = *word == '-' || text_matches(run->words->pdata[i - 1], TAKES_NEXT_WORD);
        if (!text_matches(word, "\\A(setup|--wipe|--reconfigure)\\z"))
            strings_add(is_option ? call : folders, word, NULL);
    }
    strings_add(call, run->build_folder, folders->len > 1 ? folders->pdata[1] : ".", NULL);
    return dry_run_configure(run, call, error);
}
