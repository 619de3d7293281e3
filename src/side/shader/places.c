#include "side/shader/places.h"

#include "text/outline.h"

/* A statement outside any function, up to its brace or its semicolon.
 *
 *     layout(std140, binding = 0) uniform Lamp { vec3 origin; ... }
 *     ^ head                              ^ name                  */
typedef struct {
    unsigned file;
    const char *head;    /* its tokens, with a space after each */
    GHashTable *words;   /* a word of the head -> where it stands */
    GHashTable *members; /* the same for the members' names; NULL if it has no brace */
    const char *around;  /* a macro that nothing defines, and that an #if around it tests; or NULL */
    const char *inside;  /* the same, of an #if among its members */
} GlslStatement;

typedef struct {
    const ShaderFiles *shader;
    GHashTable *macros;       /* those that the shader or a flag defines or undefines */
    GPtrArray *definitions;   /* GlslStatement */
    GHashTable *by_word;      /* a word -> the GlslStatements whose heads have it */
    GHashTable *placed;       /* a struct -> its GlslStatement, or NULL */
    BlockPacking defaults[2]; /* of uniform blocks and of buffers, from a line such as `layout(std430) uniform;` */
} GlslIndex;

/* Where the reading of one file stands. */
typedef struct {
    GlslIndex *index;
    unsigned file;
    GPtrArray *conditions; /* for each open #if, the macro that is open there, or NULL */
    GlslStatement *definition;
    GString *head;
    int braces, brackets;
} PlaceReader;

static void definition_free(void *data)
{
    GlslStatement *definition = data;
    g_hash_table_unref(definition->words);
    g_clear_pointer(&definition->members, g_hash_table_unref);
    g_free(definition);
}

static const char *open_macro(const PlaceReader *reader)
{
    return reader->conditions->len ? reader->conditions->pdata[reader->conditions->len - 1] : NULL;
}

static void read_directive(PlaceReader *reader, Tokenizer *tokenizer)
{
    Tokenizer inside = *tokenizer;
    const char *end = tokenizer_skip_directive(tokenizer);
    Token name, token;
    if (!tokenizer_next(&inside, &name) || name.start >= end)
        return;
    if (token_is(name, "endif") && reader->conditions->len)
        g_ptr_array_remove_index(reader->conditions, reader->conditions->len - 1);
    if (g_str_has_prefix(name.start, "if"))
        g_ptr_array_add(reader->conditions, (void *)open_macro(reader));
    else if (!token_is(name, "elif") || !reader->conditions->len)
        return;
    while (tokenizer_next(&inside, &token) && token.start < end) {
        const char *macro = token.kind == TOKEN_WORD ? token_text(token) : NULL;
        if (!macro || g_hash_table_contains(reader->index->macros, macro) ||
            text_matches(macro, "\\A(defined\\z|VULKAN\\z|GL_|__)"))
            continue;
        reader->conditions->pdata[reader->conditions->len - 1] = (void *)macro;
        if (reader->braces)
            reader->definition->inside = macro;
    }
}

static BlockPacking packing_named(const char *qualifiers)
{
    const char *word = text_capture(qualifiers, "\\b(std140|std430|scalar)\\b");
    for (BlockPacking packing = PACKING_STD140; word && packing <= PACKING_SCALAR; packing++)
        if (g_str_equal(word, block_packing_names[packing]))
            return packing;
    return PACKING_UNKNOWN;
}

static void end_definition(PlaceReader *reader)
{
    GlslStatement *definition = g_steal_pointer(&reader->definition);
    GlslIndex *index = reader->index;
    definition->head = intern(reader->head->str);
    g_string_truncate(reader->head, 0);
    bool is_buffer = g_str_has_suffix(definition->head, ") buffer ");
    if ((is_buffer || g_str_has_suffix(definition->head, ") uniform ")) && packing_named(definition->head))
        index->defaults[is_buffer] = packing_named(definition->head);
    g_ptr_array_add(index->definitions, definition);
    GHashTableIter each;
    g_hash_table_iter_init(&each, definition->words);
    for (void *word; g_hash_table_iter_next(&each, &word, NULL);) {
        table_add_under(index->by_word, word, definition);
    }
}

