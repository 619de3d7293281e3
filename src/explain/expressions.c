/* Why one piece of code has two meanings. The layouts have shown that it has, and this only looks for the reason. */
#include "explain/expressions.h"

#include "explain/descent.h"

/* Of macros and constants that are defined through each other. */
enum { DEEPEST = 8, MOST_STEPS = 2000, MOST_NAMESAKES = 32 };

/* A word that is no qualifier. Those differ on every side, and change no layout. */
#define WORD_OF_WEIGHT                                                                                             \
    "\\A(?!(_*(attribute|host|device|location|annotate|global|constant|restrict|inline|forceinline|always_inline|" \
    "declspec|volatile|const|maybe_unused|unused)_*|a)\\z)\\w"
#define WORD_MEASURES "\\A(sizeof|_*[Aa]lignof_*|_?[Aa]lignas)\\z"
/* Their sizes are the same on every target that has a GPU. */
#define FIXED_SCALAR "\\A((un)?signed ?|char|short ?|int|float|bool|(std::)?u?int(8|16|32)_t)+\\z"
#define SYSTEM_SCALAR "\\A((un)?signed ?|long ?|int|double|[\\w:]+_t)+\\z|\\*\\z"

typedef struct {
    const CauseContext *context;
    const Use *use; /* or NULL */
    const char *effect;
    GPtrArray *suspects; /* the types in sizeof and alignof that may depend on the target, and that no side laid out */
    unsigned steps;
} ConstantSearch;

static bool body_says(const Preprocessed *text, const Macro *macro, Location at, const char *word, unsigned depth)
{
    if (!macro || depth > DEEPEST / 2)
        return false;
    g_autoptr(GArray) tokens = tokens_of(macro->body);
    FOR_EACH_VALUE (const Token, token, tokens) {
        const char *each = token_text(*token);
        if (text_matches(each, word) || body_says(text, preprocessed_macro(text, each, at), at, word, depth + 1))
            return true;
    }
    return false;
}

static bool macro_says(const CauseContext *context, Role role, const char *name, Location at, const char *word)
{
    const Preprocessed *text = context_text(context, role);
    return body_says(text, preprocessed_macro(text, name, at), at, word, 0);
}

/* A macro is only what it stands for, even if it is called __align__. */
static bool token_says(const CauseContext *context, Role role, Code code, const Token *token, const char *word)
{
    if (token->kind != TOKEN_WORD)
        return false;
    const char *name = token_text(*token);
    if (preprocessed_macro(context_text(context, role), name, code.location))
        return macro_says(context, role, name, code.location, word);
    return text_matches(name, word);
}

bool code_says(const CauseContext *context, Role role, Code code, const char *word)
{
    if (!context_text(context, role))
        return false;
    for (const Token *token = code.start; token != code.end; token++)
        if (token_says(context, role, code, token, word))
            return true;
    return false;
}

Cause *cause_of_token(const CauseContext *context, const Code codes[2], Role role, const Token *token,
                      const char *effect)
{
    if (code_shares(codes[!role], token))
        return NULL;
    return cause_of_presence(context, role, code_place(codes[role], token), effect, NULL);
}

static Cause *search_code(ConstantSearch *search, Code code, unsigned depth);

static Cause *search_text(ConstantSearch *search, const char *text, Location at, unsigned depth)
{
    g_autoptr(GArray) tokens = tokens_of(text);
    return search_code(search, code_of(tokens, at), depth);
}

static Cause *search_both(ConstantSearch *search, const Code codes[2], unsigned depth)
{
    Cause *cause = NULL;
    bool same = code_text(codes[ROLE_HOST]) == code_text(codes[ROLE_DEVICE]);
    for (Role role = ROLE_HOST; role <= ROLE_DEVICE && !same; role++)
        for (const Token *token = codes[role].start; token != codes[role].end && !cause; token++)
            cause = cause_of_token(search->context, codes, role, token, search->effect);
    return cause ? cause : search_code(search, codes[ROLE_HOST], depth);
}

