/* Which names each side is asked to lay out. */
#include "side/c/reading.h"

#include "base/hash.h"
#include "base/path.h"
#include "side/c/toolchain/bodies.h"

/* What a side has been asked so far. */
typedef struct {
    Reading *reading;
    GHashTable *names;
    GHashTable *words;         /* the hashes of the scan's words, once one is looked for */
    const char *dropped_scope; /* a pattern: the namespace of the side at hand that this one does not open; or NULL */
} Asked;

static void asked_clear(Asked *asked)
{
    g_hash_table_unref(asked->names);
    g_hash_table_unref(asked->words);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Asked, asked_clear)

static const char *entry_key(const Entry *entry)
{
    if (entry->base || entry->unlisted || entry->kind == ENTITY_GLOBAL)
        return intern_format("%d %d %s %s", entry->kind == ENTITY_GLOBAL, entry->unlisted, entry->name,
                             entry->base ? entry->base : "");
    return entry->name;
}

static Asked asked_of(Reading *reading)
{
    Asked asked = {reading, g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL), NULL};
    FOR_EACH_VALUE (const Entry, entry, reading->entries) {
        g_hash_table_add(asked.names, (void *)entry_key(entry));
        if (entry->own && entry->unlisted)
            g_hash_table_add(asked.names, (void *)entry->name);
    }
    return asked;
}

static bool has_word(Asked *asked, const char *word)
{
    if (!g_hash_table_size(asked->words)) {
        for (const char *at = asked->reading->inventory->words; *at; at += strspn(at, " ")) {
            size_t length = strcspn(at, " ");
            g_hash_table_add(asked->words, hash_key(hash_bytes(at, length)));
            at += length;
        }
    }
    return g_hash_table_contains(asked->words, hash_key(hash_text(word)));
}

static bool knows_word(Asked *asked, const char *word)
{
    return has_word(asked, word) || has_word(asked, intern_format("#%s", word));
}

static void ask(Asked *asked, Entry entry)
{
    if (!g_hash_table_add(asked->names, (void *)entry_key(&entry)))
        return;
    g_array_append_val(asked->reading->entries, entry);
    g_clear_pointer(&asked->reading->artifact, model_free);
}

static Entry entry_for(const Entity *entity)
{
    return (Entry){.kind = entity->kind,
                   .name = entity->name,
                   .spelling = entity->spelling,
                   .symbol = entity->symbol,
                   .location = entity->location,
                   .specialized = entity->specialized};
}

static void ask_own(Asked *asked, const Entity *entity)
{
    Entry entry = entry_for(entity);
    entry.own = true;
    /* Units that compare different parts of one text then share its compile. */
    entry.unlisted = !view_covers(asked->reading->view, entity->location.file);
    if (entry.unlisted)
        g_hash_table_add(asked->names, (void *)entry.name);
    /* C puts a nested struct at file scope. */
    if (!side_is_cxx(asked->reading->side) && strstr(entry.name, "::")) {
        entry.name = name_last_word(entry.name);
        entry.spelling = intern_format("%s %s", text_capture(entry.spelling, "^(\\w+)"), entry.name);
    }
    entry.doubtful = !asked->reading->side->can.exact_scan && asked->reading->inventory->compiler_tests;
    /* What is a struct for the scan may be a typedef or a macro for the compiler. */
    if ((entry.doubtful && entry.kind == ENTITY_RECORD) ||
        (entry.kind == ENTITY_INSTANCE && entry.spelling != entry.name))
        entry.alternative = entry.name;
    ask(asked, entry);
}

/* Another side's name may be a typedef, a macro or a system type here. */
static void ask_foreign(Asked *asked, const Entity *entity, bool discovered)
{
    const Reading *reading = asked->reading;
    if (g_hash_table_contains(asked->names, entity->name) ||
        (!side_is_cxx(reading->side) && strpbrk(entity->name, ":<")))
        return;
    bool may_be_hidden = !reading->side->can.exact_scan && !reading->side->can.lists_types &&
                         (discovered || reading->inventory->compiler_tests) &&
                         strings_contain(reading->inventory->own, entity->location.file);
    Entry entry = entry_for(entity);
    g_autofree char *unscoped =
        asked->dropped_scope ? g_regex_replace_literal(pattern(asked->dropped_scope), entity->name, -1, 0, "", 0, NULL)
                             : NULL;
    entry.spelling = unscoped ? intern(unscoped) : entity->name;
    /* Each entry that fails costs the whole compile once more. */
    const char *scope = text_capture(entry.spelling, "\\A(\\w+)::");
    if (!may_be_hidden && (!knows_word(asked, name_last_word(entity->name)) || (scope && !knows_word(asked, scope))))
        return;
    if (!side_is_cxx(reading->side) && entity->spelling != entity->name)
        entry.alternative = entity->spelling;
    entry.if_defined = reading->side->can.exact_scan && !has_word(asked, name_last_word(entity->name));
    ask(asked, entry);
}

