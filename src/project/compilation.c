#include "project/compilation.h"

#include "base/path.h"
#include "jobs/store.h"
#include "project/build/command.h"
#include "project/build/words.h"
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
                                 .notes = g_ptr_array_new(),
                                 .guesses = g_array_new(false, false, sizeof(Guess)),
                                 .other_builds = g_ptr_array_new(),
                                 .given = g_ptr_array_new()};
    return compilation;
}

void compilation_free(Compilation *compilation)
{
    g_ptr_array_unref(compilation->flags);
    g_ptr_array_unref(compilation->nvcc_flags);
    g_ptr_array_unref(compilation->architectures);
    g_ptr_array_unref(compilation->warnings);
    g_ptr_array_unref(compilation->notes);
    g_array_unref(compilation->guesses);
    g_ptr_array_unref(compilation->given);
    g_ptr_array_unref(compilation->other_builds);
    g_free(compilation);
}

void compilation_add_guesses(Compilation *compilation, const char *macros, Guess guess)
{
    g_auto(GStrv) names = g_strsplit(macros, " ", -1);
    for (char **name = names; *name; name++) {
        guess.macro = intern(*name);
        g_array_append_val(compilation->guesses, guess);
    }
}

/* What the words of a command say besides its flags. */
typedef struct {
    const PlainCommand *command;
    const char *language; /* the value of -x, or NULL */
    const char *keyword;  /* an architecture that is none by number, such as "native"; or NULL */
    bool sycl;
} Mode;

static unsigned language_of(const Compilation *compilation, Mode mode)
{
    const PlainCommand *command = mode.command;
    const char *file = compilation->file, *said = mode.language ? mode.language : strrchr(file, '.');
    bool is_cxx_file = !mode.language && path_has_extension(file, "cpp|cc|cxx|c++|C");
    if (text_matches(said, "\\A\\.?hip\\z"))
        return LANGUAGE_BIT(LANGUAGE_HIP);
    if (command->driver == DRIVER_HIPCC && (is_cxx_file || text_matches(said, "\\A\\.cu\\z")))
        return LANGUAGE_BIT(LANGUAGE_HIP);
    if (text_matches(said, "\\A\\.?cu(da)?\\z") || (command->all_is_cuda && is_cxx_file))
        return LANGUAGE_BIT(LANGUAGE_CUDA);
    if (text_matches(said, "\\A\\.?cl\\z"))
        return LANGUAGE_BIT(LANGUAGE_OPENCL);
    bool is_cxx_driver = command->program && strstr(path_name(command->program), "++");
    if (text_matches(said, "\\A\\.?c\\z") && (mode.language || !is_cxx_driver))
        return LANGUAGE_BIT(LANGUAGE_C);
    if (text_matches(said, "\\A\\.?(c|cc|cpp|cxx|c\\+\\+|C)\\z"))
        return LANGUAGE_BIT(mode.sycl ? LANGUAGE_SYCL : LANGUAGE_CXX);
    return 0;
}

/* CMake and Meson keep a target's objects in a folder of its name, and most builds keep each configuration's apart. */
static void take_output(Compilation *compilation, const char *output)
{
    compilation->target = text_capture(output, "([^/]+)\\.(?:dir|p)/");
    compilation->has_one_program = path_is_program(output);
    if (compilation->has_one_program)
        compilation->target = intern(output);
    const char *folder = text_capture(output, "(?i)(?:\\A|/)(debug|release|relwithdebinfo|minsizerel)/");
    if (folder && !compilation->configuration && !strstr(compilation->file, intern_format("/%s/", folder)))
        compilation->configuration = folder;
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
        if (g_str_has_prefix(flag.word, "-DCMAKE_INTDIR="))
            compilation->configuration = text_capture(flag.word, "=\\W*(\\w+)");
        if (flag_is(flag.word, FLAG_ARCHITECTURE))
            take_architectures(compilation, strchr(flag.word, '=') + 1, mode);
        else if (text_matches(flag.word, "\\A-x([^A-Z].*)\\z"))
            mode->language = g_str_equal(flag.word, "-xnone") ? NULL : flag.word + 2;
        else if (g_str_has_prefix(flag.word, "-o"))
            take_output(compilation, flag.word + 2);
        /* What names a source's own output would keep its flags from being those of its neighbours. */
        else if (*flag.word == '-' && !g_str_equal(flag.word, "--") && !flag_is(flag.word, FLAG_OUTPUT_ONLY))
            strings_add(rest, flag.word, flag.next, NULL);
    }
    return true;
}

/* Compilers for one machine lay a text out alike, and differ in the macros that say which compiler reads it. */
static void stand_in_for(Compilation *compilation, const char *program, const char *why)
{
    static const struct {
        const char *compiler, *macros;
    } families[] = {
        {"nvcc", "__CUDACC_VER_MAJOR__ __CUDACC_VER_MINOR__"},
        {"\\A(nv|pg)c", "__NVCOMPILER __NVCOMPILER_MAJOR__ __PGI _NVHPC_CUDA __NVCC__ __CUDA_ARCH__"},
        {"\\Aic", "__INTEL_LLVM_COMPILER __INTEL_COMPILER __clang__ __clang_major__"},
        {"clang", "__clang__ __clang_major__"},
        {"", "__GNUC__"},
    };
    size_t family = 0;
    while (!text_matches(path_name(program), families[family].compiler))
        family++;
    strings_add(compilation->notes,
                intern_format("the default compiler stood in for the build's '%s': %s", program, why), NULL);
    compilation_add_guesses(compilation, families[family].macros,
                            (Guess){.reason = "of the build's compiler, for which another stood in",
                                    .help = "install the build's compiler, or name it with --side-compiler"});
}

