#include "plan/history.h"

#include "base/hash.h"
#include "base/path.h"
#include "link/calls.h"
#include "plan/call_state.h"
#include "plan/sides.h"
#include "plan/state.h"

/* A device source of this run. */
typedef struct Entry {
    const Compilation *device;
    const Unit *unit;
    GHashTable *hosts;    /* those of its last state, or NULL */
    State *last;          /* NULL if it has none, or if more than the structs of its headers has changed since */
    GPtrArray *edited;    /* if there is a last state: the headers that have changed since */
    GPtrArray *followers; /* Entry: those that it stands for */
} Entry;

struct History {
    const Planner *planner;
    GHashTable *entries; /* by Compilation */
    int64_t started;
    CallState calls;    /* what the edit has done to them */
    bool has_all_calls; /* the run follows every call of the project */
};

History *history_new(const Planner *planner)
{
    History *history = g_new(History, 1);
    *history = (History){planner, g_hash_table_new(NULL, NULL), .started = planner->project->opened};
    return history;
}

bool history_spares_calls(History *history, const GPtrArray *edited)
{
    history->calls = call_state_recall(history->planner, edited);
    return history->calls == CALLS_AS_THEY_WERE;
}

void history_watch_all_calls(History *history)
{
    history->has_all_calls = true;
}

static Entry *entry_for(History *history, const Compilation *device)
{
    Entry *entry = g_hash_table_lookup(history->entries, device);
    if (entry)
        return entry;
    entry = g_new(Entry, 1);
    *entry = (Entry){device, .edited = g_ptr_array_new(), .followers = g_ptr_array_new()};
    g_hash_table_insert(history->entries, (void *)device, entry);
    return entry;
}

/* No text shows all that such a source reads. */
static bool can_be_known(const Planner *planner, const Compilation *device)
{
    const Reach *reach = compilation_reach(device);
    g_autoptr(GArray) sharers = programs_sharers(planner->programs, device, reach->set);
    bool known = !reach->computed;
    FOR_EACH_VALUE (const Sharer, sharer, sharers)
        known &= !compilation_reach(sharer->source)->computed;
    return known;
}

static FileState *file_state(const State *state, unsigned index)
{
    return &g_array_index(state->files, FileState, index);
}

/* Equal for sources that will give an edited header the same layouts, and hold it against the same host sources. */
static uint64_t hash_header(const Planner *planner, const Entry *entry, const char *header, bool with_instances)
{
    const Reach *reach = compilation_reach(entry->device), *within = search_reach(entry->device->search, header);
    uint64_t sum = hash_text(header);
    for (unsigned i = 0; i < reach->files->len; i++) {
        const FileState *file = file_state(entry->last, i);
        if (reach_has(within, reach->files->pdata[i]))
            sum += hash_join(file->path, file->layouts + (with_instances ? file->instances : 0));
    }
    g_autoptr(GHashTable) only = g_hash_table_new(NULL, NULL);
    g_hash_table_add(only, (void *)header);
    g_autoptr(GArray) sharers = programs_sharers(planner->programs, entry->device, only);
    FOR_EACH_VALUE (const Sharer, sharer, sharers)
        sum += hash_join((uintptr_t)header, (uintptr_t)sharer->source);
    return sum;
}

static uint64_t hash_compilers(const Planner *planner, const Compilation *device)
{
    uint64_t hash = 0;
    g_autoptr(GPtrArray) names = sides_for_source(planner, device, device->file);
    FOR_EACH (const char, name, names) {
        g_autoptr(Side) side = side_for_source(planner, name, device, device->file);
        hash = hash_join(hash, side_hash(side, false));
    }
    g_autoptr(GPtrArray) all = config_settings_for(planner->settings->config, device->file, NULL);
    FOR_EACH (const PathSettings, settings, all)
        hash = hash_join(hash, (uintptr_t)settings);
    return hash;
}

