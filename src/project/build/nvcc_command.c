#include "project/build/nvcc_command.h"

#include "base/path.h"
#include "project/build/words.h"
#include "side/flags.h"

enum { MOST_OPTIONS_FILES = 64 };

typedef enum {
    /* Those that take a value */
    AS_LIST,
    AS_ONE,
    AS_HOST_FLAGS,
    AS_FILES,
    AS_HOST,
    AS_ARCHITECTURE,
    AS_OWN,
    AS_FRONT_END,
    AS_UNUSED_VALUE,
    /* Those that take none */
    AS_OWN_SWITCH,
    AS_UNUSED_SWITCH,
} NvccReading;

typedef struct {
    const char *names; /* parted by spaces, and without their dashes: nvcc has "-std" and "--std" */
    NvccReading reading;
    const char *becomes;
} NvccOption;

/* A word that is not here goes on to the table of GCC's flags. */
static const NvccOption options[] = {
    {"I include-path", AS_LIST, "-I"},
    {"isystem system-include", AS_LIST, "-isystem"},
    {"D define-macro", AS_LIST, "-D"},
    {"U undefine-macro", AS_LIST, "-U"},
    {"include pre-include", AS_LIST, "-include"},
    {"std", AS_ONE, "-std="},
    {"x", AS_ONE, "-x"},
    {"o output-file", AS_ONE, "-o"},
    {"O optimize", AS_ONE, "-O"},
    {"ftemplate-depth", AS_ONE, "-ftemplate-depth="},
    {"Xcompiler compiler-options", AS_HOST_FLAGS, NULL},
    {"optf options-file", AS_FILES, NULL},
    {"ccbin compiler-bindir", AS_HOST, NULL},
    {"arch gpu-architecture gencode generate-code", AS_ARCHITECTURE, NULL},
    {"rdc relocatable-device-code", AS_OWN, "-rdc="},
    {"default-stream", AS_OWN, "--default-stream="},
    {"Xcudafe", AS_FRONT_END, "-Xcudafe"},
    {"Xcicc", AS_FRONT_END, "-Xcicc"},
    {"code gpu-code Xptxas Xfatbin Xlinker Xnvlink Xarchive ptxas-options linker-options nvlink-options "
     "archive-options MF MT dependency-output dependency-target-name Werror maxrregcount t threads diag-suppress "
     "diag-warn diag-error fmad ftz prec-div prec-sqrt cudart cudadevrt keep-dir split-compile compress-mode dopt "
     "m machine odir output-directory l library L library-path static-global-template-stub "
     "device-entity-has-hidden-visibility ftemplate-backtrace-limit Ofc Ofast-compile opt-info optimization-info arbin "
     "archiver-binary ldir libdevice-directory target-dir target-directory split-compile-extended fdevice-time-trace "
     "time run-args e entries hls host-linker-script brief-diag brief-diagnostics jtd jump-table-density "
     "device-stack-protector frandom-seed sanitize",
     AS_UNUSED_VALUE, NULL},
    {"dc device-c", AS_OWN_SWITCH, "-rdc=true"},
    {"allow-unsupported-compiler", AS_OWN_SWITCH, "-allow-unsupported-compiler"},
    {"extended-lambda expt-extended-lambda", AS_OWN_SWITCH, "--extended-lambda"},
    {"relaxed-constexpr expt-relaxed-constexpr", AS_OWN_SWITCH, "--expt-relaxed-constexpr"},
    {"G device-debug", AS_OWN_SWITCH, "-D__CUDACC_DEBUG__"},
    {"forward-unknown-to-host-compiler forward-unknown-to-host-linker forward-unknown-opts use_fast_math "
     "use-fast-math lineinfo line-info "
     "generate-line-info debug ptx cubin fatbin optix-ir compile dw dlto keep m64 res-usage "
     "resource-usage src-in-ptx source-in-ptx restrict Wno-deprecated-gpu-targets Wno-deprecated-declarations Wreorder "
     "Wdefault-stream-launch Wmissing-launch-bounds Wext-lambda-captures-this disable-warnings "
     "extra-device-vectorization generate-dependencies generate-dependencies-with-compile "
     "generate-nonsystem-dependencies generate-nonsystem-dependencies-with-compile generate-dependency-targets "
     "display-error-number err-no no-compress verbose cuda ltoir lto dlink-time-opt gen-opt-lto lib link objtemp "
     "objdir-as-tempdir use-local-env profile nodlink no-device-link keep-device-functions ewp "
     "extensible-whole-program "
     "reloc-ptx relocatable-ptx jobserver no-display-error-number no-err-no device-w",
     AS_UNUSED_SWITCH, NULL},
};

static const NvccOption *option_named(const char *name, size_t length)
{
    static GHashTable *index;
    if (g_once_init_enter(&index)) {
        GHashTable *made = g_hash_table_new(g_str_hash, g_str_equal);
        for (const NvccOption *option = options; option < options + G_N_ELEMENTS(options); option++) {
            g_auto(GStrv) names = g_strsplit(option->names, " ", -1);
            for (char **each = names; *each; each++)
                g_hash_table_insert(made, (void *)intern(*each), (void *)option);
        }
        g_once_init_leave(&index, made);
    }
    g_autofree char *key = g_strndup(name, length);
    return g_hash_table_lookup(index, key);
}

/* Sets `*value` to what follows '=' in the word, or what is joined to -I, -D, -U or -t; else to NULL. */
static const NvccOption *find_option(const char *word, const char **value)
{
    *value = NULL;
    if (*word != '-')
        return NULL;
    const char *name = word + strspn(word, "-");
    size_t length = strcspn(name, "=");
    const NvccOption *option = option_named(name, length);
    if (option) {
        *value = name[length] ? name + length + 1 : NULL;
        return option;
    }
    if (strspn(word + 1, "IDU") == 0 && !(word[1] == 't' && g_ascii_isdigit(word[2])))
        return NULL;
    *value = word + 2;
    return option_named(word + 1, 1);
}

