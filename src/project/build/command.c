#include "project/build/command.h"

#include "base/path.h"
#include "project/build/nvcc_command.h"
#include "project/build/words.h"
#include "project/openmp.h"
#include "side/c/toolchain/compiler.h"

#define MPI_WRAPPER "\\Ampi(cc|cxx|c\\+\\+|CC|icc|icx|icpc|icpx|gcc|gxx)(\\.\\w+)?\\z"
#define MICROSOFT_COMPILER "(?i)(\\A|[/\\\\])(clang-)?cl(-\\d+)?(\\.exe)?\\z"
#define NVIDIA_HPC_COMPILER "\\A(nvc|nvc\\+\\+|pgcc|pgc\\+\\+)\\z"
#define INTEL_COMPILER "\\A(icx|icpx|icc|icpc|dpcpp)\\z"

/* The first row that fits a whole word says what becomes of it. A word that no row fits stays. */
typedef struct {
    const char *from;
    const char *to;  /* with \1 for the group; NULL leaves the word out */
    bool joins_next; /* the next word is its value, and the two are looked up again as one */
} Respelling;

static const Respelling microsoft_options[] = {
    {.from = "[-/](D|U|I|FI|external:I|imsvc)", .joins_next = true},
    {.from = "[-/]D(\\w+)#(.*)", .to = "-D\\1=\\2"},
    {.from = "[-/]([DUI].+)", .to = "-\\1"},
    {.from = "[-/]FI(.+)", .to = "-include\\1"},
    {.from = "[-/](?:external:I|imsvc)(.+)", .to = "-isystem\\1"},
    {.from = "[-/]std:c\\+\\+latest", .to = "-std=c++23"},
    {.from = "[-/]std:(c[+\\d]+)", .to = "-std=\\1"},
    {.from = "[-/]Zp", .to = "-fpack-struct=1"},
    {.from = "[-/]Zp(\\d+)", .to = "-fpack-struct=\\1"},
    {.from = "[-/]J", .to = "-funsigned-char"},
    {.from = "[-/]M[DT]d", .to = "-D_DEBUG"},
    {.from = "[-/]TP", .to = "-xc++"},
    {.from = "[-/]TC", .to = "-xc"},
    {.from = "[-/]arch:AVX512", .to = "-mavx512f"},
    {.from = "[-/]arch:AVX(2?)", .to = "-mavx\\1"},
    {.from = "[-/]Fo(.+)", .to = "-o\\1"},
    {.from = ".*"},
    {0},
};

static const Respelling nvidia_hpc_options[] = {
    {.from = "-tp|--diag_\\w+", .joins_next = true},
    {.from = "-tp=?(native|host)", .to = "-march=native"},
    {.from = "-tp=?zen", .to = "-march=znver1"},
    {.from = "-tp=?zen(\\d)", .to = "-march=znver\\1"},
    {.from = "-tp=?(haswell|sandybridge|x86-64-v\\d)", .to = "-march=\\1"},
    {.from = "-tp=?(skylake|icelake|sapphirerapids)", .to = "-march=skylake-avx512"},
    {.from = "-gpu=.*?\\b(?:cc|sm_)(\\d+).*", .to = "-arch=sm_\\1"},
    {.from = "--(c\\+\\+\\d+)", .to = "-std=\\1"},
    {.from = "-mp(=.*)?", .to = "-fopenmp"},
    {.from = "-(tp|gpu|cuda|acc|stdpar|fast|target=|-diag_).*"},
    {0},
};

/* -xHost names a processor, and no language. */
static const Respelling intel_options[] = {
    {.from = "-x(?i:host)", .to = "-march=native"},
    {.from = "-x(?i:(core|common)-avx512|\\w+-avx512|cascadelake|icelake.*|sapphirerapids)",
     .to = "-march=skylake-avx512"},
    {.from = "-x(?i:core-avx2|haswell|broadwell|skylake|alderlake)", .to = "-march=haswell"},
    {.from = "-x(?i:avx|core-avx-i)", .to = "-mavx"},
    {.from = "-[fq]i?openmp", .to = "-fopenmp"},
    {.from = "-fp-model", .joins_next = true},
    {.from = "-x[A-Z].*|-x(?i:s?sse).*|-ax.*|-q.*|-fp-model.*|-ipo?|-diag-.*"},
    {0},
};

static const Respelling *row_for(const Respelling *table, const char *word, const char **whole)
{
    for (const Respelling *row = table; row->from; row++) {
        *whole = intern_format("\\A(?:%s)\\z", row->from);
        if (text_matches(word, *whole))
            return row;
    }
    return NULL;
}

static void respell(GPtrArray *words, const Respelling *table)
{
    g_autoptr(GPtrArray) given = g_ptr_array_copy(words, NULL, NULL);
    g_ptr_array_set_size(words, 0);
    for (unsigned at = 0; at < given->len; at++) {
        const char *word = given->pdata[at], *whole = NULL;
        const Respelling *row = row_for(table, word, &whole);
        if (row && row->joins_next && at + 1 < given->len) {
            word = intern_format("%s%s", word, (const char *)given->pdata[++at]);
            row = row_for(table, word, &whole);
        }
        g_autofree char *spelt = row && row->to ? g_regex_replace(pattern(whole), word, -1, 0, row->to, 0, NULL) : NULL;
        strings_add(words, row ? spelt : word, NULL);
    }
}

