/* What is read of builds without running one: shell lines, other compilers' commands, build files, and which layouts a
 * macro may decide. */
#include "base/path.h"
#include "base/scratch.h"
#include "project/build/command.h"
#include "project/build/script.h"
#include "project/build/words.h"
#include "project/build_files.h"
#include "project/dependence.h"

/* Each entry as "FOLDER FILE TARGET", one to a line. */
static const char *compiles_of(const char *lines)
{
    g_autoptr(GArray) steps = steps_new();
    g_auto(GStrv) each = g_strsplit(lines, "\n", -1);
    for (char **line = each; *line; line++)
        steps_add_line(steps, *line, "/p", false);
    g_autoptr(json_t) entries = json_array();
    steps_list_compiles(steps, entries);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        const char *target = json_string_value(json_array_get(json_object_get(entry, "targets"), 0));
        strings_add(found,
                    intern_format("%s %s %s", json_get_text(entry, "directory"), json_get_text(entry, "file"),
                                  target ? target : "-"),
                    NULL);
    }
    return strings_join(found, "\n");
}

static void compiles_are_found_in_shell_lines(void)
{
    static const char *const cases[][2] = {
        {"cd src && A=1 ccache nvcc -c 'a b.cu' 2>&1 | tee log", "/p/src /p/src/a b.cu -"},
        {"(cd x; g++ -c a.cpp); g++ -c b.cpp", "/p/x /p/x/a.cpp -\n/p /p/b.cpp -"},
        {"echo g++ -c a.cpp; rm -f a.cpp; g++ -MM a.cpp >a.d # g++ -c b.cpp", ""},
        {"nvcc a.cu -include b.cu -o app", "/p /p/a.cu /p/app"},
        {"g++ -c a.cpp\nar rcs liba.a a.o", "/p /p/a.cpp /p/liba.a"},
        {"/bin/sh ../libtool --tag=CXX --mode=compile g++ -c `test -f 'a.cc' || echo './'`a.cc", "/p /p/a.cc -"},
        {"for d in x y; do (cd $d; for f in a.cu; do nvcc -c $f -o ${f%.cu}.o; done); done; cc -c b.c",
         "/p/x /p/x/a.cu -\n/p/y /p/y/a.cu -\n/p /p/b.c -"},
        {"if true; then ./own-cc -c a.c; fi", "/p /p/a.c -"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpstr(compiles_of(cases[i][0]), ==, cases[i][1]);
}

static void commands_are_put_in_gccs_terms(void)
{
    static const char *const cases[][2] = {
        {"cl.exe /nologo /D A /DB#2 -Iinc /FIfirst.h /Zp2 /std:c++17 /c a.cpp",
         "-DA -DB=2 -Iinc -includefirst.h -fpack-struct=2 -std=c++17"},
        {"icpx -xHost -axCORE-AVX512 -qopt-report -fp-model precise -x c++", "-march=native -x c++"},
        {"nvc++ -cuda -gpu=managed,cc80 -tp zen3 -fast", "--offload-arch=sm_80 -march=znver3"},
        {"nvcc -O 3 -m 64 -ftemplate-depth 900 -L lib -Werror all-warnings", "-O3 -ftemplate-depth=900"},
        {"nvcc_wrapper -Werror -DA -O a.cpp", "-Werror -D A -O a.cpp"},
    };
    g_autoptr(GPtrArray) checkouts = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GPtrArray) words = g_ptr_array_new();
        g_auto(PlainCommand) command = {0};
        g_assert_true(words_split(words, cases[i][0], NULL));
        g_assert_true(command_translate(&command, words, "/p", &(Trust){.checkouts = checkouts}, NULL));
        g_assert_cmpstr(strings_join(command.words, " "), ==, cases[i][1]);
    }
}

