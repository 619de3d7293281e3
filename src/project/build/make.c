/* make prints its commands under -n. */
#include "project/build/tool.h"

#include "base/path.h"
#include "base/scratch.h"
#include "project/build/script.h"
#include "project/build/words.h"
#include "project/tree.h"

/* A Makefile may turn make's own messages about folders off, so each make says where it is, and when it is done. */
#define ENTERS "kabicheck enters "
#define LEAVES "kabicheck leaves"
#define SAY_FOLDER "--eval=$(info " ENTERS "$(MAKELEVEL) $(CURDIR))"
#define INNER_MAKE "sh -c '%s --old-file=Makefile \"$$@\"; status=$$?; echo " LEAVES "; exit $$status' sh"

/* make carries $(MAKE) out under -n. It also does, and for real, where it makes an included file anew, which would
 * never end under -B. */
#define ONLY_IN_A_DRY_RUN "$(if $(findstring n,$(firstword -$(MAKEFLAGS))),%s,:)"

enum { DEEPEST_MAKE = 8 };

typedef struct {
    DryRun *run;
    GArray *steps;
    GArray *generators; /* Step: the calls of make that would make one missing header each */
    unsigned depth;
} Makes;

static void ask_make(Makes *makes, const GPtrArray *words, const char *folder);

/* Adds NAME=VALUE for all that this make gives its recipes, its exported variables among them. */
static void add_environment(const DryRun *run, const GPtrArray *words, const char *folder, GPtrArray *variables)
{
    g_autoptr(GPtrArray) call = g_ptr_array_copy((GPtrArray *)words, NULL, NULL);
    strings_add(call, "-nk", "MAKE=:", "--eval=kabicheck-environment: ; +@printf '\\0'; env -0",
                "kabicheck-environment", NULL);
    g_auto(Output) output = {0};
    dry_run_call(run, call, folder, &output, NULL);
    const GString *out = output.out;
    for (const char *at = out->str + strlen(out->str); at < out->str + out->len; at += strlen(at) + 1)
        if (text_matches(at, "\\A(?!MAKE=|MAKEFLAGS=|MAKELEVEL=|MAKEOVERRIDES=|MFLAGS=|PWD=)\\w+="))
            strings_add(variables, at, NULL);
}

/* A recipe may say "cd src; make", which -n only prints. */
static void follow_plain_makes(Makes *makes, unsigned first_step, const GPtrArray *words, const char *folder)
{
    const GPtrArray *outer_variables = makes->run->variables;
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    for (unsigned i = first_step, count = makes->steps->len; i < count; i++) {
        Step step = g_array_index(makes->steps, Step, i);
        if (!text_matches(step.words->pdata[0], "(\\A|/)g?make\\z"))
            continue;
        if (!variables->len)
            add_environment(makes->run, words, folder, variables);
        /* The command line's variables outrank each Makefile's own, all the way down. */
        g_autoptr(GPtrArray) call = g_ptr_array_copy(step.words, NULL, NULL);
        FOR_EACH (char, word, words)
            if (text_matches(word, "\\A\\w+[:+]?="))
                g_ptr_array_insert(call, 1, word);
        makes->run->variables = variables;
        ask_make(makes, call, step.folder);
        makes->run->variables = outer_variables;
    }
}

/* The header's own call has the variables of the one that came to it, and its Makefile if the folder is the same. */
static void add_generator(Makes *makes, const GPtrArray *words, const char *folder, bool is_top, const char *header)
{
    const char *path = path_from(folder, header);
    if (!tree_is_code(path) || path_is_source(path) || g_file_test(path, G_FILE_TEST_EXISTS) ||
        !scratch_holds(path_real(path_folder(path))))
        return;
    Step step = {.folder = folder, .words = g_ptr_array_new()};
    for (unsigned i = 0; i < words->len; i++) {
        bool names_makefile = text_matches(words->pdata[i], "\\A-f") || (i && g_str_equal(words->pdata[i - 1], "-f"));
        if (i == 0 || text_matches(words->pdata[i], "\\A\\w+[:+]?=") || (is_top && names_makefile))
            strings_add(step.words, words->pdata[i], NULL);
    }
    strings_add(step.words, "--old-file=Makefile", header, NULL);
    g_array_append_val(makes->generators, step);
}

static void read_output(Makes *makes, const GPtrArray *words, const char *output, const char *folder)
{
    g_autofree char *joined = g_regex_replace_literal(pattern("\\\\\\r?\\n"), output, -1, 0, "", 0, NULL);
    g_auto(GStrv) lines = g_strsplit(joined, "\n", -1);
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    strings_add(folders, folder, NULL);
    /* What a make prints before it names a target comes from $(info), and is no command. */
    bool in_recipes = false;
    for (char **line = lines; *line; line++) {
        const char *entered = text_capture(*line, "\\A" ENTERS "\\d+ (.*)");
        const char *target = text_capture(*line, "\\A[^'\\s]+: (?:update )?target '(.*?)' ");
        const char *current = folders->pdata[folders->len - 1];
        if (target) {
            in_recipes = true;
            add_generator(makes, words, current, current == folder, target);
        } else if (entered) {
            in_recipes = false;
            unsigned level = (unsigned)g_ascii_strtoull(*line + strlen(ENTERS), NULL, 10);
            g_ptr_array_set_size(folders, (int)MIN(level, folders->len));
            strings_add(folders, entered, NULL);
        } else if (g_str_equal(*line, LEAVES) && folders->len > 1) {
            in_recipes = true;
            g_ptr_array_set_size(folders, (int)folders->len - 1);
        } else if (in_recipes) {
            steps_add_line(makes->steps, *line, current, true);
        }
    }
}

