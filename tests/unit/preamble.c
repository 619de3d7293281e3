/* Which system headers can be included before a text without changing it. */
#include "side/c/preamble.h"

#include "base/path.h"
#include "base/scratch.h"

/* The system has <a>, <b>, <lib/x.h> and <lib/y.h>. */
static GArray *preambles_for(const char *source, const char *header)
{
    const char *folder = scratch_folder(NULL), *system = scratch_folder(NULL);
    g_mkdir_with_parents(path_join(system, "lib"), 0700);
    const char *const names[] = {"a", "b", "lib/x.h", "lib/y.h"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        scratch_write(system, names[i], "", NULL);
    scratch_write(folder, "own.h", header, NULL);
    g_autoptr(Side) side = side_new("amdgcn", NULL);
    strings_add(side->system_folders, path_real(system), NULL);
    return preambles_of(side, intern_format("#include \"%s\"\n", scratch_write(folder, "a.hip", source, NULL)));
}

/* The headers of each preamble, as in "a | a b". */
static const char *headers_of(const char *source, const char *header)
{
    g_autoptr(GArray) preambles = preambles_for(source, header);
    g_autoptr(GPtrArray) lists = g_ptr_array_new();
    FOR_EACH_VALUE (const Preamble, preamble, preambles) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        text_capture_all(preamble->text, "^#include <(.*)>", names);
        strings_add(lists, strings_join(names, " "), NULL);
    }
    return strings_join(lists, " | ");
}

static void test_ends_after_the_libraries_and_at_the_last_header(void)
{
    g_assert_cmpstr(headers_of("// a\n#include \"own.h\"\n#include <lib/y.h>\nint i;\n#include <b>\n",
                               "#ifndef OWN_H\n#define OWN_H\n#include <a>\n#include \"lib/x.h\"\n#endif\n"),
                    ==, "a lib/x.h | a lib/x.h lib/y.h | a lib/x.h lib/y.h b");
}

static void test_ends_at_what_it_cannot_hold(void)
{
    const char *const headers[] = {"#pragma pack(1)\n",
                                   "_Pragma(\"pack(1)\")\n",
                                   "#define PACK _Pragma(\"pack(1)\")\n",
                                   "#include NAME\n",
                                   "#include <missing>\n",
                                   "namespace inner {\n",
                                   "#if __has_include(\"other.h\")\n#endif\n",
                                   "#ifndef OWN_H\n#define OWN_H\n#ifdef OWN_H\n#endif\n#endif\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
        g_assert_cmpstr(headers_of("#include <a>\n#include \"own.h\"\n#include <b>\n", headers[i]), ==, "a");
}

static void test_is_the_same_for_sources_that_differ_in_code_and_guards(void)
{
    const char *source = "#include \"own.h\"\n";
    g_autoptr(GArray) one =
        preambles_for(source, "#ifndef A_H\n#define A_H\nint a;\n#include <a>\n#define A\n#endif\n");
    g_autoptr(GArray) other = preambles_for(source, "#pragma once\nint b;\n#include <a>\n");
    g_assert_cmpstr(g_array_index(one, Preamble, 0).text, ==, g_array_index(other, Preamble, 0).text);
    g_assert_true(g_array_index(one, Preamble, 0).passes_code);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/preamble/ends after the libraries and at the last header",
                    test_ends_after_the_libraries_and_at_the_last_header);
    g_test_add_func("/preamble/ends at what it cannot hold", test_ends_at_what_it_cannot_hold);
    g_test_add_func("/preamble/is the same for sources that differ in code and guards",
                    test_is_the_same_for_sources_that_differ_in_code_and_guards);
    int status = g_test_run();
    scratch_remove();
    return status;
}
