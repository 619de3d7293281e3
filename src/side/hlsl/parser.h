/* What the parts of the parser share. It reads declarations only, and of a function only the words. No compiler that we
 * can count on reads HLSL: libclang does from version 22 on, and not the effects, annotations and sampler states that
 * FXC takes. */
#pragma once

#include "side/hlsl/syntax.h"
#include "text/tokens.h"

/* Real shaders are far inside these. They bound the work on any text. */
enum { HLSL_DEEPEST = 64, HLSL_HEAVIEST = 1 << 16, HLSL_MOST_INSTANCES = 1024 };

typedef struct {
    const char *text;
    TokenKind kind;
    Location location;
    bool row_major; /* the default where it stands, which #pragma pack_matrix sets */
    unsigned match; /* of an opening bracket: the index of the closing one, or of the end */
} HlslToken;

/* What a name stands for. */
typedef struct {
    const HlslType *type; /* or NULL */
    bool has_value;
    int64_t value;
    unsigned template_start; /* of a struct template: the index of the '<' before its parameters; else 0 */
} HlslName;

typedef struct {
    HlslShader *shader;
    HlslOptions options;
    GArray *tokens; /* HlslToken; the last has the text "" */
    unsigned at;
    GHashTable *names;     /* qualified name -> HlslName */
    const char *scope;     /* "", or "Outer::Inner::" */
    GPtrArray *usings;     /* the scopes of `using namespace` */
    GArray *local_buffers; /* HlslBuffer: those that functions take from a heap, or load from bytes */
    unsigned depth, instances;
} HlslParser;

/* tokens.c */
GArray *hlsl_tokenize(const char *text, size_t length, bool row_major);
/* The token so many ahead, or the last. */
const HlslToken *hlsl_peek(const HlslParser *parser, unsigned ahead);
bool hlsl_sees(const HlslParser *parser, const char *text);
/* Moves past one token, or past a bracket and all that it holds. */
void hlsl_skip(HlslParser *parser);
bool hlsl_accept(HlslParser *parser, const char *text);
/* NULL, and it stays, if no word is next. */
const char *hlsl_take_word(HlslParser *parser);
/* The same for `a::b`. */
const char *hlsl_take_name(HlslParser *parser);
void hlsl_define(HlslParser *parser, const char *name, HlslName meaning);
/* NULL if no scope around the parser's has it. */
const HlslName *hlsl_look_up(const HlslParser *parser, const char *name);

static inline bool hlsl_at_end(const HlslParser *parser)
{
    return parser->at + 1 >= parser->tokens->len;
}

/* constants.c */
/* Reads a constant integer expression. In a template's arguments, '>' ends it. */
bool hlsl_take_constant(HlslParser *parser, bool in_arguments, int64_t *value);

/* types.c */
HlslType *hlsl_new_type(HlslParser *parser, HlslKind kind, const char *name);
HlslType *hlsl_unreadable(HlslParser *parser, const char *problem);
/* NULL, and it stays, if no name is next. A name that it does not know gives an object with a problem. */
const HlslType *hlsl_take_type(HlslParser *parser);
/* The type with the `[2][3]` that follow a declared name. */
const HlslType *hlsl_take_dimensions(HlslParser *parser, const HlslType *element);
/* A matrix, or an array of them, in the order that the keyword names. Without one, a matrix that has no order yet takes
 * the default. Any other type stays as it is. */
const HlslType *hlsl_in_order(HlslParser *parser, const HlslType *type, const char *keyword);
/* False if the type is no buffer whose content has a layout. */
bool hlsl_buffer_of(const HlslType *type, HlslBuffer *buffer);

/* marks.c */
/* What stands before a declaration's type, and after its name. */
typedef struct {
    bool takes_no_room; /* it is static, groupshared or a specialization constant */
    bool is_typedef, is_push_constant;
    const char *order; /* "row_major", "column_major" or NULL */
    int64_t vulkan_offset, vulkan_binding, offset, slot, bits;
} HlslMarks;

/* Attributes and modifiers. */
HlslMarks hlsl_take_marks(HlslParser *parser);
/* Semantics, registers, a bit-field's width, and an effect's annotations. */
void hlsl_take_suffixes(HlslParser *parser, HlslMarks *marks);

/* declarations.c */
/* From `struct` or `class` to the closing brace. */
const HlslType *hlsl_take_struct(HlslParser *parser);

/* functions.c */
/* Moves past a function's body or a variable's initializer, and notes what that uses. */
void hlsl_skip_code(HlslParser *parser);