static const char *vet_program(Compilation *compilation, const char *program, const char *folder, const Trust *trust)
{
    const char *why = NULL, *path = program ? trust_compiler(trust, program, folder, &why) : NULL;
    if (path || !program)
        return path;
    /* A cross-compiler has another target, and an unknown program may add any flag. */
    bool is_foreign = text_matches(path_name(program), "\\A(?!x86_64-.*linux)\\w+-.*[a-z]");
    if (trust_lacks_compiler(program, folder) && !is_foreign)
        stand_in_for(compilation, program, why);
    else
        strings_add(compilation->warnings,
                    intern_format("the default compiler stood in for the build's '%s': %s", program, why), NULL);
    return NULL;
}

static void choose_programs(Compilation *compilation, const PlainCommand *command, const char *folder,
                            const Trust *trust)
{
    const char *host = command->host;
    if (host && g_file_test(path_from(folder, host), G_FILE_TEST_IS_DIR))
        host = path_join(path_from(folder, host), "g++");
    compilation->vendors_own = command->driver == DRIVER_NVCC && compilation_is_for_device(compilation);
    compilation->host_program = vet_program(compilation, host, folder, trust);
    if (command->replaced)
        stand_in_for(compilation, command->replaced, "kabicheck cannot call it");
    /* nvcc hands a plain source to its host compiler, and hipcc is a script around the clang that a side finds. */
    if (command->driver == DRIVER_NVCC && !compilation->vendors_own)
        compilation->program = g_steal_pointer(&compilation->host_program);
    else if (command->driver != DRIVER_HIPCC)
        compilation->program = vet_program(compilation, command->program, folder, trust);
    /* nvcc looks for its parts beside the name by which it is called. */
    const char *real = compilation->vendors_own && compilation->program ? path_real(compilation->program) : NULL;
    if (real && path_name(real) == path_name(compilation->program))
        compilation->program = real;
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
    else if (mode.command->driver == DRIVER_HIPCC)
        why = "hipcc is given no architecture, and takes the GPU of whichever machine builds";
    compilation->assumption = intern_format("%s, so kabicheck assumed %s; --sides %s:ARCHITECTURE names another", why,
                                            strings_join(compilation->architectures, ", "), device);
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
    const char *program = mode.command->program;
    sdk_follow(program ? trust_compiler(trust, program, folder, &why) : NULL, flags);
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
    choose_programs(shared, mode.command, folder, trust);
    if (compilation_is_for_device(shared))
        follow_sdk(shared, mode, folder, trust);
    choose_architectures(shared, mode);
    return true;
}

static const char *key_of(const Compilation *compilation, const GPtrArray *words, Mode mode, const char *folder)
{
    const PlainCommand *command = mode.command;
    g_autoptr(GPtrArray) parts = g_ptr_array_copy((GPtrArray *)words, NULL, NULL);
    const char *const optional[] = {command->program, command->host, command->replaced, mode.keyword};
    for (size_t i = 0; i < G_N_ELEMENTS(optional); i++)
        strings_add(parts, optional[i] ? optional[i] : "", NULL);
    strings_add(parts, folder, intern_format("%u %u", compilation->languages, command->driver),
                strings_join(compilation->architectures, " "), NULL);
    return store_key(parts);
}

static bool take_shared(Compilation *compilation, const GPtrArray *words, Mode mode, const char *folder,
                        CommandReader *reader, GError **error)
{
    void *key = (void *)key_of(compilation, words, mode, folder);
    if (!g_hash_table_contains(reader->vetted, key)) {
        g_autoptr(Compilation) first = compilation_new(compilation->file);
        first->languages = compilation->languages;
        strings_extend(first->architectures, compilation->architectures);
        if (!read_shared(first, words, mode, folder, reader->trust, error))
            return false;
        g_hash_table_insert(reader->vetted, key, g_steal_pointer(&first));
    }
    const Compilation *shared = g_hash_table_lookup(reader->vetted, key);
    compilation->vendors_own = shared->vendors_own;
    compilation->program = shared->program;
    compilation->host_program = shared->host_program;
    compilation->assumption = shared->assumption;
    g_ptr_array_set_size(compilation->architectures, 0);
    g_ptr_array_extend(compilation->architectures, shared->architectures, NULL, NULL);
    g_ptr_array_extend(compilation->flags, shared->flags, NULL, NULL);
    g_ptr_array_extend(compilation->warnings, shared->warnings, NULL, NULL);
    g_ptr_array_extend(compilation->notes, shared->notes, NULL, NULL);
    g_array_append_vals(compilation->guesses, shared->guesses->data, shared->guesses->len);
    return true;
}

CommandReader command_reader_new(const Trust *trust)
{
    return (CommandReader){.trust = trust,
                           .vetted = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)compilation_free)};
}

void command_reader_clear(CommandReader *reader)
{
    g_clear_pointer(&reader->vetted, g_hash_table_unref);
}

bool compilation_read(Compilation *compilation, const GPtrArray *command, const char *folder, CommandReader *reader,
                      GError **error)
{
    g_auto(PlainCommand) plain = {0};
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    Mode mode = {.command = &plain};
    if (!command_translate(&plain, command, folder, reader->trust, error) ||
        !take_mode(compilation, plain.words, &mode, flags, error))
        return false;
    compilation->listed = true;
    compilation->has_one_program &= !strings_contain(command, "-c");
    compilation->offloads = plain.offloads;
    compilation->for_windows = plain.driver == DRIVER_MICROSOFT;
    compilation->languages = language_of(compilation, mode);
    strings_extend(compilation->nvcc_flags, plain.nvcc_flags);
    return take_shared(compilation, flags, mode, folder, reader, error);
}
