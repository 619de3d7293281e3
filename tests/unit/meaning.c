/* Which part of a file's meaning an edit changes. */
#include "project/meaning.h"

static GHashTable *device_words;

/* "f", "m" and "t" for the frame, the members and the templates. */
static void assert_changes(const char *before, const char *after, const char *expected)
{
    g_autoptr(Meaning) old = meaning_new(before, strlen(before), device_words);
    g_autoptr(Meaning) new = meaning_new(after, strlen(after), device_words);
    const char *actual =
        intern_format("%s%s%s", old->frame == new->frame ? "" : "f", old->members == new->members ? "" : "m",
                      old->templates == new->templates ? "" : "t");
    if (!g_str_equal(actual, expected))
        g_test_fail_printf("from '%s' to '%s' changes '%s', not '%s'", before, after, actual, expected);
}

/* The text has one %s. */
static void assert_filling(const char *text, const char *before, const char *after, const char *expected)
{
    assert_changes(intern_format(text, before), intern_format(text, after), expected);
}

static void comments_and_spacing_change_nothing(void)
{
    assert_changes("struct A { int x; };\n#define N 1\n",
                   "// new\r\nstruct A\n{\n  int x; /* x */\n};\n#define N 1 // one\n", "");
    assert_changes("struct A { int x; };", "// kabicheck: ignore\nstruct A { int x; };", "f");
    assert_changes("// kabicheck: ignore\nstruct A;", "// kabicheck: ignore\n\nstruct A;", "f");
    assert_changes("#define A(x) x\n", "#define A (x) x\n", "f");
}

static void a_body_that_only_the_device_runs_changes_nothing(void)
{
    assert_filling("__global__ void k(int *p) { %s }", "", "if (p) { *p = 1; }", "");
    assert_filling("template <int N = 2> __device__ int f(int a[2]) { %s }", "return 0;", "return N;", "");
    assert_filling("struct A { int x; __device__ int f() const { %s } };", "return 0;", "return x;", "");
    assert_filling("namespace n { extern \"C\" { __global__ void k() {\n#if A\n%s\n#endif\n} } }", "", "f();", "");
}

static void any_other_body_is_the_frame(void)
{
    static const char *const texts[] = {
        "int f() { return %s; }",
        "__host__ __device__ int f() { return %s; }",
        "BOTH int f() { return %s; }",
        "constexpr __device__ int f() { return %s; }",
        "__device__ auto f() { return %s; }",
        "__global__ void k() { child<<<1, %s>>>(); }",
        "__global__ void k() {\n#define N %s\n}",
        "__global__ void k() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n} }\nconst int n = %s;\n}",
        "void f() { run([=] __device__ (int i) { use(%s); }); }",
        "void f() { Body body = [=] __device__ (int i) { use(%s); }; }",
        "__device__ int table[] = { %s };",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_filling(texts[i], "1", "2", "f");
}

static void data_members_are_apart_from_the_rest(void)
{
    assert_filling("struct A { int x; %s };", "", "float y[3], z = 1;", "m");
    assert_filling("typedef struct { union { int x; %s } u; } A;", "", "alignas(8) char y;", "m");
    assert_filling("struct A {}; %s", "", "struct ALIGNED(16) B : A { int y; };", "m");
    assert_filling("template <class T, int N = 2> struct A { T x; %s };", "", "T y[N];", "t");
    static const char *const others[] = {
        "static const int n = 1;", "typedef int T;", "using T = int;", "enum { N };", "void f();",
        "\n#ifdef A\n#endif\n",    "FIELD(int, y);"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        const char *text = intern_format("struct A { int x; %s };", others[i]);
        g_autoptr(Meaning) old = meaning_new("struct A { int x; };", strlen("struct A { int x; };"), device_words);
        g_autoptr(Meaning) new = meaning_new(text, strlen(text), device_words);
        g_assert_cmpuint(old->frame, !=, new->frame);
    }
    assert_filling("__constant__ struct A { int x; } %s;", "a", "a[2]", "f");
}

static void a_members_name_is_told_from_what_it_uses(void)
{
    const char *text = "struct A : B { public: Vec<T, n> a, b[m]; real c : w; };";
    g_autoptr(Meaning) meaning = meaning_new(text, strlen(text), device_words);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH_VALUE (const Use, use, meaning->uses)
        if (use->is_name)
            strings_add(names, use->word, NULL);
    g_assert_cmpstr(strings_join(names, " "), ==, "public a b c");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    device_words = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(device_words, (void *)intern("__global__"), GINT_TO_POINTER(true));
    g_hash_table_insert(device_words, (void *)intern("__device__"), GINT_TO_POINTER(true));
    g_hash_table_insert(device_words, (void *)intern("BOTH"), GINT_TO_POINTER(false));
    g_test_add_func("/meaning/comments and spacing change nothing", comments_and_spacing_change_nothing);
    g_test_add_func("/meaning/a body that only the device runs changes nothing",
                    a_body_that_only_the_device_runs_changes_nothing);
    g_test_add_func("/meaning/any other body is the frame", any_other_body_is_the_frame);
    g_test_add_func("/meaning/data members are apart from the rest", data_members_are_apart_from_the_rest);
    g_test_add_func("/meaning/a member's name is told from what it uses", a_members_name_is_told_from_what_it_uses);
    return g_test_run();
}
