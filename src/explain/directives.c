/* Causes in the preprocessor: branches, macros, constants and flags. */
#include "explain/cause_context.h"

#include "base/path.h"

enum { DEEPEST_MACRO = 8, LONGEST_BODY = 48 };

/* A name that means two things. */
typedef struct {
    const char *name;
    const Macro *macros[2];
} Divergence;

static bool has_texts(const CauseContext *context)
{
    return context_text(context, ROLE_HOST) && context_text(context, ROLE_DEVICE);
}

static GPtrArray *words_of(const char *code)
{
    GPtrArray *words = g_ptr_array_new();
    text_capture_all(code, "\\b([A-Za-z_]\\w*)", words);
    return words;
}

/* A macro's body with those of the macros that it names after it: enough to tell what it is about. */
static void append_meaning(GString *meaning, const Preprocessed *text, const Macro *macro, Location at, unsigned depth)
{
    g_autoptr(GPtrArray) words = words_of(macro && depth < DEEPEST_MACRO / 2 ? macro->body : "");
    g_string_append_printf(meaning, " %s", macro ? macro->body : "");
    FOR_EACH (const char, word, words)
        if (macro && word != macro->name)
            append_meaning(meaning, text, preprocessed_macro(text, word, at), at, depth + 1);
}

static bool is_relevant(const CauseContext *context, const Divergence *divergence, Location at, const char *relevant)
{
    g_autoptr(GString) meaning = g_string_new("");
    for (Role role = ROLE_HOST; role <= ROLE_DEVICE; role++)
        append_meaning(meaning, context_text(context, role), divergence->macros[role], at, 0);
    return !relevant || text_matches(meaning->str, relevant);
}

static void find_divergences(const CauseContext *context, const char *code, Location at, unsigned depth, GArray *found)
{
    g_autoptr(GPtrArray) words = words_of(depth < DEEPEST_MACRO ? code : "");
    FOR_EACH (const char, word, words) {
        const Macro *host = preprocessed_macro(context_text(context, ROLE_HOST), word, at);
        const Macro *device = preprocessed_macro(context_text(context, ROLE_DEVICE), word, at);
        Divergence divergence = {word, {host, device}};
        if ((host ? host->body : NULL) != (device ? device->body : NULL))
            g_array_append_val(found, divergence);
        else if (host && host->body && !strstr(host->body, word))
            find_divergences(context, host->body, at, depth + 1, found);
    }
}

static const char *flag_that_sets(const SideResult *side, const char *name)
{
    const char *found = NULL;
    FOR_EACH (const char, flag, side->flags)
        if (text_capture(flag, "\\A-[DU](\\w+)") == name)
            found = flag;
    return found;
}

static const char *shortened(const char *body)
{
    return strlen(body) > LONGEST_BODY ? intern_format("%.*s...", LONGEST_BODY, body) : body;
}

/* "the compiler defines __HIPCC__ for amdgcn" */
static const char *describe_origin(const CauseContext *context, const Divergence *divergence, Role role)
{
    const Macro *macro = divergence->macros[role];
    g_assert(macro);
    const char *side = context->sides[role]->name, *flag = flag_that_sets(context->sides[role], divergence->name);
    const char *value =
        divergence->macros[!role] ? intern_format(" as %s", *macro->body ? shortened(macro->body) : "nothing") : "";
    if (macro->location.file && !(macro->location.system && text_matches(macro->location.file, "/__clang_\\w+\\.h$")))
        return intern_format("%s:%u defines %s%s for %s", location_path(macro->location), macro->location.line,
                             macro->name, value, side);
    return flag ? intern_format("%s has the flag %s", side, flag)
                : intern_format("the compiler defines %s%s for %s", macro->name, value, side);
}

static const char *describe_divergence(const CauseContext *context, const Divergence *divergence)
{
    if (divergence->macros[ROLE_HOST] && divergence->macros[ROLE_DEVICE])
        return intern_format("%s, and %s", describe_origin(context, divergence, ROLE_HOST),
                             describe_origin(context, divergence, ROLE_DEVICE));
    return describe_origin(context, divergence, divergence->macros[ROLE_DEVICE] ? ROLE_DEVICE : ROLE_HOST);
}

