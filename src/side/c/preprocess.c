#include "side/c/preprocess.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/wire.h"
#include "jobs/cache.h"
#include "jobs/dependencies.h"
#include "side/c/excerpt.h"
#include "side/c/harness.h"
#include "side/c/needs.h"
#include "side/flags.h"

enum { MOST_MISSING = 200 };

typedef struct {
    const View *view;
    Side *side;
    const char *text;
    GHashTable *headers; /* for an excerpt; NULL for digests */
    const char *folder;
    unsigned missing;
} PreprocessorJob;

/* Deep enough for the dots of "../../generated/config.h". */
static const char *stub_folder(const PreprocessorJob *job)
{
    return path_join(job->folder, "missing/1/2/3/4/5");
}

static bool add_stub(PreprocessorJob *job, const char *name)
{
    g_autofree char *path = g_canonicalize_filename(name, stub_folder(job));
    if (++job->missing > MOST_MISSING || !path_is_within(path, job->folder) || g_file_test(path, G_FILE_TEST_EXISTS))
        return false;
    return g_mkdir_with_parents(path_folder(path), 0700) == 0 &&
           scratch_write(path_folder(path), path_name(path), "", NULL);
}

/* A compiler removes its output file after an #error, so all is taken from standard output. */
static void drop_output_files(GPtrArray *arguments)
{
    for (unsigned i = arguments->len - 1; i-- > 0;) {
        if (g_str_equal(arguments->pdata[i], "-o") || g_str_equal(arguments->pdata[i], "-MF"))
            g_ptr_array_remove_range(arguments, i, 2);
        else if (g_str_equal(arguments->pdata[i], "-MD"))
            g_ptr_array_remove_index(arguments, i);
    }
}

static bool run_once(const PreprocessorJob *job, const char *folder, bool lists_missing, Output *output, GError **error)
{
    g_autoptr(Side) side = side_copy(job->view->side);
    if (!side_locate(side, error))
        return false;
    side_search_around(side, job->view->file);
    if (job->missing)
        strings_add(side->last_folders, stub_folder(job), NULL);
    g_autoptr(GPtrArray) extra = g_ptr_array_new();
    if (lists_missing)
        strings_add(extra, "-M", "-MG", NULL);
    else if (job->headers && side->kind->vendors_own)
        strings_add(extra, "-Xcompiler", "-dI", NULL);
    else if (job->headers)
        strings_add(extra, "-dI", NULL);
    /* Only an excerpt needs the definitions, which are a third of the text. */
    Invocation call = {.goal = GOAL_PREPROCESS,
                       .text = job->text,
                       .slice_step = !job->headers && side->can.gnu_precompiled ? SLICE_PREPROCESS : SLICE_NONE,
                       .extra = extra,
                       .folder = folder};
    bool ready = g_mkdir_with_parents(folder, 0700) == 0 && side_invoke(side, &call, error);
    g_auto(Command) command = call.command;
    if (ready)
        drop_output_files(command.arguments);
    return ready && process_run(&command, output, error);
}

/* In a rule for make, the files that were found have absolute paths, and the others stand as they were included. */
static void add_all_stubs(PreprocessorJob *job)
{
    g_auto(Output) output = {0};
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    if (!job->side->kind->vendors_own && run_once(job, path_join(job->folder, "list"), true, &output, NULL))
        text_capture_all(output.out->str, "(?<=[^\\\\] )([\\w.][-+\\w./]*)(?= |$)", names);
    FOR_EACH (const char, name, names)
        add_stub(job, name);
}

/* Gives the folder in which the last run was made, or NULL. */
static const char *run(PreprocessorJob *job, Output *output, GError **error)
{
    for (;;) {
        const char *folder = path_join(job->folder, intern_format("run%u", job->missing));
        if (!run_once(job, folder, false, output, error))
            return NULL;
        const char *name = text_capture(output->err->str, "fatal error: (?|'(.+)' file not found|(.+): No such file)");
        if (!name || !add_stub(job, name))
            return folder;
        output_clear(output);
        if (job->missing == 1)
            add_all_stubs(job);
    }
}

/* The text stands for its source, so an edit further down in that changes nothing. */
static bool is_input(const PreprocessorJob *job, const EmittedFile *file)
{
    return file->path && !(job->view->text && file->path == job->view->file);
}

static uint64_t hash_of_file(const Emitted *emitted, const EmittedFile *file)
{
    uint64_t hash = 0;
    FOR_EACH_VALUE (const unsigned, index, file->statements) {
        Tokenizer tokenizer = statement_tokens(emitted_statement(emitted, *index));
        for (Token token; tokenizer_next_code(&tokenizer, &token);)
            hash = hash_join(hash, token.kind == TOKEN_LITERAL ? 0 : hash_token(token));
    }
    return hash;
}

/* A line of the wire, and then the libraries' names. */
static GString *write_digests(const PreprocessorJob *job, const Emitted *emitted)
{
    g_autoptr(Needs) needs = needs_new(emitted, NEEDS_FOR_LAYOUT);
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    FOR_EACH (EmittedFile, file, emitted->files)
        if (is_input(job, file) && !file->system)
            g_ptr_array_add(own, file);
    g_autofree uint64_t *digests = needs_digests(needs, own);
    WireWriter wire = wire_writer_new();
    wire_put_number(&wire, job->missing > 0);
    wire_put_number(&wire, own->len);
    for (unsigned i = 0; i < own->len; i++) {
        wire_put_text(&wire, ((const EmittedFile *)own->pdata[i])->path);
        wire_put_number(&wire, digests[i]);
        wire_put_number(&wire, hash_of_file(emitted, own->pdata[i]));
    }
    g_autofree char *line = wire_finish(&wire);
    GString *answer = g_string_append_c(g_string_new(line), '\n');
    g_autoptr(GHashTable) libraries = needs_of_libraries(needs);
    GHashTableIter each;
    g_hash_table_iter_init(&each, libraries);
    for (void *name, *declarations; g_hash_table_iter_next(&each, &name, &declarations);)
        g_string_append_len(answer, ((const char *)&(LibraryName){(uintptr_t)name, (uintptr_t)declarations}),
                            sizeof(LibraryName));
    return answer;
}

