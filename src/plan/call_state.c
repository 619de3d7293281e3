#include "plan/call_state.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/wire.h"
#include "jobs/store.h"
#include "plan/state.h"

static const char *key_of(const Planner *planner)
{
    return state_key(planner, intern_format("the calls under %s", planner->plan->root));
}

static uint64_t hash_content(const char *file)
{
    const Source *source = source_get(file);
    return source ? hash_bytes(source->text, source->length) : 0;
}

/* Each device source, and each other one that is in the set. */
static GPtrArray *sources_among(const Project *project, GHashTable *callers)
{
    GPtrArray *sources = g_ptr_array_copy(project->devices, NULL, NULL);
    FOR_EACH (Compilation, host, project->hosts)
        if (g_hash_table_contains(callers, host->file))
            g_ptr_array_add(sources, host);
    return sources;
}

/* Stands for how the sources are compiled, and for which files they read. It is 0 if no text shows that. */
static uint64_t hash_sources(const Planner *planner, const GPtrArray *sources)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    uint64_t sum = 0;
    FOR_EACH (const Compilation, source, sources) {
        if (compilation_reach(source)->computed)
            return 0;
        uint64_t hash = hash_join(state_hash_sides(planner, source), hash_text(source->target));
        FOR_EACH (const char, file, compilation_reach(source)->files) {
            hash = hash_join(hash, hash_text(file));
            if (g_hash_table_add(seen, hash_key(hash_join((uintptr_t)source->search, (uintptr_t)file))))
                hash = hash_join(hash, state_hash_asked(source, file));
        }
        sum += hash;
    }
    return sum;
}

/* What the cache has. */
typedef struct {
    GHashTable *callers; /* a set of files */
    uint64_t sources;    /* as hash_sources() */
    GHashTable *files;   /* a path -> Text */
} Record;

typedef struct {
    uint64_t content, meaning;
} Text;

static void record_clear(Record *record)
{
    g_hash_table_unref(record->callers);
    g_hash_table_unref(record->files);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Record, record_clear)

/* It is empty if there is none. */
static Record record_load(const Planner *planner)
{
    Record record = {g_hash_table_new(NULL, NULL), 0, g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    g_autoptr(GBytes) entry = store_get(key_of(planner));
    g_auto(WireReader) wire = wire_reader_new(entry ? g_bytes_get_data(entry, NULL) : NULL);
    record.sources = wire_take_number(&wire);
    for (uint64_t left = wire_take_number(&wire); left; left--)
        g_hash_table_add(record.callers, (void *)wire_take_text(&wire));
    for (uint64_t left = wire_take_number(&wire); left; left--) {
        Text *text = g_new(Text, 1);
        g_hash_table_insert(record.files, (void *)wire_take_text(&wire), text);
        text->content = wire_take_number(&wire);
        text->meaning = wire_take_number(&wire);
    }
    return record;
}

static uint64_t meaning_now(const Planner *planner, const Record *record, const char *file)
{
    const Text *text = g_hash_table_lookup(record->files, file);
    if (text && text->content == hash_content(file))
        return text->meaning;
    return state_hash_meaning(planner, file);
}

/* An edit may have made it a caller. */
static bool is_other_code(const Planner *planner, const Record *record, const char *file)
{
    return !g_hash_table_contains(record->files, file) && g_hash_table_contains(planner->programs->hosts, file);
}

CallState call_state_recall(const Planner *planner, const GPtrArray *edited)
{
    g_auto(Record) record = record_load(planner);
    if (!record.sources)
        return CALLS_UNKNOWN;
    CallState state = CALLS_UNTOUCHED;
    FOR_EACH (const char, file, edited)
        if (g_hash_table_contains(record.files, file))
            state = CALLS_AS_THEY_WERE;
    GHashTableIter each;
    g_hash_table_iter_init(&each, record.files);
    for (void *file, *text; g_hash_table_iter_next(&each, &file, &text);) {
        if (meaning_now(planner, &record, file) == ((const Text *)text)->meaning)
            continue;
        if (!strings_contain(edited, file))
            return CALLS_UNKNOWN;
        state = CALLS_EDITED;
    }
    FOR_EACH (const char, file, edited)
        if (is_other_code(planner, &record, file))
            state = CALLS_EDITED;
    g_autoptr(GPtrArray) sources = sources_among(planner->project, record.callers);
    return hash_sources(planner, sources) == record.sources ? state : CALLS_UNKNOWN;
}

static GPtrArray *files_of(const GPtrArray *sources)
{
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Compilation, source, sources)
        FOR_EACH (char, file, compilation_reach(source)->files)
            g_hash_table_add(files, file);
    return strings_of_set(files);
}

void call_state_save(const Planner *planner, const GPtrArray *callers, bool after_edit)
{
    g_auto(Record) record = record_load(planner);
    if (!after_edit) {
        g_hash_table_remove_all(record.callers);
        g_hash_table_remove_all(record.files);
    }
    FOR_EACH (char, caller, callers)
        g_hash_table_add(record.callers, caller);
    g_autoptr(GPtrArray) sources = sources_among(planner->project, record.callers);
    g_autoptr(GPtrArray) files = files_of(sources);
    g_autoptr(GPtrArray) all_callers = strings_of_set(record.callers);
    FOR_EACH (const char, file, files)
        if (file_changed_since(file, planner->project->opened))
            return;
    WireWriter wire = wire_writer_new();
    wire_put_number(&wire, hash_sources(planner, sources));
    wire_put_texts(&wire, all_callers);
    wire_put_number(&wire, files->len);
    FOR_EACH (const char, file, files) {
        wire_put_text(&wire, file);
        wire_put_number(&wire, hash_content(file));
        wire_put_number(&wire, meaning_now(planner, &record, file));
    }
    g_autofree char *line = wire_finish(&wire);
    store_put(key_of(planner), line, strlen(line));
}
