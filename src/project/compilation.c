#include "project/compilation.h"

#include "base/path.h"
#include "jobs/store.h"
#include "project/nvcc_command.h"
#include "project/words.h"
#include "side/flags.h"

Compilation *compilation_new(const char *file)
{
    Compilation *compilation = g_new(Compilation, 1);
    *compilation = (Compilation){.file = file,
                                 .flags = g_ptr_array_new(),
                                 .nvcc_flags = g_ptr_array_new(),
                                 .architectures = g_ptr_array_new(),
                                 .warnings = g_ptr_array_new(),
                                 .given = g_ptr_array_new()};
    return compilation;
}

void compilation_free(Compilation *compilation)
{
    g_ptr_array_unref(compilation->flags);
    g_ptr_array_unref(compilation->nvcc_flags);
    g_ptr_array_unref(compilation->architectures);
    g_ptr_array_unref(compilation->warnings);
    g_ptr_array_unref(compilation->given);
    g_free(compilation);
}

/* What the words of a command say besides its flags. */
typedef struct {
    const char *driver;   /* the compiler's name */
    const char *language; /* the value of -x, or NULL */
    bool sycl;
} Mode;

static unsigned language_of(const Compilation *compilation, Mode mode)
{
    const char *file = compilation->file, *said = mode.language ? mode.language : strrchr(file, '.');
    bool hipcc = strstr(mode.driver, "hipcc") != NULL;
    if (text_matches(said, "\\A\\.?hip\\z") || (hipcc && text_matches(said, "\\A\\.(cu|cpp|cc|cxx)\\z")))
        return LANGUAGE_BIT(LANGUAGE_HIP);
    if (text_matches(said, "\\A\\.?cu(da)?\\z"))
        return LANGUAGE_BIT(LANGUAGE_CUDA);
    if (text_matches(said, "\\A\\.?cl\\z"))
        return LANGUAGE_BIT(LANGUAGE_OPENCL);
    if (text_matches(said, "\\A\\.?c\\z") && (mode.language || !strstr(mode.driver, "++")))
        return LANGUAGE_BIT(LANGUAGE_C);
    if (text_matches(said, "\\A\\.?(c|cc|cpp|cxx|c\\+\\+|C)\\z"))
        return LANGUAGE_BIT(mode.sycl ? LANGUAGE_SYCL : LANGUAGE_CXX);
    return 0;
}

/* CMake and Meson keep a target's objects in a folder of its name. */
static const char *target_of(const char *output)
{
    return text_capture(output, "([^/]+)\\.(?:dir|p)/");
}

/* Leaves the flags in `rest`. */
static void take_mode(Compilation *compilation, const GPtrArray *words, Mode *mode, GPtrArray *rest)
{
    for (unsigned i = 0; i < words->len; i++) {
        const char *word = words->pdata[i];
        bool has_value =
            flag_takes_next_word(word) ||
            text_matches(word, "\\A-(B|specs|wrapper|-(config|param|target|std|include|imacros|offload-arch))\\z");
        const char *value = has_value && i + 1 < words->len ? words->pdata[++i] : NULL;
        const char *whole = intern_format("%s%s", word, value ? value : "");
        const char *architectures = text_capture(whole, "\\A--(?:offload-arch|cuda-gpu-arch|amdgpu-target)=?(.*)");
        mode->sycl |= g_str_equal(word, "-fsycl");
        if (architectures)
            text_capture_all(architectures, "(?:\\A|,)((?:gfx|sm_)[-+\\w:]+)", compilation->architectures);
        else if (flag_value(whole, "-x"))
            mode->language = whole + 2;
        else if (flag_value(whole, "-o"))
            compilation->target = target_of(whole + 2);
        else if (*word == '-' && !g_str_equal(word, "--"))
            strings_add(rest, word, value, NULL);
    }
}

static const char *vet_program(Compilation *compilation, const char *program, const char *folder, const Trust *trust)
{
    const char *why = NULL, *path = trust_compiler(trust, program, folder, &why);
    if (!path)
        strings_add(compilation->warnings,
                    intern_format("the default compiler stood in for the build's '%s': %s", program, why), NULL);
    return path;
}

static void choose_programs(Compilation *compilation, const char *program, const char *host, const char *folder,
                            const Trust *trust)
{
    bool is_nvcc = compilation->vendors_own;
    if (host && g_file_test(path_from(folder, host), G_FILE_TEST_IS_DIR))
        host = path_join(path_from(folder, host), "g++");
    compilation->vendors_own &= compilation_is_for_device(compilation);
    compilation->host_program = host ? vet_program(compilation, host, folder, trust) : NULL;
    /* nvcc hands a plain source to its host compiler, and hipcc is a script around the clang that a side finds. */
    if (is_nvcc && !compilation->vendors_own)
        compilation->program = g_steal_pointer(&compilation->host_program);
    else if (!text_matches(path_name(program), "\\Ahipcc"))
        compilation->program = vet_program(compilation, program, folder, trust);
}

static unsigned compiler_index(const GPtrArray *command)
{
    unsigned at = 0;
    while (at + 1 < command->len && *(const char *)command->pdata[at + 1] != '-' &&
           text_matches(command->pdata[at], "(\\A|/)(s?ccache|buildcache|distcc|icecc|env)\\z|\\A\\w+="))
        at++;
    return at;
}

/* The sources of a target share their flags, so each list is vetted once. */
static bool take_flags(Compilation *compilation, const GPtrArray *words, const char *folder, const Trust *trust,
                       GError **error)
{
    static GHashTable *vetted;
    if (!vetted)
        vetted = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) parts = g_ptr_array_copy((GPtrArray *)words, NULL, NULL);
    g_autoptr(GPtrArray) refused = g_ptr_array_new();
    strings_add(parts, folder, strings_join(trust->checkouts, "\n"), NULL);
    const char *key = store_key(parts);
    Compilation *first = g_hash_table_lookup(vetted, key);
    if (!first) {
        g_hash_table_insert(vetted, (void *)key, first = compilation_new(compilation->file));
        if (!trust_flags(trust, words, folder, first->flags, refused, error))
            return false;
        FOR_EACH (const char, flag, refused)
            strings_add(first->warnings, trust_refusal(flag), NULL);
    }
    g_ptr_array_extend(compilation->flags, first->flags, NULL, NULL);
    strings_extend(compilation->warnings, first->warnings);
    return true;
}

bool compilation_read(Compilation *compilation, const GPtrArray *command, const char *folder, const Trust *trust,
                      GError **error)
{
    g_autoptr(GPtrArray) given = g_ptr_array_copy((GPtrArray *)command, NULL, NULL);
    g_autoptr(GPtrArray) expanded = g_ptr_array_new();
    g_autoptr(GPtrArray) translated = g_ptr_array_new();
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    const char *program = command->pdata[compiler_index(command)];
    g_ptr_array_remove_range(given, 0, compiler_index(command) + 1);
    Mode mode = {.driver = path_name(program)};
    NvccCommand nvcc = {.words = translated, .own = compilation->nvcc_flags};
    compilation->listed = true;
    compilation->vendors_own = strstr(mode.driver, "nvcc") != NULL;
    if (!words_expand(expanded, given, folder, error) ||
        (compilation->vendors_own && !nvcc_translate(&nvcc, expanded, folder, error)))
        return false;
    take_mode(compilation, compilation->vendors_own ? translated : expanded, &mode, flags);
    compilation->languages = language_of(compilation, mode);
    if (!take_flags(compilation, flags, folder, trust, error))
        return false;
    choose_programs(compilation, program, nvcc.host, folder, trust);
    return true;
}
