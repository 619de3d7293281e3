#include "plan/state.h"

#include "base/hash.h"
#include "base/json.h"
#include "base/path.h"
#include "jobs/store.h"
#include "plan/changes.h"
#include "plan/prefix.h"
#include "plan/sides.h"
#include "project/kernels.h"
#include "project/meaning.h"
#include "side/flags.h"
#include "text/outline.h"

/* Words that mean the same wherever they compile at all, unless the project declares them. */
#define UNIVERSAL_WORD                                                                                             \
    "\\A(struct|class|union|typedef|template|typename|public|private|protected|final|const|volatile|mutable|void|" \
    "bool|true|false|nullptr|NULL|signed|unsigned|alignas|__align__|__attribute__|aligned|packed|__restrict__|"    \
    "__restrict|std|size_t|ptrdiff_t|u?int(8|16|32|64|ptr)_t|u?(char|short|int|long|longlong|float|double)[1-4]?)\\z"

static const Meaning *meaning_of(const Planner *planner, const char *path)
{
    Meaning *meaning = g_hash_table_lookup(planner->meanings, path);
    if (meaning)
        return meaning;
    const Source *source = source_get(path);
    GHashTable *device_words = path_has_extension(path, "cl") ? NULL : project_device_words(planner->project);
    meaning = meaning_new(source ? source->text : "", source ? source->length : 0, device_words);
    g_hash_table_insert(planner->meanings, (void *)path, meaning);
    return meaning;
}

uint64_t state_hash_meaning(const Planner *planner, const char *path)
{
    return meaning_whole(meaning_of(planner, path));
}

/* What the files of one check define. */
typedef struct {
    GHashTable *macros; /* a set */
    GHashTable *names;  /* a name -> the one file that declares it, as a type and once; or else NULL */
} Definitions;

static void add_definitions(const Definitions *definitions, const char *path)
{
    FOR_EACH_VALUE (const Directive, directive, source_directives(path))
        if (directive_macro(directive))
            g_hash_table_add(definitions->macros, (void *)directive_macro(directive));
    FOR_EACH_VALUE (const Declaration, declaration, outline_get(path)->declarations) {
        bool is_only = declaration->is_type && !g_hash_table_contains(definitions->names, declaration->name);
        if (!declaration->is_function)
            g_hash_table_insert(definitions->names, (void *)declaration->name, is_only ? (void *)path : NULL);
    }
}

static bool means_the_same_to_all(const Definitions *definitions, const Use *use, const Reach *reach)
{
    if (g_hash_table_contains(definitions->macros, use->word))
        return false;
    void *file = NULL;
    if (use->is_name)
        return true;
    if (g_hash_table_lookup_extended(definitions->names, use->word, NULL, &file))
        return file && reach_has(reach, file);
    return text_matches(use->word, UNIVERSAL_WORD);
}

/* A word that a struct has used all along has shown its effect in the layouts. One that is new to it has not. */
static uint64_t hash_uses(const Definitions *definitions, const Meaning *meaning, const Reach *reach)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    uint64_t sum = 0;
    FOR_EACH_VALUE (const Use, use, meaning->uses) {
        uint64_t hash = hash_join(hash_text(use->word), 2 * use->region + use->is_name);
        if (g_hash_table_add(seen, hash_key(hash)) && !means_the_same_to_all(definitions, use, reach))
            sum += hash;
    }
    return sum;
}

uint64_t state_hash_asked(const Compilation *source, const char *path)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH_VALUE (const Directive, directive, source_directives(path))
        if (!directive_includes(directive) && strpbrk(directive->rest, "\"<"))
            text_capture_all(directive->rest, "(?:has_include\\w*\\s*\\(|\\A\\w+\\s)\\s*[<\"]([^<>\"]+)[>\"]", names);
    uint64_t sum = 0;
    FOR_EACH (const char, name, names)
        sum += search_finds(source->search, path, name) ? hash_text(name) : 0;
    return sum;
}

