#include "model/block.h"

const char *const block_kind_names[] = {
    [BLOCK_UNIFORM] = "uniform",
    [BLOCK_STORAGE] = "storage",
    [BLOCK_PUSH_CONSTANT] = "push-constant",
    [BLOCK_REFERENCE] = "buffer-reference",
};

const char *const block_packing_names[] = {
    [PACKING_UNKNOWN] = NULL,    [PACKING_STD140] = "std140",   [PACKING_STD430] = "std430",
    [PACKING_SCALAR] = "scalar", [PACKING_CBUFFER] = "cbuffer", [PACKING_STRUCTURED] = "structured",
};

const char *name_key(const char *name)
{
    if (!name)
        return NULL;
    /* The prefixes of members and of uniforms: m_time, u_time, uTime. */
    if (strchr("mu", name[0]) && name[0] && ((name[1] == '_' && name[2]) || (g_ascii_isupper(name[1]) && name[2])))
        name++;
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