bool command_names_compiler(const char *program)
{
    return text_matches(path_name(program),
                        "\\A([\\w.]+-)*(cc|CC|[cg]\\+\\+|gcc|(amd)?clang(\\+\\+)?|nvcc(_wrapper)?|"
                        "hipcc)(-[\\d.]+)?\\z|" MPI_WRAPPER "|" NVIDIA_HPC_COMPILER "|" INTEL_COMPILER);
}

static void drop_launchers(GPtrArray *words)
{
    while (words->len > 1 && *(const char *)words->pdata[1] != '-' &&
           text_matches(words->pdata[0], "(\\A|/)(s?ccache|buildcache|distcc|icecc|env)\\z|\\A\\w+="))
        g_ptr_array_remove_index(words, 0);
}

/* MPICH's, Open MPI's and Intel's wrappers all answer -show with the command that they would run. False if this
 * one cannot be asked. */
static bool look_through_mpi(GPtrArray *words, const char *folder, const Trust *trust)
{
    const char *wrapper = words->pdata[0];
    const char *path = trust_installed(trust, wrapper, folder);
    g_autoptr(GPtrArray) question = g_ptr_array_new();
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    strings_add(question, path, "-show", NULL);
    const char *answer = path ? text_capture(program_answer(question, NULL), "(.+)\\s*\\z") : NULL;
    if (!answer || !words_split(shown, answer, NULL) || !shown->len || !command_names_compiler(shown->pdata[0]))
        return false;
    words->pdata[0] = shown->pdata[0];
    for (unsigned i = 1; i < shown->len; i++) {
        const char *folder_of_mpi = text_capture(shown->pdata[i], "\\A-I(.+)");
        strings_add(words, folder_of_mpi ? intern_format("-isystem%s", folder_of_mpi) : shown->pdata[i], NULL);
    }
    return true;
}

static bool has_word(const GPtrArray *words, const char *expression)
{
    FOR_EACH (const char, word, words)
        if (text_matches(word, expression))
            return true;
    return false;
}

/* Kokkos's script gives every C++ source to `nvcc -x cu`. Its CMake package puts the script in as a launcher, which a
 * database does not show: there the host compiler has nvcc's flags. */
static bool is_kokkos_wrapper(const char *name, const GPtrArray *words)
{
    if (g_str_equal(name, "nvcc_wrapper"))
        return true;
    return !strstr(name, "nvcc") && strings_contain(words, "-DKOKKOS_DEPENDENCE") && has_word(words, "\\A-arch=sm_");
}

static void take_kokkos_wrapper(PlainCommand *command, GPtrArray *words)
{
    if (!strstr(path_name(command->program), "nvcc_wrapper"))
        command->host = command->program;
    command->driver = DRIVER_NVCC;
    command->program = NULL;
    command->all_is_cuda = !g_ptr_array_remove(words, (void *)intern("--host-only"));
}

static void take_nvidia_hpc(PlainCommand *command, GPtrArray *words)
{
    command->replaced = path_name(command->program);
    command->program = NULL;
    command->driver = DRIVER_NVCC;
    command->all_is_cuda = has_word(words, "\\A-M?cuda(=|\\z)");
    respell(words, nvidia_hpc_options);
}

static void recognise(PlainCommand *command, GPtrArray *words)
{
    const char *name = path_name(command->program);
    if (text_matches(command->program, MICROSOFT_COMPILER)) {
        command->driver = DRIVER_MICROSOFT;
        command->program = NULL;
        respell(words, microsoft_options);
    } else if (text_matches(name, NVIDIA_HPC_COMPILER)) {
        take_nvidia_hpc(command, words);
    } else if (is_kokkos_wrapper(name, words)) {
        take_kokkos_wrapper(command, words);
    } else if (strstr(name, "nvcc")) {
        command->driver = DRIVER_NVCC;
    } else if (strstr(name, "hipcc")) {
        command->driver = DRIVER_HIPCC;
    } else if (text_matches(name, INTEL_COMPILER)) {
        respell(words, intel_options);
    }
}

bool command_translate(PlainCommand *command, const GPtrArray *words, const char *folder, const Trust *trust,
                       GError **error)
{
    g_autoptr(GPtrArray) given = g_ptr_array_copy((GPtrArray *)words, NULL, NULL);
    g_autoptr(GPtrArray) expanded = g_ptr_array_new();
    drop_launchers(given);
    bool is_closed = text_matches(path_name(given->pdata[0]), MPI_WRAPPER) && !look_through_mpi(given, folder, trust);
    *command = (PlainCommand){
        .program = g_ptr_array_steal_index(given, 0), .words = g_ptr_array_new(), .nvcc_flags = g_ptr_array_new()};
    if (!words_expand(expanded, given, folder, error))
        return false;
    command->offloads = openmp_translate(expanded);
    recognise(command, expanded);
    if (is_closed)
        command->program = command->host = NULL;
    if (command->driver != DRIVER_NVCC) {
        strings_extend(command->words, expanded);
        return true;
    }
    NvccCommand nvcc = {.words = command->words, .own = command->nvcc_flags, .host = command->host};
    bool translated = nvcc_translate(&nvcc, expanded, folder, error);
    command->host = nvcc.host;
    return translated;
}

void plain_command_clear(PlainCommand *command)
{
    g_clear_pointer(&command->words, g_ptr_array_unref);
    g_clear_pointer(&command->nvcc_flags, g_ptr_array_unref);
}