/* "Traits" for the word `lanes` of "Traits<int>::lanes", or NULL. */
static const char *qualifier_of(Code code, const Token *word)
{
    if (!code_has_at(code, word - 1, "::"))
        return NULL;
    int angles = 0;
    for (const Token *token = word - 1; token > code.start; token--) {
        angles += token_is(token[-1], ">") - token_is(token[-1], "<");
        if (angles == 0 && !token_is(token[-1], "<"))
            return token[-1].kind == TOKEN_WORD ? token_text(token[-1]) : NULL;
    }
    return NULL;
}

/* Whether a word of the code may mean this declaration. Two classes may each have a constant of its name. */
static bool is_in_reach(const Preprocessed *text, const DeclarationText *declaration, Code code, const Token *word)
{
    RecordText block = block_around(text, declaration);
    const char *qualifier = qualifier_of(code, word);
    if (qualifier)
        return code_find(block.head, qualifier);
    if (!block.body.source || text_matches(code_text(block.head), "\\b(namespace|extern|enum)\\b"))
        return true;
    return block.body.source->path == code.location.file &&
           code.location.line <= code_place(block.body, block.body.end - 1).line;
}

static DeclarationText find_constant(const ConstantSearch *search, Role role, Code code, const Token *word)
{
    const Preprocessed *text = context_text(search->context, role);
    const char *name = token_text(*word);
    for (unsigned skipped = 0; skipped < MOST_NAMESAKES; skipped++) {
        Location place = preprocessed_constant(text, name, code.location, skipped);
        /* A library has constants of every name, and the user's code seldom means them. */
        if (!place.file || (place.system && !code.location.system))
            continue;
        DeclarationText declaration = declaration_at(text, place, name);
        if (declaration.name && is_in_reach(text, &declaration, code, word))
            return declaration;
    }
    return (DeclarationText){0};
}

static Cause *search_constant(ConstantSearch *search, Code code, const Token *word, unsigned depth)
{
    Code values[2];
    for (Role role = ROLE_HOST; role <= ROLE_DEVICE; role++) {
        DeclarationText declaration = find_constant(search, role, code, word);
        if (!declaration.name)
            return NULL;
        /* A typedef has its meaning before its name, and so has an enumerator that is given no value. */
        values[role] = code_is_empty(declaration.suffix) ? declaration.type : declaration.suffix;
    }
    return search_both(search, values, depth + 1);
}

static Cause *search_word(ConstantSearch *search, Code code, const Token *word, unsigned depth)
{
    const CauseContext *context = search->context;
    const char *name = token_text(*word);
    Location at = code.location;
    const Macro *host = preprocessed_macro(context_text(context, ROLE_HOST), name, at);
    const Macro *device = preprocessed_macro(context_text(context, ROLE_DEVICE), name, at);
    if (!host && !device)
        return search_constant(search, code, word, depth);
    if (host && device && host->body == device->body)
        return search_text(search, host->body, at, depth + 1);
    /* Each compiler spells offsetof() and UINT32_C() in its own way. */
    if (host && device && host->location.system && device->location.system && *host->body == '(' && !at.system)
        return NULL;
    if (!macro_says(context, ROLE_HOST, name, at, WORD_OF_WEIGHT) &&
        !macro_says(context, ROLE_DEVICE, name, at, WORD_OF_WEIGHT))
        return NULL;
    return cause_of_macro(context, name, at, search->effect);
}

static const Type *type_spelt(const SideResult *side, const char *spelling)
{
    bool is_instance = strchr(spelling, '<');
    const char *word = name_last_word(spelling);
    if (!side->model)
        return NULL;
    FOR_EACH (const Type, type, side->model->types) {
        if (!type->name || type->kind == TYPE_OPAQUE || !strstr(type->name, word))
            continue;
        if (is_instance ? name_matches(type->name, spelling) : type_bare_name(type) == word)
            return type;
    }
    return NULL;
}

static unsigned count_uses(const Use *use)
{
    unsigned count = 0;
    for (; use; use = use->outer)
        count++;
    return count;
}

