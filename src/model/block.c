#include "model/block.h"

const char *const block_kind_names[] = {
    [BLOCK_UNIFORM] = "uniform",
    [BLOCK_STORAGE] = "storage",
    [BLOCK_PUSH_CONSTANT] = "push-constant",
    [BLOCK_REFERENCE] = "buffer-reference",
    [BLOCK_VERTEX_INPUT] = "vertex-input",
    [BLOCK_CONSTANT] = "constant",
};

const char *const block_packing_names[] = {
    [PACKING_UNKNOWN] = NULL,    [PACKING_STD140] = "std140",   [PACKING_STD430] = "std430",
    [PACKING_SCALAR] = "scalar", [PACKING_CBUFFER] = "cbuffer", [PACKING_STRUCTURED] = "structured",
};

Location block_location(const Block *block)
{
    if (block->type && block->type->location.file)
        return block->type->location;
    return block->location.file ? block->location : (Location){.file = block->shader};
}

bool block_is_used(const Block *block)
{
    if (!block->type || !block_is_memory(block))
        return !block->type || block->used;
    FOR_EACH_VALUE (const Member, member, block->type->members)
        if (member->used)
            return true;
    return false;
}

const char *name_key(const char *name)
{
    if (!name)
        return NULL;
    /* The prefixes of members, uniforms and globals: m_time, u_time, uTime, gTime, g_fTime. */
    if (name[0] && strchr("mug", name[0]) && (name[1] == '_' || g_ascii_isupper(name[1])) && name[2])
        name += name[1] == '_' && g_ascii_islower(name[2]) && strchr("mvfinb", name[2]) && g_ascii_isupper(name[3]) &&
                        name[4]
                    ? 3
                    : 1;
    g_autoptr(GString) key = g_string_new("");
    for (; *name; name++)
        if (*name != '_')
            g_string_append_c(key, g_ascii_tolower(*name));
    return intern(key->str);
}

bool name_is_padding(const char *name)
{
    return name && text_matches(name_key(name), "\\A(\\d*|(pad|padding|unused|reserved|dummy|filler)(\\d+[a-z]?)?)\\z");
}
