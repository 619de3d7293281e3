#include "policy/baseline.h"

#include "base/path.h"
#include "base/replace.h"
#include "policy/baseline_entry.h"
#include "policy/suppress.h"

enum { MOST_NOTES = 20 };

struct Baseline {
    const char *name;        /* as the user gave it */
    const char *folder;      /* absolute */
    GArray *entries;         /* Known */
    GHashTable *by_identity; /* known_identity() -> GPtrArray of the entries that have it */
    bool crlf;               /* its lines end as on Windows */
    const char *fault;       /* why it cannot be used, or NULL */
};

static Baseline *baseline_new(const char *path)
{
    Baseline *baseline = g_new(Baseline, 1);
    *baseline = (Baseline){
        .name = path_relative(path),
        .folder = path_real(path_folder(path)),
        .entries = g_array_new(false, false, sizeof(Known)),
        .by_identity = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
    };
    return baseline;
}

static void baseline_free(Baseline *baseline)
{
    g_array_unref(baseline->entries);
    g_hash_table_unref(baseline->by_identity);
    g_free(baseline);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)

static bool load(Baseline *baseline, const char *path, bool may_be_new, GError **error)
{
    g_autofree char *text = NULL;
    size_t length = 0;
    if (!path_exists(path))
        return may_be_new || FAIL(error, "the baseline '%s' does not exist; --write-baseline makes it", baseline->name);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return FAIL(error, "the baseline '%s' is not a regular file", baseline->name);
    if (!g_file_get_contents(path, &text, &length, error))
        return false;
    baseline->crlf = strstr(text, "\r\n") != NULL;
    if ((may_be_new && !length) || baseline_parse(text, length, baseline->entries, error))
        return true;
    g_prefix_error(error, "the baseline '%s' ", baseline->name);
    return false;
}

static Baseline *baseline_read(const char *path)
{
    Baseline *baseline = baseline_new(path);
    g_autoptr(GError) error = NULL;
    if (!load(baseline, path, false, &error))
        baseline->fault = intern(error->message);
    FOR_EACH_VALUE (Known, known, baseline->entries) {
        void *identity = (void *)known_identity(known);
        if (!g_hash_table_contains(baseline->by_identity, identity))
            g_hash_table_insert(baseline->by_identity, identity, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(baseline->by_identity, identity), known);
    }
    return baseline;
}

const Baseline *baseline_get(const char *path, GError **error)
{
    static GMutex lock;
    static GHashTable *baselines;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!baselines)
        baselines = g_hash_table_new(NULL, NULL);
    path = intern(path);
    if (!g_hash_table_contains(baselines, path))
        g_hash_table_insert(baselines, (void *)path, baseline_read(path));
    const Baseline *baseline = g_hash_table_lookup(baselines, path);
    if (!baseline->fault)
        return baseline;
    (void)FAIL(error, "%s", baseline->fault);
    return NULL;
}

static bool has_numbers(const Finding *finding)
{
    return finding->digest || finding->values->len;
}

/* A machine with fewer compilers sees some of the ways in which the sides differ, and those are still accepted. */
bool baseline_accepts(const Baseline *baseline, const Finding *finding)
{
    Known found = known_of(baseline->folder, finding);
    const GPtrArray *entries = g_hash_table_lookup(baseline->by_identity, known_identity(&found));
    g_autoptr(GPtrArray) accepted = g_ptr_array_new();
    FOR_EACH (const Known, known, entries) {
        /* The first release recorded no more than the rule and the place of a finding with no numbers. */
        if (!*known->digest && !has_numbers(finding))
            return true;
        text_capture_all(known->digest, "([^-]+)", accepted);
    }
    g_autoptr(GPtrArray) ways = g_ptr_array_new();
    text_capture_all(found.digest, "([^-]+)", ways);
    FOR_EACH (const char, way, ways)
        if (!strings_contain(accepted, way))
            return false;
    return entries != NULL;
}

/* What a run looked at, in a baseline's terms. */
typedef struct {
    GHashTable *files;
    GHashTable *types, *excluded;
    bool binaries, probed, partial;
} Scope;

static void scope_clear(Scope *scope)
{
    g_hash_table_unref(scope->files);
    g_hash_table_unref(scope->types);
    g_hash_table_unref(scope->excluded);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scope, scope_clear)

