#include "project/build/script.h"

#include "base/path.h"
#include "base/process.h"
#include "project/build/command.h"
#include "project/build/shell.h"
#include "project/build/words.h"

#include <glob.h>

#define WORD_BEFORE_A_PROGRAM "\\A(\\w+=.*|if|then|else|do|!|\\{|time|exec|nice|env|(.*/)?(s?ccache|distcc|icecc))\\z"
#define NO_COMPILER "\\A(echo|printf|test|\\[|install|mv|rm|cat|grep|sed|touch|xxd|bin2c|done|fi|:)\\z"
#define SCRIPT "\\A((ba|da)?sh|python[\\d.]*|perl|cmake|ninja|xargs|.*\\.(sh|py))\\z"
#define ONLY_PREPROCESSES "^(-E|-M|-MM|--generate-dependencies)$"

/* Each round of a loop cuts its line anew. */
enum { MOST_ROUNDS = 4096 };

static void step_clear(void *data)
{
    g_ptr_array_unref(((Step *)data)->words);
}

GArray *steps_new(void)
{
    GArray *steps = g_array_new(false, false, sizeof(Step));
    g_array_set_clear_func(steps, step_clear);
    return steps;
}

/* A Makefile's `pkg-config --cflags opencv` only prints flags. One that fails gives none, as in the build. */
static bool add_printed_flags(Step *step, const char *question)
{
    g_auto(Command) command = {.arguments = g_ptr_array_new(), .folder = step->folder};
    g_auto(Output) output = {0};
    if (!text_matches(question, "\\A\\s*(pkgconf|[-\\w./]+-config)( +[-+\\w.=/]+)*\\s*\\z") ||
        !words_split(command.arguments, question, NULL))
        return false;
    return !process_run(&command, &output, NULL) || words_split(step->words, output.out->str, NULL);
}

static void add_matches(Step *step, const char *names)
{
    g_autofree char *folder = g_regex_replace(pattern("[][*?\\\\]"), step->folder, -1, 0, "\\\\\\0", 0, NULL);
    glob_t found = {0};
    if (glob(g_path_is_absolute(names) ? names : path_join(folder, names), 0, NULL, &found) != 0)
        strings_add(step->words, names, NULL);
    for (size_t i = 0; i < found.gl_pathc; i++)
        strings_add(step->words, found.gl_pathv[i], NULL);
    globfree(&found);
}

static void add_word(Step *step, const ShellWord *word, bool may_ask)
{
    if (word->substitution && step->words->len && g_str_equal(step->words->pdata[step->words->len - 1], "-o")) {
        strings_add(step->words, "unknown.o", NULL);
        return;
    }
    /* Automake writes `test -f 'a.c' || echo './'`a.c, and a version or a date comes as -DDATE="`date`". */
    bool is_harmless = text_matches(word->substitution, "\\Atest -f ") || text_matches(word->text, "\\A-D\\w+=\"");
    if (word->substitution && !is_harmless) {
        if (*word->text || !may_ask || !add_printed_flags(step, word->substitution))
            step->unexpanded = word->substitution;
    } else if (word->is_pattern && *word->text != '-') {
        add_matches(step, word->text);
    } else if (*word->text) {
        strings_add(step->words, word->text, NULL);
    }
}

static unsigned program_index(const GArray *words)
{
    unsigned at = 0;
    for (unsigned i = 0; i < words->len; i++) {
        const char *word = g_array_index(words, ShellWord, i).text;
        if (g_str_equal(word, "--mode=compile") || (i == at && text_matches(word, WORD_BEFORE_A_PROGRAM)))
            at = i + 1;
    }
    return at;
}

typedef struct {
    GArray *steps;
    const char *line;
    bool may_ask;
    const char *folder;
    GPtrArray *outer_folders; /* of the parentheses that are open */
    GHashTable *variables;    /* of the loops that are open */
    unsigned rounds;
} LineReader;