/* nvcc describes a type that a kernel only points to when something else needs it. */
static void ask_pointees(Asked *asked, const Type *type, bool pointed_to, GHashTable *seen)
{
    type = type_element(type);
    if (!g_hash_table_add(seen, (void *)type))
        return;
    if (pointed_to && type_is_record(type) && type->location.system && text_matches(type->name, "^[^(]+$") &&
        !strstr(type->name, "__"))
        ask(asked, (Entry){.kind = ENTITY_INSTANCE, .name = type->name, .spelling = type->name, .unlisted = true});
    if (pointed_to)
        return;
    if (type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE)
        ask_pointees(asked, type->target, true, seen);
    FOR_EACH_VALUE (const Member, member, type->members)
        ask_pointees(asked, member->type, false, seen);
}

/* A host may wrap in a namespace what a device leaves at the top, which shows in a type that both define on one line.
 */
static const char *find_dropped_scope(const Reading *reading, const Reading *other)
{
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
    FOR_EACH (Entity, entity, reading->inventory->model->entities)
        g_hash_table_insert(own, (void *)entity->name, entity);
    FOR_EACH (const Entity, entity, other->inventory->model->entities) {
        const char *inner = entity_is_type(entity) ? strstr(entity->name, "::") : NULL;
        const Entity *same =
            inner && !g_hash_table_contains(own, entity->name) ? g_hash_table_lookup(own, intern(inner + 2)) : NULL;
        const char *scope = same && location_order(same->location, entity->location) == 0
                                ? text_capture(entity->name, "^(\\w+::)")
                                : NULL;
        if (scope)
            return intern_format("(?<![\\w:])%s", scope);
    }
    return NULL;
}

static void ask_from_scans(Reading *reading, const Check *check)
{
    g_auto(Asked) asked = asked_of(reading);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Entity, entity, reading->inventory->model->entities) {
        if (entity->spelling && (entity_is_type(entity) || (entity->kind == ENTITY_GLOBAL && reading->result->family)))
            ask_own(&asked, entity);
        else if (entity->kind == ENTITY_PART && reading->side->can.vague)
            ask(&asked,
                (Entry){.kind = ENTITY_INSTANCE, .name = entity->name, .spelling = entity->name, .unlisted = true});
        else if (entity->kind == ENTITY_KERNEL && reading->side->can.vague)
            ask_pointees(&asked, entity->type, false, seen);
    }
    FOR_EACH (const Reading, other, check->readings) {
        if (other == reading || !reading_is_ok(other))
            continue;
        asked.dropped_scope = find_dropped_scope(reading, other);
        FOR_EACH (const Entity, entity, other->inventory->model->entities)
            if (entity->spelling && entity_is_type(entity) && view_covers(other->view, entity->location.file))
                ask_foreign(&asked, entity, false);
    }
    /* --type 'Vec<float, 3>' names an instance that the file may never mention. */
    FOR_EACH (const char, glob, check->unit->selection.types)
        if (side_is_cxx(reading->side) && text_matches(glob, "\\A[\\w:]+(<(?:[-\\w:, ]|(?1))*>)(::\\w+)*\\z"))
            ask(&asked, (Entry){.kind = ENTITY_INSTANCE, .name = glob, .spelling = glob, .location.system = true});
}

void entries_from_scans(Check *check)
{
    FOR_EACH (Reading, reading, check->readings)
        if (reading_is_ok(reading))
            ask_from_scans(reading, check);
}

