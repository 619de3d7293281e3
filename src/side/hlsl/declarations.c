/* The declarations of a shader: of a file, a namespace, a cbuffer or a struct. */
#include "side/hlsl/parser.h"

enum { ENUM_BYTES = 4 };

typedef enum { IN_FILE, IN_CBUFFER, IN_STRUCT } Context;

static void take_declarations(HlslParser *parser, Context context, HlslType *record, unsigned end);

static void add_member(HlslType *record, HlslMember member)
{
    if (!record->members)
        record->members = g_array_new(false, false, sizeof(HlslMember));
    g_array_append_val(record->members, member);
    record->weight += MIN(member.type->weight, HLSL_HEAVIEST);
    if (!record->problem)
        record->problem = record->weight > HLSL_HEAVIEST ? "it is too large" : member.type->problem;
}

/* From the opening brace. */
static void take_body(HlslParser *parser, Context context, HlslType *record)
{
    unsigned start = parser->at++;
    const HlslToken *open = &g_array_index(parser->tokens, HlslToken, start);
    take_declarations(parser, context, record, open->match);
    if (context != IN_FILE)
        record->last_line = g_array_index(parser->tokens, HlslToken, open->match).location.line;
    parser->at = start;
    hlsl_skip(parser);
}

static void take_scope(HlslParser *parser, const char *name, Context context, HlslType *record)
{
    const char *outer = parser->scope;
    if (name)
        parser->scope = intern_format("%s%s::", outer, name);
    take_body(parser, context, record);
    parser->scope = outer;
}

const HlslType *hlsl_take_struct(HlslParser *parser)
{
    hlsl_take_word(parser);
    hlsl_take_marks(parser);
    if (hlsl_peek(parser, 0)->kind == TOKEN_WORD && !text_matches(hlsl_peek(parser, 1)->text, "\\A[:{]\\z"))
        return hlsl_take_type(parser);
    HlslType *record = hlsl_new_type(parser, HLSL_STRUCT, NULL);
    record->name = hlsl_take_word(parser);
    while (hlsl_accept(parser, ":") || hlsl_accept(parser, ",")) {
        hlsl_accept(parser, "public");
        HlslMember base = {NULL, hlsl_take_type(parser), record->location, HLSL_UNSET, HLSL_UNSET, HLSL_UNSET};
        if (base.type)
            add_member(record, base);
    }
    if (!hlsl_sees(parser, "{"))
        return hlsl_unreadable(parser, "a struct in it cannot be read");
    take_scope(parser, record->name, IN_STRUCT, record);
    if (record->name)
        hlsl_define(parser, record->name, (HlslName){.type = record});
    return record;
}

/* Up to the comma or the semicolon that ends it. */
static HlslName take_initializer(HlslParser *parser, unsigned end)
{
    HlslName constant = {0};
    unsigned start = parser->at;
    constant.has_value = hlsl_take_constant(parser, false, &constant.value) &&
                         (parser->at == end || hlsl_sees(parser, ",") || hlsl_sees(parser, ";"));
    parser->at = start;
    while (parser->at < end && !hlsl_sees(parser, ",") && !hlsl_sees(parser, ";"))
        hlsl_skip_code(parser);
    return constant;
}

static const HlslType *take_enum(HlslParser *parser)
{
    if (!hlsl_accept(parser, "class"))
        hlsl_accept(parser, "struct");
    const char *name = hlsl_take_word(parser);
    const HlslType *type = hlsl_accept(parser, ":") ? hlsl_take_type(parser) : NULL;
    if (!type) {
        HlslType *plain = hlsl_new_type(parser, HLSL_SCALAR, name ? name : "int");
        plain->size = ENUM_BYTES;
        plain->encoding = ENCODING_SIGNED;
        type = plain;
    }
    if (name)
        hlsl_define(parser, name, (HlslName){.type = type});
    if (!hlsl_sees(parser, "{"))
        return type;
    unsigned start = parser->at, end = hlsl_peek(parser, 0)->match;
    HlslName next = {.has_value = true};
    for (parser->at++; parser->at < end; next.value++) {
        const char *enumerator = hlsl_take_word(parser);
        if (hlsl_accept(parser, "="))
            next = take_initializer(parser, end);
        if (enumerator)
            hlsl_define(parser, enumerator, next);
        if (enumerator && name)
            hlsl_define(parser, intern_format("%s::%s", name, enumerator), next);
        hlsl_skip(parser);
    }
    parser->at = start;
    hlsl_skip(parser);
    return type;
}

