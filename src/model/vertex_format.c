/* The numbers are those of VkFormat and of OpenGL's headers. */
#include "model/upload.h"

VertexFormat vertex_format_of_vulkan(int64_t format)
{
    /* Each family has these in a row: from UNORM on, or for wide components from UINT on. */
    static const struct {
        const char *suffix;
        Encoding stored, delivered;
    } kinds[] = {
        {"UNORM", ENCODING_UNSIGNED, ENCODING_FLOAT},   {"SNORM", ENCODING_SIGNED, ENCODING_FLOAT},
        {"USCALED", ENCODING_UNSIGNED, ENCODING_FLOAT}, {"SSCALED", ENCODING_SIGNED, ENCODING_FLOAT},
        {"UINT", ENCODING_UNSIGNED, ENCODING_UNSIGNED}, {"SINT", ENCODING_SIGNED, ENCODING_SIGNED},
        {"SFLOAT", ENCODING_FLOAT, ENCODING_FLOAT},
    };
    enum { FROM_UNORM = 0, FROM_UINT = 4, INTEGERS = 6, ALL = 7, WIDE = 3 };
    static const struct {
        const char *name;
        unsigned first, count, kind, components, size;
    } families[] = {
        {"R8", 9, INTEGERS, FROM_UNORM, 1, 1},           {"R8G8", 16, INTEGERS, FROM_UNORM, 2, 2},
        {"R8G8B8", 23, INTEGERS, FROM_UNORM, 3, 3},      {"B8G8R8", 30, INTEGERS, FROM_UNORM, 3, 3},
        {"R8G8B8A8", 37, INTEGERS, FROM_UNORM, 4, 4},    {"B8G8R8A8", 44, INTEGERS, FROM_UNORM, 4, 4},
        {"A8B8G8R8", 51, INTEGERS, FROM_UNORM, 4, 4},    {"A2R10G10B10", 58, INTEGERS, FROM_UNORM, 4, 4},
        {"A2B10G10R10", 64, INTEGERS, FROM_UNORM, 4, 4}, {"R16", 70, ALL, FROM_UNORM, 1, 2},
        {"R16G16", 77, ALL, FROM_UNORM, 2, 4},           {"R16G16B16", 84, ALL, FROM_UNORM, 3, 6},
        {"R16G16B16A16", 91, ALL, FROM_UNORM, 4, 8},     {"R32", 98, WIDE, FROM_UINT, 1, 4},
        {"R32G32", 101, WIDE, FROM_UINT, 2, 8},          {"R32G32B32", 104, WIDE, FROM_UINT, 3, 12},
        {"R32G32B32A32", 107, WIDE, FROM_UINT, 4, 16},   {"R64", 110, WIDE, FROM_UINT, 1, 8},
        {"R64G64", 113, WIDE, FROM_UINT, 2, 16},         {"R64G64B64", 116, WIDE, FROM_UINT, 3, 24},
        {"R64G64B64A64", 119, WIDE, FROM_UINT, 4, 32},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        if (format < families[i].first || format >= families[i].first + families[i].count)
            continue;
        size_t kind = families[i].kind + (size_t)format - families[i].first;
        bool is_packed = *families[i].name == 'A';
        return (VertexFormat){.name = intern_format("VK_FORMAT_%s_%s%s", families[i].name, kinds[kind].suffix,
                                                    is_packed ? "_PACK32" : ""),
                              .components = families[i].components,
                              .size = families[i].size,
                              .is_packed = is_packed,
                              .is_wide = families[i].size == 8 * families[i].components,
                              .stored = kinds[kind].stored,
                              .delivered = kinds[kind].delivered};
    }
    return (VertexFormat){0};
}

