/* The table of flags, nvcc's command line in GCC's terms, and what a repository may ask for. */
#include "side/flags.h"

#include "project/build/nvcc_command.h"
#include "project/build/words.h"
#include "project/compilation.h"

static GPtrArray *words_of(const char *line)
{
    GPtrArray *words = g_ptr_array_new();
    g_assert_true(words_split(words, line, NULL));
    return words;
}

static const char *in_one_form(const char *line)
{
    g_autoptr(GPtrArray) words = words_of(line);
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    g_autoptr(GError) error = NULL;
    return flags_add(flags, words, "/no-such-base", &error) ? strings_join(flags, " ") : intern(error->message);
}

static void spellings_come_to_one_form(void)
{
    g_assert_cmpstr(in_one_form("-I a -Ib -isystem /c -D X=1 -U Y"), ==,
                    "-I/no-such-base/a -I/no-such-base/b -isystem/c -DX=1 -UY");
    g_assert_cmpstr(in_one_form("--define-macro X --define-macro=Y=2 --include-directory=/a --std c++17 -std=c11"), ==,
                    "-DX -DY=2 -I/a -std=c++17 -std=c11");
    g_assert_cmpstr(in_one_form("-target arm-none -isysroot /s -isysroot/t -include found-by-search.h"), ==,
                    "--target=arm-none --sysroot=/s --sysroot=/t -includefound-by-search.h");
    g_assert_cmpstr(in_one_form("-Xclang -O2 -Xcompiler=-fPIC -mllvm -g -include-pch a.pch"), ==,
                    "-Xclang -O2 -Xcompiler=-fPIC -mllvm -g -include-pch a.pch");
    g_assert_cmpstr(in_one_form("-O2 -I"), ==, "'-I' needs a value");
}

static void flags_for_output_are_left_out(void)
{
    g_assert_cmpstr(in_one_form("-c -o a.o -MD -MF a.d -MT a.o -g3 -Wall -Wl,-z,now -flto=auto -fno-lto -lm -L lib"),
                    ==, "");
    g_assert_cmpstr(in_one_form("-gencode=x -gcc-toolchain -Wp,-DA"), ==, "-gencode=x -gcc-toolchain -Wp,-DA");
}

static void what_bears_on_layout(void)
{
    g_autoptr(GPtrArray) preprocessing = words_of("-I/a -isystem/a -iquote/a -idirafter/a -includea.h -DA=1 -UA");
    g_autoptr(GPtrArray) harmless = words_of("-O2 -Os -fPIC -fno-pie -pthread -fopenmp -fno-omit-frame-pointer");
    g_autoptr(GPtrArray) bearing = words_of("-fshort-enums -fpack-struct=2 -m32 -mavx -mno-ms-bitfields -std=c++11 "
                                            "--target=arm-none -Xclang -fsomething-new -include-pch");
    FOR_EACH (const char, flag, preprocessing)
        g_assert_true(!flag_may_change_layout(flag));
    FOR_EACH (const char, flag, harmless)
        g_assert_true(!flag_may_change_layout(flag));
    FOR_EACH (const char, flag, bearing)
        g_assert_true(flag_may_change_layout(flag));
}

static void odd_words_are_sorted_safely(void)
{
    g_autofree char *endless = g_strnfill(5000, 'f');
    endless[0] = '-';
    const char *const words[] = {"", "-", "--", "-=", "-fno-", "-fno-=", "a.cpp", endless};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        g_assert_cmpuint(flag_sort(words[i]).name_length, <=, strlen(words[i]));
        g_assert_false(flag_is(words[i], FLAG_ALLOWED));
    }
}

/* "GCC's words | nvcc's own | the host compiler" */
static const char *translated(const char *line)
{
    g_autoptr(GPtrArray) words = words_of(line);
    g_autoptr(GPtrArray) plain = g_ptr_array_new();
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    NvccCommand command = {.words = plain, .own = own};
    g_assert_true(nvcc_translate(&command, words, "/", NULL));
    return intern_format("%s | %s | %s", strings_join(plain, " "), strings_join(own, " "),
                         command.host ? command.host : "");
}

static void nvcc_flags_become_gcc_flags(void)
{
    g_assert_cmpstr(translated("-I/a,/b --include-path=/c -DX=1,Y '-DZ=a\\,b' --std c++17 --pre-include p.h"), ==,
                    "-I /a -I /b -I /c -D X=1 -D Y -D Z=a,b -std=c++17 -include p.h |  | ");
    g_assert_cmpstr(translated("-Xcompiler -fPIC,-m32 --compiler-options='-O2 -mavx' -ccbin g++-12 -dc"), ==,
                    "-fPIC -m32 -O2 -mavx | -rdc=true | g++-12");
    g_assert_cmpstr(translated("-arch sm_80 -gencode arch=compute_90a,code=sm_90a -code sm_86 -arch=all"), ==,
                    "--offload-arch=sm_80 --offload-arch=sm_90a --offload-arch=all |  | ");
    g_assert_cmpstr(translated("-t4 --threads 2 -lineinfo -Xptxas -v -Xcudafe --diag_suppress=1 -Xcicc -O0 a.cu"), ==,
                    "-Xcicc -O0 a.cu |  | ");
    g_assert_cmpstr(translated("-G --expt-extended-lambda -relaxed-constexpr"), ==,
                    " | -D__CUDACC_DEBUG__ --extended-lambda --expt-relaxed-constexpr | ");
}

