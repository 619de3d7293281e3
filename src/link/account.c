#include "link/account.h"

#include "base/path.h"

static Rule rule_for(const Crossing *crossing)
{
    if (crossing->status == CROSSING_UNCHECKED)
        return RULE_PARTLY_CHECKED;
    bool has_pair = crossing->kind == CROSSING_BLOCK || crossing->kind == CROSSING_BUFFER ||
                    crossing->kind == CROSSING_VERTEX_INPUT;
    return has_pair ? RULE_NOT_PAIRED : RULE_NOT_FOLLOWED;
}

static bool has_mismatch(const FileResult *file)
{
    FOR_EACH (const Finding, finding, file->findings)
        if (finding_is_mismatch(finding))
            return true;
    return false;
}

/* A crossing that differs through a type is reported with that type, so any error of its file may be about it. */
void account_report_gaps(FileResult *file)
{
    g_autoptr(GHashTable) settled = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Finding, finding, file->findings)
        FOR_EACH (char, key, finding->crossings)
            g_hash_table_add(settled, key);
    bool fails = has_mismatch(file);
    FOR_EACH_VALUE (const Crossing, crossing, file->crossings)
        if (crossing->status == CROSSING_MISMATCH ? fails : crossing->status == CROSSING_MATCH)
            g_hash_table_add(settled, (void *)crossing_key(crossing));
    for (unsigned i = 0, count = file->crossings->len; i < count; i++) {
        Crossing crossing = g_array_index(file->crossings, Crossing, i);
        if (!g_hash_table_add(settled, (void *)crossing_key(&crossing)))
            continue;
        if (crossing.status == CROSSING_MISMATCH) {
            crossing.status = CROSSING_UNCHECKED;
            crossing.reason = "its two ends differ in a type that was not taken to cross";
        }
        if (!crossing.reason)
            crossing.reason = "nothing settled it";
        file_add_gap(file, crossing, rule_for(&crossing), NULL);
    }
}

/* One crossing, and what the findings say of it. */
typedef struct {
    Crossing crossing;
    FileResult *file;  /* which lists it */
    bool has_error;    /* a mismatch that stands */
    bool has_gap;      /* a gap that stands */
    bool has_accepted; /* either, which the user has accepted */
    bool has_warning;  /* a difference that is harmless as the code stands */
} AccountEntry;

typedef struct {
    GPtrArray *entries;
    GHashTable *by_key;
} Account;

static AccountEntry *enter(Account *account, FileResult *file, Crossing crossing)
{
    const char *key = crossing_key(&crossing);
    AccountEntry *entry = g_hash_table_lookup(account->by_key, key);
    if (!entry) {
        entry = g_new(AccountEntry, 1);
        *entry = (AccountEntry){.crossing = crossing, .file = file};
        g_ptr_array_add(account->entries, entry);
        g_hash_table_insert(account->by_key, (void *)key, entry);
    } else if (crossing.status > entry->crossing.status) {
        entry->crossing = crossing;
        entry->file = file;
    }
    return entry;
}

static Crossing crossing_of(const Subject *subject)
{
    Crossing crossing = {.status = CROSSING_UNCHECKED, .location = subject->location, .symbol = subject->symbol};
    /* Not every side knows a declaration's column. */
    crossing.location.column = 0;
    if (subject->status == STATUS_MATCH)
        crossing.status = CROSSING_MATCH;
    if (subject->status == STATUS_MISMATCH)
        crossing.status = CROSSING_MISMATCH;
    if (subject->kind == SUBJECT_TYPE) {
        crossing.kind = CROSSING_TYPE;
        crossing.type = subject->name;
    } else if (subject->kind == SUBJECT_KERNEL) {
        crossing.kind = CROSSING_KERNEL;
        crossing.kernel = subject->name;
    } else {
        crossing.kind = CROSSING_VARIABLE;
        crossing.variable = subject->name;
    }
    return crossing;
}

/* A kernel that no host pass declares crosses in the calls that give it arguments, and a shader's struct in its block.
 */
static bool subject_crosses(const FileResult *file, const Subject *subject)
{
    if (!subject_is_listed(subject) || subject->block || subject->stays_on_one_side ||
        subject->status == STATUS_ONE_SIDED)
        return false;
    for (unsigned i = 0; i < file->sides->len; i++)
        if (file_side(file, i)->role == ROLE_HOST && subject->layouts[i].type)
            return true;
    return false;
}

bool account_is_empty(const Run *run)
{
    FOR_EACH (const FileResult, file, run->files) {
        if (file->crossings->len)
            return false;
        FOR_EACH (const Subject, subject, file->subjects)
            if (subject_crosses(file, subject) || subject->excluded)
                return false;
    }
    FOR_EACH (const Finding, finding, run->findings)
        if (finding->severity == SEVERITY_ERROR || finding->was_error)
            return false;
    return !run_summarize(run).has_failure;
}

