#include "compare/comparison.h"

#include "compare/padding.h"

static bool has_own_host(const FileResult *file, const SideResult *device)
{
    FOR_EACH (const SideResult, side, file->sides)
        if (side->role == ROLE_HOST && side->status == SIDE_OK && side->family == device->family)
            return true;
    return false;
}

/* HIP and CUDA differ on purpose, so nothing of one vendor is held against the other's. */
static bool must_agree(const FileResult *file, const SideResult *host, const SideResult *device)
{
    if (host->status != SIDE_OK || device->status != SIDE_OK || host->role != ROLE_HOST || device->role != ROLE_DEVICE)
        return false;
    bool same_vendor = !host->vendor || !device->vendor || (host->vendor & device->vendor);
    if (!host->family)
        return same_vendor;
    return host->family == device->family || (same_vendor && !has_own_host(file, device));
}

static void pair_sides(FileResult *file)
{
    for (unsigned host = 0; host < file->sides->len; host++) {
        for (unsigned device = 0; device < file->sides->len; device++) {
            SidePair pair = {host, device};
            if (must_agree(file, file_side(file, host), file_side(file, device)))
                g_array_append_val(file->pairs, pair);
        }
    }
}

static void select_subjects(Comparison *comparison)
{
    const Selection *selection = comparison->selection;
    bool narrowed = selection->types && selection->types->len;
    FOR_EACH (Subject, subject, comparison->file->subjects) {
        bool ignored = subject_matches_any(subject, selection->ignored_types);
        subject->excluded = ignored || (narrowed && !subject_matches_any(subject, selection->types));
        subject->minor &= !narrowed;
        /* What is ignored is not reported through the types that hold it, either. */
        for (unsigned i = 0;
             subject->kind == SUBJECT_TYPE && (ignored || !subject->excluded) && i < comparison->file->sides->len;
             i++) {
            const Type *type = subject->layouts[i].type;
            bool has_parts = type && (type_is_record(type) || type_resolve(type)->kind == TYPE_ENUM);
            if (has_parts && !g_hash_table_contains(comparison->reported, type_resolve(type)))
                g_hash_table_insert(comparison->reported, (void *)type_resolve(type), subject);
        }
    }
}

/* A type that differs only because one of its members' types does is listed with that type's findings. */
static void list_holders(const Comparison *comparison)
{
    g_autoptr(GHashTable) findings = g_hash_table_new(NULL, NULL);
    FOR_EACH (Finding, finding, comparison->file->findings)
        if (finding->severity == SEVERITY_ERROR && !g_hash_table_contains(findings, finding->subject))
            g_hash_table_insert(findings, (void *)finding->subject, finding);
    FOR_EACH (Subject, holder, comparison->file->subjects) {
        if (holder->kind != SUBJECT_TYPE || holder->status != STATUS_MISMATCH ||
            g_hash_table_contains(findings, holder))
            continue;
        bool explained = false;
        FOR_EACH_VALUE (const SidePair, pair, comparison->file->pairs) {
            if (!pair_has(comparison->file, *pair, holder))
                continue;
            g_autoptr(GPtrArray) inner = g_ptr_array_new();
            g_ptr_array_add(inner, holder);
            FOR_EACH (const Subject, subject, inner) {
                Finding *finding = g_hash_table_lookup(findings, subject);
                if (finding)
                    strings_add_once(finding->holders, holder->name);
                explained |= finding != NULL;
                if (finding || subject->excluded || !pair_has(comparison->file, *pair, subject))
                    continue;
                FOR_EACH (const Type, type,
                          differ_compare(comparison->differ, subject->layouts[pair->host].type,
                                         subject->layouts[pair->device].type)
                              ->through)
                    if (!g_ptr_array_find(inner, g_hash_table_lookup(comparison->reported, type), NULL))
                        g_ptr_array_add(inner, g_hash_table_lookup(comparison->reported, type));
            }
        }
        if (!explained)
            holder->status = STATUS_MATCH; /* only an ignored type differs */
    }
}

static bool has_failed_side(const FileResult *file)
{
    FOR_EACH (const SideResult, side, file->sides)
        if (side->status == SIDE_FAILED)
            return true;
    return false;
}

