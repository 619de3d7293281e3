#include "project/nvcc_command.h"

#include "project/words.h"

enum { MOST_OPTIONS_FILES = 64 };

typedef enum { AS_LIST, AS_ONE, AS_HOST_FLAGS, AS_FILES, AS_HOST, AS_ARCHITECTURE, AS_OWN, AS_NOTHING } Reading;

/* The options that take a value. */
static const struct {
    const char *names;
    Reading reading;
    const char *becomes;
} options[] = {
    {"-I|--include-path", AS_LIST, "-I"},
    {"-isystem|--system-include", AS_LIST, "-isystem"},
    {"-D|--define-macro", AS_LIST, "-D"},
    {"-U|--undefine-macro", AS_LIST, "-U"},
    {"-include|--pre-include", AS_LIST, "-include"},
    {"-std|--std", AS_ONE, "-std="},
    {"-x|--x", AS_ONE, "-x"},
    {"-o|--output-file", AS_ONE, "-o"},
    {"--optimize", AS_ONE, "-O"},
    {"-Xcompiler|--compiler-options", AS_HOST_FLAGS, NULL},
    {"-optf|--options-file", AS_FILES, NULL},
    {"-ccbin|--compiler-bindir", AS_HOST, NULL},
    {"-arch|--gpu-architecture|-gencode|--generate-code", AS_ARCHITECTURE, NULL},
    {"-rdc|--relocatable-device-code", AS_OWN, "-rdc="},
    {"-default-stream|--default-stream", AS_OWN, "--default-stream="},
    {"-code|--gpu-code|-X(?:ptxas|fatbin|linker|nvlink|archive)|--(?:ptxas|linker|nvlink|archive)-options|-M[FT]|"
     "--dependency-(?:output|target-name)|--?Werror|--?maxrregcount|-t|--threads|--?diag-(?:suppress|warn|error)|"
     "--?(?:fmad|ftz|prec-div|prec-sqrt|cudart|cudadevrt|keep-dir|split-compile|compress-mode|dopt|machine)|"
     "-odir|--output-directory|--library(?:-path)?|--?static-global-template-stub|--?device-entity-has-hidden-"
     "visibility",
     AS_NOTHING, NULL},
};

/* Those that take none, and change no layout. Every check has extended lambdas and relaxed constexpr. */
static const char plain_options[] =
    "\\A--?(forward-unknown-\\w[\\w-]*|(expt-)?(extended-lambda|relaxed-constexpr)|use[_-]fast[_-]math|line-?info|"
    "generate-line-info|G|(device-)?debug|ptx|cubin|fatbin|optix-ir|compile|dw|device-w|dlto|keep|m64|res-usage|"
    "resource-usage|src-in-ptx|source-in-ptx|restrict|W\\w[\\w-]*|disable-warnings|extra-device-vectorization|"
    "generate-\\w*-?dependencies\\S*|display-error-number|err-no|no-compress|verbose|t\\d+)\\z";

/* Commas part the items, except in quotes or after a backslash. */
static void add_items(GPtrArray *items, const char *list)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    text_capture_all(list, "((?:\"[^\"]*\"|\\\\,|[^,])+)", found);
    FOR_EACH (const char, item, found) {
        g_autofree char *plain = g_regex_replace(pattern("\\\\(,)|\\A\"(.*)\"\\z"), item, -1, 0, "\\1\\2", 0, NULL);
        strings_add(items, plain, NULL);
    }
}

static bool take_item(NvccCommand *command, size_t option, const char *item, const char *base, GError **error)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    if (options[option].reading == AS_HOST_FLAGS)
        return words_split(words, item, error) && words_expand(command->words, words, base, error);
    if (options[option].reading == AS_LIST) {
        strings_add(command->words, options[option].becomes, item, NULL);
        return true;
    }
    if (++command->opened_files > MOST_OPTIONS_FILES)
        return FAIL(error, "more than %d options files; does '%s' name itself?", MOST_OPTIONS_FILES, item);
    return words_read(words, item, base, error) && nvcc_translate(command, words, base, error);
}

static bool take_value(NvccCommand *command, size_t option, const char *value, const char *base, GError **error)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    /* The virtual architecture is the one that sets __CUDA_ARCH__. */
    const char *number = text_capture(value, "(?:\\A|\\barch=\\W*)(?:compute|sm|lto)_(\\d+[a-z]?)\\b");
    Reading reading = options[option].reading;
    if (reading == AS_HOST)
        command->host = value;
    else if (reading == AS_ARCHITECTURE && number)
        strings_add(command->words, intern_format("--offload-arch=sm_%s", number), NULL);
    else if (reading == AS_ONE)
        strings_add(command->words, intern_format("%s%s", options[option].becomes, value), NULL);
    else if (reading == AS_OWN && text_matches(value, "\\A[a-z-]+\\z"))
        strings_add(command->own, intern_format("%s%s", options[option].becomes, value), NULL);
    else if (reading == AS_LIST || reading == AS_HOST_FLAGS || reading == AS_FILES)
        add_items(items, value);
    FOR_EACH (const char, item, items)
        if (!take_item(command, option, item, base, error))
            return false;
    return true;
}

/* The option's value, after '=', in the next word or, for -I, -D and -U, joined; NULL if the word is another. */
static const char *value_of(size_t option, const GPtrArray *words, unsigned *at)
{
    const char *word = words->pdata[*at];
    const char *name = text_capture(word, intern_format("\\A(%s)(?:=|\\z|(?<=\\A-[IDU]))", options[option].names));
    if (!name)
        return NULL;
    const char *rest = word + strlen(name);
    return *rest ? intern(rest + (*rest == '=')) : *at + 1 < words->len ? words->pdata[++*at] : NULL;
}

bool nvcc_translate(NvccCommand *command, const GPtrArray *words, const char *base, GError **error)
{
    for (unsigned at = 0; at < words->len; at++) {
        const char *word = words->pdata[at], *value = NULL;
        size_t option = 0;
        while (option < G_N_ELEMENTS(options) && !(value = value_of(option, words, &at)))
            option++;
        if (value && !take_value(command, option, value, base, error))
            return false;
        if (text_matches(word, "\\A(-dc|--device-c)\\z"))
            strings_add(command->own, "-rdc=true", NULL);
        else if (text_matches(word, "\\A--?allow-unsupported-compiler\\z"))
            strings_add(command->own, word, NULL);
        else if (text_matches(word, "\\A-X(cudafe|cicc)(=|\\z)") && at + !strchr(word, '=') < words->len) {
            const char *inner = strchr(word, '=') ? strchr(word, '=') + 1 : words->pdata[++at];
            if (!text_matches(inner, "\\A\"?--(diag_|display_error)"))
                strings_add(command->words, intern_span(word, strcspn(word, "=")), inner, NULL);
        } else if (!value && !text_matches(word, plain_options))
            strings_add(command->words, word, NULL);
    }
    return true;
}
