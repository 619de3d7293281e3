#include "side/shader/places.h"

#include "text/source.h"

/*     layout(std140, binding = 0) uniform Lamp { vec3 origin; ... }
 *     ^ start                             ^ name                  */
typedef struct {
    const Source *source;
    const char *start, *name;
    GHashTable *members; /* name -> where it stands */
} Definition;

static Location locate(const Source *source, const char *at)
{
    size_t offset = (size_t)(at - source->text);
    unsigned line = source_line_of(source, offset);
    return (Location){source->path, line, (unsigned)(offset - source_offset(source, line)) + 1, false};
}

/* From just after the opening brace. A member's name is the word before a semicolon, a comma or a bracket. */
static GHashTable *read_members(Tokenizer tokenizer)
{
    GHashTable *members = g_hash_table_new(NULL, NULL);
    Token before = {0};
    int depth = 0;
    for (Token token; depth >= 0 && tokenizer_next_code(&tokenizer, &token); before = token) {
        if (depth == 0 && before.start && before.kind == TOKEN_WORD && strchr(";,[=", *token.start) &&
            !g_hash_table_contains(members, token_text(before)))
            g_hash_table_insert(members, (void *)token_text(before), (void *)before.start);
        depth += token_nesting(token);
    }
    return members;
}

/* How unlike the record the definition is. Branches of an #if may each define the name. */
static unsigned distance(const Type *record, GHashTable *members)
{
    unsigned shared = 0;
    FOR_EACH_VALUE (const Member, member, record->members)
        shared += g_hash_table_contains(members, member->name);
    return 4 * (type_member_count(record) - shared) + (g_hash_table_size(members) - shared);
}

static void find_in_file(const Source *source, const Type *record, Definition *best)
{
    Tokenizer tokenizer = tokenizer_new(source->text, source->length);
    const char *start = source->text;
    const char *name = NULL;
    for (Token token; tokenizer_next_code(&tokenizer, &token);) {
        /* The name need not be last: BEGIN_BLOCK(Frame, 0) { ... }. Nor does a function that takes one have its
         * members. */
        if (name && token_is(token, "{")) {
            g_autoptr(GHashTable) members = read_members(tokenizer);
            unsigned limit = best->members ? distance(record, best->members) : 4 * type_member_count(record);
            if (distance(record, members) < limit) {
                g_clear_pointer(&best->members, g_hash_table_unref);
                *best = (Definition){source, start, name, g_steal_pointer(&members)};
            }
        }
        if (token_is(token, record->name))
            name = token.start;
        if (token.kind == TOKEN_PUNCTUATION && strchr(";{}", *token.start)) {
            start = token.start + 1;
            name = NULL;
        }
    }
}

/* Gives the code before the name, or NULL if the definition was not found: a macro may make it. */
static const char *place_record(Type *record, const GPtrArray *files)
{
    Definition found = {0};
    FOR_EACH (const char, file, files)
        if (record->name && source_get(file) && strstr(source_get(file)->text, record->name))
            find_in_file(source_get(file), record, &found);
    g_autoptr(GHashTable) members = found.members;
    record->location = members ? locate(found.source, found.name) : (Location){.file = files->pdata[0]};
    FOR_EACH_VALUE (Member, member, record->members) {
        const char *name = members ? g_hash_table_lookup(members, member->name) : NULL;
        member->location = name ? locate(found.source, name) : record->location;
        Type *inner = (Type *)type_element(member->type);
        if (inner->kind == TYPE_STRUCT && !inner->location.file)
            place_record(inner, files);
    }
    if (!members)
        return NULL;
    return intern_span(found.source->code + (found.start - found.source->text), (size_t)(found.name - found.start));
}

static BlockPacking packing_named(const char *qualifiers)
{
    const char *word = text_capture(qualifiers, "\\b(std140|std430|scalar)\\b");
    for (BlockPacking packing = PACKING_STD140; word && packing <= PACKING_SCALAR; packing++)
        if (g_str_equal(word, block_packing_names[packing]))
            return packing;
    return PACKING_UNKNOWN;
}

/* That of a line such as `layout(std430) uniform;`. */
static BlockPacking default_packing(const Block *block, const GPtrArray *files)
{
    bool is_buffer = block->kind == BLOCK_STORAGE || block->kind == BLOCK_REFERENCE;
    const char *expression =
        is_buffer ? "\\blayout\\s*(\\([^()]*\\))\\s*buffer\\s*;" : "\\blayout\\s*(\\([^()]*\\))\\s*uniform\\s*;";
    FOR_EACH (const char, file, files) {
        const Source *source = source_get(file);
        BlockPacking packing = source ? packing_named(text_capture(source->code, expression)) : PACKING_UNKNOWN;
        if (packing && block->kind != BLOCK_PUSH_CONSTANT)
            return packing;
    }
    return PACKING_UNKNOWN;
}

void block_place(Block *block, const GPtrArray *files, bool for_opengl)
{
    const char *head = block->type ? place_record(block->type, files) : NULL;
    block->packing = packing_named(head);
    /* Any word in capitals, but for a number's name after '=', may be a macro that names the packing. */
    if (block->packing || !head || text_matches(head, "(\\A|[(,)\\n])\\s*[A-Z]\\w*"))
        return;
    block->packing = default_packing(block, files);
    if (!block->packing && for_opengl)
        block->problem = "OpenGL leaves its layout to the driver; declare it 'layout(std140)'";
    else if (!block->packing)
        block->packing = block->kind == BLOCK_UNIFORM ? PACKING_STD140 : PACKING_STD430;
}
