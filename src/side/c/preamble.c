#include "side/c/preamble.h"

#include "base/hash.h"
#include "base/path.h"
#include "side/c/toolchain/sdk.h"
#include "text/include_path.h"
#include "text/outline.h"

/* A project with more directives than this before a header has a library of its own in there. */
enum { MOST_STEPS = 4000, DEEPEST_INCLUDE = 32 };

#define HARMLESS_PRAGMA \
    "\\A(once|warning|message|comment|unroll|nv_diag|diag_|(GCC|clang)\\s+(diagnostic|system_header))"
#define LIBRARY_HEADER "\\A(?!(sys|linux|bits|net|netinet|arpa)/).*/|\\.(hpp|cuh)\\z"

typedef enum {
    STEP_BRANCH, /* #if, #elif or #else */
    STEP_ENDIF,
    STEP_MACRO, /* #define or #undef */
    STEP_HEADER,
    STEP_STOP, /* what a preamble cannot hold, in a branch: if that is taken, no further header is included */
} StepKind;

typedef struct {
    StepKind kind;
    const char *line;
    const char *name; /* of the macro or the header */
    unsigned open;    /* conditionals, after it */
    bool passes_code;
} PreambleStep;

#define NO_BRANCH UINT_MAX

typedef struct {
    unsigned branch;  /* the step of the one in which it was last read, or NO_BRANCH */
    const char *mark; /* the macro that stands for its guard, if it was read in a branch */
} GuardedFile;

typedef struct {
    const Side *side;
    GPtrArray *folders;
    GArray *steps;        /* PreambleStep */
    GArray *branches;     /* unsigned: the steps of those that the walk is in */
    GHashTable *entered;  /* a path -> GuardedFile */
    GHashTable *guards;   /* their macros, which are left out, as each source has others */
    GHashTable *declared; /* a name that the code seems to declare -> 1 + the steps before it; the most for a macro */
    int braces;
    unsigned depth; /* of includes */
    bool has_code, has_ended;
} PreambleWalk;

static void add_step(PreambleWalk *walk, StepKind kind, const char *line, const char *name)
{
    PreambleStep step = {
        .kind = kind, .line = line, .name = name, .open = walk->branches->len, .passes_code = walk->has_code};
    g_array_append_val(walk->steps, step);
    walk->has_ended |= walk->steps->len > MOST_STEPS;
}

static void stop(PreambleWalk *walk)
{
    walk->has_ended |= !walk->branches->len;
    add_step(walk, STEP_STOP, "#define KABICHECK_STOPPED\n", NULL);
}

static bool is_in_branch(const PreambleWalk *walk, unsigned step)
{
    FOR_EACH_VALUE (const unsigned, branch, walk->branches)
        if (*branch == step)
            return true;
    return false;
}

static void walk_source(PreambleWalk *walk, const Source *source);

static void walk_conditional(PreambleWalk *walk, const char *name, const char *line)
{
    bool opens = g_str_has_prefix(name, "if"), closes = g_str_equal(name, "endif");
    if (!opens && !walk->branches->len) {
        walk->has_ended = true;
        return;
    }
    if (!opens)
        g_array_set_size(walk->branches, walk->branches->len - 1);
    if (!closes)
        g_array_append_val(walk->branches, walk->steps->len);
    add_step(walk, closes ? STEP_ENDIF : STEP_BRANCH, line, NULL);
}

static void walk_file(PreambleWalk *walk, const char *path)
{
    const GuardedFile *known = g_hash_table_lookup(walk->entered, path);
    if (known && (known->branch == NO_BRANCH || is_in_branch(walk, known->branch)))
        return;
    if (!source_get(path) || walk->depth == DEEPEST_INCLUDE) {
        walk->has_ended = true;
        return;
    }
    /* Whether it is read again depends on a branch that has ended. */
    if (known)
        walk_conditional(walk, "ifndef", intern_format("#ifndef %s\n", known->mark));
    walk->depth++;
    walk_source(walk, source_get(path));
    walk->depth--;
    if (known)
        walk_conditional(walk, "endif", "#endif\n");
}

