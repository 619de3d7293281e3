/* Without an SDK, a call that the stand-in headers do not declare does not compile, and so is not checked. */
#include "model/runtime.h"

extern const RuntimeTable kernels_table, copies_table;

static char *builtin;

/* What the C preprocessor makes of a vendor's headers. */
static char *preprocess(const char *vendor, const char *includes)
{
    g_autofree char *folder = g_build_filename(builtin, vendor, NULL);
    g_autofree char *quoted = g_shell_quote(folder);
    g_autofree char *command =
        g_strdup_printf("cc -E -P -x c -D__HIP_PLATFORM_AMD__ -I %s %s /dev/null", quoted, includes);
    char *text = NULL;
    int status = 0;
    g_assert_true(g_spawn_command_line_sync(command, &text, NULL, &status, NULL));
    g_assert_cmpint(status, ==, 0);
    return text;
}

static unsigned expect_declared(const RuntimeTable *table, const char *vendors_prefix, const char *text)
{
    unsigned count = 0;
    for (size_t i = 0; i < table->count; i++) {
        g_auto(GStrv) prefixes = g_strsplit(table->functions[i].prefixes, " ", -1);
        for (char **prefix = prefixes; *prefix; prefix++) {
            const char *name = intern_format("%s%s", *prefix, table->functions[i].stem);
            if (!text_matches(name, vendors_prefix))
                continue;
            count++;
            if (!g_regex_match_simple(intern_format("\\b%s\\s*\\(", name), text, 0, 0))
                g_test_fail_printf("no stand-in declares %s", name);
        }
    }
    return count;
}

static void expect_all_declared(const char *vendor, const char *includes, const char *vendors_prefix)
{
    g_autofree char *text = preprocess(vendor, includes);
    g_assert_cmpuint(expect_declared(&kernels_table, vendors_prefix, text), >, 0);
    g_assert_cmpuint(expect_declared(&copies_table, vendors_prefix, text), >, 0);
}

static void cuda_declares_every_function_of_the_table(void)
{
    expect_all_declared("cuda", "-include cuda.h -include cuda_runtime.h -include nvrtc.h", "\\A(cu|nvrtc)");
}

static void hip_declares_every_function_of_the_table(void)
{
    expect_all_declared("hip", "-include hip/hip_ext.h -include hip/hiprtc.h", "\\Ahip(?!rt[A-Z])");
}

int main(int argc, char **argv)
{
    g_autofree char *folder = g_path_get_dirname(argv[0]);
    builtin = g_build_filename(folder, "..", "share", "kabicheck", "builtin", NULL);
    g_test_init(&argc, &argv, NULL);
    g_test_set_nonfatal_assertions();
    g_test_add_func("/stand-ins/cuda", cuda_declares_every_function_of_the_table);
    g_test_add_func("/stand-ins/hip", hip_declares_every_function_of_the_table);
    return g_test_run();
}