static void read_token(PlaceReader *reader, Token before, Token token)
{
    if (!reader->definition) {
        reader->definition = g_new(GlslStatement, 1);
        *reader->definition = (GlslStatement){.file = reader->file, .words = g_hash_table_new(NULL, NULL)};
    }
    GlslStatement *definition = reader->definition;
    /* A member's name is the word before a semicolon, a comma or a bracket. */
    if (reader->braces == 1 && !reader->brackets && before.kind == TOKEN_WORD && strchr(";,[=", *token.start) &&
        !g_hash_table_contains(definition->members, token_text(before)))
        g_hash_table_insert(definition->members, (void *)token_text(before), (void *)before.start);
    if (token_is(token, "{") || token_is(token, "}"))
        reader->braces = MAX(reader->braces + token_nesting(token), 0);
    else
        reader->brackets = MAX(reader->brackets + token_nesting(token), 0);
    if (reader->braces && !definition->members)
        definition->members = g_hash_table_new(NULL, NULL);
    if (reader->braces)
        return;
    if (token_is(token, "}") || token_is(token, ";")) {
        reader->brackets = 0;
        end_definition(reader);
        return;
    }
    definition->around = open_macro(reader);
    g_string_append_c(g_string_append_len(reader->head, token.start, (gssize)token.length), ' ');
    if (token.kind == TOKEN_WORD)
        g_hash_table_insert(definition->words, (void *)token_text(token), (void *)token.start);
}

static void read_file(GlslIndex *index, unsigned file)
{
    const char *text = shader_file_text(index->shader, file);
    g_autoptr(GPtrArray) conditions = g_ptr_array_new();
    g_autoptr(GString) head = g_string_new("");
    PlaceReader reader = {.index = index, .file = file, .conditions = conditions, .head = head};
    Tokenizer tokenizer = tokenizer_new(text, strlen(text));
    Token before = {.kind = TOKEN_PUNCTUATION};
    for (Token token; tokenizer_next(&tokenizer, &token);) {
        if (token.kind == TOKEN_DIRECTIVE) {
            read_directive(&reader, &tokenizer);
        } else if (token.kind != TOKEN_COMMENT) {
            read_token(&reader, before, token);
            before = token;
        }
    }
    if (reader.definition)
        end_definition(&reader);
}

static unsigned shared_members(const Type *record, const GlslStatement *definition)
{
    unsigned shared = 0;
    FOR_EACH_VALUE (const Member, member, definition->members ? record->members : NULL)
        shared += g_hash_table_contains(definition->members, member->name);
    return shared;
}

/* Branches of an #if may each define the name, and a function's head may have it too. The name need not be last, as in
 * BEGIN_BLOCK(Frame, 0) { ... }. */
static const GlslStatement *find_record(const GlslIndex *index, const Type *record)
{
    const GlslStatement *best = NULL;
    unsigned most = 0;
    FOR_EACH (const GlslStatement, definition, (const GPtrArray *)g_hash_table_lookup(index->by_word, record->name)) {
        unsigned shared = shared_members(record, definition);
        if (shared > most ||
            (best && shared == most && g_hash_table_size(definition->members) < g_hash_table_size(best->members))) {
            best = definition;
            most = shared;
        }
    }
    return best;
}

static Location place_of(const GlslIndex *index, const GlslStatement *definition, GHashTable *words, const char *word)
{
    return shader_locate(index->shader, definition->file, g_hash_table_lookup(words, word));
}

/* NULL if the definition was not found: a macro may make it. */
static GlslStatement *place_record(GlslIndex *index, Type *record)
{
    if (g_hash_table_contains(index->placed, record))
        return g_hash_table_lookup(index->placed, record);
    GlslStatement *found = (GlslStatement *)find_record(index, record);
    g_hash_table_insert(index->placed, record, found);
    record->location =
        found ? place_of(index, found, found->words, record->name) : (Location){.file = index->shader->view->file};
    FOR_EACH_VALUE (Member, member, record->members) {
        bool is_there = found && g_hash_table_contains(found->members, member->name);
        member->location = is_there ? place_of(index, found, found->members, member->name) : record->location;
        Type *inner = (Type *)type_element(member->type);
        const GlslStatement *held = inner->kind == TYPE_STRUCT ? place_record(index, inner) : NULL;
        if (found && held && held->inside)
            found->inside = held->inside;
    }
    return found;
}