/* The type in sizeof(), alignof() or alignas(). */
static Cause *search_operand(ConstantSearch *search, const char *written, Aspect aspect)
{
    const CauseContext *context = search->context;
    const char *spelling = text_capture(written, "\\A(?:(?:const|struct|union|class|enum|typename) )*(.+)");
    if (!spelling || text_matches(spelling, FIXED_SCALAR))
        return NULL;
    const Type *types[2] = {type_spelt(context->sides[ROLE_HOST], spelling),
                            type_spelt(context->sides[ROLE_DEVICE], spelling)};
    bool is_system = text_matches(spelling, SYSTEM_SCALAR);
    if (!types[0] || !types[1] || (is_system && type_is_record(types[0]) && types[0]->location.system)) {
        if (is_system)
            strings_add_once(search->suspects, intern_format("'%s'", spelling));
        return NULL;
    }
    bool differ = aspect == ASPECT_ALIGNMENT ? types_differ(types, aspect) : types[0]->size != types[1]->size;
    if (!differ || count_uses(search->use) > 4 * DEEPEST)
        return NULL;
    /* Without a name, nothing in the declaration is taken for the type, to be replaced. */
    Use operand = {{search->use->location[0], search->use->location[1]}, .outer = search->use};
    return explain_types(context, types[0], types[1], aspect, &operand);
}

/* In a template the operand may be a parameter, which stands for one of the instance's arguments. */
static Cause *search_arguments(ConstantSearch *search, Aspect aspect)
{
    const Type *owner = search->use->owner;
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    text_capture_all(owner ? owner->name : NULL, "[<,] ?([A-Za-z_][\\w: *]*?) ?(?=[,>])", arguments);
    FOR_EACH (const char, argument, arguments) {
        Cause *cause = search_operand(search, argument, aspect);
        if (cause)
            return cause;
    }
    return NULL;
}

/* What a typedef or an alias of the user's stands for, or nothing. */
static Code aliased_type(const ConstantSearch *search, Code name)
{
    DeclarationText alias = find_constant(search, ROLE_HOST, name, name.start);
    if (code_has_at(alias.type, alias.type.start, "typedef"))
        return code_between(alias.type, alias.type.start + 1, alias.type.end);
    if (code_has_at(alias.type, alias.type.start, "using") && !code_is_empty(alias.suffix))
        return code_between(alias.suffix, alias.suffix.start + 1, alias.suffix.end);
    return (Code){0};
}

static Cause *search_measured(ConstantSearch *search, Code operand, Aspect aspect, unsigned depth)
{
    if (!search->use || code_is_empty(operand) || depth > DEEPEST)
        return NULL;
    const char *spelling = code_text(operand);
    if (operand.start + 1 != operand.end || operand.start->kind != TOKEN_WORD ||
        type_spelt(search->context->sides[ROLE_HOST], spelling))
        return search_operand(search, spelling, aspect);
    /* A name that no member has is not among the layouts. */
    Code aliased = aliased_type(search, operand);
    if (!code_is_empty(aliased)) {
        Cause *cause = search_constant(search, operand, operand.start, depth);
        return cause ? cause : search_measured(search, aliased, aspect, depth + 1);
    }
    if (text_matches(spelling, FIXED_SCALAR "|" SYSTEM_SCALAR))
        return search_operand(search, spelling, aspect);
    return search_arguments(search, aspect);
}

static Cause *search_code(ConstantSearch *search, Code code, unsigned depth)
{
    Cause *cause = NULL;
    for (const Token *token = code.start; token != code.end && !cause; token++) {
        if (token->kind != TOKEN_WORD || depth > DEEPEST || search->steps++ > MOST_STEPS)
            continue;
        const char *word = token_text(*token);
        if (text_matches(word, WORD_MEASURES))
            cause = search_measured(search, code_inside(code, token + 1),
                                    token_is(*token, "sizeof") ? ASPECT_LAYOUT : ASPECT_ALIGNMENT, depth);
        else
            cause = search_word(search, code, token, depth);
    }
    return cause;
}

