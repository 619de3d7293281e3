#include "project/kernels.h"

#include "base/memo.h"
#include "base/path.h"
#include "model/runtime/kernels.h"
#include "side/c/toolchain/sdk.h"
#include "text/outline.h"

#define HIP_WORDS "\\b(__HIP(CC|CC_RTC|_DEVICE_COMPILE)?__|hipLaunchKernelGGL)\\b"
#define CUDA_WORDS "\\b__(CUDA(CC|CC_RTC|_ARCH)?|NVCC)__\\b"
#define SYCL_HEADER "\\A(sycl|CL)/sycl\\.hpp\\z"

static const char *find_word(const char *text, const char *from, const char *word)
{
    for (const char *at = from; (at = strstr(at, word)); at++) {
        char before = (char)(at > text ? at[-1] : ' '), after = at[strlen(word)];
        if (!g_ascii_isalnum(before) && before != '_' && !g_ascii_isalnum(after) && after != '_')
            return at;
    }
    return NULL;
}

/* False if there is nothing new. */
static bool learn_macro(GHashTable *words, const Directive *definition)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, words);
    for (void *word, *whole; g_hash_table_iter_next(&each, &word, &whole);) {
        const char *at = *definition->rest ? find_word(definition->rest, definition->rest + 1, word) : NULL;
        if (!at || text_matches(definition->rest, "\"[^\"]*__global__[^\"]*\"[^\"]*$") ||
            g_hash_table_contains(words, directive_macro(definition)))
            continue;
        return g_hash_table_insert(words, (void *)directive_macro(definition),
                                   GINT_TO_POINTER(whole || strchr(at, '{')));
    }
    return false;
}

GHashTable *kernel_words_find(const Tree *tree)
{
    g_autoptr(GPtrArray) definitions = tree_definitions(tree);
    GHashTable *words = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(words, (void *)intern("__global__"), NULL);
    for (bool grown = true; grown;) {
        grown = false;
        FOR_EACH (const Directive, definition, definitions)
            grown |= learn_macro(words, definition);
    }
    return words;
}

static bool defines_kernel(const Source *source, const char *word, bool whole)
{
    if (!strstr(source->code, word))
        return false;
    g_autofree char *code = source_bare_code(source);
    for (const char *at = code; (at = find_word(code, at, word)); at++)
        if (whole || at[strcspn(at, "{;")] == '{')
            return true;
    return false;
}

static bool is_sycl(const Source *source)
{
    return strstr(source->code, "sycl") && text_matches(source->code, "[.>]\\s*(parallel_for|single_task)\\b");
}

bool file_has_kernels(const char *path, GHashTable *kernel_words)
{
    const Source *source = source_get(path);
    GHashTableIter each;
    g_hash_table_iter_init(&each, kernel_words);
    for (void *word, *whole; source && g_hash_table_iter_next(&each, &word, &whole);)
        if (defines_kernel(source, word, whole))
            return true;
    if (!source || !path_is_source(path))
        return false;
    g_autofree char *code =
        strstr(source->code, "<<<") || strstr(source->code, "hipLaunchKernelGGL") ? source_bare_code(source) : NULL;
    return is_sycl(source) || text_matches(code, "(?<!operator)<<<[^;]*>>>\\s*\\(|\\bhipLaunchKernelGGL\\s*\\(");
}

/* As in `const char *text = STRINGIFY( ... );`. No kernel can be declared within parentheses. */
static bool has_kernels_only_in_strings(const Source *source)
{
    bool is_quoted = false;
    int depth = 0;
    Tokenizer tokenizer = tokenizer_new(source->text, source->length);
    for (Token token; tokenizer_next_code(&tokenizer, &token); depth += token_nesting(token)) {
        if (!depth && token_is(token, "{"))
            return false;
        bool marks_kernel = token_is(token, "kernel") || token_is(token, "__kernel") || token_is(token, "__global__");
        is_quoted |= (marks_kernel && depth) ||
                     (token.kind == TOKEN_LITERAL && text_matches(token_text(token), "kernel|__global__"));
    }
    return is_quoted;
}