/* Commas part the items, except in quotes or after a backslash. */
static void add_items(GPtrArray *items, const char *list)
{
    if (*list && !strpbrk(list, ",\"")) {
        strings_add(items, list, NULL);
        return;
    }
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    text_capture_all(list, "((?:\"[^\"]*\"|\\\\,|[^,])+)", found);
    FOR_EACH (const char, item, found) {
        g_autofree char *plain = g_regex_replace(pattern("\\\\(,)|\\A\"(.*)\"\\z"), item, -1, 0, "\\1\\2", 0, NULL);
        strings_add(items, plain, NULL);
    }
}

static bool take_item(NvccCommand *command, const NvccOption *option, const char *item, const char *base,
                      GError **error)
{
    if (option->reading == AS_LIST) {
        strings_add(command->words, option->becomes, item, NULL);
        return true;
    }
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    if (option->reading == AS_HOST_FLAGS)
        return words_split(words, item, error) && words_expand(command->words, words, base, error);
    if (++command->opened_files > MOST_OPTIONS_FILES)
        return FAIL(error, "more than %d options files; does '%s' name itself?", MOST_OPTIONS_FILES, item);
    return words_read(words, item, base, error) && nvcc_translate(command, words, base, error);
}

/* From "sm_80", "all" or "arch=compute_80,code=sm_86". The virtual architecture is the one that sets __CUDA_ARCH__. */
static void take_architecture(NvccCommand *command, const char *value)
{
    const char *number = text_capture(value, "(?:\\A|\\barch=\\W*)(?:compute|sm|lto)_(\\d+[a-z]?)\\b");
    strings_add(command->words, intern_format("--offload-arch=%s%s", number ? "sm_" : "", number ? number : value),
                NULL);
}

static bool take_option(NvccCommand *command, const NvccOption *option, const char *value, const char *base,
                        GError **error)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    switch (option->reading) {
    case AS_LIST:
    case AS_HOST_FLAGS:
    case AS_FILES:
        add_items(items, value);
        break;
    case AS_ONE:
        strings_add(command->words, intern_format("%s%s", option->becomes, value), NULL);
        break;
    case AS_HOST:
        command->host = intern(value);
        break;
    case AS_ARCHITECTURE:
        take_architecture(command, value);
        break;
    case AS_OWN:
        if (text_matches(value, "\\A[a-z-]+\\z"))
            strings_add(command->own, intern_format("%s%s", option->becomes, value), NULL);
        break;
    case AS_FRONT_END:
        if (!text_matches(value, "\\A\"?--(diag_|display_error)"))
            strings_add(command->words, option->becomes, value, NULL);
        break;
    case AS_OWN_SWITCH:
        strings_add(command->own, option->becomes, NULL);
        break;
    case AS_UNUSED_VALUE:
    case AS_UNUSED_SWITCH:
        break;
    }
    FOR_EACH (const char, item, items)
        if (!take_item(command, option, item, base, error))
            return false;
    return true;
}

/* nvcc's -Werror takes a list of kinds, and its -O a level. A host compiler's, which a wrapper passes on, take none. */
static bool is_meant_for_gcc(const NvccCommand *command, const GPtrArray *words, unsigned at)
{
    const char *word = words->pdata[at], *next = at + 1 < words->len ? words->pdata[at + 1] : "";
    if (command->among_gcc_flags && flag_is(word, FLAG_ALLOWED | FLAG_OUTPUT_ONLY) && !flag_is(word, FLAG_OF_NVCC))
        return true;
    if (g_str_equal(word, "-O"))
        return !g_ascii_isdigit(*next);
    return g_str_equal(word, "-Werror") && !text_matches(next, "\\A[a-z][-a-z,]*\\z");
}

bool nvcc_translate(NvccCommand *command, const GPtrArray *words, const char *base, GError **error)
{
    for (unsigned at = 0; at < words->len; at++) {
        const char *word = words->pdata[at], *value = NULL;
        const NvccOption *option = find_option(word, &value);
        if (!option || is_meant_for_gcc(command, words, at)) {
            strings_add(command->words, word, NULL);
            continue;
        }
        if (!value && option->reading < AS_OWN_SWITCH) {
            if (++at == words->len)
                return FAIL(error, "'%s' needs a value", word);
            value = words->pdata[at];
        }
        if (!take_option(command, option, value, base, error))
            return false;
    }
    return true;
}

static void add_variable(const char *variable, GPtrArray *flags)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_autoptr(GPtrArray) translated = g_ptr_array_new();
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    /* nvcc itself reports what is wrong with them. */
    if (!words_split(words, g_getenv(variable), NULL) ||
        !nvcc_translate(&(NvccCommand){.words = translated, .own = own}, words, path_real("."), NULL) ||
        !flags_add(all, translated, ".", NULL))
        return;
    FOR_EACH (const char, flag, all)
        if (flag_is(flag, FLAG_ALLOWED) && flag_is(flag, FLAG_FOR_LIBCLANG))
            strings_add(flags, flag, NULL);
}

void nvcc_add_environment_flags(GPtrArray *flags)
{
    g_autoptr(GPtrArray) given = g_ptr_array_copy(flags, NULL, NULL);
    g_ptr_array_set_size(flags, 0);
    add_variable("NVCC_PREPEND_FLAGS", flags);
    strings_extend(flags, given);
    add_variable("NVCC_APPEND_FLAGS", flags);
}
