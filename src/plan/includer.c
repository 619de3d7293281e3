#include "plan/includer.h"

#include "base/hash.h"
#include "base/path.h"
#include "jobs/progress.h"
#include "plan/prefix.h"
#include "plan/sides.h"
#include "side/c/preprocess.h"
#include "side/c/scan.h"
#include "side/flags.h"

/* The file that is checked bears on the sides only through the settings that hold for it. */
static const char *includer_identity(const Planner *planner, const Compilation *source, const char *file,
                                     GHashTable *headers)
{
    g_autoptr(GString) identity = g_string_new("");
    g_string_append_printf(identity, "%p %p", (const void *)source, (void *)headers);
    g_autoptr(GPtrArray) all = config_settings_for(planner->settings->config, file, NULL);
    FOR_EACH (const PathSettings, settings, all)
        g_string_append_printf(identity, " %p", (const void *)settings);
    return intern(identity->str);
}

Includer *includer_get(const Planner *planner, const Compilation *source, const char *file, GHashTable *headers)
{
    const char *identity = includer_identity(planner, source, file, headers);
    Includer *includer = g_hash_table_lookup(planner->includers, identity);
    if (!includer) {
        includer = g_new(Includer, 1);
        *includer = (Includer){source,
                               g_ptr_array_new(),
                               prefix_write(source, headers),
                               .attempts = g_ptr_array_new(),
                               .codes = g_hash_table_new(NULL, NULL),
                               .libraries = g_array_new(false, false, sizeof(LibraryName))};
        g_autoptr(GPtrArray) names = sides_for_source(planner, source, file);
        FOR_EACH (const char, name, names)
            g_ptr_array_add(includer->sides, side_for_source(planner, name, source, file));
        g_hash_table_insert(planner->includers, (void *)identity, includer);
    }
    return includer->sides->len ? includer : NULL;
}

uint64_t includer_compilers(const Includer *includer, bool all_flags)
{
    uint64_t hash = 0;
    FOR_EACH (const Side, side, includer->sides)
        hash = hash_join(hash, side_hash(side, all_flags));
    return hash;
}

static void preprocess(Includer *includer)
{
    g_autoptr(GHashTable) keys = g_hash_table_new(NULL, NULL);
    uint64_t compilers = includer_compilers(includer, false);
    FOR_EACH (const Side, side, includer->sides) {
        g_autoptr(View) view = view_new(side_copy(side), includer->source->file, includer->prefix);
        g_auto(HeaderDigests) preprocessed = {0};
        if (!view_preprocess(view, &preprocessed))
            return;
        includer->incomplete |= preprocessed.incomplete;
        FOR_EACH_VALUE (LibraryName, each, preprocessed.libraries) {
            each->name += hash_join(compilers, hash_text(side->name));
            g_array_append_val(includer->libraries, *each);
        }
        GHashTableIter each;
        g_hash_table_iter_init(&each, preprocessed.digests);
        for (void *file, *digest; g_hash_table_iter_next(&each, &file, &digest);) {
            uint64_t key = (uintptr_t)g_hash_table_lookup(keys, file);
            if (digest)
                key += hash_join(hash_join(compilers, hash_text(side->name)),
                                 hash_join(hash_text(file), (uintptr_t)digest));
            g_hash_table_insert(keys, file, hash_key(key));
            uint64_t code = hash_join((uintptr_t)g_hash_table_lookup(includer->codes, file),
                                      (uintptr_t)g_hash_table_lookup(preprocessed.codes, file));
            g_hash_table_insert(includer->codes, file, hash_key(code));
        }
    }
    includer->keys = g_steal_pointer(&keys);
}

static bool agrees_with(const Includer *includer, GHashTable *group)
{
    FOR_EACH_VALUE (const LibraryName, each, includer->libraries) {
        void *known = g_hash_table_lookup(group, hash_key(each->name));
        if (known && known != hash_key(each->declarations))
            return false;
    }
    return true;
}