bool file_looks_quoted(const char *path)
{
    const Source *source = source_get(path);
    if (!source)
        return false;
    Tokenizer tokenizer = tokenizer_new(source->text, source->length);
    Token first, token;
    if (!tokenizer_next_code(&tokenizer, &first))
        return false;
    if (first.kind == TOKEN_LITERAL || has_kernels_only_in_strings(source))
        return true;
    if (first.kind != TOKEN_WORD || !tokenizer_next_code(&tokenizer, &token) || !token_is(token, "("))
        return false;
    bool has_body = false;
    for (int depth = 1; depth > 0 && tokenizer_next_code(&tokenizer, &token); depth += token_nesting(token))
        has_body |= token_is(token, "{");
    return has_body && (!tokenizer_next_code(&tokenizer, &token) || token_is(token, ";"));
}

const char *file_raw_string(const char *path)
{
    const Source *source = source_get(path);
    Tokenizer tokenizer = tokenizer_new(source ? source->text : "", source ? source->length : 0);
    g_autoptr(GString) text = g_string_new("");
    for (Token token; tokenizer_next_code(&tokenizer, &token);) {
        if (token_is(token, ";") || token_is(token, ","))
            continue;
        if (token.kind != TOKEN_LITERAL || !g_str_has_prefix(token.start, "R\""))
            return NULL;
        size_t delimiter = strcspn(token.start, "(");
        if (token.length > 2 * delimiter)
            g_string_append_len(text, token.start + delimiter + 1, (gssize)(token.length - 2 * delimiter - 1));
    }
    return text->len ? intern(text->str) : NULL;
}

bool source_quotes_kernels(const Compilation *source)
{
    FOR_EACH (const char, file, compilation_reach(source)->files)
        if (file != source->file && path_is_device_source(file) && file_looks_quoted(file))
            return true;
    /* A plain host cannot compile these words, so they stand in a string. */
    const Source *text = compilation_is_for_device(source) ? NULL : source_get(source->file);
    return text && (strstr(text->code, "kernel") || strstr(text->code, "__global__")) &&
           text_matches(text->code, "(kernel|__global__)\\s+void\\s+\\w+\\s*\\(");
}

static unsigned declares_extern_variable(const char *file)
{
    return source_get(file) && strstr(source_get(file)->code, "extern") &&
           text_matches(source_get(file)->code, "\\bextern\\s+(const\\s+)?__(device|constant|managed)__\\b|"
                                                "\\b__(device|constant|managed)__\\s+extern\\b");
}

bool source_needs_relocatable_code(const Compilation *source)
{
    FOR_EACH (const char, file, compilation_reach(source)->files)
        if (memo_answer(declares_extern_variable, file))
            return true;
    return false;
}

bool branch_is_for_gpu(const Source *source, const Branch *branch)
{
    for (; branch; branch = branch->parent)
        if (strstr(branch->condition, "__") && !strstr(source_code_line(source, branch->line), "ifndef") &&
            text_matches(branch->condition, "\\A(?:defined|[ \\t()]|\\|\\||&&|" HIP_WORDS "|" CUDA_WORDS ")++\\z"))
            return true;
    return false;
}

bool source_wraps_kernels(const Compilation *source, GHashTable *kernel_files)
{
    FOR_EACH_VALUE (const Include, include, search_includes(source->search, source->file))
        if (g_hash_table_contains(kernel_files, include->path) &&
            branch_is_for_gpu(source_get(source->file), include->directive->branch))
            return true;
    return false;
}

