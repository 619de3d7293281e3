/* Which system headers can be included before a text without changing it. */
#include "side/c/preamble.h"

#include "base/path.h"
#include "base/scratch.h"

static Preamble preamble_for(const char *side_name, const char *source, const char *header)
{
    const char *folder = scratch_folder(NULL);
    scratch_write(folder, "own.h", header, NULL);
    g_autoptr(Side) side = side_new(side_name, NULL);
    return preamble_of(side, intern_format("#include \"%s\"\n", scratch_write(folder, "a.hip", source, NULL)));
}

static void test_follows_the_projects_headers(void)
{
    Preamble preamble = preamble_for("amdgcn", "// a\n#include \"own.h\"\n#include <vector>\nint i;\n#include <map>\n",
                                     "#ifndef OWN_H\n#define OWN_H\n#include <hip/hip_runtime.h>\n#endif\n");
    g_assert_cmpstr(preamble.whole, ==, "#include <hip/hip_runtime.h>\n#include <vector>\n");
    g_assert_cmpstr(preamble.vendors, ==, "#include <hip/hip_runtime.h>\n");
}

static void test_ends_at_what_a_header_could_see(void)
{
    const char *source = "#include \"own.h\"\n#include <hip/hip_runtime.h>\n";
    const char *const headers[] = {"#define NDEBUG\n",
                                   "#pragma pack(1)\n",
                                   "struct A;\n",
                                   "#undef __HIP__\n",
                                   "#ifndef NDEBUG\n#define NDEBUG\n#endif\n",
                                   "#include NAME\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
        g_assert_cmpstr(preamble_for("amdgcn", source, headers[i]).whole, ==, "");
}

static void test_holds_only_whole_conditionals(void)
{
    g_assert_cmpstr(
        preamble_for("amdgcn", "#if A\n#include <map>\n#endif\n#if B\n#include <set>\nint i;\n#endif\n", "").whole, ==,
        "#if A\n#include <map>\n#endif \n");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/preamble/follows the project's headers", test_follows_the_projects_headers);
    g_test_add_func("/preamble/ends at what a header could see", test_ends_at_what_a_header_could_see);
    g_test_add_func("/preamble/holds only whole conditionals", test_holds_only_whole_conditionals);
    int status = g_test_run();
    scratch_remove();
    return status;
}
