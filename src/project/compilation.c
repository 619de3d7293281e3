#include "project/compilation.h"

#include "base/path.h"
#include "jobs/store.h"
#include "project/build/nvcc_command.h"
#include "project/build/words.h"
#include "project/openmp.h"
#include "side/c/toolchain/architectures.h"
#include "side/c/toolchain/sdk.h"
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
    const char *program;  /* the compiler, as the command gives it */
    const char *driver;   /* its name */
    const char *host;     /* nvcc's -ccbin, or NULL */
    const char *language; /* the value of -x, or NULL */
    const char *keyword;  /* an architecture that is none by number, such as "native"; or NULL */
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

static void take_architectures(Compilation *compilation, const char *list, Mode *mode)
{
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **name = names; *name; name++) {
        if (text_matches(*name, "\\A(gfx|sm_)[-+\\w:]+\\z"))
            strings_add_once(compilation->architectures, *name);
        else
            mode->keyword = intern(*name);
    }
}

/* Leaves the flags in `rest`. */
static bool take_mode(Compilation *compilation, const GPtrArray *words, Mode *mode, GPtrArray *rest, GError **error)
{
    for (unsigned at = 0; at < words->len;) {
        Flag flag;
        if (!flag_read(words, &at, &flag, error))
            return false;
        mode->sycl |= g_str_equal(flag.word, "-fsycl");
        if (g_str_has_prefix(flag.word, "--offload-arch="))
            take_architectures(compilation, strchr(flag.word, '=') + 1, mode);
        else if (g_str_has_prefix(flag.word, "-x"))
            mode->language = flag.word + 2;
        else if (g_str_has_prefix(flag.word, "-o"))
            compilation->target = target_of(flag.word + 2);
        /* What names a source's own output would keep its flags from being those of its neighbours. */
        else if (*flag.word == '-' && !g_str_equal(flag.word, "--") && !flag_is(flag.word, FLAG_OUTPUT_ONLY))
            strings_add(rest, flag.word, flag.next, NULL);
    }
    return true;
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
    else if (!g_str_has_prefix(path_name(program), "hipcc"))
        compilation->program = vet_program(compilation, program, folder, trust);
}

static bool ask_for_architectures(Compilation *compilation, const char *compiler, const char *keyword)
{
    bool hip = compilation->languages == LANGUAGE_BIT(LANGUAGE_HIP);
    if (!compiler)
        return false;
    if (compilation->vendors_own)
        return nvcc_architectures(compiler, keyword, compilation->architectures);
    return !keyword && clang_architectures(compiler, hip ? "hip" : "cuda", compilation->architectures);
}

/* Where the build's nvcc cannot be asked, this machine's answers for it. With none, these are nvcc 13's answers. */
static void guess_architectures(Compilation *compilation, const char *keyword, const char *device)
{
    GPtrArray *architectures = compilation->architectures;
    if (compilation->vendors_own && ask_for_architectures(compilation, sdk_find(VENDOR_NVIDIA)->compiler, keyword))
        return;
    if (compilation->vendors_own && !keyword)
        strings_add(architectures, "sm_75", NULL);
    else if (compilation->vendors_own && g_str_has_prefix(keyword, "all"))
        text_capture_all("sm_75 sm_80 sm_90 sm_100 sm_110 sm_120", "(\\S+)", architectures);
    else if (!architectures->len)
        strings_add(architectures, side_kind_named(device)->architecture, NULL);
}

/* With no -arch, nvcc 13 builds for sm_75, and a layout that depends on __CUDA_ARCH__ must be read so. */
static void choose_architectures(Compilation *compilation, Mode mode)
{
    bool hip = compilation->languages == LANGUAGE_BIT(LANGUAGE_HIP);
    if (!hip && compilation->languages != LANGUAGE_BIT(LANGUAGE_CUDA))
        return;
    if (compilation->architectures->len && !mode.keyword)
        return;
    bool answered = ask_for_architectures(compilation, compilation->program, mode.keyword);
    bool native = mode.keyword && g_str_equal(mode.keyword, "native");
    if (answered && !native)
        return;
    const char *device = "nvptx";
    if (hip)
        device = "amdgcn";
    else if (compilation->vendors_own)
        device = "nvcc";
    if (!answered)
        guess_architectures(compilation, mode.keyword, device);
    const char *why = "the build names no architecture, and its compiler cannot be asked for its default";
    if (native)
        why = "the build's architecture is 'native', the GPU of whichever machine builds it";
    else if (mode.keyword)
        why = intern_format("the build's compiler cannot be asked what the architecture '%s' means", mode.keyword);
    else if (g_str_has_prefix(mode.driver, "hipcc"))
        why = "hipcc is given no architecture, and takes the GPU of whichever machine builds";
    compilation->assumption = intern_format("%s, so kabicheck assumed %s; --sides %s:ARCHITECTURE names another", why,
                                            strings_join(compilation->architectures, ", "), device);
}

