/* Causes that no layout shows: why an enumerator has two values, and why only one pass has a kernel's instance. */
#include "explain/cause_context.h"

#include "compare/comparison.h"

/* How many declarations may lie between a launch and the conditional that decides its instance. */
enum { MOST_STEPS = 6 };

static bool has_enumerator(const Type *enumeration, const char *name)
{
    FOR_EACH_VALUE (const Enumerator, enumerator, enumeration->enumerators)
        if (enumerator->name == name)
            return true;
    return false;
}

/* The last enumerator before `name` that only this enum has, or NULL. */
static const char *extra_before(const Type *enumeration, const Type *other, const char *name)
{
    const char *extra = NULL;
    FOR_EACH_VALUE (const Enumerator, enumerator, enumeration->enumerators) {
        if (enumerator->name == name)
            break;
        if (!has_enumerator(other, enumerator->name))
            extra = enumerator->name;
    }
    return extra;
}

static Cause *cause_in_one_enum(const CauseContext *context, const Type *const enums[2], const char *name)
{
    for (Role role = ROLE_HOST; role <= ROLE_DEVICE; role++) {
        const char *extra = extra_before(enums[role], enums[!role], name);
        if (!extra)
            continue;
        const char *effect = intern_format("only %s has '%s'", context->sides[role]->name, extra);
        Cause *cause = cause_of_presence(context, role, locate_enumerator(enums[role], extra), effect, NULL);
        if (cause)
            return cause;
    }
    Location at = locate_enumerator(enums[ROLE_HOST], name);
    const char *effect = intern_format("'%s' has two values", name);
    Cause *cause = cause_of_two_places(context, (Location[]){at, at}, effect);
    if (cause)
        return cause;
    Use use = {.location = {at, at}, .name = name};
    Code values[2] = {use_declaration(context, &use, ROLE_HOST).suffix,
                      use_declaration(context, &use, ROLE_DEVICE).suffix};
    return cause_in_expression(context, values, &use, effect);
}

Cause *cause_of_enumerator(const CauseContext *context, const Type *const enums[2], const char *enumerator)
{
    Location places[2] = {enums[ROLE_HOST]->location, enums[ROLE_DEVICE]->location};
    const char *name = type_spelling(enums[ROLE_HOST]);
    if (!places[ROLE_DEVICE].file || location_same_line(places[ROLE_HOST], places[ROLE_DEVICE])) {
        Cause *cause = cause_in_one_enum(context, enums, enumerator);
        return cause ? cause : cause_new(CAUSE_UNKNOWN, name, places[ROLE_HOST], "the cause is not known");
    }
    Cause *cause = NULL;
    if (places[ROLE_HOST].file == places[ROLE_DEVICE].file)
        cause = cause_of_two_places(context, places, intern_format("'%s' is defined twice", name));
    if (cause)
        return cause;
    cause = cause_new(CAUSE_DEFINITION, NULL, locate_enumerator(enums[ROLE_DEVICE], enumerator),
                      intern_format("%s has its own definition of the enum here", context->sides[ROLE_DEVICE]->name));
    return propose(cause, cause->location, "define the enum once, in a header that both sides include");
}

/* A line of the project's code, as the host pass reads it. */
typedef struct {
    const Source *source;
    unsigned line;
} Line;

static Location line_place(Line line)
{
    return (Location){line.source->path, line.line, 1, false};
}

static void add_words(const char *code, GPtrArray *words)
{
    g_autoptr(GArray) tokens = tokens_of(code);
    FOR_EACH_VALUE (const Token, token, tokens)
        if (token->kind == TOKEN_WORD)
            strings_add(words, token_text(*token), NULL);
}

