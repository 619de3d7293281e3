#include "policy/ownership.h"

#include "base/path.h"

static bool is_read(const FileResult *file, Role role, const char *path)
{
    FOR_EACH (const SideResult, side, file->sides)
        if (side->role == role && g_ptr_array_find(side->sources, path, NULL))
            return true;
    return false;
}

static bool is_hosts_own(const FileResult *file, const Subject *subject)
{
    return subject && subject->status == STATUS_ONE_SIDED && subject->kind == SUBJECT_TYPE &&
           !is_read(file, ROLE_DEVICE, subject->location.file);
}

/* Whether some plain host has it from a file that no device reads. */
static bool is_namesake(const FileResult *file, const Subject *subject)
{
    FOR_EACH_VALUE (const SidePair, pair, subject->kind == SUBJECT_TYPE ? file->pairs : NULL) {
        const Type *host = subject->layouts[pair->host].type, *device = subject->layouts[pair->device].type;
        const SideResult *side = file_side(file, pair->host);
        if (host && device && !side->family && host->location.file && !host->location.system &&
            !is_read(file, ROLE_DEVICE, host->location.file))
            return true;
    }
    return false;
}

static bool is_borrowed(const Subject *subject, const GPtrArray *borrowed)
{
    return subject->location.file && path_is_within_any(subject->location.file, borrowed);
}

static void add_parts(GPtrArray *pending, const Type *type)
{
    if (type->target)
        g_ptr_array_add(pending, type->target);
    FOR_EACH_VALUE (const Member, member, type->members)
        g_ptr_array_add(pending, member->type);
}

/* All that the project's kernels and shared types hold or point to. */
static GHashTable *carried_types(const FileResult *file, const GPtrArray *borrowed)
{
    GHashTable *carried = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    FOR_EACH (const Subject, subject, file->subjects) {
        bool carries =
            subject->kind != SUBJECT_TYPE || (subject->status != STATUS_ONE_SIDED && !is_namesake(file, subject));
        for (unsigned i = 0; carries && !is_borrowed(subject, borrowed) && i < file->sides->len; i++)
            if (subject->layouts[i].type)
                g_ptr_array_add(pending, (void *)subject->layouts[i].type);
    }
    FOR_EACH (Type, type, pending)
        if (g_hash_table_add(carried, type))
            add_parts(pending, type);
    return carried;
}

static bool is_carried(const FileResult *file, const Subject *subject, GHashTable *carried)
{
    for (unsigned i = 0; i < file->sides->len; i++)
        if (subject->layouts[i].type && type_resolve(subject->layouts[i].type)->kind != TYPE_SCALAR &&
            g_hash_table_contains(carried, type_resolve(subject->layouts[i].type)))
            return true;
    return false;
}

void ownership_weigh(FileResult *file, const GPtrArray *borrowed, bool paired)
{
    g_autoptr(GHashTable) carried = NULL;
    for (unsigned i = file->findings->len; i-- > 0;) {
        Finding *finding = file->findings->pdata[i];
        const Subject *subject = finding->subject;
        if (finding->rule == RULE_ONE_SIDED && is_hosts_own(file, subject)) {
            g_ptr_array_remove_index(file->findings, i);
        } else if (finding->severity == SEVERITY_ERROR && subject && subject->kind == SUBJECT_TYPE &&
                   finding->rule <= RULE_ALIGNMENT &&
                   (is_borrowed(subject, borrowed) || (!paired && is_namesake(file, subject)))) {
            carried = carried ? carried : carried_types(file, borrowed);
            if (!is_carried(file, subject, carried))
                finding->severity = SEVERITY_WARNING;
        }
    }
    FOR_EACH (Subject, subject, file->subjects)
        subject->excluded |= is_hosts_own(file, subject);
}