static void add_buffer(HlslParser *parser, HlslBuffer buffer, const HlslMarks *marks)
{
    if (marks->is_push_constant)
        buffer.kind = HLSL_PUSH_CONSTANT;
    buffer.slot = marks->slot;
    buffer.vulkan_binding = marks->vulkan_binding;
    if (!buffer.name)
        buffer.name = buffer.kind != HLSL_STRUCTURED && buffer.type->name ? buffer.type->name : buffer.variable;
    g_array_append_val(parser->shader->buffers, buffer);
}

static bool take_cbuffer(HlslParser *parser, HlslMarks *marks)
{
    HlslBufferKind kind = hlsl_take_word(parser) == intern("cbuffer") ? HLSL_CBUFFER : HLSL_TBUFFER;
    HlslType *record = hlsl_new_type(parser, HLSL_STRUCT, NULL);
    record->is_cbuffer = true;
    record->name = hlsl_take_word(parser);
    hlsl_take_suffixes(parser, marks);
    bool is_whole = hlsl_sees(parser, "{");
    if (is_whole)
        take_body(parser, IN_CBUFFER, record);
    else
        record->problem = "its declaration cannot be read";
    const char *name = record->name ? record->name : intern("cbuffer");
    /* One that has only static constants takes no memory. */
    if (record->members || record->problem)
        add_buffer(parser, (HlslBuffer){.kind = kind, .name = name, .type = record, .location = record->location},
                   marks);
    return is_whole;
}

static bool is_object(const HlslType *type)
{
    while (type->kind == HLSL_ARRAY)
        type = type->element;
    return type->kind == HLSL_OBJECT;
}

static void add_variable(HlslParser *parser, HlslType *record, HlslMember variable, const HlslMarks *marks)
{
    HlslBuffer buffer = {.variable = variable.name, .type = variable.type, .location = variable.location};
    if (hlsl_buffer_of(variable.type, &buffer) || marks->is_push_constant)
        add_buffer(parser, buffer, marks);
    else if (!is_object(variable.type) || variable.type->problem)
        add_member(record, variable);
}

/* `a : register(b0), b[2] = {1, 2};` */
static bool take_declarators(HlslParser *parser, HlslType *record, const HlslType *type, HlslMarks before, unsigned end)
{
    if (before.order || !before.is_typedef)
        type = hlsl_in_order(parser, type, before.order);
    do {
        HlslMarks marks = before;
        HlslMember variable = {.location = hlsl_peek(parser, 0)->location};
        /* A bit-field that only pads has no name. */
        variable.name = hlsl_sees(parser, ":") ? intern("_") : hlsl_take_word(parser);
        if (!variable.name)
            return false;
        variable.type = hlsl_take_dimensions(parser, type);
        hlsl_take_suffixes(parser, &marks);
        HlslName meaning = {0};
        if (hlsl_accept(parser, "=") || hlsl_sees(parser, "{"))
            meaning = take_initializer(parser, end);
        variable.offset = marks.offset;
        variable.vulkan_offset = marks.vulkan_offset;
        variable.bits = marks.bits;
        if (marks.is_typedef) {
            /* `typedef struct { ... } Light;` */
            if (variable.type->kind == HLSL_STRUCT && !variable.type->name)
                ((HlslType *)variable.type)->name = variable.name;
            hlsl_define(parser, variable.name, (HlslName){.type = variable.type});
        } else if (marks.takes_no_room) {
            hlsl_define(parser, variable.name, meaning);
        } else {
            add_variable(parser, record, variable, &marks);
        }
    } while (hlsl_accept(parser, ","));
    return hlsl_accept(parser, ";");
}