static void enter_once(PreambleWalk *walk, const Source *source)
{
    GuardedFile *file = g_hash_table_lookup(walk->entered, source->path);
    if (!file) {
        file = g_new(GuardedFile, 1);
        file->mark = intern_format("KABICHECK_READ_%u", walk->steps->len);
        g_hash_table_insert(walk->entered, (void *)source->path, file);
    }
    unsigned count = walk->branches->len;
    file->branch = count ? g_array_index(walk->branches, unsigned, count - 1) : NO_BRANCH;
    if (count)
        add_step(walk, STEP_MACRO, intern_format("#define %s\n", file->mark), file->mark);
}

static void walk_include(PreambleWalk *walk, const Source *source, IncludeName include)
{
    const Side *side = walk->side;
    const char *path = include_file(include, source->path ? path_folder(source->path) : NULL, walk->folders);
    bool is_installed = path && side->installed && path_is_within(path, side->installed);
    if (path && (is_installed || !path_is_within_any(path, side->system_folders)))
        walk_file(walk, path);
    else if (!path || walk->braces || strchr(include.name, '>'))
        stop(walk);
    /* CUDA includes its runtime header unasked. */
    else if (side->kind->language != LANGUAGE_CUDA || !g_str_equal(include.name, "cuda_runtime.h"))
        add_step(walk, STEP_HEADER, intern_format("#include <%s>\n", include.name), include.name);
}

/* As `count` is in "unsigned count;". */
static bool is_declared(Token before, Token word, Token after)
{
    bool is_operand = token_is(before, "return") || token_is(before, "case") || token_is(before, "throw");
    return before.kind == TOKEN_WORD && !is_operand && word.kind == TOKEN_WORD && after.length == 1 &&
           strchr(";,[:=", *after.start);
}

static void walk_code(PreambleWalk *walk, const char *start, const char *end)
{
    Tokenizer tokenizer = tokenizer_new(start, (size_t)(end - start));
    Token before = {.kind = TOKEN_PUNCTUATION, .start = ""}, word = before;
    for (Token token; tokenizer_next(&tokenizer, &token); before = word, word = token) {
        walk->has_code = true;
        walk->braces += token_is(token, "{") - token_is(token, "}");
        if (token_is(token, "_Pragma") || token_is(token, "__pragma"))
            stop(walk);
        if (is_declared(before, word, token) && !g_hash_table_contains(walk->declared, token_text(word)))
            g_hash_table_insert(walk->declared, (void *)token_text(word), GUINT_TO_POINTER(walk->steps->len + 1));
    }
}

/* Whether it means something else in a preamble, which lies in another folder, and has neither guards nor code. */
static bool needs_its_place(const PreambleWalk *walk, const Directive *directive)
{
    Tokenizer tokenizer = tokenizer_new(directive->rest, strlen(directive->rest));
    for (Token token; tokenizer_next(&tokenizer, &token);)
        if (token.kind == TOKEN_WORD && g_hash_table_contains(walk->guards, token_text(token)))
            return true;
    return strstr(directive->rest, "has_include") ||
           (strstr(directive->rest, "ragma") && !text_matches(directive->rest, "diag|warning|unroll|message"));
}

static void walk_directive(PreambleWalk *walk, const Source *source, const Directive *directive)
{
    const char *name = directive->name, *line = intern_format("#%s %s\n", name, directive->rest);
    if (g_str_equal(name, "include")) {
        walk_include(walk, source, include_name(directive->rest));
    } else if (g_str_equal(name, "pragma") && text_matches(directive->rest, HARMLESS_PRAGMA)) {
        if (g_str_equal(directive->rest, "once"))
            enter_once(walk, source);
    } else if (g_str_has_prefix(name, "if") || g_str_has_prefix(name, "el") || g_str_equal(name, "endif")) {
        walk->has_ended |= needs_its_place(walk, directive);
        walk_conditional(walk, name, line);
    } else if ((g_str_equal(name, "define") || g_str_equal(name, "undef")) && !needs_its_place(walk, directive) &&
               text_matches(directive->rest, "\\A\\w")) {
        add_step(walk, STEP_MACRO, line, directive_macro(directive));
        g_hash_table_insert(walk->declared, (void *)directive_macro(directive), GUINT_TO_POINTER(UINT_MAX));
    } else if (!g_str_equal(name, "line") && !g_str_equal(name, "warning")) {
        stop(walk);
    }
}

