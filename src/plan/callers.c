#include "plan/callers.h"

#include "base/path.h"
#include "link/copies.h"
#include "model/call.h"
#include "project/kernels.h"
#include "text/outline.h"

#define ARRAY_OF_POINTERS "(?<!_cast<|_cast<const )\\bvoid\\s*\\*\\s*(const\\s+)?(\\w+\\s*\\[|>|,\\s*\\d+\\s*>)"

static bool is_word_character(char character)
{
    return g_ascii_isalnum(character) || character == '_';
}

bool file_has_word(const char *file, const char *word)
{
    const Source *source = source_get(file);
    size_t length = strlen(word);
    if (!source || !length)
        return false;
    for (const char *at = source->code; (at = strstr(at, word)); at += length)
        if ((at == source->code || !is_word_character(at[-1])) && !is_word_character(at[length]))
            return true;
    return false;
}

static bool is_runtimes_word(const char *word)
{
    /* The hosts of shaders are followed in their own units. */
    return runtime_has_word(API_KERNELS, word) || runtime_has_word(API_COPIES, word);
}

static bool has_comment(const char *file)
{
    const Source *source = source_get(file);
    return source && strstr(source->text, "kabicheck:") && text_matches(source->text, LAUNCH_COMMENT);
}

static bool has_array_of_pointers(const char *file)
{
    const Source *source = source_get(file);
    return source && text_matches(source->code, ARRAY_OF_POINTERS);
}

/* The names of a header's macros, functions and classes that lead to a runtime. */
typedef struct {
    GHashTable *names;
    const char *outermost; /* the function or class that is being defined, or NULL */
    const char *named;     /* what the declaration at hand declares, as far as it has been read */
    bool has_parameters;   /* that is a function, so later names are not its own */
    unsigned depth;        /* of braces inside it */
} Definers;

static bool leads_to_runtime(const Definers *definers, Token word)
{
    const char *text = token_text(word);
    /* Nearly every source copies ordinary memory, if only through a macro or a class of buffers. */
    const RuntimeFunction *copy = runtime_function(API_COPIES, text);
    if (copy && copy->is_common)
        return false;
    return runtime_has_function(text) || (is_runtimes_word(text) && word.start[word.length] == '(') ||
           g_hash_table_contains(definers->names, text);
}

static void read_macro(Definers *definers, Tokenizer *tokenizer)
{
    Tokenizer inside = *tokenizer;
    const char *end = tokenizer_skip_directive(tokenizer);
    Token token, name;
    if (!tokenizer_next(&inside, &token) || !token_is(token, "define") || !tokenizer_next(&inside, &name))
        return;
    while (tokenizer_next(&inside, &token) && token.start < end)
        if (token.kind == TOKEN_WORD && leads_to_runtime(definers, token) && !runtime_has_function(token_text(name)))
            g_hash_table_add(definers->names, (void *)token_text(name));
}

static void read_code(Definers *definers, Token before, Token token)
{
    if (definers->depth) {
        definers->depth += (unsigned)(token_is(token, "{") - token_is(token, "}"));
        if (token.kind == TOKEN_WORD && leads_to_runtime(definers, token))
            g_hash_table_add(definers->names, (void *)definers->outermost);
    } else if (token_is(token, "{") || token_is(token, ";")) {
        definers->outermost = g_steal_pointer(&definers->named);
        definers->depth = definers->outermost && token_is(token, "{");
        definers->has_parameters = false;
    } else if (definers->has_parameters) {
        return;
    } else if (token.kind == TOKEN_WORD && (token_is(before, "class") || token_is(before, "struct"))) {
        definers->named = token_text(token);
    } else if (token_is(token, "(") && before.kind == TOKEN_WORD && *before.start != '_') {
        definers->named = token_text(before);
        definers->has_parameters = true;
    }
}

static void read_definers(GHashTable *names, const char *file)
{
    const Source *source = source_get(file);
    Definers definers = {.names = names};
    Tokenizer tokenizer = tokenizer_new(source->text, source->length);
    Token before = {.kind = TOKEN_PUNCTUATION, .start = ";", .length = 1};
    for (Token token; tokenizer_next(&tokenizer, &token);) {
        if (token.kind == TOKEN_DIRECTIVE) {
            read_macro(&definers, &tokenizer);
        } else if (token.kind != TOKEN_COMMENT) {
            read_code(&definers, before, token);
            before = token;
        }
    }
}

static bool has_any_word(const char *file, GHashTable *words)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, words);
    for (void *word; g_hash_table_iter_next(&each, &word, NULL);)
        if (file_has_word(file, word))
            return true;
    return false;
}