static void enter_failure(Account *account, FileResult *file, const char *source, const char *reason)
{
    Crossing crossing = {.kind = CROSSING_SOURCE,
                         .status = CROSSING_UNCHECKED,
                         .location = {.file = source ? source : path_real(file->path)},
                         .reason = reason};
    enter(account, file, crossing)->has_gap = true;
}

static void enter_file(Account *account, FileResult *file)
{
    FOR_EACH (const Subject, subject, file->subjects)
        if (subject_crosses(file, subject))
            enter(account, file, crossing_of(subject));
    FOR_EACH_VALUE (const Crossing, crossing, file->crossings)
        enter(account, file, *crossing);
    g_array_set_size(file->crossings, 0);
    if (file->error)
        enter_failure(account, file, NULL, file->error);
    FOR_EACH (const SideResult, side, file->sides)
        if (side->status == SIDE_FAILED)
            enter_failure(account, file, side->file, side->reason);
}

static void weigh(AccountEntry *entry, const Finding *finding)
{
    bool is_gap = rules[finding->rule].is_gap, stands = finding->severity == SEVERITY_ERROR;
    entry->has_error |= stands && !is_gap;
    entry->has_gap |= stands && is_gap;
    entry->has_accepted |= !stands;
    if (!is_gap) {
        entry->crossing.status = CROSSING_MISMATCH;
        return;
    }
    if (entry->crossing.status == CROSSING_MATCH)
        entry->crossing.status = CROSSING_UNCHECKED;
    if (!entry->crossing.reason)
        entry->crossing.reason = finding->message;
}

/* A finding about a peer belongs to an annex, which has no list of its own. */
static FileResult *listing_file(const Run *run, const Finding *finding)
{
    FOR_EACH (FileResult, file, run->files)
        if (file == finding->file || g_ptr_array_find(file->annexes, finding->file, NULL))
            return file;
    return run->files->pdata[0];
}

static void weigh_finding(Account *account, const Run *run, const Finding *finding)
{
    if (finding->severity != SEVERITY_ERROR && !finding->was_error) {
        FOR_EACH (const char, key, finding->crossings)
            if (g_hash_table_contains(account->by_key, key))
                ((AccountEntry *)g_hash_table_lookup(account->by_key, key))->has_warning = true;
        return;
    }
    bool has_entry = false;
    FOR_EACH (const char, key, finding->crossings) {
        AccountEntry *entry = g_hash_table_lookup(account->by_key, key);
        if (entry)
            weigh(entry, finding);
        has_entry |= entry != NULL;
    }
    if (has_entry)
        return;
    if (finding->subject && !finding->subject->block) {
        weigh(enter(account, listing_file(run, finding), crossing_of(finding->subject)), finding);
    } else if (rules[finding->rule].is_gap) {
        Crossing crossing = {.kind = CROSSING_SOURCE, .status = CROSSING_UNCHECKED, .location = finding->location};
        weigh(enter(account, listing_file(run, finding), crossing), finding);
    }
}

/* The paths of the files that have a mismatch which stands, or with `accepted` one that the user has accepted. */
static GHashTable *files_with_mismatches(const Run *run, bool accepted)
{
    GHashTable *paths = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Finding, finding, run->findings)
        if (accepted ? finding->was_error && !rules[finding->rule].is_gap : finding_is_mismatch(finding))
            FOR_EACH (char, path, finding->files)
                g_hash_table_add(paths, path);
    return paths;
}

static void settle(AccountEntry *entry, GHashTable *failing, GHashTable *excused)
{
    Crossing *crossing = &entry->crossing;
    if (entry->has_error)
        return;
    if (entry->has_gap) {
        crossing->status = MIN(crossing->status, CROSSING_UNCHECKED);
        return;
    }
    crossing->accepted = entry->has_accepted;
    if (crossing->accepted || crossing->status != CROSSING_MISMATCH)
        return;
    /* A type may differ only through one that it holds, and then stands or falls with the findings of its file. */
    if (!entry->has_warning && g_hash_table_contains(failing, entry->file->path))
        return;
    if (!entry->has_warning && g_hash_table_contains(excused, entry->file->path))
        crossing->accepted = true;
    else
        crossing->status = CROSSING_MATCH;
}

void account_close(Run *run)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    Account account = {entries, by_key};
    FOR_EACH (FileResult, file, run->files)
        enter_file(&account, file);
    FOR_EACH (const Finding, finding, run->findings)
        weigh_finding(&account, run, finding);
    g_autoptr(GHashTable) failing = files_with_mismatches(run, false);
    g_autoptr(GHashTable) excused = files_with_mismatches(run, true);
    FOR_EACH (AccountEntry, entry, entries) {
        settle(entry, failing, excused);
        g_array_append_val(entry->file->crossings, entry->crossing);
    }
}
