/* The types that HLSL has built in, and how a declaration names one. */
#include "side/hlsl/parser.h"

/* Resources, the states and shaders of an effect, and the subobjects of ray tracing. */
#define OBJECTS                                                                                                        \
    "\\A((RW|RasterizerOrdered|Feedback|Append|Consume)?(Texture\\w*|(Structured|ByteAddress|Constant)?Buffer)|"       \
    "texture(\\dD|CUBE)?|sampler(\\dD|CUBE|_state)?|Sampler(Comparison)?State|RaytracingAccelerationStructure|"        \
    "(vk::)?(SubpassInput|SampledTexture)\\w*|string|(Blend|DepthStencil|Rasterizer)State|(RenderTarget|DepthStencil)" \
    "View|"                                                                                                            \
    "(?i:(Vertex|Hull|Domain|Geometry|Pixel|Compute)Shader)|(Global|Local)RootSignature|\\w+HitGroup|"                 \
    "(StateObject|Raytracing\\w+)Config1?|SubobjectToExportsAssociation)\\z"

enum { MOST_COMPONENTS = 4, LONGEST_VECTOR = 1024 };

static const struct {
    const char *names;
    unsigned size, size_with_16_bit_types;
    Encoding encoding;
} scalars[] = {
    {"float|float32_t", 4, 4, ENCODING_FLOAT},
    {"int|int32_t", 4, 4, ENCODING_SIGNED},
    {"uint|uint32_t|dword|DWORD|bool|u?int8_t4_packed", 4, 4, ENCODING_UNSIGNED},
    {"double|float64_t", 8, 8, ENCODING_FLOAT},
    {"int64_t", 8, 8, ENCODING_SIGNED},
    {"uint64_t", 8, 8, ENCODING_UNSIGNED},
    {"half|min16float|min10float", 4, 2, ENCODING_FLOAT},
    {"min16int|min12int", 4, 2, ENCODING_SIGNED},
    {"min16uint", 4, 2, ENCODING_UNSIGNED},
    {"float16_t", 2, 2, ENCODING_FLOAT},
    {"int16_t", 2, 2, ENCODING_SIGNED},
    {"uint16_t", 2, 2, ENCODING_UNSIGNED},
};

HlslType *hlsl_new_type(HlslParser *parser, HlslKind kind, const char *name)
{
    HlslType *type = g_new(HlslType, 1);
    *type = (HlslType){.kind = kind, .name = intern(name), .location = hlsl_peek(parser, 0)->location, .weight = 1};
    g_ptr_array_add(parser->shader->types, type);
    return type;
}

HlslType *hlsl_unreadable(HlslParser *parser, const char *problem)
{
    HlslType *type = hlsl_new_type(parser, HLSL_STRUCT, NULL);
    type->problem = problem;
    return type;
}

static HlslType *scalar_named(HlslParser *parser, const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(scalars); i++) {
        if (!text_matches(name, intern_format("\\A(%s)\\z", scalars[i].names)))
            continue;
        HlslType *type = hlsl_new_type(parser, HLSL_SCALAR, name);
        type->size = parser->options.has_16_bit_types ? scalars[i].size_with_16_bit_types : scalars[i].size;
        type->encoding = scalars[i].encoding;
        type->is_min_precision = g_str_has_prefix(name, "min") && !parser->options.has_16_bit_types;
        return type;
    }
    return NULL;
}

/* With no columns, it is a vector. */
static const HlslType *shaped(HlslParser *parser, const HlslType *scalar, int64_t rows, int64_t columns)
{
    if (scalar->kind != HLSL_SCALAR || rows < 1 || rows > (columns ? MOST_COMPONENTS : LONGEST_VECTOR) || columns < 0 ||
        columns > MOST_COMPONENTS)
        return hlsl_unreadable(parser, "a vector or a matrix in it has a shape that cannot be read");
    const char *name = intern_format("%s%d", scalar->name, (int)rows);
    HlslType *type = hlsl_new_type(parser, columns ? HLSL_MATRIX : HLSL_VECTOR,
                                   columns ? intern_format("%sx%d", name, (int)columns) : name);
    type->element = scalar;
    type->count = (uint64_t)rows;
    type->columns = (unsigned)columns;
    return type;
}

