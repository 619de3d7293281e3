#include "link/regions.h"

#include "side/c/toolchain/openmp.h"

static const SideResult *openmp_side(const FileResult *file, Role role)
{
    FOR_EACH (const SideResult, side, file->sides)
        if (side->family == intern("openmp") && side->role == role && side->model)
            return side;
    return NULL;
}

bool regions_are_used(const FileResult *file)
{
    return openmp_side(file, ROLE_DEVICE) != NULL;
}

static bool has_compiled_region(const SideResult *side)
{
    FOR_EACH (const Entity, entity, side->model->entities)
        if (entity->kind == ENTITY_KERNEL)
            return true;
    return false;
}

static const char *skipped_body(const FileResult *file)
{
    FOR_EACH (const SideResult, side, file->sides)
        if (side->family && side->body_error)
            return side->body_error;
    return NULL;
}

static bool is_gcc(const SideResult *side)
{
    return !strstr(side->compiler, "clang");
}

void regions_account(FileResult *file, const Unit *unit)
{
    const SideResult *device = openmp_side(file, ROLE_DEVICE);
    bool flags_are_known = false;
    FOR_EACH (const View, view, unit->views)
        flags_are_known |= view->side->builds_it;
    FOR_EACH (const char, path, device ? device->sources : NULL) {
        unsigned line = openmp_first_region(source_get(path));
        Crossing crossing = {.kind = CROSSING_SOURCE, .status = CROSSING_UNCHECKED, .location = {path, line}};
        if (!line)
            continue;
        if (is_gcc(device)) {
            crossing.status = CROSSING_MATCH;
            file_add_crossing(file, crossing);
        } else if (skipped_body(file)) {
            crossing.reason = "a function does not compile, so no target region was read";
            file_add_gap(file, crossing, RULE_PARTLY_CHECKED,
                         intern_format("mend this error, or give the build's flags: %s", skipped_body(file)));
        } else if (!flags_are_known && !has_compiled_region(device) && source_branch_at(source_get(path), line)) {
            crossing.reason = "the target regions are under a condition that does not hold without the build's flags";
            file_add_gap(file, crossing, RULE_PARTLY_CHECKED, "give the build's flags with --build, or with -D");
        }
    }
}

static bool leads_to_untyped_memory(const Type *type, GHashTable *seen)
{
    type = type_element(type);
    if (!g_hash_table_add(seen, (void *)type))
        return false;
    if (type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE) {
        const Type *target = type_element(type->target);
        bool is_void = target->kind == TYPE_OPAQUE, is_byte = !type_is_record(target) && target->size == 1;
        return is_void || is_byte || leads_to_untyped_memory(target, seen);
    }
    FOR_EACH_VALUE (const Member, member, type->members)
        if (member->kind != MEMBER_VTABLE && leads_to_untyped_memory(member->type, seen))
            return true;
    return false;
}

bool regions_show_all_types(const FileResult *file)
{
    const SideResult *device = openmp_side(file, ROLE_DEVICE);
    if (!device || is_gcc(device) || skipped_body(file) || !has_compiled_region(device))
        return false;
    /* A variable under `declare target link` is neither captured nor defined on the device. */
    FOR_EACH (const char, path, device->sources)
        if (source_get(path) && text_matches(source_get(path)->code, "\\bomp\\b.*\\blink\\s*\\("))
            return false;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Entity, entity, device->model->entities)
        if (!entity_is_type(entity) && entity->type && leads_to_untyped_memory(entity->type, seen))
            return false;
    return true;
}