static GBytes *collect_dependencies(const PreprocessorJob *job, const Emitted *emitted, const char *folder,
                                    int64_t started)
{
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    g_autoptr(GPtrArray) system = g_ptr_array_new();
    FOR_EACH (const EmittedFile, file, emitted->files) {
        if (is_input(job, file))
            strings_add(file->system ? system : own, emitted_file_as_opened(file, folder), NULL);
    }
    g_autoptr(GPtrArray) folders = side_search_folders(job->side);
    return dependencies_collect(&(Inputs){.own = own,
                                          .system = system,
                                          .folders = folders,
                                          .flags = job->side->flags,
                                          .started = started,
                                          .outlasts.edits = job->headers ? HARMLESS_NONE : HARMLESS_DEVICE_BODIES});
}

static GBytes *work(void *context, GBytes **dependencies, GError **error)
{
    PreprocessorJob *job = context;
    int64_t started = g_get_real_time();
    job->folder = scratch_folder(error);
    if (!job->folder)
        return NULL;
    g_auto(Output) output = {0};
    const char *folder = run(job, &output, error);
    GString *result = NULL;
    /* Errors that leave the rest of the text in place are for the compile to report. */
    if (folder && output.out->len && !text_matches(output.err->str, "fatal error|internal compiler error")) {
        g_autoptr(Emitted) emitted = emitted_parse(output.out, job->side, folder, job->folder);
        result = job->headers ? excerpt_write(emitted, job->headers) : write_digests(job, emitted);
        *dependencies = collect_dependencies(job, emitted, folder, started);
    }
    scratch_release(job->folder);
    return result ? g_string_free_to_bytes(result) : NULL;
}

/* Sources that differ only in their names, comments and spacing share one run. */
static char *without_places(const char *text)
{
    GString *tokens = g_string_new("");
    Tokenizer tokenizer = tokenizer_new(text, strlen(text));
    for (Token token; tokenizer_next(&tokenizer, &token);) {
        if (token.kind == TOKEN_DIRECTIVE)
            token.length = (size_t)(tokenizer_skip_directive(&tokenizer) - token.start);
        if (token.kind != TOKEN_COMMENT && !g_str_has_prefix(token.start, "#line "))
            g_string_append_c(g_string_append_len(tokens, token.start, (gssize)token.length),
                              g_ascii_isspace(token.start[token.length]) ? '\n' : '\f');
    }
    return g_string_free(tokens, false);
}

static GBytes *ask(const View *view, GHashTable *headers)
{
    g_autoptr(Side) side = side_copy(view->side);
    if (!side_locate(side, NULL))
        return NULL;
    side_search_around(side, view->file);
    g_autoptr(GPtrArray) includes = g_ptr_array_new();
    FOR_EACH (const char, flag, side->flags)
        strings_add(includes, flag_included_file(flag), NULL);
    if (!view->text)
        strings_add(includes, view->file, NULL);
    const char *start = harness_includes(includes, NULL);
    if (!start)
        return NULL;
    g_autofree char *text = g_strconcat(start, view->text, NULL);
    g_autofree char *key = headers ? g_strdup(text) : without_places(text);
    g_autoptr(GPtrArray) parts = strings_of_set(headers);
    strings_add(parts, headers ? "excerpt" : "digests", side_fingerprint(side), NULL);
    g_ptr_array_add(parts, key);
    return cache_get(parts, work, &(PreprocessorJob){view, side, text, .headers = headers}, NULL);
}

void header_digests_clear(HeaderDigests *preprocessed)
{
    g_clear_pointer(&preprocessed->digests, g_hash_table_unref);
    g_clear_pointer(&preprocessed->codes, g_hash_table_unref);
    g_clear_pointer(&preprocessed->libraries, g_array_unref);
}

bool view_preprocess(const View *view, HeaderDigests *preprocessed)
{
    g_autoptr(GBytes) answer = ask(view, NULL);
    size_t size = 0;
    const char *data = answer ? g_bytes_get_data(answer, &size) : NULL, *end = data ? memchr(data, '\n', size) : NULL;
    if (!end)
        return false;
    g_auto(WireReader) wire = wire_reader_new(data);
    *preprocessed = (HeaderDigests){.digests = g_hash_table_new(NULL, NULL),
                                    .codes = g_hash_table_new(NULL, NULL),
                                    .libraries = g_array_new(false, false, sizeof(LibraryName)),
                                    .incomplete = wire_take_number(&wire)};
    g_array_append_vals(preprocessed->libraries, end + 1, (size - (size_t)(end + 1 - data)) / sizeof(LibraryName));
    for (uint64_t left = wire_take_number(&wire); left; left--) {
        const char *file = wire_take_text(&wire);
        g_hash_table_insert(preprocessed->digests, (void *)file, hash_key(wire_take_number(&wire)));
        g_hash_table_insert(preprocessed->codes, (void *)file, hash_key(wire_take_number(&wire)));
    }
    return true;
}

const char *view_excerpt(const View *view, GHashTable *headers)
{
    g_autoptr(GBytes) answer = ask(view, headers);
    return answer ? intern(g_bytes_get_data(answer, NULL)) : NULL;
}
