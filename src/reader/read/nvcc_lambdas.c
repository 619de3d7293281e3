#include "reader/read/nvcc_lambdas.h"

#include "text/tokens.h"

struct NvccLambdas {
    GHashTable *captures; /* "function number" -> a line for each lambda that has that number in such a function */
};

const char *nvcc_lambda_tag(const char *wrapper)
{
    if (!wrapper || !g_str_has_prefix(wrapper, "__nv_"))
        return NULL;
    return text_capture(wrapper, "^__nv_h?dl_wrapper_t<[\\w, ]*?(__nv_dl_\\w*tag(<(?:[^<>]++|(?2))*>))");
}

/* Reads a template's arguments, from after a '<' or a ',' to the '>' that ends them. Each is given without its spaces,
 * and without the arguments of templates inside it unless `whole` is set. */
static GPtrArray *read_arguments(Tokenizer *tokenizer, bool whole)
{
    GPtrArray *arguments = g_ptr_array_new();
    g_autoptr(GString) argument = g_string_new("");
    g_autoptr(GString) open = g_string_new(""); /* the brackets around the token at hand */
    Token before = {.kind = TOKEN_PUNCTUATION};
    for (Token token; tokenizer_next_code(tokenizer, &token) && !token_is(token, ";"); before = token) {
        bool ends = !open->len && token_is(token, ">"), in_template = strchr(open->str, '<') != NULL;
        if (ends || (!open->len && token_is(token, ","))) {
            strings_add(arguments, argument->str, NULL);
            g_string_truncate(argument, 0);
            if (ends)
                break;
            continue;
        }
        /* A '<' that was a comparison is closed with the bracket around it. */
        while (token_nesting(token) < 0 && g_str_has_suffix(open->str, "<"))
            g_string_truncate(open, open->len - 1);
        if (token_nesting(token) > 0 || (token_is(token, "<") && before.kind == TOKEN_WORD))
            g_string_append_c(open, *token.start);
        else if (open->len && (token_nesting(token) < 0 || (token_is(token, ">") && g_str_has_suffix(open->str, "<"))))
            g_string_truncate(open, open->len - 1);
        if (whole || !(in_template || token_is(token, "<")))
            g_string_append_len(argument, token.start, (gssize)token.length);
    }
    return arguments;
}

/* A tag's arguments are the function's type, its address, perhaps a result's type, and the lambda's number in it. The
 * tokenizer stands at the tag's name. */
static const char *read_key(Tokenizer *tokenizer)
{
    Token name, bracket;
    if (!tokenizer_next_code(tokenizer, &name) || !tokenizer_next_code(tokenizer, &bracket) || !token_is(bracket, "<"))
        return NULL;
    g_autoptr(GPtrArray) arguments = read_arguments(tokenizer, false);
    const char *function = arguments->len > 2 ? text_capture(arguments->pdata[1], "([A-Za-z_]\\w*)\\W*\\z") : NULL;
    const char *number = function ? text_capture(arguments->pdata[arguments->len - 1], "\\A(\\d+)") : NULL;
    /* The source has the keyword before a template's name, and the debug information has not. */
    return number ? intern_format("%s %s", text_capture(function, "\\A(?:template)?(\\w*)"), number) : NULL;
}

static void read_lambda(NvccLambdas *lambdas, Tokenizer tokenizer)
{
    const char *key = read_key(&tokenizer);
    Token next;
    if (!key || !tokenizer_next_code(&tokenizer, &next) || (!token_is(next, ",") && !token_is(next, ">")))
        return;
    g_autoptr(GPtrArray) types = token_is(next, ",") ? read_arguments(&tokenizer, true) : g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (const char, type, types) {
        const char *name = text_capture(type, "\\Atypename__nvdl_remove_ref<decltype\\((\\w+)\\)>::type(const)?\\z");
        strings_add(names, name ? name : UNNAMED_CAPTURE, NULL);
    }
    const char *known = g_hash_table_lookup(lambdas->captures, key), *line = strings_join(names, ", ");
    g_hash_table_insert(lambdas->captures, (void *)key, (void *)(known ? intern_format("%s\n%s", known, line) : line));
}

NvccLambdas *nvcc_lambdas_parse(const char *host_source)
{
    NvccLambdas *lambdas = g_new(NvccLambdas, 1);
    lambdas->captures = g_hash_table_new(NULL, NULL);
    const char *end = host_source + strlen(host_source);
    for (const char *at = host_source; (at = strstr(at, "__nv_dl_")); at++)
        if (g_str_has_prefix(at, "__nv_dl_tag<") || g_str_has_prefix(at, "__nv_dl_trailing_return_tag<"))
            read_lambda(lambdas, tokenizer_new(at, (size_t)(end - at)));
    return lambdas;
}

void nvcc_lambdas_free(NvccLambdas *lambdas)
{
    g_hash_table_unref(lambdas->captures);
    g_free(lambdas);
}

const char *nvcc_lambdas_captures(const NvccLambdas *lambdas, const char *tag)
{
    Tokenizer tokenizer = tokenizer_new(tag, strlen(tag));
    return g_hash_table_lookup(lambdas->captures, read_key(&tokenizer));
}