/* Its sides, with all their flags. */
static uint64_t hash_sides(const Planner *planner, const Compilation *source, const char *file, GHashTable *macros)
{
    uint64_t hash = hash_text(source->file);
    g_autoptr(GPtrArray) names = sides_for_source(planner, source, file);
    FOR_EACH (const char, name, names) {
        g_autoptr(Side) side = side_for_source(planner, name, source, file);
        hash = hash_join(hash, side_hash(side, true));
        FOR_EACH (const char, flag, side->flags)
            if (macros && flag_is(flag, FLAG_MACRO))
                g_hash_table_add(macros, (void *)intern_span(flag + 2, strcspn(flag + 2, "=(")));
    }
    return hash;
}

uint64_t state_hash_sides(const Planner *planner, const Compilation *source)
{
    return hash_sides(planner, source, source->file, NULL);
}

/* Adds the files that its hosts read to the set. */
static uint64_t hash_hosts(const Planner *planner, const Compilation *device, GHashTable *files,
                           const Definitions *definitions)
{
    uint64_t sum = 0;
    g_autoptr(GArray) sharers = programs_sharers(planner->programs, device, compilation_reach(device)->set);
    FOR_EACH_VALUE (const Sharer, sharer, sharers) {
        const char *prefix = prefix_write(sharer->source, sharer->headers);
        g_autoptr(Meaning) meaning =
            prefix ? meaning_new(prefix, strlen(prefix), project_device_words(planner->project)) : NULL;
        sum += hash_join(hash_sides(planner, sharer->source, device->file, definitions->macros),
                         meaning_whole(meaning ? meaning : meaning_of(planner, sharer->source->file)));
        sum += state_hash_asked(sharer->source, sharer->source->file);
        changes_add_prefix_files(sharer->source, sharer->headers, files);
        add_definitions(definitions, sharer->source->file);
    }
    g_autoptr(GPtrArray) others = changes_whole_sources(planner, device);
    FOR_EACH (const Compilation, other, others) {
        sum += hash_sides(planner, other, device->file, definitions->macros);
        FOR_EACH (char, file, compilation_reach(other)->files)
            g_hash_table_add(files, file);
    }
    return sum;
}

static State *state_new(uint64_t frame)
{
    State *state = g_new(State, 1);
    *state = (State){frame, g_array_new(false, false, sizeof(FileState)), g_hash_table_new(NULL, NULL)};
    return state;
}

State *state_of(const Planner *planner, const Compilation *device)
{
    const Reach *reach = compilation_reach(device);
    g_autoptr(GHashTable) macros = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) all = g_hash_table_new(NULL, NULL);
    Definitions definitions = {macros, names};
    State *state =
        state_new(hash_sides(planner, device, device->file, macros) + hash_hosts(planner, device, all, &definitions));
    FOR_EACH (char, file, reach->files)
        g_hash_table_add(all, file);
    g_autoptr(GPtrArray) files = strings_of_set(all);
    FOR_EACH (const char, file, files) {
        add_definitions(&definitions, file);
        state->frame += state_hash_asked(device, file);
        if (!reach_has(reach, file))
            state->frame += hash_join(hash_text(file), state_hash_meaning(planner, file));
    }
    FOR_EACH (const char, file, reach->files) {
        const Meaning *meaning = meaning_of(planner, file);
        uint64_t uses = meaning->uses->len ? hash_uses(&definitions, meaning, search_reach(device->search, file)) : 0;
        FileState added = {hash_text(file), meaning->members, meaning->templates, 0, 0};
        state->frame += hash_join(added.path, meaning->frame + uses);
        g_array_append_val(state->files, added);
    }
    return state;
}

void state_free(State *state)
{
    g_array_unref(state->files);
    g_hash_table_unref(state->hosts);
    g_free(state);
}

