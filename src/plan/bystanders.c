#include "plan/bystanders.h"

#include "base/hash.h"
#include "plan/includer.h"
#include "plan/prefix.h"
#include "plan/sides.h"
#include "plan/target.h"
#include "text/outline.h"

/* A source that may stand for others. */
typedef struct {
    Includer *includer;
    bool is_bystander;
    uint64_t setting; /* stands for all that bears on the headers' verdict, but for the text before them */
    uint64_t lead_in; /* the same, with that text, unless only comments were edited */
} HeaderReader;

static uint64_t hash_of_setting(const Planner *planner, const Includer *includer, GHashTable *headers)
{
    const Compilation *device = includer->source;
    uint64_t hash = includer_compilers(includer, true);
    g_autoptr(GPtrArray) settings = config_settings_for(planner->settings->config, device->file, NULL);
    FOR_EACH (const PathSettings, each, settings)
        hash = hash_join(hash, (uintptr_t)each);
    FOR_EACH_VALUE (const Guess, guess, device->guesses)
        hash = hash_join(hash, hash_text(guess->macro) + guess->only_its_value);
    g_autoptr(GArray) sharers = programs_sharers(planner->programs, device, headers);
    FOR_EACH_VALUE (const Sharer, sharer, sharers) {
        g_autoptr(GPtrArray) shared = strings_of_set(sharer->headers);
        hash = hash_join(hash_join(hash, (uintptr_t)sharer->source), hash_text(strings_join(shared, "\n")));
    }
    return hash;
}

/* Whether the header may use a type or a constant that the source declares, or that another of its headers does. */
static bool header_takes_type_from(const char *header, const Compilation *device)
{
    const Reach *own = search_reach(device->search, header);
    FOR_EACH (const char, file, compilation_reach(device)->files)
        FOR_EACH_VALUE (const Mention, mention, reach_has(own, file) ? NULL : outline_mentions(file))
            if ((mention->kind == MENTION_RECORD || mention->kind == MENTION_ALIAS) &&
                g_hash_table_contains(outline_get(header)->words, mention->name))
                return true;
    return false;
}

/* Its includer is NULL if the source stands only for itself. */
static HeaderReader reader_of(const Planner *planner, const Compilation *device, const NamedEdits *edits)
{
    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);
    HeaderReader reader = {0};
    FOR_EACH (char, header, edits->headers) {
        if (!reach_has(compilation_reach(device), header))
            continue;
        g_hash_table_add(read, header);
        uint64_t lead_in = edits->names->len ? prefix_lead_in(device, header) : 0;
        reader.lead_in = hash_join(reader.lead_in, lead_in);
        /* A preprocessor's digest leaves out the types that only the header's functions use. */
        bool takes_type = lead_in && header_takes_type_from(header, device);
        reader.setting = hash_join(reader.setting, hash_text(header) + (takes_type ? lead_in : 0));
    }
    if (!g_hash_table_size(read) || compilation_reach(device)->computed || !sides_have_all_flags(planner, device))
        return reader;
    reader.includer = includer_get(planner, device, device->file, planner_header_set(planner, edits->headers));
    if (reader.includer)
        reader.setting = hash_join(reader.setting, hash_of_setting(planner, reader.includer, read));
    reader.lead_in = hash_join(reader.lead_in, reader.setting);
    return reader;
}

/* Those that are checked anyway come first. */
static GArray *list_readers(const Planner *planner, const NamedEdits *edits, GHashTable *bystanders,
                            const GArray *targets)
{
    GArray *readers = g_array_new(false, false, sizeof(HeaderReader));
    unsigned checked = 0;
    FOR_EACH_VALUE (const Target, target, targets) {
        HeaderReader reader = target_is_source(target) ? reader_of(planner, target->device, edits) : (HeaderReader){0};
        reader.is_bystander = g_hash_table_contains(bystanders, target->device);
        if (reader.includer)
            g_array_insert_val(readers, reader.is_bystander ? readers->len : checked++, reader);
    }
    return readers;
}

/* Moves each bystander to the set if an earlier reader has the same text before the headers. */
static void compare_lead_ins(GArray *readers, GHashTable *left_out)
{
    g_autoptr(GHashTable) lead_ins = g_hash_table_new(NULL, NULL);
    unsigned kept = 0;
    FOR_EACH_VALUE (const HeaderReader, reader, readers) {
        if (g_hash_table_add(lead_ins, hash_key(reader->lead_in)))
            g_array_index(readers, HeaderReader, kept++) = *reader;
        else if (reader->is_bystander)
            g_hash_table_add(left_out, (void *)reader->includer->source);
    }
    g_array_set_size(readers, kept);
}

/* Keeps the bystanders that have an earlier reader's setting, and the first reader with that setting. */
static void keep_comparable(GArray *readers)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (const HeaderReader, reader, readers) {
        const Includer *first = g_hash_table_lookup(firsts, hash_key(reader->setting));
        if (!first) {
            g_hash_table_insert(firsts, hash_key(reader->setting), reader->includer);
        } else if (reader->is_bystander) {
            g_hash_table_add(wanted, (void *)first);
            g_hash_table_add(wanted, reader->includer);
        }
    }
    for (unsigned i = readers->len; i-- > 0;)
        if (!g_hash_table_contains(wanted, g_array_index(readers, HeaderReader, i).includer))
            g_array_remove_index(readers, i);
}

/* The same where that text differs, and the preprocessors still emit the headers alike. */
static void compare_preprocessed(GArray *readers, const GPtrArray *headers, GHashTable *left_out)
{
    keep_comparable(readers);
    g_autoptr(GPtrArray) includers = g_ptr_array_new();
    FOR_EACH_VALUE (const HeaderReader, reader, readers)
        g_ptr_array_add(includers, reader->includer);
    includers_preprocess(includers);
    g_autoptr(GHashTable) views = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (const HeaderReader, reader, readers) {
        const Includer *includer = reader->includer;
        if (!includer->keys || includer->incomplete)
            continue;
        uint64_t view = reader->setting;
        FOR_EACH (const char, header, headers)
            view = hash_join(hash_join(view, (uintptr_t)g_hash_table_lookup(includer->keys, header)),
                             (uintptr_t)g_hash_table_lookup(includer->codes, header));
        if (!g_hash_table_add(views, hash_key(view)))
            g_hash_table_add(left_out, (void *)includer->source);
    }
}

void bystanders_leave_out(const Planner *planner, const NamedEdits *edits, GHashTable *bystanders, GArray *targets)
{
    g_autoptr(GArray) readers = list_readers(planner, edits, bystanders, targets);
    g_autoptr(GHashTable) left_out = g_hash_table_new(NULL, NULL);
    compare_lead_ins(readers, left_out);
    compare_preprocessed(readers, edits->headers, left_out);
    for (unsigned i = targets->len; i-- > 0;) {
        const Target *target = &g_array_index(targets, Target, i);
        if (target_is_source(target) && g_hash_table_contains(left_out, target->device))
            g_array_remove_index(targets, i);
    }
}
