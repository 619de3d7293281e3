/* What a shader's code uses. A word counts wherever it stands, so a member may be taken for used when it is not, and
 * never the reverse. */
#include "side/hlsl/parser.h"

/* `tint.rgb` takes three components of `tint`. */
static unsigned components_taken(const HlslParser *parser)
{
    const char *swizzle = hlsl_peek(parser, 2)->text;
    if (!g_str_equal(hlsl_peek(parser, 1)->text, ".") || !text_matches(swizzle, "\\A([xyzw]{1,4}|[rgba]{1,4})\\z"))
        return USED_WHOLE;
    const char *components = strchr("xyzw", *swizzle) ? "xyzw" : "rgba";
    unsigned used = 0;
    for (; *swizzle; swizzle++)
        used |= 1U << (strchr(components, *swizzle) - components);
    return used;
}

/* As in `ConstantBuffer<Scene> scene = ResourceDescriptorHeap[index]` and `bytes.Load<Light>(offset)`. */
static void note_local_buffer(HlslParser *parser)
{
    HlslBuffer buffer = {
        .kind = HLSL_RAW, .location = hlsl_peek(parser, 0)->location, .slot = HLSL_UNSET, .vulkan_binding = HLSL_UNSET};
    if (text_matches(hlsl_peek(parser, 0)->text, "\\A(RawBuffer)?(Load|Store)\\z")) {
        parser->at += 2;
        buffer.type = hlsl_take_type(parser);
    } else if (g_str_has_suffix(hlsl_peek(parser, 0)->text, "Buffer") &&
               hlsl_buffer_of(hlsl_take_type(parser), &buffer)) {
        buffer.variable = hlsl_take_word(parser);
    }
    if (!buffer.type || buffer.type->kind != HLSL_STRUCT || !buffer.type->name)
        return;
    buffer.name = buffer.type->name;
    g_array_append_val(parser->local_buffers, buffer);
}

void hlsl_skip_code(HlslParser *parser)
{
    unsigned start = parser->at;
    hlsl_skip(parser);
    unsigned end = parser->at;
    for (unsigned i = start; i < end; i++) {
        parser->at = i;
        const HlslToken *token = hlsl_peek(parser, 0);
        if (token->kind != TOKEN_WORD)
            continue;
        unsigned used = GPOINTER_TO_UINT(g_hash_table_lookup(parser->shader->uses, token->text));
        g_hash_table_insert(parser->shader->uses, (void *)token->text,
                            GUINT_TO_POINTER(used | components_taken(parser)));
        if (g_str_equal(hlsl_peek(parser, 1)->text, "<"))
            note_local_buffer(parser);
    }
    parser->at = end;
}