static uint64_t hash_layouts(const FileResult *result, const Subject *subject)
{
    uint64_t hash = hash_text(subject->name);
    for (unsigned i = 0; i < result->sides->len; i++) {
        const Type *type = subject->layouts[i].type ? type_resolve(subject->layouts[i].type) : NULL;
        if (!type || !file_side(result, i)->family)
            continue;
        hash = hash_join(hash_join(hash, hash_text(file_side(result, i)->name)),
                         hash_join(type->size, subject->layouts[i].align));
        FOR_EACH_VALUE (const Member, member, type->members)
            hash = hash_join(hash,
                             hash_join(hash_text(member->name) + member->bit_offset, type_resolve(member->type)->size));
    }
    return hash == hash_text(subject->name) ? 0 : hash;
}

void state_set_layouts(State *state, const FileResult *result)
{
    g_autoptr(GHashTable) by_path = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (FileState, file, state->files) {
        file->layouts = file->instances = 0;
        g_hash_table_insert(by_path, hash_key(file->path), file);
    }
    FOR_EACH (const Subject, subject, result->subjects) {
        FileState *file = g_hash_table_lookup(by_path, hash_key(hash_text(subject->location.file)));
        if (!file || subject->kind != SUBJECT_TYPE)
            continue;
        if (strchr(subject->name, '<'))
            file->instances += hash_layouts(result, subject);
        else
            file->layouts += hash_layouts(result, subject);
    }
}

static const char *content_of(const char *path)
{
    const Source *source = path && path_exists(path) ? source_get(path_real(path)) : NULL;
    return source ? source->text : "";
}

const char *state_key(const Planner *planner, const char *subject)
{
    const Settings *settings = planner->settings;
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    strings_add(parts, "state", subject, file_stamp("/proc/self/exe"), compiler_environment(),
                intern_format("%d %d", settings->strict, settings->generated),
                strings_join(settings->selection.types, "\n"), strings_join(settings->selection.ignored_types, "\n"),
                NULL);
    FOR_EACH_VALUE (const LaunchPair, launch, settings->selection.launches)
        strings_add(parts, "launch", launch->kernel, launch->buffer, NULL);
    FOR_EACH_VALUE (const TypePair, pair, settings->selection.pairs)
        strings_add(parts, "pair", pair->host, pair->device, NULL);
    g_ptr_array_add(parts, (void *)content_of(settings->config->path));
    g_ptr_array_add(parts, (void *)content_of(settings->baseline));
    return store_key(parts);
}

static const char *key_of(const Planner *planner, const Compilation *device)
{
    return state_key(planner, intern_format("%" G_GUINT64_FORMAT, state_hash_sides(planner, device)));
}

/* An entry is a line of JSON, and then the files. */
State *state_load(const Planner *planner, const Compilation *device)
{
    g_autoptr(GBytes) entry = store_get(key_of(planner, device));
    size_t size = 0;
    const char *data = entry ? g_bytes_get_data(entry, &size) : NULL, *end = data ? memchr(data, '\n', size) : NULL;
    g_autoptr(json_t) head = end ? json_loadb(data, (size_t)(end - data), 0, NULL) : NULL;
    if (!head)
        return NULL;
    State *state = state_new(json_get_number(head, "frame"));
    g_array_append_vals(state->files, end + 1, (size - (size_t)(end + 1 - data)) / sizeof(FileState));
    g_autoptr(GPtrArray) hosts = json_bytes_list_value(json_object_get(head, "hosts"));
    FOR_EACH (char, host, hosts)
        g_hash_table_add(state->hosts, host);
    return state;
}

void state_save(const Planner *planner, const Compilation *device, const State *state)
{
    g_autoptr(GPtrArray) hosts = strings_of_set(state->hosts);
    g_autoptr(json_t) head = json_pack("{so so}", "frame", json_number(state->frame), "hosts", json_bytes_list(hosts));
    g_autofree char *line = json_dumps(head, JSON_COMPACT);
    g_autoptr(GString) entry = g_string_append_c(g_string_new(line), '\n');
    g_string_append_len(entry, state->files->data, (gssize)(state->files->len * sizeof(FileState)));
    store_put(key_of(planner, device), entry->str, entry->len);
}