static const char *program_of(const GArray *words)
{
    unsigned first = program_index(words);
    return first < words->len ? g_array_index(words, ShellWord, first).text : "";
}

static Step step_of(const LineReader *reader, const GArray *words)
{
    Step step = {.folder = reader->folder, .words = g_ptr_array_new()};
    strings_add(step.words, program_of(words), NULL);
    for (unsigned i = program_index(words) + 1; i < words->len; i++)
        add_word(&step, &g_array_index(words, ShellWord, i), reader->may_ask);
    return step;
}

/* The index of the "done" of the loop that starts here, or else `end`. */
static unsigned end_of_loop(const GPtrArray *commands, unsigned at, unsigned end)
{
    for (unsigned depth = 0; at < end; at++) {
        depth += text_matches(program_of(commands->pdata[at]), "\\A(for|while|until)\\z");
        if (g_str_equal(program_of(commands->pdata[at]), "done") && --depth == 0)
            break;
    }
    return at;
}

static void read_commands(LineReader *reader, unsigned first, unsigned end);

/* for NAME in VALUE...; do ...; done. Where the values are not known, one round shows what uses them. */
static void read_loop(LineReader *reader, const GArray *head, unsigned first, unsigned end)
{
    enum { NAME = 1, FIRST_VALUE = 3 };
    Step loop = step_of(reader, head);
    g_autoptr(GPtrArray) words = loop.words;
    if (loop.unexpanded || words->len < FIRST_VALUE || reader->rounds + words->len > MOST_ROUNDS) {
        read_commands(reader, first, end);
        return;
    }
    reader->rounds += words->len;
    for (unsigned i = FIRST_VALUE; i < words->len; i++) {
        g_hash_table_insert(reader->variables, words->pdata[NAME], words->pdata[i]);
        read_commands(reader, first, end);
    }
    g_hash_table_remove(reader->variables, words->pdata[NAME]);
}

static void read_commands(LineReader *reader, unsigned first, unsigned end)
{
    g_autoptr(GPtrArray) commands = shell_commands(reader->line, reader->variables);
    GPtrArray *outer = reader->outer_folders;
    end = MIN(end, commands->len);
    for (unsigned at = first; at < end; at++) {
        const GArray *words = commands->pdata[at];
        const char *program = program_of(words);
        if (g_str_equal(program, "(")) {
            strings_add(outer, reader->folder, NULL);
        } else if (g_str_equal(program, ")") && outer->len) {
            reader->folder = g_ptr_array_steal_index(outer, outer->len - 1);
        } else if (g_str_equal(program, "cd")) {
            reader->folder = path_from(reader->folder, g_array_index(words, ShellWord, words->len - 1).text);
        } else if (g_str_equal(program, "for")) {
            unsigned done = end_of_loop(commands, at, end);
            read_loop(reader, words, at + 1, done);
            at = done;
        } else if (program_index(words) < words->len && !text_matches(path_name(program), NO_COMPILER)) {
            Step step = step_of(reader, words);
            g_array_append_val(reader->steps, step);
        }
    }
}

void steps_add_line(GArray *steps, const char *line, const char *folder, bool may_ask)
{
    g_autoptr(GPtrArray) outer_folders = g_ptr_array_new();
    g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL);
    LineReader reader = {.steps = steps,
                         .line = line,
                         .may_ask = may_ask,
                         .folder = folder,
                         .outer_folders = outer_folders,
                         .variables = variables};
    read_commands(&reader, 0, UINT_MAX);
}

static bool is_compile(const Step *step)
{
    if (text_matches(strings_join(step->words, "\n"), ONLY_PREPROCESSES))
        return false;
    const char *program = step->words->pdata[0];
    return command_names_compiler(program) ||
           (*program && strings_contain(step->words, "-c") && !text_matches(path_name(program), SCRIPT));
}