/* Up to a semicolon, or to the end of a body. */
static void skip_statement(HlslParser *parser, unsigned end)
{
    for (bool ended = false; !ended && parser->at < end;) {
        ended = hlsl_sees(parser, ";") || hlsl_sees(parser, "{");
        hlsl_skip_code(parser);
    }
}

static void take_template(HlslParser *parser, unsigned end)
{
    unsigned start = parser->at;
    while (parser->at < end && !hlsl_sees(parser, "{") && !hlsl_sees(parser, ";")) {
        const char *keyword = hlsl_peek(parser, 1)->text;
        if (hlsl_sees(parser, ">") && (g_str_equal(keyword, "struct") || g_str_equal(keyword, "class"))) {
            const char *name = hlsl_peek(parser, 2)->text;
            HlslName meaning = {.template_start = start};
            if (g_str_equal(hlsl_peek(parser, 3)->text, "<"))
                meaning = (HlslName){.type = hlsl_unreadable(parser, "a template in it is specialized")};
            hlsl_define(parser, name, meaning);
        }
        hlsl_skip(parser);
    }
    skip_statement(parser, end);
}

static bool take_using(HlslParser *parser)
{
    bool is_directive = hlsl_accept(parser, "namespace");
    const char *name = hlsl_take_name(parser);
    if (name && is_directive)
        strings_add_once(parser->usings, intern_format("%s::", name));
    else if (name && hlsl_accept(parser, "="))
        hlsl_define(parser, name, (HlslName){.type = hlsl_take_type(parser)});
    return hlsl_accept(parser, ";");
}

static bool sees_function(HlslParser *parser)
{
    unsigned start = parser->at;
    const char *name = hlsl_take_name(parser);
    bool is_function = name && (hlsl_sees(parser, "(") || g_str_has_suffix(name, "operator"));
    parser->at = start;
    return is_function;
}

/* False if it cannot be read. */
static bool take_declaration(HlslParser *parser, Context context, HlslType *record, unsigned end)
{
    HlslMarks marks = hlsl_take_marks(parser);
    if (hlsl_accept(parser, ";"))
        return true;
    if (hlsl_sees(parser, "cbuffer") || hlsl_sees(parser, "tbuffer"))
        return take_cbuffer(parser, &marks);
    if (hlsl_accept(parser, "using"))
        return take_using(parser);
    if (hlsl_accept(parser, "template")) {
        take_template(parser, end);
        return true;
    }
    if (hlsl_accept(parser, "namespace")) {
        const char *name = hlsl_take_name(parser);
        if (!hlsl_sees(parser, "{"))
            return false;
        take_scope(parser, name, context, record);
        return true;
    }
    if (text_matches(hlsl_peek(parser, 0)->text, "\\A((?i:technique)\\d*|fxgroup|interface|_Static_assert)\\z")) {
        skip_statement(parser, end);
        return true;
    }
    const HlslType *type = NULL;
    if (hlsl_sees(parser, "struct") || hlsl_sees(parser, "class"))
        type = hlsl_take_struct(parser);
    else
        type = hlsl_accept(parser, "enum") ? take_enum(parser) : hlsl_take_type(parser);
    if (!type)
        return false;
    /* As in `float4x4 row_major world;` */
    HlslMarks after = hlsl_take_marks(parser);
    marks.order = after.order ? after.order : marks.order;
    marks.takes_no_room |= after.takes_no_room;
    if (sees_function(parser)) {
        parser->shader->has_functions |= context == IN_FILE;
        skip_statement(parser, end);
        return true;
    }
    return hlsl_accept(parser, ";") || take_declarators(parser, record, type, marks, end);
}

