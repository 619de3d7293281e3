/* Cutting C++ into the statements at namespace scope. */
#include "text/statements.h"

/* Each statement as its kind's letter and its names: "T:A F:run". */
static void assert_cut(const char *text, const char *expected)
{
    g_autoptr(Statements) all = statements_cut(text, strlen(text));
    g_autoptr(GString) actual = g_string_new("");
    FOR_EACH_VALUE (const Statement, statement, all->statements) {
        g_string_append_printf(actual, "%s%c", actual->len ? " " : "", "TFWUO"[statement->kind]);
        for (unsigned i = 0; i < statement->name_count; i++)
            g_string_append_printf(actual, ":%s", token_text(statement_name(all, statement, i)));
    }
    g_assert_cmpstr(actual->str, ==, expected);
}

static void types_declare_their_names(void)
{
    assert_cut("struct A { int x; }; typedef struct { int y; } B, *C;", "T:A T:B:C");
    assert_cut("struct alignas(16) A final : Base<int, 2> { void f() {} };", "T:A");
    assert_cut("enum Mode { FAST = 1, SLOW }; enum class Kind : char { One };", "T:Mode:FAST:SLOW T:Kind");
    assert_cut("template <class T> using A = B<T, float>; const int n = C<1, m>::v, o = 2;", "O:A O:n:o");
    assert_cut("struct A; using B = A; typedef void (*Callback)(char *text);", "W:A O:B O:Callback");
}

static void a_function_ends_with_its_body(void)
{
    assert_cut("int f(int a) { if (a) { return 1; } return 2; } int g(); const int N = f(1);", "F:f F:g O:N");
    assert_cut("struct A make() { return {}; } A::A() : x{1}, y(2) {} int last;", "F:make F:A O:last");
    assert_cut("template <class T = int> __global__ void __launch_bounds__(64) run(T t) {}", "F:run");
}

static void namespaces_and_linkage_are_entered(void)
{
    const char *text = "namespace a { extern \"C\" { struct A {}; } } using namespace a; struct B {};";
    assert_cut(text, "T:A U:a T:B");
    g_autoptr(Statements) all = statements_cut(text, strlen(text));
    g_assert_cmpstr(g_array_index(all->statements, Statement, 0).scope->outer->name, ==, "a");
    g_assert_null(g_array_index(all->statements, Statement, 2).scope);
}

static void only_some_functions_can_bear_on_a_type(void)
{
    const char *text = "constexpr int a() { return 1; } auto b() { return 1; } int c(int x) { auto y = x; return y; }";
    g_autoptr(Statements) all = statements_cut(text, strlen(text));
    g_assert_true(g_array_index(all->statements, Statement, 0).evaluable);
    g_assert_true(g_array_index(all->statements, Statement, 1).evaluable);
    g_assert_false(g_array_index(all->statements, Statement, 2).evaluable);
}

static void literals_comments_and_directives_hide_nothing(void)
{
    assert_cut("const char *s = R\"(} struct X {)\"; // {\n#define OPEN {\nstruct A {};", "O:s T:A");
    assert_cut("} struct A {", "T:A");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/statements/types declare their names", types_declare_their_names);
    g_test_add_func("/statements/a function ends with its body", a_function_ends_with_its_body);
    g_test_add_func("/statements/namespaces and linkage are entered", namespaces_and_linkage_are_entered);
    g_test_add_func("/statements/only some functions can bear on a type", only_some_functions_can_bear_on_a_type);
    g_test_add_func("/statements/literals, comments and directives hide nothing",
                    literals_comments_and_directives_hide_nothing);
    return g_test_run();
}
