#include "text/edit.h"
#include "base/path.h"

#include <glib/gstdio.h>

static const char header[] = "#define KERNEL __global__\n"
                             "#define BOTH __host__ __device__\n"
                             "#define JOIN(a, b) a##b\n"
                             "#define HERE(name) JOIN(name, __LINE__)\n"
                             "#define PAD char HERE(pad)\n"
                             "struct Params { int n; };\n"
                             "template <class T> KERNEL void each(T) {}\n";

static Edit *compare_for(Harmless harmless, const char *before, const char *after)
{
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    g_assert_true(g_file_set_contents(path, header, -1, NULL));
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    strings_add(files, path_real(path), NULL);
    g_autoptr(Vocabulary) vocabulary = vocabulary_new(files);
    Edit *edit = edit_compare(before, after, vocabulary, harmless);
    g_unlink(path);
    return edit;
}

static Edit *compare(const char *before, const char *after)
{
    return compare_for(HARMLESS_DEVICE_BODIES, before, after);
}

static void a_body_counts_where_only_comments_are_harmless(void)
{
    const char *before = "KERNEL void k(int *p) { *p = 1; }";
    g_autoptr(Edit) comment = compare_for(HARMLESS_COMMENTS, before, "KERNEL void k(int *p) { /* One. */ *p = 1; }");
    g_assert_nonnull(comment);
    g_assert_null(compare_for(HARMLESS_COMMENTS, before, "KERNEL void k(int *p) { *p = 2; }"));
}

static void harmless_edits_are_told(void)
{
    static const char *const pairs[][2] = {
        {"struct A { int a; };", "// New.\nstruct A {  int a; /* why */ };\r\n"},
        {"__global__ void k(int *p) { *p = 1; }", "__global__ void k(int *p) {\n#pragma unroll\nfor (;;) p++;\n}"},
        {"KERNEL void k() { Params a; }", "KERNEL void k() { Params a, b; }"},
        {"struct A {\n__device__ int f() { return 1; }\n};", "struct A {\n__device__ int f() { return 2; }\n};"},
        {"void f() { int a = __LINE__; }", "\nvoid f() { int a = __LINE__; }"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autoptr(Edit) edit = compare(pairs[i][0], pairs[i][1]);
        if (!edit)
            g_test_fail_printf("taken to count: %s", pairs[i][1]);
    }
}

static void any_other_edit_counts(void)
{
    static const char *const pairs[][2] = {
        {"struct A { int a; };", "struct A { long a; };"},
        {"struct A { int a; };", "struct A { int a; }; int b;"},
        {"struct A { int a; int b; };", "struct A { int a;\nint b; };"},
        {"#define A(x) x", "#define A (x) x"},
        {"#define A 1 \\\nint b;", "#define A 1\nint b;"},
        {"struct A { PAD; };", "\nstruct A { PAD; };"},
        {"// kabicheck: launch k\nstruct A {};", "// kabicheck: launch k\n\nstruct A {};"},
        {"struct A {};", "// kabicheck: launch k\nstruct A {};"},
        {"void f() { g(1); }", "void f() { g(2); }"},
        {"BOTH void f() { g(1); }", "BOTH void f() { g(2); }"},
        {"__device__ constexpr int f() { return 1; }", "__device__ constexpr int f() { return 2; }"},
        {"__device__ auto f() { return 1; }", "__device__ auto f() { return 1.0; }"},
        {"KERNEL void k(void *p) {}", "KERNEL void k(void *p) { ((Params *)p)->n++; }"},
        {"KERNEL void k(void **p) {}", "KERNEL void k(void **p) { *p = each<int>; }"},
        {"KERNEL void k() { a<<<1, 1>>>(1); }", "KERNEL void k() { a<<<1, 1>>>(1.0); }"},
        {"KERNEL void k() {\n}", "KERNEL void k() {\n#define N 2\n}"},
        {"KERNEL void k() {\n}", "KERNEL void k() {\n#pragma pack(1)\n}"},
        {"#line 9\nint a;", "\n#line 9\nint a;"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autoptr(Edit) edit = compare(pairs[i][0], pairs[i][1]);
        if (edit)
            g_test_fail_printf("taken for harmless: %s", pairs[i][1]);
    }
}

static void assert_moves(const Edit *edit, unsigned line, unsigned column, const char *place)
{
    g_assert_cmpstr(edit_move(edit, &line, &column) ? intern_format("%u:%u", line, column) : "gone", ==, place);
}

static void places_move_with_their_tokens(void)
{
    g_autoptr(Edit) edit = compare("int a;\nKERNEL void k() {\n  f();\n}\nint b;\n",
                                   "// One.\nint /**/ a;\nKERNEL void k() {\n  f();\n  g();\n}\nint b;\n");
    assert_moves(edit, 1, 5, "2:10");
    assert_moves(edit, 2, 0, "3:0");
    assert_moves(edit, 3, 3, "gone");
    assert_moves(edit, 3, 0, "gone");
    assert_moves(edit, 5, 0, "7:0");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/edit/comments alone", a_body_counts_where_only_comments_are_harmless);
    g_test_add_func("/edit/harmless-edits-are-told", harmless_edits_are_told);
    g_test_add_func("/edit/any-other-edit-counts", any_other_edit_counts);
    g_test_add_func("/edit/places-move-with-their-tokens", places_move_with_their_tokens);
    return g_test_run();
}
