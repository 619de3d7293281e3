/* Causes in the preprocessor and on the command line: branches, macros and flags. */
#include "explain/cause_context.h"

#include "base/path.h"

enum { DEEPEST_MACRO = 8, LONGEST_BODY = 48 };

/* A name that means two things. */
typedef struct {
    const char *name;
    const Macro *macros[2];
} Divergence;

static Divergence meanings_of(const CauseContext *context, const char *name, Location at)
{
    return (Divergence){name,
                        {preprocessed_macro(context_text(context, ROLE_HOST), name, at),
                         preprocessed_macro(context_text(context, ROLE_DEVICE), name, at)}};
}

/* In "defined(X)" and "#ifdef X", what X stands for does not count. */
static bool is_only_tested(Code condition, const Token *word)
{
    const Token *before = word - 1 - code_has_at(condition, word - 1, "(");
    return before >= condition.start && text_matches(token_text(*before), "\\A(defined|(el)?ifn?def)\\z");
}

static void find_divergences(const CauseContext *context, const char *text, Location at, unsigned depth, GArray *found)
{
    g_autoptr(GArray) tokens = tokens_of(text);
    FOR_EACH_VALUE (const Token, token, tokens) {
        Divergence divergence = meanings_of(context, token_text(*token), at);
        const Macro *host = divergence.macros[ROLE_HOST], *device = divergence.macros[ROLE_DEVICE];
        if ((!host && !device) || (host && device && is_only_tested(code_of(tokens, at), token)))
            continue;
        if (!host || !device || host->body != device->body)
            g_array_append_val(found, divergence);
        else if (depth < DEEPEST_MACRO && !strstr(host->body, host->name))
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
    if (!*body)
        return "nothing";
    return strlen(body) > LONGEST_BODY ? intern_format("%.*s...", LONGEST_BODY, body) : body;
}

/* "the compiler defines __HIPCC__ for amdgcn" */
static const char *describe_origin(const CauseContext *context, const Divergence *divergence, Role role)
{
    const Macro *macro = divergence->macros[role];
    g_assert(macro);
    const char *side = context_side(context, role), *flag = flag_that_sets(context->sides[role], divergence->name);
    const char *value = divergence->macros[!role] ? intern_format(" as %s", shortened(macro->body)) : "";
    bool by_clang = macro->location.system && text_matches(macro->location.file, "/__clang_\\w+\\.h$");
    if (macro->location.file && !by_clang)
        return intern_format("%s:%u defines %s%s for %s", location_path(macro->location), macro->location.line,
                             macro->name, value, side);
    if (flag)
        return intern_format("%s has the flag %s", side, flag);
    return intern_format("the compiler defines %s%s for %s", macro->name, value, side);
}

static const char *describe_divergence(const CauseContext *context, const Divergence *divergence)
{
    if (divergence->macros[ROLE_HOST] && divergence->macros[ROLE_DEVICE])
        return intern_format("%s, and %s", describe_origin(context, divergence, ROLE_HOST),
                             describe_origin(context, divergence, ROLE_DEVICE));
    return describe_origin(context, divergence, divergence->macros[ROLE_DEVICE] ? ROLE_DEVICE : ROLE_HOST);
}

/* The flag by which one side sets a macro and the other does not, and in `*role` that side; or NULL. */
static const char *flag_of_one_side(const CauseContext *context, const char *name, Role *role)
{
    const char *host = flag_that_sets(context->sides[ROLE_HOST], name);
    const char *device = flag_that_sets(context->sides[ROLE_DEVICE], name);
    *role = host ? ROLE_HOST : ROLE_DEVICE;
    if (host == device)
        return NULL;
    return host ? host : device;
}

/* The remedy for a flag is the same flag on the other side. */
static Cause *blame_flag(Cause *cause, const CauseContext *context, const Divergence *divergence)
{
    Role role;
    const char *flag = flag_of_one_side(context, divergence->name, &role);
    if (!flag)
        return cause;
    /* A header that defines the macro for that side does so without the flag too. */
    const Macro *macro = divergence->macros[role];
    if (macro && macro->location.file && !macro->location.system)
        return cause;
    cause->kind = CAUSE_FLAG;
    cause->key = intern_format("flag %s", divergence->name);
    return propose(cause, cause->location, intern_format("build %s with %s too", context_side(context, !role), flag));
}

/* Where two sides part in a conditional. */
typedef struct {
    const Source *source;
    const Branch *branch; /* the one that holds the line in question */
    const Branch *arm;    /* of the same conditional: the first that either side takes */
    Role taker;           /* of that arm */
    Location location;    /* of that arm */
    GArray *deciding;     /* Divergence */
} Fork;

static void fork_clear(Fork *fork)
{
    g_clear_pointer(&fork->deciding, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fork, fork_clear)

/* "ifdef X", as the condition alone does not say whether it is a name or an expression. */
static const char *test_of(const Source *source, const Branch *arm)
{
    FOR_EACH_VALUE (const Directive, directive, source->directives)
        if (directive->line == arm->line)
            return intern_format("%s %s", directive->name, arm->condition);
    return arm->condition;
}

/* The side of this role takes the branch, and the other does not. */
static Fork fork_at(const CauseContext *context, Role role, const Source *source, const Branch *branch, bool system)
{
    Fork fork = {source, branch, branch->first, .deciding = g_array_new(false, false, sizeof(Divergence))};
    while (fork.arm != branch && !preprocessed_took(context_text(context, !role), source, fork.arm))
        fork.arm = fork.arm->next;
    fork.taker = fork.arm == branch ? role : !role;
    /* Of #if and #else, the first says why. */
    if (!*fork.arm->condition && fork.arm == branch->first->next) {
        fork.arm = branch->first;
        fork.taker = !role;
    }
    unsigned indent = (unsigned)strspn(source_line(source, fork.arm->line), " \t");
    fork.location = (Location){source->path, fork.arm->line, indent + 1, system};
    Location at = {source->path, branch->first->line, 1, system};
    const Branch *tested = *fork.arm->condition ? fork.arm : branch->first;
    for (; tested != branch->next && !fork.deciding->len; tested = tested->next)
        find_divergences(context, test_of(source, tested), at, 0, fork.deciding);
    return fork;
}

/* The outermost conditional for which only the side of this role has a line. `*location` moves to the #include, if the
 * other side never read the file. */
static bool find_fork(const CauseContext *context, Role role, Location *location, Fork *fork)
{
    const Preprocessed *own = context_text(context, role), *other = context_text(context, !role);
    for (int depth = 0; location->file && !preprocessed_read(other, location->file) && depth < NESTING_LIMIT; depth++)
        *location = preprocessed_includer(own, location->file);
    const Source *source = source_get(location->file);
    if (!source)
        return false;
    g_autoptr(GPtrArray) untaken = g_ptr_array_new();
    for (const Branch *branch = source_branch_at(source, location->line);
         branch && !preprocessed_took(other, source, branch); branch = branch->parent)
        g_ptr_array_insert(untaken, 0, (void *)branch);
    /* A branch that leaves nothing in the output looks as if it was not taken, so a macro must confirm it. */
    FOR_EACH (const Branch, branch, untaken) {
        *fork = fork_at(context, role, source, branch, location->system);
        if (fork->deciding->len || untaken->len == 1)
            return true;
        fork_clear(fork);
    }
    return false;
}

static Cause *cause_of_fork(const CauseContext *context, const Fork *fork, const char *effect)
{
    g_autoptr(GPtrArray) reasons = g_ptr_array_new();
    FOR_EACH_VALUE (const Divergence, divergence, fork->deciding)
        if (reasons->len < 2)
            strings_add_once(reasons, describe_divergence(context, divergence));
    const char *message = intern_format("%s takes this branch and %s does not%s%s; so %s",
                                        context_side(context, fork->taker), context_side(context, !fork->taker),
                                        reasons->len ? ", as " : "", strings_join(reasons, " and "), effect);
    const char *key = intern_format("%s:%u", fork->source->path, fork->branch->first->line);
    Cause *cause = cause_new(CAUSE_BRANCH, key, fork->location, message);
    if (reasons->len == 1)
        blame_flag(cause, context, &g_array_index(fork->deciding, Divergence, 0));
    return cause;
}

static bool is_users_setting(const CauseContext *context, const Divergence *divergence)
{
    Role role;
    if (flag_of_one_side(context, divergence->name, &role))
        return true;
    for (role = ROLE_HOST; role <= ROLE_DEVICE; role++)
        if (divergence->macros[role] && !divergence->macros[role]->location.system)
            return true;
    return false;
}

static bool trace_fork(const CauseContext *context, const Fork *fork, unsigned depth, Divergence *setting);

/* Follows a library's macro back to the user's flag or #define for which it differs. _FILE_OFFSET_BITS decides whether
 * features.h defines __USE_FILE_OFFSET64, and that decides what off_t is. */
static bool trace_macro(const CauseContext *context, const Divergence *divergence, unsigned depth, Divergence *setting)
{
    if (is_users_setting(context, divergence)) {
        *setting = *divergence;
        return true;
    }
    for (Role role = ROLE_HOST; role <= ROLE_DEVICE && depth < DEEPEST_MACRO; role++) {
        if (!divergence->macros[role])
            continue;
        g_auto(Fork) fork = {0};
        Location defined = divergence->macros[role]->location;
        if (find_fork(context, role, &defined, &fork))
            return trace_fork(context, &fork, depth + 1, setting);
    }
    return false;
}

/* A setting that the condition names itself comes before one that is behind another macro. */
static bool trace_fork(const CauseContext *context, const Fork *fork, unsigned depth, Divergence *setting)
{
    for (int direct = 1; direct >= 0; direct--)
        FOR_EACH_VALUE (const Divergence, divergence, fork->deciding)
            if (is_users_setting(context, divergence) == direct && trace_macro(context, divergence, depth, setting))
                return true;
    return false;
}

static Cause *cause_of_divergence(const CauseContext *context, const Divergence *divergence, Location at,
                                  const char *effect)
{
    Location places[2] = {{.system = true}, {.system = true}};
    for (Role role = ROLE_HOST; role <= ROLE_DEVICE; role++)
        if (divergence->macros[role])
            places[role] = divergence->macros[role]->location;
    Role own = places[ROLE_HOST].system ? ROLE_DEVICE : ROLE_HOST;
    if (!places[own].system) {
        Cause *cause = cause_of_two_places(context, places, effect);
        if (cause)
            return cause;
        at = places[own];
    }
    const char *message = intern_format("%s; so %s", describe_divergence(context, divergence), effect);
    return blame_flag(cause_new(CAUSE_MACRO, divergence->name, at, message), context, divergence);
}

static Cause *cause_of_setting(const CauseContext *context, const Divergence *setting, Location at, const char *effect)
{
    if (context->library_effect)
        effect = context->library_effect;
    Role role;
    const char *flag = flag_of_one_side(context, setting->name, &role);
    if (flag) {
        const char *message =
            intern_format("only %s has the flag %s; so %s", context_side(context, role), flag, effect);
        return blame_flag(cause_new(CAUSE_FLAG, NULL, at, message), context, setting);
    }
    Cause *cause = cause_of_divergence(context, setting, at, effect);
    return propose(cause, cause->location, intern_format("give every side the same %s", setting->name));
}

Cause *cause_of_macro(const CauseContext *context, const char *name, Location at, const char *effect)
{
    Divergence divergence = meanings_of(context, name, at), setting;
    if (!at.system && is_users_setting(context, &divergence))
        return cause_of_divergence(context, &divergence, at, effect);
    if (trace_macro(context, &divergence, 0, &setting))
        return cause_of_setting(context, &setting, at, effect);
    return at.system ? NULL : cause_of_divergence(context, &divergence, at, effect);
}

Cause *cause_of_presence(const CauseContext *context, Role role, Location location, const char *effect,
                         const Branch **found)
{
    g_auto(Fork) fork = {0};
    const char *file = location.file;
    if (!context_has_texts(context) || !find_fork(context, role, &location, &fork))
        return NULL;
    Divergence setting;
    /* A library's branch is nothing that the user can change, but what decides it may be. */
    if (location.system)
        return trace_fork(context, &fork, 0, &setting) ? cause_of_setting(context, &setting, location, effect) : NULL;
    if (found && location.file == file)
        *found = fork.branch;
    return cause_of_fork(context, &fork, effect);
}

Cause *cause_of_two_places(const CauseContext *context, const Location places[2], const char *effect)
{
    /* The user's own definition is the one to point to. */
    Role first = places[ROLE_HOST].system ? ROLE_DEVICE : ROLE_HOST;
    Cause *cause = cause_of_presence(context, first, places[first], effect, NULL);
    return cause ? cause : cause_of_presence(context, !first, places[!first], effect, NULL);
}

Cause *cause_of_flag(const CauseContext *context, const char *expression, Location at, const char *effect)
{
    for (Role role = ROLE_HOST; role <= ROLE_DEVICE; role++) {
        FOR_EACH (const char, flag, context->sides[role]->flags) {
            if (!text_matches(flag, expression) || strings_contain(context->sides[!role]->flags, flag))
                continue;
            const char *message =
                intern_format("only %s has the flag %s; so %s", context_side(context, role), flag, effect);
            Cause *cause = cause_new(CAUSE_FLAG, flag, at, message);
            /* One that chooses the processor is not for the other side's compiler. */
            if (!text_matches(flag, "\\A-m(x?32|avx|sse|arch=)"))
                propose(cause, at, intern_format("build both with %s, or neither", flag));
            return cause;
        }
    }
    return NULL;
}