/* The remedy for a flag is the same flag on the other side. */
static Cause *note_flag(Cause *cause, const CauseContext *context, const char *name)
{
    for (Role role = ROLE_HOST; role <= ROLE_DEVICE; role++) {
        const char *flag = flag_that_sets(context->sides[role], name);
        if (!flag || flag == flag_that_sets(context->sides[!role], name))
            continue;
        cause->kind = "flag";
        cause->key = intern_format("flag %s", name);
        propose(cause, cause->location, intern_format("build %s with %s too", context->sides[!role]->name, flag));
    }
    return cause;
}

static Location place_of(const Source *source, const Branch *branch)
{
    return (Location){source->path, branch->line, (unsigned)strspn(source_line(source, branch->line), " \t") + 1,
                      false};
}

static bool is_taken(const CauseContext *context, Role role, const Source *source, const Branch *branch)
{
    return preprocessed_kept(context_text(context, role), source->path, branch->last_line + 1, branch->end - 1);
}

static Cause *cause_of_branch(const CauseContext *context, Role role, const Source *source, const Branch *branch,
                              const char *effect, bool certain)
{
    /* The sides part at the first arm that either takes. */
    const Branch *arm = branch->first;
    while (arm != branch && !is_taken(context, !role, source, arm))
        arm = arm->next;
    Role taker = arm == branch ? role : !role;
    if (!*arm->condition && arm == branch->first->next) {
        arm = branch->first;
        taker = !role;
    }
    g_autoptr(GArray) deciding = g_array_new(false, false, sizeof(Divergence));
    for (const Branch *tested = *arm->condition ? arm : branch->first; tested && !deciding->len;
         tested = tested == branch ? NULL : tested->next)
        find_divergences(context, tested->condition, place_of(source, branch->first), 0, deciding);
    if (!deciding->len && !certain)
        return NULL;
    g_autoptr(GPtrArray) reasons = g_ptr_array_new();
    FOR_EACH_VALUE (const Divergence, divergence, deciding)
        if (reasons->len < 2)
            strings_add_once(reasons, describe_divergence(context, divergence));
    const char *message = intern_format("%s takes this branch and %s does not%s%s; so %s", context->sides[taker]->name,
                                        context->sides[!taker]->name, reasons->len ? ", as " : "",
                                        strings_join(reasons, " and "), effect);
    Cause *cause =
        cause_new("branch", intern_format("%s:%u", source->path, branch->first->line), place_of(source, arm), message);
    return deciding->len == 1 ? note_flag(cause, context, g_array_index(deciding, Divergence, 0).name) : cause;
}

Cause *cause_of_presence(const CauseContext *context, Role role, Location location, const char *effect,
                         const Branch **found)
{
    if (!has_texts(context))
        return NULL;
    /* A file that the other side never read came in through some #include. */
    for (int depth = 0;
         location.file && !preprocessed_read(context_text(context, !role), location.file) && depth < NESTING_LIMIT;
         depth++) {
        location = preprocessed_includer(context_text(context, role), location.file);
        found = NULL;
    }
    const Source *source = location.system ? NULL : source_get(location.file);
    if (!source)
        return NULL;
    g_autoptr(GPtrArray) untaken = g_ptr_array_new();
    for (const Branch *branch = source_branch_at(source, location.line);
         branch && !is_taken(context, !role, source, branch); branch = branch->parent)
        g_ptr_array_insert(untaken, 0, (void *)branch);
    FOR_EACH (const Branch, branch, untaken) {
        Cause *cause = cause_of_branch(context, role, source, branch, effect, untaken->len == 1);
        if (cause && found)
            *found = branch;
        if (cause)
            return cause;
    }
    return NULL;
}

Cause *cause_of_two_places(const CauseContext *context, const Location places[2], const char *effect)
{
    /* The user's own definition is the one to point to. */
    Role first = places[ROLE_HOST].system ? ROLE_DEVICE : ROLE_HOST;
    Cause *cause = cause_of_presence(context, first, places[first], effect, NULL);
    return cause ? cause : cause_of_presence(context, !first, places[!first], effect, NULL);
}

