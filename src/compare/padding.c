#include "compare/padding.h"

#include "model/block.h"
#include "text/source.h"

#define PADDING_NAME "(?i)^_*(m_)?(pad(ding)?|reserved|unused|dummy|spare)(?![a-z]{2})"

bool name_may_be_padding(const char *name)
{
    return name_is_padding(name) || text_matches(name, PADDING_NAME);
}

/* `s.pad = 0` only clears it. */
static bool is_read(const SideResult *device, const char *name)
{
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    const char *access = intern_format("(?:\\.|->)\\s*%s\\b(?!\\s*(?:\\[[^]]*\\]\\s*)?=[^=])", escaped);
    FOR_EACH (const char, path, device->sources) {
        const Source *source = source_get(path);
        if (source && strstr(source->code, name) && text_matches(source->code, access))
            return true;
    }
    return false;
}

void padding_mark_reads(SideResult *device)
{
    g_autoptr(GHashTable) asked = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Type, type, device->model->types) {
        if (type->location.system)
            continue;
        FOR_EACH_VALUE (Member, member, type->members) {
            void *name = (void *)member->name;
            if (name && g_hash_table_add(asked, name) && name_may_be_padding(name) && is_read(device, name))
                g_hash_table_add(read, name);
            if (g_hash_table_contains(read, name))
                member->used = USED_WHOLE;
        }
    }
}
