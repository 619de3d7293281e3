/* From the host's end: each call of a runtime in a function's text must be one that the reader has seen. The follower
 * answers for those. */
#include "link/census/parts.h"

#include "base/path.h"
#include "model/runtime.h"
#include "text/enclosures.h"

/* What a function that passes bytes without their types is called, by any vendor and in any later version. */
#define LIKE_A_CROSSING                                                                                    \
    "\\A(?:cl|cu|cuda|hip)(?=[A-Z])\\w*?(?:SetKernelArg|Launch(?:Cooperative|Multi)?Kernel|ParamSet[ifv]|" \
    "SetupArgument|"                                                                                       \
    "Memcpy\\w*Symbol|KernelNodeSetParams|AddKernelNode)"
/* These take the arguments with their types, so a compiler checks them. */
#define TYPED_LAUNCH "GGL\\z|\\A(?:cuda|hip)LaunchKernelEx\\z"

/* A call through a macro of several lines is placed at the macro's first. */
enum { MOST_LINES_ABOVE = 8 };

typedef struct {
    Census *census;
    GHashTable *seen;     /* "file:line" of each call that the reader has translated or lost */
    GHashTable *own;      /* the names of the functions that it saw the project define */
    GHashTable *followed; /* the sources that it read */
    GHashTable *broken;   /* those of them that have an error, and in which it saw no such call */
    Enclosures *enclosures;
    Location last; /* of the call before, in the text */
} CallCensus;

static void note_calls(CallCensus *calls, const HostSource *source)
{
    g_hash_table_add(calls->followed, (void *)source->file);
    bool has_crossing = false;
    FOR_EACH (const Node, node, source->flow->nodes) {
        bool is_crossing = node->kind == NODE_LOST || (node->kind == NODE_CALL && runtime_function_crosses(node->text));
        if (is_crossing && node->location.file)
            g_hash_table_add(calls->seen, (void *)intern_format("%s:%u", node->location.file, node->location.line));
        has_crossing |= is_crossing && (!node->text || runtime_function_crosses(node->text));
        if (node->kind == NODE_FUNCTION)
            g_hash_table_add(calls->own, (void *)node->text);
    }
    if (source->errors && !has_crossing)
        g_hash_table_add(calls->broken, (void *)source->file);
}

static bool was_seen(const CallCensus *calls, Location place, Location before)
{
    unsigned first = place.line > MOST_LINES_ABOVE ? place.line - MOST_LINES_ABOVE : 1;
    if (before.file == place.file && before.line < place.line)
        first = MAX(first, before.line + 1);
    for (unsigned line = first; line <= place.line; line++)
        if (g_hash_table_contains(calls->seen, intern_format("%s:%u", place.file, line)))
            return true;
    /* A source that could not be read at all is one gap, on its first line. */
    return g_hash_table_contains(calls->seen, intern_format("%s:1", place.file));
}

static bool should_have_been_read(const CallCensus *calls, const char *file)
{
    const GPtrArray *edited = calls->census->scope->edited;
    return g_hash_table_contains(calls->census->scope->project->by_file, file) &&
           !g_hash_table_contains(calls->followed, file) && (!edited || strings_contain(edited, file));
}

static void add_gap(CallCensus *calls, Location place, const char *reason, const char *help)
{
    CensusEntry entry = {
        .crossing = {.kind = CROSSING_SOURCE, .status = CROSSING_NOT_FOLLOWED, .location = place, .reason = reason},
        .rule = RULE_NOT_FOLLOWED,
        .help = help};
    g_array_append_val(calls->census->entries, entry);
}

/* A template's text is read through its instances, and may have none. */
static void count_call(CallCensus *calls, const Source *source, Token word, bool follows_template)
{
    const char *name = token_text(word);
    bool is_in_table = runtime_has_function(name);
    if (is_in_table ? !runtime_function_crosses(name)
                    : !text_matches(name, LIKE_A_CROSSING) || text_matches(name, TYPED_LAUNCH))
        return;
    Location place = census_location(source, word.start), before = calls->last;
    calls->last = place;
    if (!enclosing_function(calls->enclosures, place.file, place.line) ||
        (is_in_table && was_seen(calls, place, before)))
        return;
    bool is_unread = should_have_been_read(calls, place.file);
    if (!is_unread && (follows_template || !census_line_is_compiled(calls->census, place)))
        return;
    if (!is_in_table && !g_hash_table_contains(calls->own, name))
        add_gap(calls, place, intern_format("kabicheck does not know the function '%s'", name),
                "say which of its arguments are which under 'functions' in " CONFIG_NAME);
    else if (is_in_table && is_unread)
        add_gap(calls, place, "the calls of this source were not read", "give the source a host side in 'sides'");
    else if (is_in_table)
        add_gap(calls, place, intern_format("a macro or an error hides this call of '%s' from clang", name),
                "mend the source's errors; if a macro renames the function, describe that under 'functions' "
                "in " CONFIG_NAME);
}

/* Such a source may keep the function in a pointer, whose calls only clang would show. */
static void count_mention(CallCensus *calls, const Source *source, Token word)
{
    if (!g_hash_table_contains(calls->broken, source->path) || !runtime_function_crosses(token_text(word)))
        return;
    Location place = census_location(source, word.start);
    if (census_line_is_compiled(calls->census, place) && g_hash_table_remove(calls->broken, source->path))
        add_gap(calls, place, intern_format("an error may hide calls of '%s' from clang", token_text(word)),
                "mend the source's errors");
}

static const char *const runtime_prefixes[] = {"cl", "cu", "hip"};

static bool has_runtime_prefix(Token word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(runtime_prefixes); i++)
        if (g_str_has_prefix(word.start, runtime_prefixes[i]))
            return true;
    return false;
}

/* Most files have no word such as clSetKernelArg, and need not be cut into tokens. */
static bool may_have_calls(const Source *source)
{
    for (size_t i = 0; i < G_N_ELEMENTS(runtime_prefixes); i++)
        for (const char *at = source->code; (at = strstr(at, runtime_prefixes[i])); at++)
            if (g_ascii_isupper(at[strspn(at, G_CSET_a_2_z "_")]))
                return true;
    return false;
}

static void count_calls(CallCensus *calls, const Source *source)
{
    Tokenizer tokenizer = tokenizer_new(source->text, source->length);
    bool follows_template = false;
    for (Token before = {.kind = TOKEN_PUNCTUATION, .start = ";", .length = 1}, token;
         tokenizer_next_code(&tokenizer, &token); before = token) {
        follows_template |= token_is(token, "template");
        if (before.kind != TOKEN_WORD || !has_runtime_prefix(before))
            continue;
        if (token_is(token, "("))
            count_call(calls, source, before, follows_template);
        else
            count_mention(calls, source, before);
    }
}

void census_add_calls(Census *census)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) followed = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) broken = g_hash_table_new(NULL, NULL);
    CallCensus calls = {.census = census,
                        .seen = seen,
                        .own = own,
                        .followed = followed,
                        .broken = broken,
                        .enclosures = enclosures_new()};
    FOR_EACH (const HostSource, source, census->scope->followed)
        note_calls(&calls, source);
    FOR_EACH (const char, file, census->host_files)
        if (may_have_calls(source_get(file)) && census_covers(census, file))
            count_calls(&calls, source_get(file));
    enclosures_free(calls.enclosures);
}