static Cause *cause_of_macro(const CauseContext *context, const Divergence *divergence, Location at, const char *effect)
{
    Location places[2] = {{.system = true}, {.system = true}};
    for (Role role = ROLE_HOST; role <= ROLE_DEVICE; role++)
        if (divergence->macros[role])
            places[role] = divergence->macros[role]->location;
    Cause *cause = cause_of_two_places(context, places, effect);
    if (cause)
        return cause;
    Location own = !places[ROLE_HOST].system     ? places[ROLE_HOST]
                   : !places[ROLE_DEVICE].system ? places[ROLE_DEVICE]
                                                 : at;
    cause = cause_new("macro", divergence->name, own,
                      intern_format("%s; so %s", describe_divergence(context, divergence), effect));
    return note_flag(cause, context, divergence->name);
}

static Cause *search_code(const CauseContext *context, const char *code, Location at, const char *relevant,
                          const char *effect, unsigned depth);

static Cause *cause_of_constant(const CauseContext *context, const char *name, const char *effect, unsigned depth)
{
    Location places[2] = {preprocessed_constant(context_text(context, ROLE_HOST), name),
                          preprocessed_constant(context_text(context, ROLE_DEVICE), name)};
    if (!places[ROLE_HOST].file || !places[ROLE_DEVICE].file || depth >= DEEPEST_MACRO)
        return NULL;
    const char *values[2];
    for (Role role = ROLE_HOST; role <= ROLE_DEVICE; role++) {
        Declaration declaration = declaration_at(places[role], name);
        values[role] = declaration_text(&declaration, declaration.name_end, declaration.end);
    }
    if (values[ROLE_HOST] != values[ROLE_DEVICE])
        return cause_of_two_places(context, places, effect);
    return search_code(context, values[ROLE_HOST], places[ROLE_HOST], NULL, effect, depth + 1);
}

static Cause *search_code(const CauseContext *context, const char *code, Location at, const char *relevant,
                          const char *effect, unsigned depth)
{
    g_autoptr(GArray) divergences = g_array_new(false, false, sizeof(Divergence));
    find_divergences(context, code, at, 0, divergences);
    FOR_EACH_VALUE (const Divergence, divergence, divergences) {
        /* These differ on every side, and change no layout. */
        bool qualifier =
            !is_relevant(context, divergence, at,
                         "\\b(?!(_*(attribute|host|device|location|annotate|global|constant|restrict|inline|"
                         "forceinline|always_inline|declspec|volatile|const|maybe_unused|unused)_*|a)\\b)\\w");
        if (!qualifier && is_relevant(context, divergence, at, relevant))
            return cause_of_macro(context, divergence, at, effect);
    }
    g_autoptr(GPtrArray) words = words_of(code);
    FOR_EACH (const char, word, words) {
        Cause *cause = preprocessed_macro(context_text(context, ROLE_HOST), word, at)
                           ? NULL
                           : cause_of_constant(context, word, effect, depth);
        if (cause)
            return cause;
    }
    return NULL;
}

Cause *cause_in_code(const CauseContext *context, const char *code, Location at, const char *relevant,
                     const char *effect, const char **word)
{
    if (!text_matches(code, "[A-Za-z_]") || !has_texts(context))
        return NULL;
    /* ALIGN(WIDTH): the argument may be what differs, and then it need not be about alignment itself. */
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    text_capture_all(relevant ? code : "", "(?i)align\\w*\\s*\\(([^()]*)", arguments);
    g_autoptr(GPtrArray) words = words_of(code);
    FOR_EACH (const char, each, words) {
        bool is_argument = text_matches(strings_join(arguments, " "), intern_format("\\b%s\\b", each));
        Cause *cause = relevant && !is_argument && !preprocessed_macro(context_text(context, ROLE_HOST), each, at) &&
                               !preprocessed_macro(context_text(context, ROLE_DEVICE), each, at)
                           ? NULL
                           : search_code(context, each, at, is_argument ? NULL : relevant, effect, 0);
        if (cause && word)
            *word = is_argument ? NULL : each;
        if (cause)
            return cause;
    }
    return NULL;
}

Cause *cause_of_flag(const CauseContext *context, const char *expression, Location at, const char *effect)
{
    for (Role role = ROLE_HOST; role <= ROLE_DEVICE; role++) {
        FOR_EACH (const char, flag, context->sides[role]->flags) {
            if (!text_matches(flag, expression) || strings_contain(context->sides[!role]->flags, flag))
                continue;
            Cause *cause =
                cause_new("flag", flag, at,
                          intern_format("only %s has the flag %s; so %s", context->sides[role]->name, flag, effect));
            return propose(cause, at, intern_format("build both with %s, or neither", flag));
        }
    }
    return NULL;
}