static void add_base_entries(const Entry *whole, const Type *type, GArray *found)
{
    g_autoptr(GPtrArray) bases = g_ptr_array_new();
    if (!whole->base && !whole->unlisted && type_is_record(type))
        type_virtual_bases(type, bases);
    FOR_EACH (const Type, base, bases) {
        bool known = false;
        FOR_EACH_VALUE (const Member, member, type_resolve(type)->members)
            known |= member->kind == MEMBER_VIRTUAL_BASE && type_resolve(member->type) == base &&
                     member->bit_offset != OFFSET_UNKNOWN;
        Entry entry = {.kind = whole->kind, .name = whole->name, .spelling = whole->spelling, .own = whole->own};
        entry.base = base->name ? name_last_word(base->name) : NULL;
        if (!known && entry.base)
            g_array_append_val(found, entry);
    }
}

/* Entries that a side's artifact calls for: the offsets of virtual bases, and names that no scan saw. */
static GArray *entries_in_artifact(const Reading *reading)
{
    GArray *found = g_array_new(false, false, sizeof(Entry));
    /* One that lost its artifact to a second scan is looked at in the next round. */
    if (!reading_is_ok(reading) || !reading->artifact)
        return found;
    g_autoptr(GArray) answers = harness_answers(reading->entries, reading->artifact);
    g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < answers->len; i++) {
        const Entry *entry = &g_array_index(reading->entries, Entry, i);
        if (g_array_index(answers, Answer, i).type)
            add_base_entries(entry, g_array_index(answers, Answer, i).type, found);
        if (entry->kind == ENTITY_GLOBAL && !entry->problem)
            g_hash_table_add(variables, (void *)entry->symbol);
    }
    FOR_EACH (const Entity, entity, reading->artifact->entities) {
        /* The symbol of an extern "C" variable lacks the namespace under which the scan has it. */
        bool new_variable = entity->kind == ENTITY_GLOBAL && !g_hash_table_contains(variables, entity->symbol);
        /* g++ describes `Atomic<int>` as a typedef named `Atomic`, which no entry could name. */
        if (entity->kind == ENTITY_ALIAS && strings_contain(reading->inventory->alias_templates, entity->name))
            continue;
        if (entity->spelling && (entity_is_type(entity) || new_variable) &&
            view_covers(reading->view, entity->location.file)) {
            Entry entry = entry_for(entity);
            entry.own = true;
            g_array_append_val(found, entry);
        }
    }
    return found;
}

/* When g++ drops a function, it describes that function's types as if they stood outside it. */
static bool is_local_type(const Entry *entry, GHashTable *scanned)
{
    return !entry->base && entry->kind != ENTITY_GLOBAL && entry->kind != ENTITY_INSTANCE &&
           !g_hash_table_contains(scanned, entry->name) && bodies_hold(entry->location.file, entry->location.line);
}

static void drop_local_types(GArray *entries, GHashTable *scanned)
{
    for (unsigned i = entries->len; i-- > 0;)
        if (is_local_type(&g_array_index(entries, Entry, i), scanned))
            g_array_remove_index(entries, i);
}

static void ask_for_found(Asked *asked, const Reading *finder, const Entry *entry, GHashTable *scanned)
{
    Reading *reading = asked->reading;
    if (entry->base) {
        if (reading == finder)
            ask(asked, *entry);
    } else if (entry->kind == ENTITY_GLOBAL) {
        if (reading->result->family == finder->result->family)
            ask(asked, *entry);
    } else if (reading == finder) {
        if (!g_hash_table_contains(scanned, entry->name) || !knows_word(asked, name_last_word(entry->name)))
            ask(asked, *entry);
    } else if (!g_hash_table_contains(scanned, entry->name)) {
        ask_foreign(
            asked,
            &(Entity){
                .kind = entry->kind, .name = entry->name, .spelling = entry->spelling, .location = entry->location},
            true);
    }
}

void entries_from_artifacts(Check *check)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) scanned = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Reading, reading, check->readings) {
        g_ptr_array_add(found, entries_in_artifact(reading));
        if (!reading_is_ok(reading))
            continue;
        FOR_EACH (const Entity, entity, reading->inventory->model->entities)
            if (entity->kind != ENTITY_PART)
                g_hash_table_add(scanned, (void *)entity->name);
    }
    FOR_EACH (GArray, entries, found)
        drop_local_types(entries, scanned);
    FOR_EACH (Reading, reading, check->readings) {
        if (!reading_is_ok(reading))
            continue;
        g_auto(Asked) asked = asked_of(reading);
        for (unsigned i = 0; i < found->len; i++)
            FOR_EACH_VALUE (const Entry, entry, (const GArray *)found->pdata[i])
                ask_for_found(&asked, check->readings->pdata[i], entry, scanned);
    }
}