/* float, float3 or float3x4; else NULL. */
static const HlslType *number_named(HlslParser *parser, const char *name)
{
    const HlslType *scalar = scalar_named(parser, name);
    const char *shape = scalar ? NULL : text_capture(name, "[a-z]([1-4](x[1-4])?)\\z");
    if (!shape)
        return scalar;
    scalar = scalar_named(parser, intern_span(name, strlen(name) - strlen(shape)));
    return scalar ? shaped(parser, scalar, shape[0] - '0', shape[1] ? shape[2] - '0' : 0) : NULL;
}

static HlslName take_argument(HlslParser *parser)
{
    HlslName argument = {0};
    unsigned start = parser->at;
    argument.has_value = hlsl_take_constant(parser, true, &argument.value);
    if (argument.has_value)
        return argument;
    parser->at = start;
    const char *order = NULL;
    while (text_matches(hlsl_peek(parser, 0)->text, "\\A(const|[su]norm|(row|column)_major)\\z")) {
        const char *word = hlsl_take_word(parser);
        if (g_str_has_suffix(word, "_major"))
            order = word;
    }
    argument.type = hlsl_take_type(parser);
    if (argument.type)
        argument.type = hlsl_take_dimensions(parser, hlsl_in_order(parser, argument.type, order));
    return argument;
}

/* HlslName. There are none if no '<' is next. */
static GArray *take_arguments(HlslParser *parser)
{
    GArray *arguments = g_array_new(false, false, sizeof(HlslName));
    if (!hlsl_accept(parser, "<") || hlsl_accept(parser, ">"))
        return arguments;
    do {
        HlslName argument = take_argument(parser);
        g_array_append_val(arguments, argument);
    } while (hlsl_accept(parser, ","));
    if (!hlsl_accept(parser, ">"))
        g_array_index(arguments, HlslName, 0) = (HlslName){0};
    return arguments;
}

static const HlslType *type_argument(HlslParser *parser, const GArray *arguments)
{
    const HlslType *type = arguments->len ? g_array_index(arguments, HlslName, 0).type : scalar_named(parser, "float");
    return type ? type : hlsl_unreadable(parser, "a template's argument in it cannot be read");
}

/* `vector` alone is a float4, and `matrix` a float4x4. A number that is not known gives -1. */
static int64_t number_argument(const GArray *arguments, unsigned index)
{
    if (index >= arguments->len)
        return MOST_COMPONENTS;
    return g_array_index(arguments, HlslName, index).has_value ? g_array_index(arguments, HlslName, index).value : -1;
}

/* Reads the template's text again, in a scope in which its parameters stand for the arguments. */
static const HlslType *instantiate(HlslParser *parser, const char *name, unsigned start, const GArray *arguments)
{
    if (++parser->instances > HLSL_MOST_INSTANCES)
        return hlsl_unreadable(parser, "it has too many instances of templates");
    unsigned resume = parser->at, index = 0;
    const char *scope = parser->scope;
    parser->scope = intern_format("%s<%u>::", name, parser->instances);
    parser->at = start + 1;
    do {
        hlsl_take_word(parser);
        const char *parameter = hlsl_take_word(parser);
        HlslName meaning = hlsl_accept(parser, "=") ? take_argument(parser) : (HlslName){0};
        if (index < arguments->len)
            meaning = g_array_index(arguments, HlslName, index++);
        if (parameter)
            hlsl_define(parser, parameter, meaning);
    } while (hlsl_accept(parser, ","));
    const HlslType *type = hlsl_accept(parser, ">") ? hlsl_take_struct(parser)
                                                    : hlsl_unreadable(parser, "a template in it cannot be read");
    parser->scope = scope;
    parser->at = resume;
    return type;
}

