#include "side/shader/declarations.h"

#include "text/outline.h"

#define QUALIFIERS "\\A(?:layout \\([^{;]*?\\) |\\w+ )*?"

/* The statement that is being read. */
typedef struct {
    ShaderDeclarations *found;
    bool with_inputs;
    GString *text; /* its tokens, with a space after each word */
    int depth;
    bool is_function;
} DeclarationReader;

static void end_statement(DeclarationReader *reader)
{
    const char *text = reader->text->str;
    ShaderDeclaration declaration = {
        .block = text_capture(text, QUALIFIERS "(?:uniform|buffer) (?:(?!struct )\\w+ )*(?!struct )(\\w+) \\{")};
    if (reader->with_inputs && !strchr(text, '{')) {
        declaration.block = text_capture(text, QUALIFIERS "(?:in|attribute) (?:\\w+ )+(\\w+) [;,[]");
        declaration.is_input = declaration.block != NULL;
    }
    bool sets_default = text_matches(text, "\\Alayout \\(.*\\) (uniform|(\\w+ )*buffer( \\w+)?) ;");
    declaration.is_needed = declaration.block || sets_default || strstr(text, "constant_id");
    if (reader->is_function) {
        words_add(reader->found->words, text);
    } else if (declaration.is_needed || text_matches(text, "\\A(struct|const) ")) {
        g_string_replace(reader->text, "attribute ", "in ", declaration.is_input);
        /* A block whose layout is the driver's is told by its own text later on. */
        g_autofree char *portable = g_regex_replace_literal(pattern("(?<=[(,] )(shared|packed)(?= [),])"),
                                                            reader->text->str, -1, 0, "std140", 0, NULL);
        /* SPIR-V has no bindless textures. In a block, each is a handle of 64 bits. */
        g_autofree char *plain = g_regex_replace_literal(
            pattern("(?<=[{;] )[iu]?(sampler|image)(\\dD|Cube|Buffer)\\w*"), portable, -1, 0, "uvec2", 0, NULL);
        declaration.text = intern(plain);
        g_array_append_val(reader->found->declarations, declaration);
    }
    g_string_truncate(reader->text, 0);
    reader->is_function = false;
}

static bool starts_declaration(const char *word)
{
    static const char *const words[] = {"layout", "struct", "const", "uniform", "buffer", "in", "attribute", NULL};
    return g_strv_contains(words, word);
}

static void read_token(DeclarationReader *reader, Token token, bool starts_line)
{
    /* What a tool has put between the statements need not end with a semicolon. */
    if (starts_line && !reader->depth && starts_declaration(token_text(token)) &&
        !starts_declaration(intern_span(reader->text->str, strcspn(reader->text->str, " "))))
        g_string_truncate(reader->text, 0);
    if (!reader->depth && token_is(token, "{") && g_str_has_suffix(reader->text->str, ") "))
        reader->is_function = true;
    g_string_append_len(reader->text, token.start, (gssize)token.length);
    /* An operator such as << is two tokens. */
    if (!strchr("<>=!&|", *token.start) || !token.start[1] || !strchr("<>=&|", token.start[1]))
        g_string_append_c(reader->text, ' ');
    reader->depth = MAX(reader->depth + token_nesting(token), 0);
    if (!reader->depth && (token_is(token, ";") || (token_is(token, "}") && reader->is_function)))
        end_statement(reader);
}

/* Of the structs and constants, those are needed that a needed declaration after them names. */
static void drop_unneeded(ShaderDeclarations *found)
{
    g_autoptr(GHashTable) words = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) all = found->declarations;
    for (unsigned i = all->len; i-- > 0;) {
        ShaderDeclaration *declaration = &g_array_index(all, ShaderDeclaration, i);
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        text_capture_all(declaration->text, "(?|\\Astruct (\\w+)|(\\w+) (?:\\[[^=]*)?= )", names);
        FOR_EACH (const char, name, names)
            declaration->is_needed |= g_hash_table_contains(words, name);
        if (declaration->is_needed)
            words_add(words, declaration->text);
    }
    found->declarations = g_array_new(false, false, sizeof(ShaderDeclaration));
    FOR_EACH_VALUE (const ShaderDeclaration, declaration, all)
        if (declaration->is_needed)
            g_array_append_val(found->declarations, *declaration);
}

ShaderDeclarations shader_declarations(const char *code, bool with_inputs)
{
    ShaderDeclarations found = {.directives = g_string_new(""),
                                .declarations = g_array_new(false, false, sizeof(ShaderDeclaration)),
                                .words = g_hash_table_new(NULL, NULL)};
    g_autoptr(GPtrArray) extensions = g_ptr_array_new();
    text_capture_all(code,
                     "^[ \\t]*#[ \\t]*extension[ \\t]+(?!GL_\\w+_bindless)(GL_\\w+)[ \\t]*:[ \\t]*(?:enable|require)",
                     extensions);
    FOR_EACH (const char, extension, extensions)
        g_string_append_printf(found.directives, "#extension %s : enable\n", extension);
    g_autoptr(GString) text = g_string_new("");
    DeclarationReader reader = {.found = &found, .with_inputs = with_inputs, .text = text};
    Tokenizer tokenizer = tokenizer_new(code, strlen(code));
    const char *end = code;
    for (Token token; tokenizer_next_code(&tokenizer, &token); end = token.start + token.length)
        read_token(&reader, token, memchr(end, '\n', (size_t)(token.start - end)) != NULL);
    end_statement(&reader);
    drop_unneeded(&found);
    return found;
}

void shader_declarations_clear(ShaderDeclarations *found)
{
    g_string_free(found->directives, true);
    g_array_unref(found->declarations);
    g_hash_table_unref(found->words);
}

char *shader_declarations_text(const ShaderDeclarations *found)
{
    GString *text = g_string_new("#version 460\n"
                                 "#extension GL_EXT_scalar_block_layout : enable\n"
                                 "#extension GL_EXT_shader_explicit_arithmetic_types : enable\n"
                                 "#extension GL_EXT_nonuniform_qualifier : enable\n");
    g_string_append_printf(text, "%s#line 1\n", found->directives->str);
    FOR_EACH_VALUE (const ShaderDeclaration, declaration, found->declarations)
        g_string_append_printf(text, "%s\n", declaration->text);
    return g_string_free(g_string_append(text, "void main() {}\n"), false);
}