/* Sets what the last state tells of the target. Gives what it has in common with those that it can stand for, or 0. */
static uint64_t recall(const Planner *planner, Entry *entry, Target *target)
{
    g_autoptr(State) last = can_be_known(planner, entry->device) ? state_load(planner, entry->device) : NULL;
    if (!last)
        return 0;
    target->hosts = entry->hosts = g_hash_table_ref(last->hosts);
    g_autoptr(State) now = state_of(planner, entry->device);
    if (now->frame != last->frame || now->files->len != last->files->len)
        return 0;
    target->hosts_suffice = true;
    const GPtrArray *files = compilation_reach(entry->device)->files;
    entry->last = last;
    uint64_t likeness = hash_compilers(planner, entry->device);
    for (unsigned i = 0; i < files->len; i++) {
        const FileState *before = file_state(last, i), *after = file_state(now, i);
        if (before->members == after->members && before->templates == after->templates)
            continue;
        strings_add(entry->edited, files->pdata[i], NULL);
        likeness += hash_header(planner, entry, files->pdata[i], before->templates != after->templates);
    }
    if (strings_contain(entry->edited, entry->device->file)) {
        entry->last = NULL;
        return 0;
    }
    entry->last = g_steal_pointer(&last);
    return likeness;
}

static size_t size_of(const Compilation *source)
{
    size_t size = 0;
    FOR_EACH (const char, file, compilation_reach(source)->files)
        size += source_get(file) ? source_get(file)->length : 0;
    return size;
}

/* The smallest is likely the quickest to compile. */
static void join(GHashTable *leaders, uint64_t likeness, Entry *entry)
{
    Entry *leader = g_hash_table_lookup(leaders, hash_key(likeness));
    if (leader && size_of(leader->device) <= size_of(entry->device)) {
        g_ptr_array_add(leader->followers, entry);
        return;
    }
    if (leader) {
        g_ptr_array_extend(entry->followers, leader->followers, NULL, NULL);
        g_ptr_array_add(entry->followers, leader);
        g_ptr_array_set_size(leader->followers, 0);
    }
    g_hash_table_insert(leaders, hash_key(likeness), entry);
}

static void note_spared(const Planner *planner, unsigned count, const char *why)
{
    planner->plan->spared |= count > 0;
    if (count)
        strings_add(
            planner->plan->notes,
            intern_format("%u device source%s not compiled again: %s", count, count == 1 ? " was" : "s were", why),
            NULL);
}

void history_narrow(History *history, GArray *targets)
{
    const Planner *planner = history->planner;
    g_autoptr(GHashTable) leaders = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) spared = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (Target, target, targets) {
        Entry *entry = target_is_source(target) ? entry_for(history, target->device) : NULL;
        uint64_t likeness = entry ? recall(planner, entry, target) : 0;
        if (likeness && entry->edited->len)
            join(leaders, likeness, entry);
        else if (likeness)
            g_hash_table_add(spared, (void *)target->device);
    }
    unsigned unchanged = g_hash_table_size(spared), kept = 0;
    FOR_EACH_VALUE (Target, target, targets) {
        const Entry *entry = g_hash_table_lookup(history->entries, target->device);
        if (!entry || !entry->followers->len)
            continue;
        target->reason = intern_format("%s, and it stands for %u more", target->reason, entry->followers->len);
        FOR_EACH (const Entry, follower, entry->followers)
            g_hash_table_add(spared, (void *)follower->device);
    }
    FOR_EACH_VALUE (const Target, target, targets)
        if (!target_is_source(target) || !g_hash_table_contains(spared, target->device))
            g_array_index(targets, Target, kept++) = *target;
    g_array_set_size(targets, kept);
    note_spared(planner, unchanged, "no type, kernel or launch has changed since the last pass");
    note_spared(planner, g_hash_table_size(spared) - unchanged,
                "one that was checked sees the edited headers in the same way");
}

