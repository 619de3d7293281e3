#include "text/edited_names.h"

/* Each text has "@" where the edit puts the first filling before, and the second after. */
typedef struct {
    const char *text, *before, *after, *names;
} Sample;

static const char *filled(const char *text, const char *filling)
{
    const char *hole = strchr(text, '@');
    return intern_format("%.*s%s%s", (int)(hole - text), text, filling, hole + 1);
}

static void assert_names(const Sample *sample)
{
    static const char *const definitions[] = {"API __attribute__((visibility(\"default\")))",
                                              "tight(n) pragma(pack(n))", "pragma(text) _Pragma(#text)",
                                              "open_class struct Outer {"};
    g_autoptr(GHashTable) macros = table_of_lists();
    for (size_t i = 0; i < G_N_ELEMENTS(definitions); i++)
        table_add_under(macros, text_capture(definitions[i], "\\A(\\w+)"), definitions[i]);
    g_test_message("%s", sample->text);
    g_autoptr(GPtrArray) names =
        edited_names(filled(sample->text, sample->before), filled(sample->text, sample->after), macros);
    g_assert_cmpstr(names ? strings_join(names, " ") : NULL, ==, sample->names);
}

static void names_are_followed_through_the_header(void)
{
    static const Sample samples[] = {
        {"struct A { @ };\nstruct B { A a; };\nstruct C { int c; };", "int a;", "long a;", "A B"},
        {"struct A { int a; };\n@\nstruct B {};", "", "/* Why. */\r\n", ""},
        {"struct A {\n@\n};\ntypedef A *Link;\nAPI Link make();", "", "#ifdef T\nint t;\n#endif", "A Link make"},
        {"namespace n {\n@\n}", "struct Old {};", "#if T\nstruct New {};\n#endif", "New Old"},
        {"enum E { one@ };\nconstexpr int n = one;\nstruct A { int a[n]; };", "", " = 2", "A E n one"},
        {"struct A { @ };\nstatic_assert(sizeof(A), \"\");\nA operator+(A, A);", "", "int a;", "A"},
        {"struct A { void f(); };\ninline void A::f() { @ }", "", "\n#pragma unroll\nfor (;;);", "A f"},
        {"#if @\nstruct A {};\n#else\nstruct B {};\n#endif\nstruct C {};", "1", "0", "A B"},
        {"#ifdef __cplusplus\nextern \"C\" {\n#endif\ntypedef struct { @ } A;\n#ifdef __cplusplus\n}\n#endif", "",
         "int a;", "A"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++)
        assert_names(&samples[i]);
}

static void there_is_no_answer_where_code_may_depend_on_an_edit_without_its_names(void)
{
    static const Sample samples[] = {
        {"#define N @\n", "1", "2", NULL},
        {"#define N@(x) x\n", "", " ", NULL},
        {"#if @\n#pragma pack(1)\n#endif\n", "0", "1", NULL},
        {"@\n", "namespace n {\n}\n#include \"a.h\"", "namespace n {\n#include \"a.h\"\n}", NULL},
        {"@", "struct A {};\nstruct B {};", "struct B {};\nstruct A {};", NULL},
        {"struct A { @ };\n#define ALIAS A\n", "", "int a;", NULL},
        {"struct A { @ };\nDECLARE_PAIR(Both, A);", "", "int a;", NULL},
        {"struct A { @ };", "", "tight(1)", NULL},
        {"open_class int a; @ b; };", "int", "long", NULL},
        {"struct A { @ };\nA member;", "", "int a;", NULL},
        {"struct A { @ };\nextern A (*make)(int);", "", "int a;", NULL},
        {"@ void f();", "", "virtual", NULL},
        {"union { @ };", "int a;", "long a;", NULL},
        {"template <> struct Traits<int> { @ };", "", "int a;", NULL},
        {"static_assert(@);", "1", "sizeof(long) == 8", NULL},
        {"@", "", "using namespace wide;", NULL},
        {"#if T\nstruct A : B {\n#else\nstruct A {\n#endif\n};\nstruct C { @ };", "", "int c;", NULL},
        {"struct\n#if T\nA\n#else\nB\n#endif\n{ @ };", "", "int c;", NULL},
        {"@\nstruct A {};", "// kabicheck: ignore size -- why", "", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++)
        assert_names(&samples[i]);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/edited-names/followed", names_are_followed_through_the_header);
    g_test_add_func("/edited-names/no-answer", there_is_no_answer_where_code_may_depend_on_an_edit_without_its_names);
    return g_test_run();
}
