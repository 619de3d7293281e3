#include "link/program_text.h"

#include "base/path.h"

#define CHOICE(a, b) CHOICE_START a CHOICE_OR b CHOICE_END

/* `words` are divided by spaces. The versions stay for the test. */
static GPtrArray *versions_of(Program program, const char *kernel, const char *words)
{
    static GHashTable *made;
    made = made ? made : versions_new();
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    text_capture_all(words, "(\\S+)", list);
    return program_versions((Surroundings){.host = path_real("main.c"), .versions = made}, &program, kernel, list);
}

static const Version *only_version(Program program)
{
    g_autoptr(GPtrArray) versions = versions_of(program, "fill", "");
    g_assert_cmpuint(versions->len, ==, 1);
    return versions->pdata[0];
}

static void options_are_read_in_each_spelling(void)
{
    const Version *version = only_version((Program){
        .options =
            "-D A=1 --define-macro B --undefine-macro=C -cl-mad-enable --std c++17 -arch compute_80 -fplugin=x"});
    g_assert_cmpstr(strings_join(version->flags, " "), ==, "-DA=1 -DB -UC -std=c++17");
    g_assert_cmpstr(version->architecture, ==, "sm_80");
    g_assert_cmpuint(version->open_macros->len, ==, 0);
}

static void the_arm_that_leaves_out_least_is_taken(void)
{
    Program program = {
        .text = CHOICE(CHOICE("int b;", CHOICE("int c;", "int d;")), "int a; int b;") "kernel void fill() {}"};
    g_assert_cmpstr(only_version(program)->text, ==, "int a; int b;kernel void fill() {}\n");
}

static void a_hole_opens_only_what_it_may_define(void)
{
    const struct {
        Program program;
        const char *open;
    } cases[] = {
        {{.options = "-DN=" HOLE " -DM=2"}, "N"},
        {{.options = "-DUSE_" HOLE}, "USE_*"},
        {{.options = "-DM=2" HOLE}, "*"},
        {{.options = "-cl-std=CL" HOLE}, ""},
        {{.text = HOLE "kernel void fill() {}"}, "*"},
        {{.text = "#define ROUTINE_" HOLE "\nkernel void fill() {}"}, "ROUTINE_*"},
        {{.text = "kernel void fill() {\n" HOLE "\n}" HOLE}, ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpstr(strings_join(only_version(cases[i].program)->open_macros, " "), ==, cases[i].open);
}

static void a_flag_of_the_user_settles_an_open_macro(void)
{
    const Version *version = only_version((Program){.options = HOLE});
    const Node macros = {NODE_MACROS, .text = "real WIDE __IMAGE_SUPPORT__", .key = "__IMAGE_SUPPORT__ WIDE"};
    g_autoptr(GPtrArray) given = g_ptr_array_new();
    g_assert_cmpstr(version_open_macro(version, given, &macros), ==, "WIDE");
    strings_add(given, "-UWIDE", NULL);
    g_assert_null(version_open_macro(version, given, &macros));
}

static void only_choices_about_the_parameters_make_versions(void)
{
    Program program = {.text = CHOICE("", "#define FAST 1\n") "#define WIDTH " CHOICE("4", "8") "\n" CHOICE(
                           "kernel void clear(int first, int second) {}", "kernel void fill() {}")};
    g_autoptr(GPtrArray) versions = versions_of(program, "fill", "WIDTH");
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    FOR_EACH (const Version, version, versions)
        strings_add(texts, version->text, NULL);
    strings_sort(texts);
    g_assert_cmpstr(strings_join(texts, ""), ==,
                    "#define FAST 1\n#define WIDTH 4\nkernel void fill() {}\n"
                    "#define FAST 1\n#define WIDTH 8\nkernel void fill() {}\n");
}

static void too_many_versions_leave_their_macros_open(void)
{
    Program program = {.options = CHOICE("", "-DA ") CHOICE("", "-DB ") CHOICE("", "-DC ") CHOICE("", "-DD ")};
    g_autoptr(GPtrArray) versions = versions_of(program, "fill", "A B C D E");
    g_assert_cmpuint(versions->len, ==, 1);
    g_assert_cmpstr(strings_join(((const Version *)versions->pdata[0])->open_macros, " "), ==, "A B C D");
}

static void no_file_outside_the_project_is_read(void)
{
    Surroundings around = {.host = path_real("main.c")};
    g_assert_null(program_find_file(around, "/etc/passwd"));
    g_assert_null(program_find_file(around, "../../../../../../../../../../../../etc/passwd"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/program-text/options-are-read-in-each-spelling", options_are_read_in_each_spelling);
    g_test_add_func("/program-text/the-arm-that-leaves-out-least-is-taken", the_arm_that_leaves_out_least_is_taken);
    g_test_add_func("/program-text/a-hole-opens-only-what-it-may-define", a_hole_opens_only_what_it_may_define);
    g_test_add_func("/program-text/a-flag-of-the-user-settles-an-open-macro", a_flag_of_the_user_settles_an_open_macro);
    g_test_add_func("/program-text/only-choices-about-the-parameters-make-versions",
                    only_choices_about_the_parameters_make_versions);
    g_test_add_func("/program-text/too-many-versions-leave-their-macros-open",
                    too_many_versions_leave_their_macros_open);
    g_test_add_func("/program-text/no-file-outside-the-project-is-read", no_file_outside_the_project_is_read);
    return g_test_run();
}