void history_watch(History *history, const GArray *targets)
{
    FOR_EACH_VALUE (const Target, target, targets)
        if (target_is_source(target))
            entry_for(history, target->device)->unit = target->unit;
}

static const FileResult *result_of(const Entry *entry, const Run *run)
{
    FOR_EACH (const FileResult, file, run->files)
        if (entry->unit && file->unit == entry->unit)
            return file;
    return NULL;
}

bool history_doubts(const History *history, const Run *run)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, history->entries);
    for (void *value; g_hash_table_iter_next(&each, NULL, &value);) {
        const Entry *entry = value;
        if (!entry->followers->len)
            continue;
        FOR_EACH (const Finding, finding, run->findings)
            if (finding->host_type && strings_contain(entry->edited, finding->location.file))
                return true;
    }
    return false;
}

/* The paths of the files that a finding fails. */
static GHashTable *failed_files(const Run *run)
{
    GHashTable *failed = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Finding, finding, run->findings) {
        if (finding->severity == SEVERITY_NOTE || (finding->severity == SEVERITY_WARNING && !run->strict))
            continue;
        FOR_EACH (char, path, finding->files)
            g_hash_table_add(failed, path);
    }
    FOR_EACH (const FileResult, file, run->files) {
        bool has_only_calls = file->unit->calls->len && !file->unit->views->len;
        bool unchecked = file->error || (!file->pairs->len && !has_only_calls);
        FOR_EACH (const SideResult, side, file->sides)
            unchecked |= side->status == SIDE_FAILED;
        if (unchecked)
            g_hash_table_add(failed, (void *)file->path);
    }
    return failed;
}

/* The compilers may then have read another text than the planner did. */
static bool was_edited_meanwhile(const History *history, const FileResult *result)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (const SideResult, side, result->sides)
        FOR_EACH (char, file, side->sources)
            if (g_hash_table_add(seen, file) && file_changed_since(file, history->started))
                return true;
    return false;
}

static void keep(const Planner *planner, const Entry *entry, const FileResult *result)
{
    g_autoptr(State) state = state_of(planner, entry->device);
    if (!entry->last) {
        state_set_layouts(state, result);
        FOR_EACH (const View, view, entry->unit->views)
            g_hash_table_add(state->hosts, (void *)view->file);
        state_save(planner, entry->device, state);
        return;
    }
    /* The old layouts still tell which sources are alike, and those that were not compiled have no others. */
    for (unsigned i = 0; i < state->files->len; i++) {
        file_state(entry->last, i)->members = file_state(state, i)->members;
        file_state(entry->last, i)->templates = file_state(state, i)->templates;
    }
    state_save(planner, entry->device, entry->last);
}

static void keep_calls(const History *history, const Run *run, GHashTable *failed)
{
    FOR_EACH (const FileResult, file, run->files)
        if (file->unit->calls->len && g_hash_table_contains(failed, file->path))
            return;
    g_autoptr(GPtrArray) callers = crossings_callers(history->planner);
    if ((history->has_all_calls && callers->len) || history->calls == CALLS_EDITED)
        call_state_save(history->planner, callers, !history->has_all_calls);
}

void history_keep(const History *history, const Run *run)
{
    if (history->planner->settings->no_cache || run->errors->len)
        return;
    g_autoptr(GHashTable) failed = failed_files(run);
    keep_calls(history, run, failed);
    bool followers_passed = !history_doubts(history, run);
    GHashTableIter each;
    g_hash_table_iter_init(&each, history->entries);
    for (void *value; g_hash_table_iter_next(&each, NULL, &value);) {
        const Entry *entry = value;
        const FileResult *result = result_of(entry, run);
        if (!result || g_hash_table_contains(failed, result->path) || was_edited_meanwhile(history, result))
            continue;
        keep(history->planner, entry, result);
        FOR_EACH (const Entry, follower, entry->followers)
            if (followers_passed)
                keep(history->planner, follower, NULL);
    }
}