/* SDL_GPU_VERTEXELEMENTFORMAT_UBYTE4_NORM and WGPUVertexFormat_Unorm8x4 */
VertexFormat vertex_format_named(const char *name)
{
    static const struct {
        const char *words;
        unsigned size;
        Encoding stored;
    } numbers[] = {
        {"BYTE|Sint8|Snorm8", 1, ENCODING_SIGNED},    {"UBYTE|Uint8|Unorm8", 1, ENCODING_UNSIGNED},
        {"SHORT|Sint16|Snorm16", 2, ENCODING_SIGNED}, {"USHORT|Uint16|Unorm16", 2, ENCODING_UNSIGNED},
        {"INT|Sint32", 4, ENCODING_SIGNED},           {"UINT|Uint32", 4, ENCODING_UNSIGNED},
        {"HALF|Float16", 2, ENCODING_FLOAT},          {"FLOAT|Float32", 4, ENCODING_FLOAT},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        if (!text_matches(
                name, intern_format("\\A(SDL_GPU_VERTEXELEMENTFORMAT|WGPUVertexFormat)_(%s)(x?[234])?(_NORM|BGRA)?\\z",
                                    numbers[i].words)))
            continue;
        const char *count = text_capture(name, "[A-Zx]([234])(?:_NORM|BGRA)?\\z");
        unsigned components = count ? (unsigned)g_ascii_digit_value(*count) : 1;
        return (VertexFormat){.name = name,
                              .components = components,
                              .size = components * numbers[i].size,
                              .stored = numbers[i].stored,
                              .delivered = text_matches(name, "NORM|norm") ? ENCODING_FLOAT : numbers[i].stored};
    }
    return (VertexFormat){0};
}

VertexFormat vertex_format_of_opengl(int64_t type, int64_t components, const char *delivered)
{
    enum { BGRA = 0x80E1 };
    static const struct {
        const char *name;
        unsigned type, size; /* 0 for one that is packed into a word */
        Encoding stored;
    } types[] = {
        {"GL_BYTE", 0x1400, 1, ENCODING_SIGNED},
        {"GL_UNSIGNED_BYTE", 0x1401, 1, ENCODING_UNSIGNED},
        {"GL_SHORT", 0x1402, 2, ENCODING_SIGNED},
        {"GL_UNSIGNED_SHORT", 0x1403, 2, ENCODING_UNSIGNED},
        {"GL_INT", 0x1404, 4, ENCODING_SIGNED},
        {"GL_UNSIGNED_INT", 0x1405, 4, ENCODING_UNSIGNED},
        {"GL_FLOAT", 0x1406, 4, ENCODING_FLOAT},
        {"GL_DOUBLE", 0x140A, 8, ENCODING_FLOAT},
        {"GL_HALF_FLOAT", 0x140B, 2, ENCODING_FLOAT},
        {"GL_FIXED", 0x140C, 4, ENCODING_SIGNED},
        {"GL_INT_2_10_10_10_REV", 0x8D9F, 0, ENCODING_SIGNED},
        {"GL_UNSIGNED_INT_2_10_10_10_REV", 0x8368, 0, ENCODING_UNSIGNED},
        {"GL_UNSIGNED_INT_10F_11F_11F_REV", 0x8C3B, 0, ENCODING_UNSIGNED},
    };
    unsigned count = components == BGRA ? 4 : (unsigned)CLAMP(components, 0, 5);
    for (size_t i = 0; i < G_N_ELEMENTS(types) && count >= 1 && count <= 4; i++) {
        if (types[i].type != type)
            continue;
        Encoding as_integer = types[i].stored == ENCODING_SIGNED ? ENCODING_SIGNED : ENCODING_UNSIGNED;
        return (VertexFormat){.name = intern_format("%u x %s as %s", count, types[i].name, delivered),
                              .components = count,
                              .size = types[i].size ? count * types[i].size : 4,
                              .is_packed = !types[i].size,
                              .is_wide = g_str_equal(delivered, "double"),
                              .stored = types[i].stored,
                              .delivered = g_str_equal(delivered, "integer") ? as_integer : ENCODING_FLOAT};
    }
    return (VertexFormat){0};
}