static void build_files_mention_macros(void)
{
    static const char *const cases[][3] = {
        {"Makefile", "# -DNO\nifeq ($(GPU), 1)\nF += -DA -D B=2\nendif\nG = -UC --no-DD", "A:GPU=1 B:GPU=1 C"},
        {"Makefile", "DEFS = A B=1\nF = $(addprefix -D,$(DEFS))", "A B"},
        {"CMakeLists.txt",
         "if(USE_CUDA)\nadd_definitions(-DA)\nendif()\nadd_compile_definitions(B=${VALUE} ${MORE})\n"
         "list(APPEND MORE C)",
         "A:-DUSE_CUDA=ON B C"},
        {"CMakeLists.txt", "target_compile_definitions(app PRIVATE A)", "A"},
        {"CMakeLists.txt", "add_compile_definitions(A=\"${TOP}/data/my files\" B=src/size.h \"C=1;D\" \"E=\" F \"G\")",
         "A B C D E F G"},
        {"CMakeLists.txt", "set(MORE A=\\\"lib/data\\\" B)\nadd_compile_definitions(\"${MORE}\")", "A B"},
        {"BUILD", "defines = [\"A=\",\"B=lib/data\", \"C\"]", "A B C"},
        {"setup.py", "define_macros=[('A', None), ('B', 'data'), ('C', '1')]", "A B C"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GArray) macros = g_array_new(false, false, sizeof(BuildMacro));
        g_autoptr(GPtrArray) found = g_ptr_array_new();
        build_file_macros(cases[i][0], cases[i][1], macros);
        FOR_EACH_VALUE (const BuildMacro, macro, macros)
            strings_add(found, macro->option ? intern_format("%s:%s", macro->name, macro->option) : macro->name, NULL);
        g_assert_cmpstr(strings_join(found, " "), ==, cases[i][2]);
    }
}

static void a_layout_depends_on_a_macro_or_does_not(void)
{
    static const struct {
        const char *text;
        bool depends;
    } cases[] = {
        {"struct S { int a[M]; };", true},
        {"struct S { int a;\n#ifdef M\nint b;\n#endif\n};", true},
        {"#ifdef M\ntypedef double real;\n#else\ntypedef float real;\n#endif\nstruct T { real r; };\nstruct S { T t; "
         "};",
         true},
        {"#ifdef M\n#define N\n#endif\n#if defined(N)\n#define SIZE 2\n#endif\nstruct S { int a[SIZE]; };", true},
        {"#ifdef M\n#pragma pack(1)\n#endif\nstruct S { char c; int a; };", true},
        {"#ifdef M\nstruct S { int a; };\n#endif\n#ifndef M\nstruct S { long a; };\n#endif", true},
        {"constexpr int n = M;\nenum { K = n };\nstruct S { int a[K]; };", true},
        {"struct S {\n#if M\nvirtual void f();\n#endif\n};", true},
        {"__global__ void S(int a\n#ifdef M\n, int b\n#endif\n) {}", true},
        {"#ifdef M\nstruct S { int a; };\n#endif", false},
        {"struct S { int a; int f() { return M; }\n#ifdef M\nvoid g();\n#endif\n};", false},
        {"#ifdef M\n#define API __declspec(dllexport)\n#else\n#define API\n#endif\nstruct API S { int a; };", false},
        {"__global__ void __launch_bounds__(M) S(int a) { a = M; }", false},
        {"int count = M;\nstruct S { int count; };", false},
    };
    const char *folder = scratch_folder(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GPtrArray) files = g_ptr_array_new();
        strings_add(files, scratch_write(folder, intern_format("%zu.h", i), cases[i].text, NULL), NULL);
        g_autoptr(Dependence) dependence = dependence_new();
        dependence_add_macro(dependence, "M", false);
        dependence_trace(dependence, files);
        if ((dependence_of(dependence, "S") != NULL) != cases[i].depends)
            g_test_fail_printf("wrong for: %s", cases[i].text);
    }
    scratch_remove();
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/builds/compiles-are-found-in-shell-lines", compiles_are_found_in_shell_lines);
    g_test_add_func("/builds/commands-are-put-in-gccs-terms", commands_are_put_in_gccs_terms);
    g_test_add_func("/builds/build-files-mention-macros", build_files_mention_macros);
    g_test_add_func("/builds/a-layout-depends-on-a-macro-or-does-not", a_layout_depends_on_a_macro_or_does_not);
    return g_test_run();
}