/* In a file, it matters only if it may declare a buffer. */
static void report_unread(HlslParser *parser, Context context, HlslType *record, unsigned start)
{
    const HlslToken *first = &g_array_index(parser->tokens, HlslToken, start);
    const char *problem = intern_format("the declaration on line %u cannot be read", first->location.line);
    if (context != IN_FILE && !record->problem)
        record->problem = problem;
    for (const HlslToken *token = first; context == IN_FILE && token < hlsl_peek(parser, 0); token++) {
        if (token == first && text_matches(token->text, "\\A[ct]buffer\\z"))
            return;
        if (text_matches(token->text, "\\A([ct]buffer|\\w*(Constant|Structured)Buffer|push_constant)\\z")) {
            HlslBuffer lost = {.name = token->text,
                               .type = hlsl_unreadable(parser, problem),
                               .location = token->location,
                               .slot = HLSL_UNSET,
                               .vulkan_binding = HLSL_UNSET};
            g_array_append_val(parser->shader->buffers, lost);
            return;
        }
    }
}

static void take_declarations(HlslParser *parser, Context context, HlslType *record, unsigned end)
{
    parser->depth++;
    while (parser->at < end) {
        unsigned start = parser->at;
        if (parser->depth < HLSL_DEEPEST && take_declaration(parser, context, record, end))
            continue;
        skip_statement(parser, end);
        report_unread(parser, context, record, start);
    }
    parser->depth--;
}

static void add_local_buffers(HlslParser *parser)
{
    FOR_EACH_VALUE (const HlslBuffer, local, parser->local_buffers) {
        bool is_known = false;
        FOR_EACH_VALUE (const HlslBuffer, known, parser->shader->buffers)
            is_known |= known->kind == local->kind && known->type->name == local->type->name;
        if (!is_known)
            g_array_append_val(parser->shader->buffers, *local);
    }
}

/* A host that includes a shader as a string has all of it in `STRINGIFY( ... )`. Gives the index of the shader's end.
 */
static unsigned enter_quoting_macro(HlslParser *parser)
{
    const HlslToken *open = hlsl_peek(parser, 1);
    unsigned end = parser->tokens->len - 1;
    /* A semicolon may follow it. */
    if (hlsl_peek(parser, 0)->kind != TOKEN_WORD || !g_str_equal(open->text, "(") || open->match + 2 < end)
        return end;
    parser->at += 2;
    return open->match;
}

static void type_free(void *data)
{
    HlslType *type = data;
    if (type->members)
        g_array_unref(type->members);
    g_free(type);
}

HlslShader *hlsl_parse(const char *text, size_t length, HlslOptions options)
{
    HlslShader *shader = g_new(HlslShader, 1);
    *shader = (HlslShader){.buffers = g_array_new(false, false, sizeof(HlslBuffer)),
                           .uses = g_hash_table_new(NULL, NULL),
                           .types = g_ptr_array_new_with_free_func(type_free)};
    g_autoptr(GArray) tokens = hlsl_tokenize(text, length, options.row_major);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GPtrArray) usings = g_ptr_array_new();
    g_autoptr(GArray) local_buffers = g_array_new(false, false, sizeof(HlslBuffer));
    HlslParser parser = {.shader = shader,
                         .options = options,
                         .tokens = tokens,
                         .names = names,
                         .scope = "",
                         .usings = usings,
                         .local_buffers = local_buffers};
    /* The compiler gathers a file's loose variables in a cbuffer of this name. */
    HlslType *loose = hlsl_new_type(&parser, HLSL_STRUCT, "$Globals");
    loose->is_cbuffer = true;
    take_declarations(&parser, IN_FILE, loose, enter_quoting_macro(&parser));
    if (loose->members) {
        loose->location = g_array_index(loose->members, HlslMember, 0).location;
        HlslBuffer buffer = {.kind = HLSL_CBUFFER,
                             .name = loose->name,
                             .type = loose,
                             .location = loose->location,
                             .slot = HLSL_UNSET,
                             .vulkan_binding = HLSL_UNSET};
        g_array_append_val(shader->buffers, buffer);
    }
    add_local_buffers(&parser);
    return shader;
}

void hlsl_shader_free(HlslShader *shader)
{
    g_array_unref(shader->buffers);
    g_hash_table_unref(shader->uses);
    g_ptr_array_unref(shader->types);
    g_free(shader);
}
