#include "reader/read/regions.h"

#include "reader/read/llvm.h"

#define PREFIX "__omp_offloading_"
/* A second region on one line has a number too. */
#define LINE "_l(\\d+)(?:_\\d+)?"

bool symbol_is_regions(const char *symbol)
{
    return g_str_has_prefix(symbol, PREFIX);
}

const char *region_entry_of_body(const char *symbol)
{
    if (!symbol_is_regions(symbol) || strstr(symbol, "_omp_outlined"))
        return NULL;
    return text_capture(symbol, "\\A(" PREFIX "[0-9a-f]+_[0-9a-f]+_.+" LINE ")_debug__\\z");
}

void region_add(Model *model, const char *entry_symbol, Location location, const Type *body, const Type *entry)
{
    const char *symbol = text_capture(entry_symbol, "\\A" PREFIX "[0-9a-f]+_[0-9a-f]+_(.+)");
    const char *around = symbol_name(text_capture(symbol, "\\A(.+)" LINE "\\z"));
    const char *line = text_capture(symbol, LINE "\\z");
    Entity *region = model_add_entity(model, ENTITY_KERNEL, intern_format("%s(region:%s)", around, line));
    region->symbol = symbol;
    region->location = location;
    region->location.line = (unsigned)g_ascii_strtoull(line, NULL, 10);
    if (type_member_count(entry) != type_member_count(body)) {
        region->problem = intern("the debug information does not describe what it captures");
        return;
    }
    region->type = model_add_type(model, TYPE_STRUCT);
    for (unsigned i = 0; i < type_member_count(body); i++) {
        Member capture = *type_member_at(body, i);
        /* What it takes by reference is mapped, and so copied like a value. A device's body has a pointer there. */
        const Type *passed = type_resolve(type_member_at(entry, i)->type);
        if (passed->kind == TYPE_REFERENCE)
            capture.type = passed->target;
        /* The runtime gives a device this one of its own. */
        if (capture.name != intern("dyn_ptr"))
            type_add_member(region->type, capture);
    }
    type_pack_in_order(region->type);
}