static void ask_make(Makes *makes, const GPtrArray *words, const char *folder)
{
    if (makes->depth == DEEPEST_MAKE) {
        makes->run->incomplete = "make calls itself without end";
        return;
    }
    g_autoptr(GPtrArray) call = g_ptr_array_copy((GPtrArray *)words, NULL, NULL);
    /* -B would also make the Makefile anew, and -n does not hold for that. */
    const char *inner = intern_format(INNER_MAKE, path_name(words->pdata[0]));
    strings_add(call, "-nBk", "-j1", "--trace", SAY_FOLDER, "--old-file=Makefile",
                intern_format("MAKE=" ONLY_IN_A_DRY_RUN, inner), NULL);
    g_auto(Output) output = {0};
    g_autoptr(GError) error = NULL;
    if (!dry_run_call(makes->run, call, folder, &output, &error) && !makes->run->incomplete)
        makes->run->incomplete = intern(error->message);
    unsigned first_step = makes->steps->len;
    read_output(makes, words, output.out->str, folder_after_options(words, folder));
    makes->depth++;
    follow_plain_makes(makes, first_step, words, folder);
    makes->depth--;
}

/* The source or header that the step makes, as "cp config.def.h config.h" and "ln -sf run.cpp.cuda run.cpp" do; or
 * NULL. */
static const char *file_copied_by(const Step *step, const char **original)
{
    unsigned count = step->words->len;
    if (count < 3 || !text_matches(step->words->pdata[0], "(\\A|/)(cp|ln)\\z"))
        return NULL;
    const char *copy = path_from(step->folder, step->words->pdata[count - 1]);
    bool is_symbolic = text_matches(strings_join(step->words, " "), "\\bln .*-\\w*s");
    *original = path_from(is_symbolic ? path_folder(copy) : step->folder, step->words->pdata[count - 2]);
    return tree_is_code(copy) && g_file_test(*original, G_FILE_TEST_IS_REGULAR) ? copy : NULL;
}

/* Each copy becomes a file that includes the original, so that it follows later edits. False if there is none. */
static bool carry_out_copies(const GArray *steps)
{
    bool has_made = false;
    FOR_EACH_VALUE (const Step, step, steps) {
        const char *original = NULL, *copy = file_copied_by(step, &original);
        bool is_new = copy && !g_file_test(copy, G_FILE_TEST_EXISTS) && !g_file_test(copy, G_FILE_TEST_IS_SYMLINK);
        if (is_new && scratch_holds(path_real(path_folder(copy))) && !strpbrk(original, "\"\n"))
            has_made |= scratch_write(path_folder(copy), path_name(copy), intern_format("#include \"%s\"\n", original),
                                      NULL) != NULL;
    }
    return has_made;
}

/* A $(wildcard) now finds the copies, also for the steps that come before them. */
static void hide_later_copies(GArray *steps)
{
    g_autoptr(GPtrArray) later = g_ptr_array_new();
    for (unsigned i = steps->len; i-- > 0;) {
        Step *step = &g_array_index(steps, Step, i);
        const char *original = NULL, *copy = file_copied_by(step, &original);
        strings_add(later, copy, NULL);
        for (unsigned at = step->words->len; !copy && at-- > 1;)
            if (strings_contain(later, path_from(step->folder, step->words->pdata[at])))
                g_ptr_array_remove_index(step->words, at);
    }
}

/* A version header is most often one echo. One whose recipe would compile anything is left to the build. */
static void generate_header(const DryRun *run, const Step *generator)
{
    DryRun trial = *run;
    g_autoptr(GArray) steps = steps_new();
    g_autoptr(GArray) others = steps_new();
    g_autoptr(json_t) compiles = json_array();
    trial.incomplete = NULL;
    ask_make(&(Makes){.run = &trial, .steps = steps, .generators = others}, generator->words, generator->folder);
    g_auto(Output) output = {0};
    if (steps_list_compiles(steps, compiles) != LISTING_HAS_HOLES && !json_array_size(compiles) && !trial.incomplete)
        dry_run_call(run, generator->words, generator->folder, &output, NULL);
}

bool make_list_commands(DryRun *run, GError **error)
{
    g_autoptr(GArray) steps = steps_new();
    g_autoptr(GArray) generators = steps_new();
    Makes makes = {.run = run, .steps = steps, .generators = generators};
    ask_make(&makes, run->words, run->folder);
    if (carry_out_copies(steps)) {
        g_array_set_size(steps, 0);
        g_array_set_size(generators, 0);
        ask_make(&makes, run->words, run->folder);
        hide_later_copies(steps);
    }
    FOR_EACH_VALUE (const Step, generator, generators)
        generate_header(run, generator);
    dry_run_take_steps(run, steps);
    return json_array_size(run->entries) || !run->incomplete || FAIL(error, "%s", run->incomplete);
}