static unsigned compiler_index(const GPtrArray *command)
{
    unsigned at = 0;
    while (at + 1 < command->len && *(const char *)command->pdata[at + 1] != '-' &&
           text_matches(command->pdata[at], "(\\A|/)(s?ccache|buildcache|distcc|icecc|env)\\z|\\A\\w+="))
        at++;
    return at;
}

/* All sides read the SDK that the build reads. */
static void follow_sdk(const Compilation *compilation, Mode mode, const char *folder, const Trust *trust)
{
    const char *why = NULL;
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    /* Programs are run from an SDK, so none may hold the checkout. */
    FOR_EACH (const char, flag, compilation->flags)
        if (flag_is(flag, FLAG_TOOL_FOLDER) && !trust_holds_checkout(trust, strchr(flag, '=') + 1))
            strings_add(flags, flag, NULL);
    sdk_follow(trust_compiler(trust, mode.program, folder, &why), flags);
}

/* Fills in all that does not depend on the source's name. */
static bool read_shared(Compilation *shared, const GPtrArray *words, Mode mode, const char *folder, const Trust *trust,
                        GError **error)
{
    g_autoptr(GPtrArray) refused = g_ptr_array_new();
    if (!trust_flags(trust, words, folder, shared->flags, refused, error))
        return false;
    FOR_EACH (const char, flag, refused)
        strings_add(shared->warnings, trust_refusal(flag), NULL);
    choose_programs(shared, mode.program, mode.host, folder, trust);
    if (compilation_is_for_device(shared))
        follow_sdk(shared, mode, folder, trust);
    choose_architectures(shared, mode);
    return true;
}

/* The sources of a target share their flags and their compiler, so those are vetted once for all. */
static bool take_shared(Compilation *compilation, const GPtrArray *words, Mode mode, const char *folder,
                        const Trust *trust, GError **error)
{
    static GHashTable *known;
    if (!known)
        known = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) parts = g_ptr_array_copy((GPtrArray *)words, NULL, NULL);
    strings_add(parts, mode.program, mode.host ? mode.host : "", mode.keyword ? mode.keyword : "", folder,
                intern_format("%u", compilation->languages), strings_join(compilation->architectures, " "),
                strings_join(trust->checkouts, "\n"), strings_join(trust->compilers, "\n"), NULL);
    void *key = (void *)store_key(parts);
    if (!g_hash_table_contains(known, key)) {
        g_autoptr(Compilation) first = compilation_new(compilation->file);
        first->languages = compilation->languages;
        first->vendors_own = compilation->vendors_own;
        strings_extend(first->architectures, compilation->architectures);
        if (!read_shared(first, words, mode, folder, trust, error))
            return false;
        g_hash_table_insert(known, key, g_steal_pointer(&first));
    }
    const Compilation *shared = g_hash_table_lookup(known, key);
    compilation->vendors_own = shared->vendors_own;
    compilation->program = shared->program;
    compilation->host_program = shared->host_program;
    compilation->assumption = shared->assumption;
    g_ptr_array_set_size(compilation->architectures, 0);
    g_ptr_array_extend(compilation->architectures, shared->architectures, NULL, NULL);
    g_ptr_array_extend(compilation->flags, shared->flags, NULL, NULL);
    g_ptr_array_extend(compilation->warnings, shared->warnings, NULL, NULL);
    return true;
}

bool compilation_read(Compilation *compilation, const GPtrArray *command, const char *folder, const Trust *trust,
                      GError **error)
{
    g_autoptr(GPtrArray) given = g_ptr_array_copy((GPtrArray *)command, NULL, NULL);
    g_autoptr(GPtrArray) expanded = g_ptr_array_new();
    g_autoptr(GPtrArray) translated = g_ptr_array_new();
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    unsigned at = compiler_index(command);
    Mode mode = {.program = command->pdata[at], .driver = path_name(command->pdata[at])};
    g_ptr_array_remove_range(given, 0, at + 1);
    NvccCommand nvcc = {.words = translated, .own = compilation->nvcc_flags};
    compilation->listed = true;
    compilation->vendors_own = strstr(mode.driver, "nvcc") != NULL;
    if (!words_expand(expanded, given, folder, error))
        return false;
    compilation->offloads = openmp_translate(expanded);
    if ((compilation->vendors_own && !nvcc_translate(&nvcc, expanded, folder, error)) ||
        !take_mode(compilation, compilation->vendors_own ? translated : expanded, &mode, flags, error))
        return false;
    mode.host = nvcc.host;
    compilation->languages = language_of(compilation, mode);
    return take_shared(compilation, flags, mode, folder, trust, error);
}