unsigned languages_shown(const Compilation *source)
{
    if (path_has_extension(source->file, "cl"))
        return LANGUAGE_BIT(LANGUAGE_OPENCL);
    Vendor included = VENDOR_NONE, extension = extension_vendor(source->file);
    FOR_EACH (const Include, include, compilation_reach(source)->includes)
        if (!extension && text_matches(include->name, SYCL_HEADER) && is_sycl(source_get(source->file)))
            return LANGUAGE_BIT(LANGUAGE_SYCL);
    FOR_EACH (const Include, include, compilation_reach(source)->certain)
        included |= header_vendor(include->name);
    /* A project that has moved to HIP often keeps its .cu files. */
    Vendor vendor = (included & VENDOR_AMD) ? VENDOR_AMD : extension ? extension : included;
    return !vendor ? 0 : LANGUAGE_BIT(vendor == VENDOR_AMD ? LANGUAGE_HIP : LANGUAGE_CUDA);
}

static unsigned find_languages(const char *path)
{
    const char *code = source_get(path) ? source_get(path)->code : "";
    return (text_matches(code, HIP_WORDS) ? LANGUAGE_BIT(LANGUAGE_HIP) : 0) |
           (text_matches(code, CUDA_WORDS) ? LANGUAGE_BIT(LANGUAGE_CUDA) : 0);
}

unsigned languages_mentioned(const char *path)
{
    return memo_answer(find_languages, path);
}

bool source_names_kernel(const char *host, const char *device)
{
    const char *code = source_get(host) ? source_get(host)->code : "";
    if (strstr(code, intern_format("\"%s\"", path_name(device))) ||
        strstr(code, intern_format("/%s\"", path_name(device))))
        return true;
    FOR_EACH_VALUE (const Declaration, declaration, outline_get(device)->declarations)
        if (declaration->is_function && strstr(code, intern_format("\"%s\"", declaration->name)))
            return true;
    return false;
}

bool source_marks_launch(const char *host)
{
    const Source *source = source_get(host);
    return source && strstr(source->text, "kabicheck:") && text_matches(source->text, "kabicheck:\\s*launch");
}

/* HIPRT and Orochi compile for either vendor. */
static unsigned languages_of_compiler(const char *function)
{
    if (g_str_has_prefix(function, "nvrtc"))
        return LANGUAGE_BIT(LANGUAGE_CUDA);
    if (g_str_has_prefix(function, "hiprtc"))
        return LANGUAGE_BIT(LANGUAGE_HIP);
    return runtime_of(function) == RUNTIME_OPENCL ? 0 : GPU_LANGUAGES;
}

static unsigned languages_compiled_at_run_time(const Tree *tree)
{
    unsigned languages = 0;
    FOR_EACH (const char, file, tree->files) {
        if (!runtime_is_called_in(file, API_KERNELS))
            continue;
        g_autoptr(GPtrArray) words = strings_of_set(outline_get(file)->words);
        FOR_EACH (const char, word, words) {
            const RuntimeFunction *function = runtime_function(API_KERNELS, word);
            if (function && function->text &&
                (function->action == ACTION_CREATE_PROGRAM || function->action == ACTION_BUILD_KERNELS))
                languages |= languages_of_compiler(word);
        }
    }
    return languages;
}

static bool is_header_without_launches(const Compilation *source)
{
    if (source->listed || path_is_source(source->file) || !(source->languages & GPU_LANGUAGES))
        return false;
    FOR_EACH (const char, file, compilation_reach(source)->files)
        if (source_get(file) && strstr(source_get(file)->code, "<<<"))
            return false;
    return true;
}

void mark_sources_built_at_run_time(const Tree *tree, const GPtrArray *devices)
{
    g_autoptr(GPtrArray) headers = g_ptr_array_new();
    FOR_EACH (Compilation, source, devices)
        if (is_header_without_launches(source))
            g_ptr_array_add(headers, source);
    unsigned languages = headers->len ? languages_compiled_at_run_time(tree) : 0;
    FOR_EACH (Compilation, header, headers) {
        if (!(header->languages & languages))
            continue;
        header->languages &= languages;
        header->is_built_at_run_time = true;
    }
}
