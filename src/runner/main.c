/* kabicheck-probe: the only program that loads a vendor's library.
 *
 *     kabicheck-probe --compile nvrtc|hiprtc LIBRARY SOURCE PRODUCT OPTIONS... */
#include "base/path.h"
#include "runner/compile.h"

#include <stdio.h>

static bool compile(char **words, GError **error)
{
    g_autofree char *source = NULL;
    if (!g_file_get_contents(words[2], &source, NULL, error))
        return false;
    g_autoptr(GBytes) code =
        run_time_compile(words[0], words[1], path_name(words[2]), source, (const char *const *)words + 4, error);
    return code && g_file_set_contents_full(words[3], g_bytes_get_data(code, NULL), (gssize)g_bytes_get_size(code),
                                            G_FILE_SET_CONTENTS_NONE, 0600, error);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    if (argc < 6 || !g_str_equal(argv[1], "--compile"))
        (void)FAIL(&error, "this is a helper of kabicheck, which runs it as needed");
    else if (compile(argv + 2, &error))
        return 0;
    (void)fprintf(stderr, "%s\n", error->message);
    return 1;
}