static const HlslType *type_named(HlslParser *parser, const char *name, const GArray *arguments)
{
    const HlslName *declared = hlsl_look_up(parser, name);
    if (declared && declared->template_start)
        return instantiate(parser, name, declared->template_start, arguments);
    if (declared && declared->type)
        return declared->type;
    const HlslType *number = number_named(parser, name);
    if (number)
        return number;
    if (g_ascii_strcasecmp(name, "vector") == 0)
        return shaped(parser, type_argument(parser, arguments), number_argument(arguments, 1), 0);
    if (g_ascii_strcasecmp(name, "matrix") == 0)
        return shaped(parser, type_argument(parser, arguments), number_argument(arguments, 1),
                      number_argument(arguments, 2));
    if (g_str_equal(name, "vk::BufferPointer"))
        return scalar_named(parser, "uint64_t");
    HlslType *object = hlsl_new_type(parser, HLSL_OBJECT, name);
    if (arguments->len)
        object->element = type_argument(parser, arguments);
    if (!text_matches(name, OBJECTS))
        object->problem = intern_format("the type '%s' is not known", name);
    return object;
}

const HlslType *hlsl_take_type(HlslParser *parser)
{
    bool is_unsigned = hlsl_accept(parser, "unsigned");
    if (is_unsigned && !text_matches(hlsl_peek(parser, 0)->text, "\\Aint(\\d\\d_t)?([1-4](x[1-4])?)?\\z"))
        return scalar_named(parser, "uint");
    const char *name = hlsl_take_name(parser);
    if (!name)
        return NULL;
    if (parser->depth >= HLSL_DEEPEST)
        return hlsl_unreadable(parser, "its types nest too deep");
    parser->depth++;
    g_autoptr(GArray) arguments = take_arguments(parser);
    const HlslType *type = type_named(parser, is_unsigned ? intern_format("u%s", name) : name, arguments);
    parser->depth--;
    return type;
}

static HlslType *array_of(HlslParser *parser, const HlslType *element, uint64_t count)
{
    HlslType *array = hlsl_new_type(parser, HLSL_ARRAY, NULL);
    array->element = element;
    array->count = count;
    array->problem = element->problem;
    /* Whatever walks an array looks at several of its elements. */
    array->weight = 2 * element->weight;
    return array;
}

const HlslType *hlsl_take_dimensions(HlslParser *parser, const HlslType *element)
{
    g_autoptr(GArray) counts = g_array_new(false, false, sizeof(int64_t));
    while (hlsl_sees(parser, "[")) {
        unsigned open = parser->at++;
        int64_t count = 0;
        if (!hlsl_take_constant(parser, false, &count) || !hlsl_sees(parser, "]"))
            count = 0;
        g_array_prepend_val(counts, count);
        parser->at = open;
        hlsl_skip(parser);
    }
    FOR_EACH_VALUE (const int64_t, count, counts) {
        if (element->weight > HLSL_HEAVIEST)
            return hlsl_unreadable(parser, "it is too large");
        HlslType *array = array_of(parser, element, (uint64_t)MAX(*count, 0));
        if (*count <= 0 && element->kind != HLSL_OBJECT)
            array->problem = "the length of an array in it is not a known number; does the shader need a -D?";
        element = array;
    }
    return element;
}

const HlslType *hlsl_in_order(HlslParser *parser, const HlslType *type, const char *keyword)
{
    if (type->kind == HLSL_ARRAY && !type->problem)
        return array_of(parser, hlsl_in_order(parser, type->element, keyword), type->count);
    if (type->kind != HLSL_MATRIX || (type->has_order && !keyword))
        return type;
    HlslType *ordered = hlsl_new_type(parser, HLSL_MATRIX, NULL);
    *ordered = *type;
    ordered->has_order = true;
    ordered->row_major = keyword ? g_str_equal(keyword, "row_major") : hlsl_peek(parser, 0)->row_major;
    return ordered;
}

bool hlsl_buffer_of(const HlslType *type, HlslBuffer *buffer)
{
    while (type->kind == HLSL_ARRAY)
        type = type->element;
    if (type->kind != HLSL_OBJECT || !type->element)
        return false;
    if (g_str_equal(type->name, "ConstantBuffer"))
        buffer->kind = HLSL_CBUFFER;
    else if (g_str_equal(type->name, "TextureBuffer"))
        buffer->kind = HLSL_TBUFFER;
    else if (g_str_has_suffix(type->name, "StructuredBuffer"))
        buffer->kind = HLSL_STRUCTURED;
    else
        return false;
    buffer->type = type->element;
    buffer->is_written = buffer->kind == HLSL_STRUCTURED && !g_str_has_prefix(type->name, "Structured");
    return true;
}
