#include "text/slice.h"

#define KERNEL "__attribute__((global)) void "

/* The slice's code, with single spaces. Any file serves as the library's or the project's, if it exists. */
static const char *slice_of(const char *library, const char *project)
{
    g_autoptr(GString) text = g_string_new("");
    g_string_printf(text, "# 1 \"/bin/sh\"\n%s\n# 1 \"/proc/self/exe\"\n%s\n", library, project);
    g_autoptr(GPtrArray) system = g_ptr_array_new();
    strings_add(system, "/bin", "/usr", NULL);
    g_autoptr(Emitted) emitted = emitted_parse(text, &(Side){.system_folders = system}, "/", "/nonexistent");
    g_autoptr(GString) slice = g_string_new("");
    slice_write(slice, text, emitted, SLICE_FOR_LAYOUTS);
    g_assert_cmpuint(g_string_replace(slice, "\n", " ", 0), ==, g_string_replace(text, "\n", " ", 0));
    g_autofree char *code = g_regex_replace_literal(pattern("(\\s|# 1 \"[^\"]*\")+"), slice->str, -1, 0, " ", 0, NULL);
    return intern(g_strstrip(code));
}

static void a_library_keeps_what_is_named(void)
{
    g_assert_cmpstr(
        slice_of("typedef int word; struct Unused { word w; }; struct Used { word w; };", "struct A { Used u; };"), ==,
        "typedef int word; struct Used { word w; }; struct A { Used u; };");
    g_assert_cmpstr(slice_of("template <class T> struct B {}; template <> struct B<int> { int n; };", "B<int> b;"), ==,
                    "template <class T> struct B {}; template <> struct B<int> { int n; }; B<int> b;");
}

static void an_overload_stays_unless_its_class_goes(void)
{
    const char *library = "struct map {}; int f(const map &); int f(int map); int f(map *, int); "
                          "int f(map *, long); int f(map *, char); int f(map *, short);";
    g_assert_cmpstr(slice_of(library, "decltype(f(1)) n;"), ==,
                    "struct map {}; int f(const map &); int f(int map); int f(map *, int); "
                    "int f(map *, long); int f(map *, char); int f(map *, short); decltype(f(1)) n;");
    library = "struct map {}; int f(const map &); int f(int); int f(map *, int); "
              "int f(map *, long); int f(map *, char); int f(map *, short);";
    g_assert_cmpstr(slice_of(library, "decltype(f(1)) n;"), ==, "int f(int); decltype(f(1)) n;");
    library = "struct map {}; template <class map> int f(map); int f(const map &); int f(map *, int); "
              "int f(map *, long); int f(map *, char); int f(map *, short);";
    g_assert_nonnull(strstr(slice_of(library, "decltype(f(1)) n;"), "template <class map> int f(map);"));
}

static void a_class_keeps_all_that_shapes_it(void)
{
    g_assert_cmpstr(slice_of("struct B { B() { x(); } int idle() { return 1; } virtual void v() { x(); } "
                             "void (*hook)(int){}; int n; };",
                             "B b;"),
                    ==, "struct B { B() {} virtual void v() {} void (*hook)(int){}; int n; }; B b;");
    g_assert_cmpstr(slice_of("constexpr int two() { return 2; }", "struct A { int a[two()]; };"), ==,
                    "constexpr int two() { return 2; } struct A { int a[two()]; };");
}

static void a_label_outlasts_its_first_member(void)
{
    g_assert_cmpstr(slice_of("struct B { int a; private: int idle() { return 1; } char c; };", "B b;"), ==,
                    "struct B { int a; private: char c; }; B b;");
}

static void packing_outlasts_what_is_gone(void)
{
    g_assert_cmpstr(slice_of("struct Unused {\n#pragma pack(1)\n#pragma unroll\n};", "struct A {};"), ==,
                    "#pragma pack(1) struct A {};");
}

static void only_code_that_makes_instances_stays(void)
{
    g_assert_cmpstr(slice_of("", "template <class T> " KERNEL "k(T t) { t++; } void idle() { idle(); } "
                                 "template <class T> void go(device d) { k(T()); } void run() { go<int>(); }"),
                    ==,
                    "template <class T> " KERNEL "k(T t) {} "
                    "template <class T> void go(device d) { k(T()); } void run() { go<int>(); }");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/slice/a-library-keeps-what-is-named", a_library_keeps_what_is_named);
    g_test_add_func("/slice/a-label-outlasts-its-first-member", a_label_outlasts_its_first_member);
    g_test_add_func("/slice/an-overload-stays-unless-its-class-goes", an_overload_stays_unless_its_class_goes);
    g_test_add_func("/slice/a-class-keeps-all-that-shapes-it", a_class_keeps_all_that_shapes_it);
    g_test_add_func("/slice/packing-outlasts-what-is-gone", packing_outlasts_what_is_gone);
    g_test_add_func("/slice/only-code-that-makes-instances-stays", only_code_that_makes_instances_stays);
    return g_test_run();
}
