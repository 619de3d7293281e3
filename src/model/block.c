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

bool block_type_has_member(const Type *shader, const char *name)
{
    const char *key = name_key(name);
    FOR_EACH_VALUE (const Member, member, key && shader ? shader->members : NULL)
        if (name_key(member->name) == key)
            return !name_is_padding(name);
    return false;
}

static size_t type_prefix_length(const char *name)
{
    static const char *const prefixes[] = {"m",  "v",  "f",  "i",  "n",  "b",  "u", "ui",
                                           "dw", "f2", "f3", "f4", "v2", "v3", "v4"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        size_t length = strlen(prefixes[i]);
        if (strncmp(name, prefixes[i], length) == 0 && g_ascii_isupper(name[length]) && name[length + 1])
            return length;
    }
    return 0;
}

const char *name_key(const char *name)
{
    if (!name)
        return NULL;
    /* The prefixes of members, uniforms and globals, and then those of types: m_time, uTime, g_fTime, fTime. */
    if (name[0] && strchr("mug", name[0]) && (name[1] == '_' || g_ascii_isupper(name[1])) && name[2])
        name += 1 + (name[1] == '_');
    name += type_prefix_length(name);
    g_autoptr(GString) key = g_string_new("");
    for (; *name; name++)
        if (*name != '_')
            g_string_append_c(key, g_ascii_tolower(*name));
    return intern(key->str);
}

bool name_is_padding(const char *name)
{
    return name &&
           text_matches(name_key(name), "\\A(\\d*|(pads?|padding|unused|reserved|dummy|filler)(\\d+[a-z]?)?)\\z");
}