static void depend_on(Block *block, const char *macro)
{
    block->problem = "it depends on a macro that the build or the program may define";
    block->remedy = intern_format("say which is so, with 'side-flags: {glsl: [-D%1$s]}' or [-U%1$s]", macro);
}

static void place_memory(GlslIndex *index, Block *block)
{
    const GlslStatement *found = place_record(index, block->type);
    const char *head = found ? found->head : NULL;
    if (found && found->inside)
        depend_on(block, found->inside);
    if (!text_matches(head, "\\bbinding = "))
        block->binding = NOT_CONSTANT;
    block->packing = packing_named(head);
    /* Any word in capitals, but for a number's name after '=', may be a macro that names the packing. */
    if (block->packing || !head || text_matches(head, "(\\A|[(,)] )[A-Z]"))
        return;
    if (block->kind != BLOCK_PUSH_CONSTANT && !text_matches(head, "[(,] (shared|packed) [),]"))
        block->packing = index->defaults[block->kind != BLOCK_UNIFORM];
    if (!block->packing && block->api == GRAPHICS_OPENGL) {
        block->is_drivers = true;
        block->problem = "OpenGL leaves its layout to the driver";
        block->remedy = "declare it 'layout(std140)'";
    } else if (!block->packing) {
        block->packing = block->kind == BLOCK_UNIFORM ? PACKING_STD140 : PACKING_STD430;
    }
}

/* An input, a constant, or a block that did not compile. */
static void place_by_name(const GlslIndex *index, Block *block)
{
    const char *name = block->variable ? block->variable : block->name;
    FOR_EACH (const GlslStatement, definition, (const GPtrArray *)g_hash_table_lookup(index->by_word, name)) {
        if (block->location.file || !text_matches(definition->head, "\\A[^{]*\\b(in|attribute|const|uniform|buffer) "))
            continue;
        block->location = place_of(index, definition, definition->words, name);
        /* glslang has made up the location, and the driver will make up another. */
        if (block->kind == BLOCK_VERTEX_INPUT && text_matches(definition->head, "\\A([a-z]+ )*(in|attribute) "))
            block->binding = NOT_CONSTANT;
    }
}

static void add_hidden_blocks(const GlslIndex *index, GArray *blocks)
{
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (const Block, block, blocks)
        g_hash_table_add(names, (void *)block->name);
    FOR_EACH (const GlslStatement, definition, index->definitions) {
        const char *name =
            definition->around ? text_capture(definition->head, "\\b(?:uniform|buffer) (\\w+) \\z") : NULL;
        /* One array is a buffer of numbers, or of a struct that the shader's other buffers are likely to have too. */
        if (!name || !definition->members || !g_hash_table_add(names, (void *)name) ||
            (strstr(definition->head, "buffer ") && g_hash_table_size(definition->members) == 1))
            continue;
        Block block = {.name = name, .location = place_of(index, definition, definition->words, name)};
        depend_on(&block, definition->around);
        g_array_append_val(blocks, block);
    }
}

static GHashTable *known_macros(const ShaderFiles *shader)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < shader->files->len; i++)
        text_capture_all(shader_file_text(shader, i), "^[ \\t]*#[ \\t]*(?:define|undef)[ \\t]+(\\w+)", names);
    text_capture_all(strings_join(shader->view->side->flags, "\n"), "^-[DU](\\w+)", names);
    GHashTable *macros = g_hash_table_new(NULL, NULL);
    FOR_EACH (char, name, names)
        g_hash_table_add(macros, name);
    return macros;
}

void blocks_place(GArray *blocks, const ShaderFiles *shader, GraphicsApi api)
{
    g_autoptr(GHashTable) macros = known_macros(shader);
    g_autoptr(GPtrArray) definitions = g_ptr_array_new_with_free_func(definition_free);
    g_autoptr(GHashTable) by_word = table_of_lists();
    g_autoptr(GHashTable) placed = g_hash_table_new(NULL, NULL);
    GlslIndex index = {
        .shader = shader, .macros = macros, .definitions = definitions, .by_word = by_word, .placed = placed};
    for (unsigned i = 0; i < shader->files->len; i++)
        read_file(&index, i);
    FOR_EACH_VALUE (Block, block, blocks) {
        block->api = api;
        if (block->type && block_is_memory(block))
            place_memory(&index, block);
        else
            place_by_name(&index, block);
    }
    add_hidden_blocks(&index, blocks);
}