/* "allowed | refused" */
static const char *vetted(const char *line)
{
    g_autoptr(GPtrArray) words = words_of(line);
    g_autoptr(GPtrArray) checkouts = words_of("/no-such-checkout");
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    g_autoptr(GPtrArray) refused = g_ptr_array_new();
    g_assert_true(trust_flags(&(Trust){checkouts, NULL}, words, "/no-such-checkout", flags, refused, NULL));
    return intern_format("%s | %s", strings_join(flags, " "), strings_join(refused, ", "));
}

static void a_repository_gives_layout_flags(void)
{
    g_assert_cmpstr(vetted("-fno-rtti -fpack-struct=4 -march=armv8+sve -Xarch_device -DA --sysroot /opt/root"), ==,
                    "-fno-rtti -fpack-struct=4 -march=armv8+sve -Xarch_device -DA --sysroot=/opt/root | ");
    g_assert_cmpstr(vetted("-Wp,-MD,a.d,-DA -Xpreprocessor -DB -Xclang -include -Xclang pch.h"), ==,
                    "-DA -DB -includepch.h | ");
    g_assert_cmpstr(vetted("-fstack-protector -fsanitize=undefined -Xlinker -z --param a=1 -mllvm -amdgpu-x=1 "
                           "-Xclang -fno-pch-timestamp -Xcuda-ptxas -O3"),
                    ==, " | ");
}

static void a_repository_loads_and_runs_nothing(void)
{
    const char *const refused[] = {"-fplugin=a.so",
                                   "-Xclang -load",
                                   "-Btools",
                                   "-B tools",
                                   "-specs=a",
                                   "-wrapper a",
                                   "--config a",
                                   "-fpass-plugin=a.so",
                                   "--sysroot=tools",
                                   "-D@a",
                                   "--cuda-path=/no-such-checkout/cuda",
                                   "-Xarch_host -B.",
                                   "-march=a,-fplugin",
                                   "-O2,-B.",
                                   "-std=c++17,-B.",
                                   "-cl-a=@b",
                                   "-module-dependency-dir"};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        g_assert_cmpstr(vetted(refused[i]), ==, intern_format(" | %s", refused[i]));
    /* These are left out too, and cannot bear on layout. */
    g_assert_cmpstr(vetted("-mllvm -load=a -fdump-tree-all=a -fsanitize-ignorelist=a -s"), ==, " | ");
}

static void a_compiler_runs_by_its_name_and_place(void)
{
    g_autoptr(GPtrArray) elsewhere = words_of("/no-such-checkout");
    g_autoptr(GPtrArray) everything = words_of("/usr /bin");
    g_autoptr(GPtrArray) any_shell = words_of("*/sh");
    const char *why = NULL;
    g_assert_nonnull(trust_compiler(&(Trust){elsewhere, NULL}, "/usr/bin/gcc", "/", &why));
    g_assert_null(trust_compiler(&(Trust){everything, NULL}, "/usr/bin/gcc", "/", &why));
    g_assert_null(trust_compiler(&(Trust){elsewhere, NULL}, "/bin/sh", "/", &why));
    g_assert_null(trust_compiler(&(Trust){elsewhere, NULL}, "no-such-g++", "/", &why));
    g_assert_nonnull(trust_compiler(&(Trust){everything, any_shell}, "/bin/sh", "/", &why));
}

static void an_sdk_may_not_hold_the_checkout(void)
{
    g_autoptr(GPtrArray) checkouts = words_of("/no-such-home/llvm");
    g_assert_true(trust_holds_checkout(&(Trust){checkouts, NULL}, "/no-such-home"));
    g_assert_false(trust_holds_checkout(&(Trust){checkouts, NULL}, "/no-such-home/rocm"));
}

static void flags_are_found_by_their_traits(void)
{
    g_autoptr(GPtrArray) flags = words_of("-O2 -includea.h -imacrosb.h -stdlib=libc++ -O0");
    g_assert_cmpstr(flags_find(flags, FLAG_OPTIMISES), ==, "-O0");
    g_assert_cmpstr(flags_find(flags, FLAG_CHOOSES_LIBRARY), ==, "-stdlib=libc++");
    g_assert_null(flags_find(flags, FLAG_DEVICE_DEBUG));
    g_assert_cmpstr(flag_included_file("-includea.h"), ==, "a.h");
    g_assert_null(flag_included_file("-imacrosb.h"));
    g_assert_null(flag_included_file("-include-pch"));
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    g_test_add_func("/flags/spellings-come-to-one-form", spellings_come_to_one_form);
    g_test_add_func("/flags/flags-for-output-are-left-out", flags_for_output_are_left_out);
    g_test_add_func("/flags/what-bears-on-layout", what_bears_on_layout);
    g_test_add_func("/flags/odd-words-are-sorted-safely", odd_words_are_sorted_safely);
    g_test_add_func("/flags/nvcc-flags-become-gcc-flags", nvcc_flags_become_gcc_flags);
    g_test_add_func("/trust/a-repository-gives-layout-flags", a_repository_gives_layout_flags);
    g_test_add_func("/trust/a-repository-loads-and-runs-nothing", a_repository_loads_and_runs_nothing);
    g_test_add_func("/trust/a-compiler-runs-by-its-name-and-place", a_compiler_runs_by_its_name_and_place);
    g_test_add_func("/trust/an-sdk-may-not-hold-the-checkout", an_sdk_may_not_hold_the_checkout);
    g_test_add_func("/flags/flags-are-found-by-their-traits", flags_are_found_by_their_traits);
    return g_test_run();
}