/* What is left when all else is the same on both sides. */
static Cause *blame_suspects(const ConstantSearch *search)
{
    if (!search->suspects->len)
        return NULL;
    const char *names = strings_join(search->suspects, " or ");
    Location place = own_place(search->use);
    Cause *cause = cause_of_flag(search->context, "\\A-mx?32\\z", place, search->effect);
    if (cause)
        return cause;
    return cause_new(CAUSE_SCALAR, names, place,
                     intern_format("the size or alignment of %s depends on the target; so %s", names, search->effect));
}

Cause *cause_in_code(const CauseContext *context, const char *code, Location at, const char *effect)
{
    if (!code || !context_has_texts(context))
        return NULL;
    return search_text(&(ConstantSearch){context, .effect = effect}, code, at, 0);
}

Cause *cause_in_expression(const CauseContext *context, const Code codes[2], const Use *use, const char *effect)
{
    if (!context_has_texts(context))
        return NULL;
    g_autoptr(GPtrArray) suspects = g_ptr_array_new();
    ConstantSearch search = {context, use, effect, suspects, 0};
    Cause *cause = search_both(&search, codes, 0);
    return cause ? cause : blame_suspects(&search);
}

/* What names the type: all that stands before a member's name, and all that follows that of an alias. */
static Code type_code(const DeclarationText *declaration)
{
    bool is_alias = declaration->name && code_has_at(declaration->type, declaration->name - 1, "using");
    return is_alias ? declaration->suffix : declaration->type;
}

Cause *cause_in_uses(const CauseContext *context, const Use *use, bool outwards, const char *effect)
{
    for (; use; use = use->outer) {
        Cause *cause = NULL;
        if (location_same_line(use->location[0], use->location[1])) {
            DeclarationText host = use_declaration(context, use, ROLE_HOST);
            DeclarationText device = use_declaration(context, use, ROLE_DEVICE);
            cause = cause_in_expression(context, (Code[]){type_code(&host), type_code(&device)}, use, effect);
        }
        if (cause || !outwards)
            return cause;
    }
    return NULL;
}

/* An attribute that both sides read. Its argument may be what differs, or else the macro that spells it. */
static Cause *search_attribute(ConstantSearch *search, const Code codes[2], const Token *token, Culprit *culprit)
{
    Code host = codes[ROLE_HOST], argument = code_inside(host, token + 1), other = argument;
    for (const Token *same = codes[ROLE_DEVICE].start; same != codes[ROLE_DEVICE].end; same++)
        if (same->start == token->start)
            other = code_inside(codes[ROLE_DEVICE], same + 1);
    Cause *cause = search_both(search, (Code[]){argument, other}, 0);
    if (!cause)
        cause = search_measured(search, argument, ASPECT_ALIGNMENT, 0);
    if (cause || search->suspects->len)
        *culprit = (Culprit){.argument = argument};
    if (cause)
        return cause;
    cause = search_word(search, host, token, 0);
    if (cause)
        *culprit = (Culprit){.macro = code_between(host, token, argument.start ? argument.end + 1 : token + 1)};
    return cause;
}

Cause *cause_in_attribute(const CauseContext *context, const Code codes[2], const char *word, const Use *use,
                          const char *effect, Culprit *culprit)
{
    if (!context_has_texts(context))
        return NULL;
    g_autoptr(GPtrArray) suspects = g_ptr_array_new();
    ConstantSearch search = {context, use, effect, suspects, 0};
    Culprit unwanted;
    for (Role role = ROLE_HOST; role <= ROLE_DEVICE; role++) {
        Code code = codes[role];
        for (const Token *token = code.start; token != code.end; token++) {
            bool shared = code_shares(codes[!role], token), says = token_says(context, role, code, token, word);
            Cause *cause = NULL;
            if (!shared && says)
                cause = cause_of_token(context, codes, role, token, effect);
            else if (shared && role == ROLE_HOST && (says || token_says(context, ROLE_DEVICE, code, token, word)))
                cause = search_attribute(&search, codes, token, culprit ? culprit : &unwanted);
            if (cause)
                return cause;
        }
    }
    return blame_suspects(&search);
}