static Scope scope_of(const Baseline *baseline, const Run *run, bool binaries)
{
    Scope scope = {g_hash_table_new(NULL, NULL),
                   g_hash_table_new(NULL, NULL),
                   g_hash_table_new(NULL, NULL),
                   binaries,
                   false,
                   run->partial};
    FOR_EACH (const FileResult, file, run->files) {
        FOR_EACH (const SideResult, side, file->sides) {
            scope.probed |= side->device.name != NULL;
            FOR_EACH (const char, source, side->sources)
                g_hash_table_add(scope.files, (void *)known_file(baseline->folder, source));
        }
        FOR_EACH (const Subject, subject, file->subjects)
            g_hash_table_add(subject->excluded ? scope.excluded : scope.types, (void *)known_type(subject->name));
    }
    /* Such as the configuration, which no compiler reads. */
    FOR_EACH (const Finding, finding, run->findings)
        if (finding->location.file && !finding->subject)
            g_hash_table_add(scope.files, (void *)known_file(baseline->folder, finding->location.file));
    return scope;
}

/* Whether the run would have made this finding, if it still occurred. */
static bool was_looked_for(const Baseline *baseline, const Scope *scope, const Known *known)
{
    /* A source that was left out may still show it, though the same header was read here. */
    if (scope->partial)
        return *known->file && !path_exists(path_join(baseline->folder, known->file));
    if ((!scope->binaries && g_str_equal(known->rule, rules[RULE_STALE_BINARY].name)) ||
        (!scope->probed && g_str_equal(known->rule, rules[RULE_PROBE].name)))
        return false;
    if (!*known->file)
        return g_hash_table_contains(scope->types, known->type);
    if (g_hash_table_contains(scope->files, known->file))
        return !g_hash_table_contains(scope->excluded, known->type);
    return !path_exists(path_join(baseline->folder, known->file));
}

static const char *change_since(const Known *entry, const Known *found, const Finding *finding)
{
    if (!has_numbers(finding))
        return "for another reason";
    if (entry->values == found->values)
        return "other members have changed since";
    return intern_format("with other numbers: %s", entry->values);
}

/* `met` has the identities of the run's findings. */
static void note_unused_entries(const Baseline *baseline, Run *run, bool binaries, GHashTable *met)
{
    g_auto(Scope) scope = scope_of(baseline, run, binaries);
    unsigned count = 0;
    FOR_EACH_VALUE (const Known, known, baseline->entries) {
        if (!was_looked_for(baseline, &scope, known) || !g_hash_table_add(met, (void *)known_identity(known)))
            continue;
        if (++count <= MOST_NOTES)
            strings_add(run->notes,
                        intern_format("'%s' records %s, which no longer occurs", baseline->name, known_describe(known)),
                        NULL);
    }
    if (count)
        strings_add(run->notes,
                    intern_format("--write-baseline removes %u unused entr%s", count, count == 1 ? "y" : "ies"), NULL);
}

void baseline_add_notes(const Baseline *baseline, Run *run, bool binaries)
{
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Finding, finding, run->findings) {
        Known found = known_of(baseline->folder, finding);
        const GPtrArray *entries = g_hash_table_lookup(baseline->by_identity, known_identity(&found));
        if (!entries)
            continue;
        g_hash_table_add(met, (void *)known_identity(&found));
        const Known *entry = entries->pdata[entries->len - 1];
        if (finding_can_be_suppressed(finding))
            strings_add_once(run->notes, intern_format("'%s' records %s, but %s", baseline->name, known_describe(entry),
                                                       change_since(entry, &found, finding)));
    }
    if (run->files->len && !run_summarize(run).has_failure)
        note_unused_entries(baseline, run, binaries, met);
}

bool baseline_record(Run *run, const char *path, bool binaries, GError **error)
{
    g_autoptr(Baseline) earlier = baseline_new(path);
    if (!load(earlier, path, true, error))
        return false;
    if (run_summarize(run).has_failure)
        return FAIL(error, "the baseline '%s' was not written, because the check is incomplete", earlier->name);

    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(Known));
    FOR_EACH (const Finding, finding, run->findings) {
        Known known = known_of(earlier->folder, finding);
        if (finding_can_be_suppressed(finding))
            g_array_append_val(entries, known);
    }
    unsigned today = entries->len;
    g_auto(Scope) scope = scope_of(earlier, run, binaries);
    FOR_EACH_VALUE (const Known, known, earlier->entries)
        if (!was_looked_for(earlier, &scope, known))
            g_array_append_val(entries, *known);

    g_autoptr(GString) text = baseline_format(entries);
    if (earlier->crlf)
        g_string_replace(text, "\n", "\r\n", 0);
    if (!file_replace(path, text->str, text->len, error))
        return false;

    unsigned kept = entries->len - today;
    strings_add(run->notes,
                intern_format("'%s' now records %u finding%s%s", earlier->name, today, plural(today),
                              kept ? intern_format(", and keeps %u from what was not checked this time", kept) : ""),
                NULL);
    FOR_EACH (Finding, finding, run->findings)
        if (finding_can_be_suppressed(finding))
            finding_suppress(finding);
    return true;
}