/*     word = 1    word{1}    typedef ... word    struct word    #define word    Type *word;    Type word(...) */
static bool may_declare(const char *line, const char *word)
{
    g_autoptr(GArray) tokens = tokens_of(line);
    Code code = code_of(tokens, (Location){0});
    const Token *name = code_find(code, word);
    if (!name)
        return false;
    if (code_find(code, "typedef") || code_has_at(code, name + 1, "{") ||
        (code_has_at(code, name + 1, "=") && !code_has_at(code, name + 2, "=")))
        return true;
    const char *before = name > code.start ? token_text(name[-1]) : "";
    return text_matches(before, "\\A(struct|class|auto|define)\\z") ||
           (text_matches(before, "\\A[\\w>*&]") &&
            (code_has_at(code, name + 1, ";") || code_has_at(code, name + 1, "(")));
}

/* The lines on which the host pass reads a word. With `declared`, only those that may give it a meaning. */
static void add_lines_with(const CauseContext *context, const char *word, bool declared, GArray *lines)
{
    FOR_EACH (const char, path, context->sides[ROLE_HOST]->sources) {
        const Source *source = source_get(path);
        if (!source || !strstr(source->code, word))
            continue;
        for (unsigned line = 1; line <= source_line_count(source); line++)
            if (source_find_word(source, line, word) &&
                (!declared || may_declare(source_code_line(source, line), word)) &&
                preprocessed_kept(context_text(context, ROLE_HOST), path, line, line))
                g_array_append_vals(lines, &(Line){source, line}, 1);
    }
}

static Cause *cause_on_line(const CauseContext *context, Line line, const char *effect)
{
    Cause *cause = cause_of_presence(context, ROLE_HOST, line_place(line), effect, NULL);
    const char *code = source_code_line(line.source, line.line);
    if (cause || strstr(code, "__global__"))
        return cause;
    return cause_in_code(context, code, line_place(line), effect);
}

/* An argument such as `sizeof(Tile)` differs for the reason that the type does. */
static Cause *cause_of_type_named(const CauseContext *context, const char *word)
{
    FOR_EACH (const Subject, subject, context->file->subjects) {
        const Type *host = subject->layouts[context->indexes[ROLE_HOST]].type;
        const Type *device = subject->layouts[context->indexes[ROLE_DEVICE]].type;
        if (subject->kind == SUBJECT_TYPE && host && device && host->size != device->size &&
            name_last_word(subject->name) == word)
            return explain_types(context, host, device, ASPECT_LAYOUT,
                                 &(Use){.location = {subject->location, subject->location}, .name = word});
    }
    return NULL;
}

static bool names_a_type_or_value(const char *word)
{
    return !text_matches(word, "\\A(__\\w+|void|int|float|double|char|bool|long|short|unsigned|const|constexpr|static|"
                               "auto|struct|class|template|typename|using|typedef|return|if|else|for|sizeof|std)\\z");
}

/* Goes from the lines that name the kernel to the declarations of their words, and on to those of theirs, until the
 * passes read one differently. The compilers have shown that the instance is missing; this only looks for why. */
Cause *cause_of_instance(const CauseContext *context, const char *instance)
{
    if (!context_text(context, ROLE_HOST) || !context_text(context, ROLE_DEVICE))
        return NULL;
    const char *effect = intern_format("only %s has the kernel '%s'", context->sides[ROLE_HOST]->name, instance);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    /* A library's kernel is named nowhere in the project, and the types among its arguments may be. */
    strings_add(words, name_last_word(instance), NULL);
    add_words(instance + strcspn(instance, "<"), words);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned step = 0, next = 0; step < MOST_STEPS; step++) {
        g_autoptr(GArray) lines = g_array_new(false, false, sizeof(Line));
        for (; next < words->len; next++)
            if (names_a_type_or_value(words->pdata[next]) && g_hash_table_add(seen, words->pdata[next]))
                add_lines_with(context, words->pdata[next], step > 0, lines);
        FOR_EACH_VALUE (const Line, line, lines) {
            Cause *cause = cause_on_line(context, *line, effect);
            if (cause)
                return propose(cause, cause->location,
                               "let both passes see the same launches, with the same arguments");
            add_words(source_code_line(line->source, line->line), words);
        }
    }
    FOR_EACH (const char, word, words) {
        Cause *cause = cause_of_type_named(context, word);
        if (cause)
            return cause;
    }
    return NULL;
}