void includers_tell_apart(const GPtrArray *includers)
{
    /* Each group is all that its includers have of the libraries. */
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    FOR_EACH (const Includer, includer, includers) {
        if (!includer->keys)
            continue;
        unsigned number = 0;
        while (number < groups->len && !agrees_with(includer, groups->pdata[number]))
            number++;
        if (number == groups->len)
            g_ptr_array_add(groups, g_hash_table_new(NULL, NULL));
        FOR_EACH_VALUE (const LibraryName, each, includer->libraries)
            g_hash_table_insert(groups->pdata[number], hash_key(each->name), hash_key(each->declarations));
        GHashTableIter each;
        g_hash_table_iter_init(&each, includer->keys);
        for (void *key; g_hash_table_iter_next(&each, NULL, &key);)
            if (key)
                g_hash_table_iter_replace(&each, hash_key(hash_join((uintptr_t)key, number)));
    }
}

static void preprocess_as_step(void *data, G_GNUC_UNUSED void *context)
{
    Includer *includer = data;
    progress_begin_step(intern_format("preprocessing %s", path_name(includer->source->file)));
    preprocess(includer);
    progress_end_step();
}

void includers_preprocess(const GPtrArray *includers)
{
    progress_expect(includers->len, false);
    parallel_each(includers, process_jobs(), preprocess_as_step, NULL);
    includers_tell_apart(includers);
}

static bool sets_equal(GHashTable *a, GHashTable *b)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, a);
    for (void *member; g_hash_table_iter_next(&each, &member, NULL);)
        if (!g_hash_table_contains(b, member))
            return false;
    return g_hash_table_size(a) == g_hash_table_size(b);
}

static TextTry *find_attempt(Includer *includer, TextKind kind, GHashTable *headers)
{
    FOR_EACH (TextTry, attempt, includer->attempts)
        if (attempt->kind == kind && (kind != TEXT_EXCERPT || sets_equal(attempt->headers, headers)))
            return attempt;
    TextTry *attempt = g_new(TextTry, 1);
    *attempt = (TextTry){includer, kind, .headers = g_hash_table_ref(headers)};
    g_ptr_array_add(includer->attempts, attempt);
    return attempt;
}

TextTry *includer_next_try(Includer *includer, GHashTable *headers, bool wants_whole)
{
    const TextKind kinds[] = {wants_whole ? TEXT_WHOLE : TEXT_PREFIX, wants_whole ? TEXT_PREFIX : TEXT_WHOLE,
                              TEXT_EXCERPT};
    TextTry *attempt = NULL, *before = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds) && (!attempt || attempt->errors); i++) {
        before = attempt;
        bool possible = kinds[i] == TEXT_EXCERPT ? includer->keys != NULL : !includer->incomplete || !includer->keys;
        if (possible && (kinds[i] != TEXT_PREFIX || includer->prefix))
            attempt = find_attempt(includer, kinds[i], headers);
    }
    /* An excerpt's errors may be about what it left out, so the user gets those of the source's own text. */
    return before && attempt->errors ? before : attempt;
}

const char *text_errors(const Side *side, const char *file, const char *text, const Selection *selection)
{
    g_autoptr(View) view = view_new(side_copy(side), file, text);
    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);
    const char *errors = NULL;
    view_scan(view, selection, read, &errors);
    return errors;
}

static const char *text_for(const TextTry *attempt, const Side *side)
{
    const Includer *includer = attempt->includer;
    if (attempt->kind != TEXT_EXCERPT)
        return attempt->kind == TEXT_PREFIX ? includer->prefix : NULL;
    g_autoptr(View) view = view_new(side_copy(side), includer->source->file, includer->prefix);
    return view_excerpt(view, attempt->headers);
}

void text_try_run(TextTry *attempt, const Selection *selection)
{
    const GPtrArray *sides = attempt->includer->sides;
    attempt->texts = g_ptr_array_new();
    FOR_EACH (const Side, side, sides)
        g_ptr_array_add(attempt->texts, (void *)text_for(attempt, side));
    /* A device pass comes after its host pass. */
    unsigned which = compilation_is_for_device(attempt->includer->source) ? sides->len - 1 : 0;
    attempt->errors =
        text_errors(sides->pdata[which], attempt->includer->source->file, attempt->texts->pdata[which], selection);
    attempt->tried = true;
}
