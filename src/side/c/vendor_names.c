#include "side/c/vendor_names.h"

#include "base/path.h"
#include "text/tokens.h"

static const struct {
    const char *start;
    const char *header;
    Vendor vendor;
} libraries[] = {
    {"cuda", "cuda_runtime_api.h", VENDOR_NVIDIA}, {"CU", "cuda.h", VENDOR_NVIDIA},
    {"cublas", "cublas_v2.h", VENDOR_NVIDIA},      {"cudnn", "cudnn.h", VENDOR_NVIDIA},
    {"cufft", "cufft.h", VENDOR_NVIDIA},           {"curand", "curand.h", VENDOR_NVIDIA},
    {"cusparse", "cusparse.h", VENDOR_NVIDIA},     {"hip", "hip/hip_runtime_api.h", VENDOR_AMD},
};

typedef struct {
    GHashTable *declarations; /* a name -> the tokens of the typedef or enum that declares it */
    GHashTable *written;      /* the text of those that `text` has */
    GString *text;
} Lender;

/* From `typedef` or `enum` to the semicolon. */
static GPtrArray *read_declaration(Tokenizer *tokenizer, Token token)
{
    GPtrArray *tokens = g_ptr_array_new();
    int depth = 0;
    do {
        depth += token_nesting(token);
        g_ptr_array_add(tokens, (void *)token_text(token));
    } while (tokenizer_next_code(tokenizer, &token) && depth >= 0 && (depth > 0 || !token_is(token, ";")));
    return tokens;
}

static bool is_enum_definition(const GPtrArray *tokens)
{
    return tokens->len > 2 && strings_contain(tokens, "{") &&
           (g_str_equal(tokens->pdata[0], "enum") || g_str_equal(tokens->pdata[1], "enum"));
}

static void note_declaration(Lender *lender, GPtrArray *tokens)
{
    bool is_enum = is_enum_definition(tokens);
    for (unsigned i = 1; i < tokens->len; i++) {
        const char *before = tokens->pdata[i - 1], *after = i + 1 < tokens->len ? tokens->pdata[i + 1] : "";
        bool typedef_name = !*after && g_str_equal(tokens->pdata[0], "typedef");
        bool tag_or_enumerator = is_enum && (*after == '{' || *before == '{' || *before == ',');
        if ((typedef_name || tag_or_enumerator) && !g_hash_table_contains(lender->declarations, tokens->pdata[i]))
            g_hash_table_insert(lender->declarations, tokens->pdata[i], g_ptr_array_ref(tokens));
    }
}

static void read_header(Lender *lender, const Side *side, const char *header)
{
    g_autoptr(Inventory) nothing = inventory_new();
    g_auto(Built) built = {0};
    Invocation request = {.goal = GOAL_PREPROCESS,
                          .text = intern_format("#if __has_include(<%1$s>)\n#include <%1$s>\n#endif\n", header)};
    strings_add(nothing->missing, header, NULL);
    if (!job_compile(side, nothing, request, &built, NULL) || !built.product)
        return;
    Tokenizer tokenizer = tokenizer_new(g_bytes_get_data(built.product, NULL), g_bytes_get_size(built.product));
    for (Token token; tokenizer_next_code(&tokenizer, &token);) {
        if (!token_is(token, "typedef") && !token_is(token, "enum"))
            continue;
        g_autoptr(GPtrArray) tokens = read_declaration(&tokenizer, token);
        note_declaration(lender, tokens);
    }
}

static bool lend(Lender *lender, const char *name, unsigned depth);

/* typedef struct CUstream_st *cudaStream_t;    typedef enum cudaError cudaError_t;    typedef int cufftHandle; */
static bool lend_parts(Lender *lender, const GPtrArray *tokens, unsigned depth)
{
    for (unsigned i = 1; i + 1 < tokens->len; i++) {
        const char *word = tokens->pdata[i];
        if (g_str_equal(word, "struct") && i + 2 < tokens->len && g_str_equal(tokens->pdata[i + 2], "*"))
            i++;
        else if (!text_matches(word, "\\A(\\*|const|enum|void|unsigned|int|long)\\z") && !lend(lender, word, depth + 1))
            return false;
    }
    return true;
}

static bool lend(Lender *lender, const char *name, unsigned depth)
{
    enum { LONGEST_CHAIN = 4 };
    const GPtrArray *tokens = g_hash_table_lookup(lender->declarations, name);
    if (!tokens || depth > LONGEST_CHAIN || (!is_enum_definition(tokens) && !lend_parts(lender, tokens, depth)))
        return false;
    /* The tokenizer parts an operator into its characters. */
    g_autofree char *text = g_regex_replace(pattern("([<>]) \\1"), strings_join(tokens, " "), -1, 0, "\\1\\1", 0, NULL);
    if (g_hash_table_add(lender->written, (void *)intern(text)))
        g_string_append_printf(lender->text, "%s;\n", text);
    return true;
}

const char *handles_declare(const Side *side, const GPtrArray *names, Vendor *vendors)
{
    g_autoptr(GHashTable) declarations = table_of_lists();
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) text = g_string_new("");
    Lender lender = {declarations, written, text};
    /* Both vendors have it, and with one layout. */
    if (strings_contain(names, "dim3"))
        g_string_append(text, "typedef struct dim3 {\n    unsigned x, y, z;\n#ifdef __cplusplus\n"
                              "    dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}\n"
                              "#endif\n} dim3;\n");
    for (size_t i = 0; i < G_N_ELEMENTS(libraries); i++) {
        bool read = false;
        FOR_EACH (const char, name, names) {
            if (!g_str_has_prefix(name, libraries[i].start))
                continue;
            if (!read)
                read_header(&lender, side, libraries[i].header);
            read = true;
            if (lend(&lender, name, 0))
                *vendors |= libraries[i].vendor;
        }
    }
    return intern(text->str);
}

static bool is_system_file(const Reading *reading, const char *quoted)
{
    g_autofree char *path = g_strcompress(intern_span(quoted + 1, strlen(quoted) - 2));
    return g_path_is_absolute(path) && path_is_within_any(path_real(path), reading->side->system_folders);
}

bool reading_knows_vendors_word(const Reading *reading, const char *text)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    text_capture_all(text, "\\b((?:cuda|hip|CU|[Oo]ptix|atomic)\\w+)", words);
    g_auto(Built) built = {0};
    Invocation request = {.goal = GOAL_PREPROCESS, .text = reading->includes};
    if (!words->len || !job_compile(reading->side, reading->inventory, request, &built, NULL) || !built.product)
        return false;
    Tokenizer tokenizer = tokenizer_new(g_bytes_get_data(built.product, NULL), g_bytes_get_size(built.product));
    const char *file = "\"\"";
    /* A line marker is `# 12 "path"`. */
    for (Token token, before = {0}; tokenizer_next(&tokenizer, &token); before = token) {
        if (token.in_directive && token.kind == TOKEN_LITERAL && before.kind == TOKEN_NUMBER)
            file = token_text(token);
        for (unsigned i = words->len; token.kind == TOKEN_WORD && i-- > 0;) {
            if (!token_is(token, words->pdata[i]))
                continue;
            if (is_system_file(reading, file))
                return true;
            g_ptr_array_remove_index(words, i);
        }
    }
    return false;
}