/* A file that only says `#ifndef NDEBUG`, `#define NDEBUG` has a guard's shape too. */
static bool opens_guard(const Directive *directive)
{
    return g_str_has_prefix(directive->name, "if") && !directive->branch &&
           text_matches(directive->rest, "(?i)_(h|hh|hpp|hxx|cuh|inc|included|guard)(_|\\b)");
}

static void walk_source(PreambleWalk *walk, const Source *source)
{
    size_t at = 0;
    unsigned end = source->directives->len;
    bool is_read_again = g_hash_table_contains(walk->entered, source->path);
    for (unsigned i = 0; i < end && !walk->has_ended; i++) {
        const Directive *directive = &g_array_index(source->directives, Directive, i);
        walk_code(walk, source->code + at, source->code + directive->start);
        if (opens_guard(directive)) {
            walk->has_ended |= !is_read_again && needs_its_place(walk, directive);
            directive = &g_array_index(source->directives, Directive, ++i);
            g_hash_table_add(walk->guards, (void *)directive_macro(directive));
            enter_once(walk, source);
            end--;
        } else {
            walk_directive(walk, source, directive);
        }
        at = directive->end;
    }
    if (!walk->has_ended)
        walk_code(walk, source->code + at, source->code + source->length);
}

/* The steps up to this one. The first time they include the headers and mark each branch that is taken. */
static void write_steps(GString *text, const GArray *steps, unsigned last, bool is_first)
{
    for (unsigned i = 0; i <= last; i++) {
        const PreambleStep *step = &g_array_index(steps, PreambleStep, i);
        if (step->kind == STEP_MACRO)
            g_string_append_printf(text, "#pragma push_macro(\"%s\")\n", step->name);
        if (step->kind != STEP_HEADER)
            g_string_append(text, step->line);
        else if (is_first)
            g_string_append_printf(text, "#ifndef KABICHECK_STOPPED\n%s#endif\n", step->line);
        if (step->kind == STEP_BRANCH && is_first)
            g_string_append_printf(text, "#define KABICHECK_TAKEN_%u\n", i);
        else if (step->kind == STEP_BRANCH)
            g_string_append_printf(text, "#ifndef KABICHECK_TAKEN_%1$u\n#error\n#endif\n#undef KABICHECK_TAKEN_%1$u\n",
                                   i);
    }
    for (unsigned open = g_array_index(steps, PreambleStep, last).open; open; open--)
        g_string_append(text, "#endif\n");
    /* What was not pushed, in a branch that was not taken, is not popped either. */
    for (unsigned i = 0; i <= last; i++) {
        const PreambleStep *step = &g_array_index(steps, PreambleStep, i);
        if (step->kind == STEP_MACRO)
            g_string_append_printf(text, "#pragma pop_macro(\"%s\")\n", step->name);
        if (step->kind == STEP_BRANCH && !is_first)
            g_string_append_printf(text, "#ifdef KABICHECK_TAKEN_%u\n#error\n#endif\n", i);
    }
    g_string_append(text, "#undef KABICHECK_STOPPED\n");
}

static bool is_of_library(const PreambleStep *step)
{
    return step->kind == STEP_HEADER && (header_vendor(step->name) || text_matches(step->name, LIBRARY_HEADER));
}

static void preamble_clear(void *preamble)
{
    g_clear_pointer(&((Preamble *)preamble)->declared, g_hash_table_unref);
}

static GHashTable *declared_before(const PreambleWalk *walk, unsigned step)
{
    GHashTable *names = g_hash_table_new(NULL, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, walk->declared);
    for (void *name, *place; g_hash_table_iter_next(&each, &name, &place);)
        if (GPOINTER_TO_UINT(place) - 1 <= step)
            g_hash_table_add(names, hash_key(hash_text(name)));
    return names;
}