/* What the search for callers has worked out. */
typedef struct {
    const GArray *functions; /* the project's own rows */
    GHashTable *direct;      /* a file -> whether it has a runtime's word or a launch comment */
    GHashTable *wrappers;    /* a list of headers -> the set of their names that lead to a runtime */
} CallerSearch;

static CallerSearch caller_search_new(const Planner *planner)
{
    return (CallerSearch){planner->settings->config->functions, g_hash_table_new(NULL, NULL),
                          g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref)};
}

static void caller_search_clear(CallerSearch *search)
{
    g_hash_table_unref(search->direct);
    g_hash_table_unref(search->wrappers);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CallerSearch, caller_search_clear)

static bool calls_directly(const CallerSearch *search, const char *file)
{
    if (!g_hash_table_contains(search->direct, file)) {
        bool calls = file_names_runtime(file) || has_comment(file);
        FOR_EACH_VALUE (const RuntimeFunction, function, search->functions)
            calls = calls || file_has_word(file, name_last_word(function->stem));
        g_hash_table_insert(search->direct, (void *)file, GINT_TO_POINTER(calls));
    }
    return g_hash_table_lookup(search->direct, file) != NULL;
}

/* What an included file defines for the linker is its includer's, though that may never name it. */
static bool defines_linked_function(const char *file)
{
    FOR_EACH_VALUE (const Mention, mention, outline_mentions(file))
        if (mention->kind == MENTION_DEFINES && *mention->end == '{')
            return true;
    return false;
}

static bool calls_through_header(const CallerSearch *search, const Compilation *source)
{
    const GPtrArray *files = compilation_reach(source)->files;
    g_autoptr(GPtrArray) headers = g_ptr_array_new();
    FOR_EACH (char, file, files)
        if (file != source->file && calls_directly(search, file))
            g_ptr_array_add(headers, file);
    if (!headers->len)
        return false;
    FOR_EACH (const char, header, headers)
        if (compilation_is_for_device(source) && runtime_is_called_in(header, API_COPIES) &&
            defines_linked_function(header))
            return true;
    /* Many sources reach the same few of those headers. */
    const char *identity = strings_join(headers, "\n");
    GHashTable *names = g_hash_table_lookup(search->wrappers, identity);
    if (!names) {
        names = g_hash_table_new(NULL, NULL);
        g_hash_table_insert(search->wrappers, (void *)identity, names);
        FOR_EACH_VALUE (const RuntimeFunction, function, search->functions)
            g_hash_table_add(names, (void *)name_last_word(function->stem));
        FOR_EACH (const char, header, headers)
            read_definers(names, header);
        /* A header comes before those that it includes, so this goes from the wrapped to their wrappers. */
        for (unsigned i = files->len; i-- > 1;)
            if (has_any_word(files->pdata[i], names))
                read_definers(names, files->pdata[i]);
    }
    return has_any_word(source->file, names);
}

static GHashTable *hosts_naming_kernels(const Planner *planner)
{
    GHashTable *naming = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Compilation, device, planner->project->devices) {
        g_autoptr(GPtrArray) hosts = programs_naming(planner->programs, device);
        FOR_EACH (Compilation, host, hosts)
            g_hash_table_add(naming, host);
    }
    return naming;
}

static GPtrArray *all_sources(const Project *project)
{
    GPtrArray *sources = g_ptr_array_copy(project->hosts, NULL, NULL);
    FOR_EACH (Compilation, device, project->devices)
        if (!(device->languages & LANGUAGE_BIT(LANGUAGE_OPENCL)))
            g_ptr_array_add(sources, device);
    return sources;
}

static bool calls_in_included_source(CallerSearch *search, const Compilation *source)
{
    FOR_EACH (const char, file, compilation_reach(source)->files)
        if (path_is_included_source(file) && calls_directly(search, file))
            return true;
    return false;
}

GPtrArray *callers_find(const Planner *planner)
{
    g_auto(CallerSearch) search = caller_search_new(planner);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) naming = hosts_naming_kernels(planner);
    g_autoptr(GPtrArray) sources = all_sources(planner->project);
    GPtrArray *callers = g_ptr_array_new();
    FOR_EACH (Compilation, source, sources) {
        /* A launch may go through a function of which the project has only the declaration. */
        bool may_call = calls_directly(&search, source->file) || calls_in_included_source(&search, source) ||
                        calls_through_header(&search, source) ||
                        (g_hash_table_contains(naming, source) && has_array_of_pointers(source->file));
        if (may_call && g_hash_table_add(taken, (void *)source->file))
            g_ptr_array_add(callers, source);
    }
    /* The string that a caller compiles may be kept in another source. */
    FOR_EACH (Compilation, host, planner->project->hosts)
        if (callers->len && source_quotes_kernels(host) && g_hash_table_add(taken, (void *)host->file))
            g_ptr_array_add(callers, host);
    return callers;
}

