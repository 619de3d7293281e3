/* What stands around a declaration: attributes, modifiers, semantics and registers. */
#include "side/hlsl/parser.h"

#define MODIFIERS                                                                                                      \
    "\\A(static|groupshared|typedef|(row|column)_major|const|constexpr|extern|uniform|volatile|precise|shared|inline|" \
    "export|nointerpolation|linear|centroid|noperspective|sample|[su]norm|(globally|reorder)coherent|in|out|inout)\\z"

enum { REGISTER_BYTES = 16, COMPONENT_BYTES = 4 };

/* [numthreads(8, 8, 1)] and [[vk::binding(0, 1), vk::offset(16)]] */
static void take_attribute(HlslParser *parser, HlslMarks *marks)
{
    unsigned start = parser->at, end = hlsl_peek(parser, 0)->match;
    while (parser->at < end) {
        const char *name = hlsl_take_name(parser);
        if (!name)
            parser->at++;
        else if (text_matches(name, "\\Avk::(push_constant|shader_record_\\w+)\\z"))
            marks->is_push_constant = true;
        else if (g_str_equal(name, "vk::constant_id"))
            marks->takes_no_room = true;
        else if (g_str_equal(name, "vk::offset") && hlsl_accept(parser, "("))
            hlsl_take_constant(parser, false, &marks->vulkan_offset);
        else if (g_str_equal(name, "vk::binding") && hlsl_accept(parser, "("))
            hlsl_take_constant(parser, false, &marks->vulkan_binding);
    }
    parser->at = start;
    hlsl_skip(parser);
}

HlslMarks hlsl_take_marks(HlslParser *parser)
{
    HlslMarks marks = {.vulkan_offset = HLSL_UNSET,
                       .vulkan_binding = HLSL_UNSET,
                       .offset = HLSL_UNSET,
                       .slot = HLSL_UNSET,
                       .bits = HLSL_UNSET};
    while (hlsl_sees(parser, "[") || text_matches(hlsl_peek(parser, 0)->text, MODIFIERS)) {
        const char *word = hlsl_take_word(parser);
        if (!word)
            take_attribute(parser, &marks);
        else if (g_str_has_suffix(word, "_major"))
            marks.order = word;
        marks.takes_no_room |= text_matches(word, "\\A(static|groupshared)\\z");
        marks.is_typedef |= word == intern("typedef");
    }
    return marks;
}

/* register(b2, space1), register(c4) and packoffset(c1.y). The tokenizer has "c1", "." and "y". */
static void take_register(HlslParser *parser, HlslMarks *marks)
{
    for (unsigned i = 1; parser->at + i < hlsl_peek(parser, 0)->match; i++) {
        const char *word = hlsl_peek(parser, i)->text, *digits = text_capture(word, "\\A[btucBTUC](\\d{0,9})\\z");
        const char *component = text_capture(word, "\\A([xyzwrga])\\z");
        if (g_str_equal(hlsl_peek(parser, i - 1)->text, ".") && marks->offset != HLSL_UNSET)
            marks->offset += COMPONENT_BYTES * (component ? (strchr("xyzwrgba", *word) - "xyzwrgba") % 4 : 2);
        else if (digits && g_ascii_tolower(*word) == 'c')
            marks->offset = REGISTER_BYTES * g_ascii_strtoll(digits, NULL, 10);
        else if (digits)
            marks->slot = g_ascii_strtoll(digits, NULL, 10);
    }
    hlsl_skip(parser);
}

void hlsl_take_suffixes(HlslParser *parser, HlslMarks *marks)
{
    while (hlsl_accept(parser, ":")) {
        unsigned start = parser->at;
        int64_t bits = 0;
        if (hlsl_take_constant(parser, false, &bits)) {
            marks->bits = bits;
            continue;
        }
        parser->at = start;
        bool is_place = text_matches(hlsl_take_word(parser), "\\A(register|packoffset)\\z");
        if (hlsl_sees(parser, "(") && is_place)
            take_register(parser, marks);
        else if (hlsl_sees(parser, "("))
            hlsl_skip(parser);
    }
    if (hlsl_sees(parser, "<"))
        while (!hlsl_at_end(parser) && !hlsl_accept(parser, ">"))
            hlsl_skip(parser);
}