bool preamble_hides_name(const Preamble *preamble, const char *words)
{
    for (const char *at = words; preamble->passes_code && (at = strchr(at, '#')); at++)
        if (g_hash_table_contains(preamble->declared, hash_key(hash_bytes(at + 1, strcspn(at + 1, " ")))))
            return true;
    return false;
}

static Preamble preamble_up_to(const PreambleWalk *walk, unsigned last)
{
    const GArray *steps = walk->steps;
    const PreambleStep *step = &g_array_index(steps, PreambleStep, last);
    g_autoptr(GString) text = g_string_new("");
    write_steps(text, steps, last, true);
    write_steps(text, steps, last, false);
    /* A header such as <pshpack1.h> would pack the declarations that come before it in the text. */
    if (step->passes_code)
        g_string_append_printf(
            text,
            "struct kabicheck_pair_%1$u { char first; int second; };\n"
            "typedef char kabicheck_unpacked_%1$u[sizeof(struct kabicheck_pair_%1$u) == 8 ? 1 : -1];\n",
            last);
    return (Preamble){.text = intern(text->str),
                      .is_heavy = is_of_library(step),
                      .passes_code = step->passes_code,
                      .declared = declared_before(walk, last)};
}

static bool is_standard(const PreambleStep *step)
{
    return step->kind == STEP_HEADER && !step->open && !step->passes_code && !strpbrk(step->name, "./");
}

/* The standard's headers may come in any order. So in their first run, the large ones that most sources have go first,
 * and those sources share a preamble whatever else they include. Gives the last of these, or -1. */
static int put_common_first(GArray *steps)
{
    static const char *const common[] = {"string", "vector", "iostream"};
    PreambleStep *all = (PreambleStep *)(void *)steps->data;
    unsigned start = 0;
    while (start < steps->len && !is_standard(&all[start]))
        start++;
    unsigned next = start;
    for (size_t i = 0; i < G_N_ELEMENTS(common); i++) {
        for (unsigned at = next; at < steps->len && is_standard(&all[at]); at++) {
            if (!g_str_equal(all[at].name, common[i]))
                continue;
            PreambleStep found = all[at];
            all[at] = all[next];
            all[next++] = found;
            break;
        }
    }
    return next > start ? (int)next - 1 : -1;
}

GArray *preambles_of(const Side *side, const char *text)
{
    g_autoptr(GPtrArray) folders = side_search_folders(side);
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(PreambleStep));
    g_autoptr(GArray) branches = g_array_new(false, false, sizeof(unsigned));
    g_autoptr(GHashTable) entered = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) guards = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) declared = g_hash_table_new(NULL, NULL);
    PreambleWalk walk = {.side = side,
                         .folders = folders,
                         .steps = steps,
                         .branches = branches,
                         .entered = entered,
                         .guards = guards,
                         .declared = declared};
    g_autoptr(Source) source = source_of_text(text);
    walk_source(&walk, source);
    GArray *preambles = g_array_new(false, false, sizeof(Preamble));
    g_array_set_clear_func(preambles, preamble_clear);
    int common = put_common_first(steps), first_library = -1, last_library = -1, last = -1;
    for (int i = 0; i < (int)steps->len; i++) {
        const PreambleStep *step = &g_array_index(steps, PreambleStep, i);
        last = step->kind == STEP_HEADER ? i : last;
        last_library = is_of_library(step) ? i : last_library;
        first_library = first_library < 0 ? last_library : first_library;
    }
    const int lasts[] = {first_library, last_library, common, last};
    int done = -1;
    for (size_t i = 0; i < G_N_ELEMENTS(lasts); i++) {
        if (lasts[i] <= done)
            continue;
        done = lasts[i];
        Preamble preamble = preamble_up_to(&walk, (unsigned)lasts[i]);
        /* Few plain hosts are scanned, and every device source. */
        preamble.is_heavy |= done == common && side->kind->family;
        g_array_append_val(preambles, preamble);
    }
    return preambles;
}
