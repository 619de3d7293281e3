/* Which of a compiler's errors lie in the bodies of functions. */
#include "side/c/toolchain/bodies.h"

#include <glib/gstdio.h>

static const char text[] = "namespace n {\n"
                           "struct A {\n"
                           "    Member member;\n"
                           "public:\n"
                           "    A() : member{1} { fault(); }\n"
                           "    int get(Parameter p) const\n"
                           "    {\n"
                           "        return fault();\n"
                           "    }\n"
                           "};\n"
                           "}\n"
                           "constexpr int size() { return fault(); }\n"
                           "DECLARE_STRUCT(B) { Member member; };\n"
                           "struct C { Member member; void f() {} };\n"
                           "inline void g() { fault(); } Member global;\n";
static char *path;

static bool in_body(const char *place, const char *message)
{
    return bodies_with_errors(intern_format("%s%s: error: %s\n1 error generated.\n", path, place, message)) != NULL;
}

static void bodies_are_found_in_classes_and_namespaces(void)
{
    g_assert_true(in_body(":5:23", "undeclared"));
    g_assert_true(in_body(":8:16", "undeclared"));
    g_assert_true(in_body("(8)", "undeclared"));
    g_assert_true(in_body(":15:19", "undeclared"));
}

static void what_may_bear_on_a_layout_is_no_body(void)
{
    const char *const places[] = {":3:5", "(3)", ":6:13", "(6)", ":12:31", ":13:21", ":14:12", "(14)", "(15)", ":99:1"};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        g_assert_false(in_body(places[i], "unknown type"));
    g_assert_false(in_body(":8:16", "static assertion failed"));
}

static void one_error_elsewhere_is_enough(void)
{
    g_assert_null(bodies_with_errors(intern_format("%1$s:8:16: error: a\n%1$s:3:5: error: b\n", path)));
    g_assert_null(bodies_with_errors(intern_format("%s:8:16: error: a\nclang: error: b\n", path)));
    g_assert_null(bodies_with_errors("nvcc fatal   : Unsupported gpu architecture\n"));
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
    g_test_add_func("/bodies/found-in-classes-and-namespaces", bodies_are_found_in_classes_and_namespaces);
    g_test_add_func("/bodies/what-may-bear-on-a-layout-is-no-body", what_may_bear_on_a_layout_is_no_body);
    g_test_add_func("/bodies/one-error-elsewhere-is-enough", one_error_elsewhere_is_enough);
    int status = g_test_run();
    (void)g_remove(path);
    return status;
}