static bool is_input(const Step *step, unsigned at)
{
    return at > 0 && *(const char *)step->words->pdata[at] != '-' &&
           !text_matches(step->words->pdata[at - 1], "\\A(-o|--output-file|-include|-MF|-MT|-MQ)\\z");
}

/* NULL if the step names none. */
static const char *output_of(const Step *step)
{
    const char *name = text_capture(strings_join(step->words, "\n"), "^(?:-o\\n?|--output-file[=\\n])(.+)");
    if (!name && step->words->len > 2 && text_matches(step->words->pdata[0], "(\\A|[-/])ar\\z"))
        name = step->words->pdata[2];
    return name ? path_from(step->folder, name) : NULL;
}

/* An object -> the programs and libraries that are made of it */
static GHashTable *find_holders(const GArray *steps)
{
    GHashTable *holders = table_of_lists();
    FOR_EACH_VALUE (const Step, step, steps) {
        const char *output = strings_contain(step->words, "-dlink") ? NULL : output_of(step);
        for (unsigned at = 0; output && at < step->words->len; at++) {
            if (!is_input(step, at) || !path_has_extension(step->words->pdata[at], "o"))
                continue;
            strings_add_once(table_list(holders, path_from(step->folder, step->words->pdata[at])), output);
        }
    }
    return holders;
}

static GPtrArray *targets_of(const Step *step, const char *source, GHashTable *holders)
{
    GPtrArray *targets = g_ptr_array_new();
    const char *output = output_of(step);
    bool links = !text_matches(strings_join(step->words, "\n"),
                               "^--?(c|S|dc|dw|ptx|cubin|fatbin|genco|(cuda|offload)-device-only)$");
    if (links)
        strings_add(targets, output, NULL);
    else
        strings_extend(
            targets, g_hash_table_lookup(
                         holders, output ? output : path_join(step->folder, intern_format("%s.o", path_stem(source)))));
    return targets;
}

static void add_entry(json_t *entries, const Step *step, const char *source, GHashTable *holders)
{
    g_autoptr(GPtrArray) targets = targets_of(step, source, holders);
    json_array_append_new(entries,
                          json_pack("{so so so so so}", "directory", json_text(step->folder), "file",
                                    json_text(path_from(step->folder, source)), "arguments", json_texts(step->words),
                                    "targets", json_texts(targets), "unexpanded", json_text(step->unexpanded)));
}

/* What a step that gave no entry may hide. */
static Listing listing_beside(const Step *step)
{
    const char *program = path_name(step->words->pdata[0]), *line = strings_join(step->words, "\n");
    if (text_matches(line, ONLY_PREPROCESSES) || text_matches(program, "\\A(g?make|cp|ln|.*hipify.*)\\z"))
        return LISTING_WHOLE;
    if (is_compile(step))
        return step->unexpanded && !strstr(step->unexpanded, "config") ? LISTING_HAS_HOLES : LISTING_WHOLE;
    if (text_matches(line, "\\.(cu|hip)(\\s|\\z)|(^|[ /])(nvcc|hipcc)(\\s|\\z)"))
        return LISTING_HAS_HOLES;
    return text_matches(program, SCRIPT) ? LISTING_HAS_SCRIPT : LISTING_WHOLE;
}

Listing steps_list_compiles(const GArray *steps, json_t *entries)
{
    g_autoptr(GHashTable) holders = find_holders(steps);
    Listing listing = LISTING_WHOLE;
    FOR_EACH_VALUE (const Step, step, steps) {
        size_t before = json_array_size(entries);
        for (unsigned at = 0, count = is_compile(step) ? step->words->len : 0; at < count; at++)
            if (is_input(step, at) && path_is_source(step->words->pdata[at]))
                add_entry(entries, step, step->words->pdata[at], holders);
        if (json_array_size(entries) == before)
            listing = MAX(listing, listing_beside(step));
    }
    return listing;
}