static void report_unpaired_sides(FileResult *file)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    for (unsigned i = 0; i < file->sides->len; i++) {
        bool paired = false;
        FOR_EACH_VALUE (const SidePair, pair, file->pairs)
            paired |= pair->host == i || pair->device == i;
        if (!paired && file_side(file, i)->status == SIDE_OK && file_side(file, i)->role == ROLE_DEVICE)
            strings_add(alone, file_side(file, i)->name, NULL);
    }
    if (!file->pairs->len)
        file->error = intern(
            "nothing was compared: no host side and device side of one vendor are left; --list-sides shows the sides");
    else if (alone->len)
        file_add_finding(file, RULE_PARTLY_CHECKED, NULL,
                         intern_format("%s had no host to be compared with; add its own host pass to --sides",
                                       file_describe_sides(file, alone)));
}

void compare_report_empty(FileResult *file, const Selection *selection, bool may_be_empty)
{
    if (!file->pairs->len || has_failed_side(file))
        return;
    bool compared = file->launches > 0, defined[2] = {false, false}, any = false;
    FOR_EACH_VALUE (const Crossing, crossing, file->crossings)
        compared |= crossing->status >= CROSSING_MATCH;
    FOR_EACH (const Subject, subject, file->subjects) {
        any |= !subject->minor;
        compared |= subject->excluded ||
                    (subject->status != STATUS_ONE_SIDED && (!subject->minor || subject->status == STATUS_MISMATCH));
        for (unsigned i = 0; i < file->sides->len; i++)
            defined[file_side(file, i)->role] |=
                !subject->minor && subject->kind == SUBJECT_TYPE && subject->layouts[i].type;
    }
    if (compared || (selection->types && selection->types->len && !any))
        return;
    if (defined[ROLE_HOST] && defined[ROLE_DEVICE])
        file_add_finding(
            file, RULE_UNCHECKED, NULL,
            "the hosts and the devices both define types, but none of the same name, so nothing was compared");
    else if (may_be_empty)
        return;
    else if (any)
        file_add_finding(file, RULE_NOTHING_CHECKED, NULL,
                         "nothing was compared: all that the file defines exists on one side only");
    else
        file_add_finding(
            file, RULE_NOTHING_CHECKED, NULL,
            "nothing was compared: the file defines no types, kernels or device variables; does it need a -D?");
}

static int order_subjects(const void *a, const void *b)
{
    const Subject *first = *(const Subject *const *)a, *second = *(const Subject *const *)b;
    int order = location_order(first->location, second->location);
    if (!order)
        order = strcmp(first->name, second->name);
    return order ? order : g_strcmp0(first->symbol, second->symbol);
}

void compare_file(FileResult *file, const Selection *selection)
{
    pair_sides(file);
    if (!has_failed_side(file))
        report_unpaired_sides(file);
    if (!file->pairs->len)
        return;
    FOR_EACH (SideResult, side, file->sides)
        if (side->role == ROLE_DEVICE && side->model)
            padding_mark_reads(side);
    g_autoptr(GHashTable) by_name = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_type = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
    g_autoptr(Differ) differ = differ_new(reported);
    Comparison comparison = {file, selection, by_name, by_type, reported, differ};
    pair_types(&comparison);
    pair_named_types(&comparison);
    pair_kernels_and_globals(&comparison);
    follow_kernels(&comparison);
    g_ptr_array_sort(file->subjects, order_subjects);
    select_subjects(&comparison);
    void (*const comparers[])(Comparison *, Subject *) = {
        [SUBJECT_TYPE] = compare_type, [SUBJECT_KERNEL] = compare_kernel, [SUBJECT_GLOBAL] = compare_global};
    FOR_EACH (Subject, subject, file->subjects)
        if (!subject->excluded && (settle_coverage(&comparison, subject) || subject->kind == SUBJECT_KERNEL))
            comparers[subject->kind](&comparison, subject);
    compare_lambdas(&comparison);
    compare_named_buffers(&comparison);
    compare_copies(&comparison);
    list_holders(&comparison);
}