bool file_may_call(const Planner *planner, const char *file)
{
    g_auto(CallerSearch) search = caller_search_new(planner);
    return calls_directly(&search, file) || has_array_of_pointers(file) ||
           (planner->project && calls_through_header(&search, project_as_host(planner->project, file)));
}

/* A source that calls a wrapper has its name, and a declaration: in a header that the wrapper's source has too, or in
 * its own text. */
static bool may_use(const Compilation *source, const Compilation *definer, const char *name)
{
    if (!file_has_word(source->file, name))
        return false;
    FOR_EACH (const char, file, compilation_reach(definer)->files)
        if (reach_has(compilation_reach(source), file) && file_has_word(file, name))
            return true;
    FOR_EACH (const char, file, compilation_reach(source)->files)
        FOR_EACH_VALUE (const Mention, mention, outline_mentions(file))
            if (mention->name == name && mention->kind == MENTION_DECLARES)
                return true;
    return path_folder(source->file) == path_folder(definer->file);
}

static bool has_file(const GPtrArray *sources, const char *file)
{
    FOR_EACH (const Compilation, source, sources)
        if (source->file == file)
            return true;
    return false;
}

static void add_users(const GPtrArray *sources, GPtrArray *callers, const GPtrArray *program, const GPtrArray *wrappers)
{
    g_autoptr(GHashTable) asked = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Node, wrapper, wrappers) {
        const Compilation *definer = NULL;
        FOR_EACH (const Compilation, caller, program)
            if (!definer && reach_has(compilation_reach(caller), wrapper->location.file))
                definer = caller;
        if (!definer || (wrapper->traits & TRAIT_INTERNAL && wrapper->location.file == definer->file) ||
            !g_hash_table_add(asked, (void *)intern_format("%s %s", wrapper->text, wrapper->location.file)))
            continue;
        FOR_EACH (Compilation, source, sources)
            if (!has_file(callers, source->file) && may_use(source, definer, wrapper->text) &&
                sources_are_related(source, definer))
                g_ptr_array_add(callers, source);
    }
}

static bool defines_any(const Compilation *source, const GPtrArray *names)
{
    FOR_EACH (const char, name, names) {
        if (!file_has_word(source->file, name))
            continue;
        FOR_EACH_VALUE (const Declaration, declaration, outline_get(source->file)->declarations)
            if (name_last_word(declaration->name) == name)
                return true;
    }
    return false;
}

static bool is_related_to_any(const Compilation *source, const GPtrArray *others)
{
    FOR_EACH (const Compilation, other, others)
        if (sources_are_related(source, other))
            return true;
    return false;
}

/* A header may give the runtimes' functions other names. */
static bool may_copy(const Compilation *source)
{
    FOR_EACH (const char, file, compilation_reach(source)->files)
        if ((file == source->file || file_names_runtime(file)) && runtime_is_called_in(file, API_COPIES))
            return true;
    return false;
}

void callers_add_needed(const Planner *planner, GPtrArray *callers, const GPtrArray *program, const Followed *followed)
{
    g_autoptr(GPtrArray) sources = all_sources(planner->project);
    add_users(sources, callers, program, followed->wrappers);
    bool lacks_name = false;
    FOR_EACH (const Call, call, followed->calls)
        FOR_EACH_VALUE (const Recipient, recipient, call->recipients)
            lacks_name |= !recipient->handle && !call->is_guess;
    g_autoptr(GHashTable) naming = lacks_name ? hosts_naming_kernels(planner) : g_hash_table_new(NULL, NULL);
    bool lacks_copy = copies_are_lacking(followed);
    FOR_EACH (Compilation, source, sources)
        if ((g_hash_table_contains(naming, source) || defines_any(source, followed->lacking) ||
             (lacks_copy && may_copy(source))) &&
            !has_file(callers, source->file) && is_related_to_any(source, program))
            g_ptr_array_add(callers, source);
}

bool callers_may_serve(const GPtrArray *callers, const Compilation *source)
{
    FOR_EACH (const Compilation, caller, callers) {
        if (!sources_are_related(caller, source))
            continue;
        g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
        read_definers(names, caller->file);
        g_hash_table_remove(names, intern("main"));
        if (has_any_word(source->file, names))
            return true;
    }
    return false;
}
