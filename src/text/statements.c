#include "text/statements.h"

/* What has been seen of the statement at hand, outside all brackets. */
typedef struct {
    Statement statement;
    Token previous;
    Token word;      /* the last word that may be a declared name; its `start` is NULL if there is none */
    unsigned depth;  /* of brackets */
    unsigned angles; /* of template parameters and arguments */
    bool in_class_head, in_bases, is_enum, is_scoped, in_enumerators;
    bool has_parameters, in_operator, in_initializer, in_member_initializers;
    int initializer_angles; /* the same, or comparisons, after a '=' */
    bool awaits_name;       /* that of a typedef of a pointer to a function */
    bool in_requirements;   /* the next braces are those of "requires requires (T t) { t.a; }" */
    bool is_typedef, is_namespace, is_using, has_default;
} Head;

typedef struct {
    Statements *all;
    const Scope *scope;
    Head head;
} Cutter;

static bool is_one_of(Token token, const char *const *words)
{
    for (; *words; words++)
        if (token_is(token, *words))
            return true;
    return false;
}

bool word_takes_operand(Token word)
{
    static const char *const words[] = {"__attribute__",
                                        "__attribute",
                                        "__declspec",
                                        "alignas",
                                        "_Alignas",
                                        "alignof",
                                        "_Alignof",
                                        "__alignof__",
                                        "sizeof",
                                        "decltype",
                                        "__decltype",
                                        "typeof",
                                        "__typeof__",
                                        "__typeof",
                                        "noexcept",
                                        "throw",
                                        "asm",
                                        "__asm__",
                                        "__asm",
                                        "static_assert",
                                        "_Static_assert",
                                        "requires",
                                        "explicit",
                                        "_Atomic",
                                        "_BitInt",
                                        "__align__",
                                        "__launch_bounds__",
                                        "_Pragma",
                                        NULL};
    return is_one_of(word, words);
}

static void declare(Cutter *cutter, Token name)
{
    if (!name.start)
        return;
    g_array_append_val(cutter->all->names, name);
    cutter->head.statement.name_count++;
    cutter->head.word.start = NULL;
}

static void finish(Cutter *cutter, const char *end)
{
    Head *head = &cutter->head;
    head->statement.end = end;
    g_array_append_val(cutter->all->statements, head->statement);
    *head = (Head){0};
}

static void open_scope(Cutter *cutter, Token brace)
{
    Head *head = &cutter->head;
    Scope *scope = g_new(Scope, 1);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    Tokenizer tokenizer = tokenizer_new(head->statement.start, (size_t)(brace.start + 1 - head->statement.start));
    for (Token token; tokenizer_next_code(&tokenizer, &token);)
        strings_add(words, token_text(token), NULL);
    bool named = head->is_namespace && head->word.start;
    *scope = (Scope){strings_join(words, " "), named ? token_text(head->word) : NULL, cutter->scope};
    g_ptr_array_add(cutter->all->scopes, scope);
    cutter->scope = scope;
    *head = (Head){0};
}

static void take_word(Head *head, Token word)
{
    static const char *const class_keys[] = {"struct", "class", "union", "enum", NULL};
    static const char *const deducing[] = {"constexpr", "consteval", "auto", "decltype", NULL};
    head->in_requirements =
        token_is(word, "requires") &&
        (token_is(head->previous, "requires") || token_is(head->previous, "&") || token_is(head->previous, "|"));
    if (is_one_of(word, class_keys) && !head->has_parameters) {
        head->is_scoped = head->is_enum;
        head->is_enum |= token_is(word, "enum");
        head->in_class_head = true;
        head->word.start = NULL;
    } else if (token_is(word, "namespace")) {
        head->is_namespace = true;
        head->word.start = NULL;
        if (head->is_using)
            head->statement.kind = STATEMENT_DIRECTIVE;
    } else if (is_one_of(word, deducing)) {
        head->statement.evaluable = true;
    } else if (token_is(word, "template")) {
        head->statement.is_template = true;
    } else if (token_is(word, "operator")) {
        head->in_operator = true;
        head->word = word;
    } else if (!head->in_bases && !head->in_operator && !token_is(word, "final") && !word_takes_operand(word)) {
        head->is_typedef |= token_is(word, "typedef");
        head->is_using |= token_is(word, "using");
        head->word = word;
    }
}

/* "struct A make() {" is a function, and "struct ALIGNED(16) A {" is none. */
static bool starts_body(const Head *head)
{
    if (!head->has_parameters || head->in_initializer || head->is_typedef)
        return false;
    bool after_name = head->previous.kind == TOKEN_WORD || token_is(head->previous, ">");
    if (head->in_member_initializers)
        return !after_name;
    return !head->in_class_head || !after_name || token_is(head->previous, "const") ||
           token_is(head->previous, "noexcept");
}

static void open_brace(Cutter *cutter, Token brace)
{
    Head *head = &cutter->head;
    if (head->in_requirements) {
        head->in_requirements = false;
    } else if (starts_body(head)) {
        head->statement.body = brace.start;
    } else if (head->in_class_head && !head->in_initializer) {
        head->statement.kind = STATEMENT_TYPE;
        head->in_enumerators = head->is_enum && !head->is_scoped;
        head->in_class_head = head->in_bases = head->has_parameters = head->in_member_initializers = false;
        declare(cutter, head->word);
    } else if (!head->in_initializer && !head->in_member_initializers) {
        declare(cutter, head->word);
    }
}

static void open_parenthesis(Cutter *cutter, Token parenthesis)
{
    Head *head = &cutter->head;
    bool names_call = head->in_operator && token_is(head->previous, "operator");
    if (head->in_initializer || head->in_bases || names_call || word_takes_operand(head->previous))
        return;
    /* In "typedef void (*Callback)(int);" the name follows. */
    bool names_pointer = head->is_typedef && parenthesis.start[1 + strspn(parenthesis.start + 1, " ")] == '*';
    if (!head->has_parameters && !names_pointer)
        declare(cutter, head->word);
    head->awaits_name = names_pointer && !head->has_parameters;
    head->has_parameters = true;
    head->in_operator = false;
    if (!head->is_typedef && head->statement.kind == STATEMENT_OTHER)
        head->statement.kind = STATEMENT_FUNCTION;
}

static void end_declarator(Cutter *cutter)
{
    Head *head = &cutter->head;
    if (!head->in_initializer && !head->has_parameters)
        declare(cutter, head->word);
}

static void take_semicolon(Cutter *cutter, Token token)
{
    Head *head = &cutter->head;
    /* "struct A a;" declares a variable, so only a name that follows the key directly is a forward declaration. */
    Tokenizer tokenizer = tokenizer_new(head->statement.start, (size_t)(token.start - head->statement.start));
    Token before = {0};
    for (Token each; head->in_class_head && tokenizer_next_code(&tokenizer, &each) && each.start != head->word.start;)
        before = each;
    if (before.start && !head->is_enum && !head->has_default && !head->is_typedef && !head->in_initializer &&
        (token_is(before, "struct") || token_is(before, "class") || token_is(before, "union")))
        head->statement.kind = STATEMENT_FORWARD;
    end_declarator(cutter);
    finish(cutter, token.start + 1);
}

static void take_punctuation(Cutter *cutter, Token token)
{
    Head *head = &cutter->head;
    if (token_is(token, "(")) {
        open_parenthesis(cutter, token);
    } else if (head->in_operator) {
        return;
    } else if (head->in_initializer && (token_is(token, "<") || token_is(token, ">"))) {
        head->initializer_angles += token_is(token, "<") ? 1 : -1;
    } else if (token_is(token, "<")) {
        head->statement.specializes |= head->in_class_head && !head->in_bases && head->statement.is_template;
        head->angles++;
    } else if (token_is(token, "{")) {
        open_brace(cutter, token);
    } else if (token_is(token, "=") || (token_is(token, "[") && token.start[1] != '[')) {
        end_declarator(cutter);
        head->in_initializer |= token_is(token, "=");
    } else if (token_is(token, ",") && head->initializer_angles <= 0 && !head->in_bases &&
               !head->in_member_initializers) {
        end_declarator(cutter);
        head->in_initializer = false;
    } else if (token_is(token, ":") && !head->in_initializer) {
        head->in_bases = head->in_class_head;
        head->in_member_initializers = !head->in_class_head && head->has_parameters;
    }
}

static void take_inner(Cutter *cutter, Token token)
{
    Head *head = &cutter->head;
    if (token.kind != TOKEN_WORD || head->depth != 1)
        return;
    bool enumerator = head->in_enumerators && (token_is(head->previous, "{") || token_is(head->previous, ","));
    /* typedef void (*Callback)(int); */
    bool pointer = head->awaits_name && token_is(head->previous, "*");
    head->awaits_name &= !pointer;
    if (enumerator || pointer)
        declare(cutter, token);
}

static bool opens_scope(const Head *head, Token token)
{
    bool linkage = head->previous.kind == TOKEN_LITERAL && head->word.start && token_is(head->word, "extern");
    return !head->depth && token_is(token, "{") && (head->is_namespace || linkage);
}

static void take(Cutter *cutter, Token token)
{
    Head *head = &cutter->head;
    int nesting = token_nesting(token);
    if (!head->depth && nesting < 0) {
        if (head->statement.start)
            finish(cutter, token.start);
        if (cutter->scope && token_is(token, "}"))
            cutter->scope = cutter->scope->outer;
        return;
    }
    if (!head->statement.start) {
        head->statement =
            (Statement){STATEMENT_OTHER, token.start, .scope = cutter->scope, .first_name = cutter->all->names->len};
        head->previous = token;
    }
    if (!head->depth && token_is(token, ";")) {
        take_semicolon(cutter, token);
        return;
    }
    if (opens_scope(head, token)) {
        open_scope(cutter, token);
        return;
    }
    if (head->depth) {
        take_inner(cutter, token);
    } else if (head->angles) {
        head->angles += token_is(token, "<") - token_is(token, ">");
        head->has_default |= token_is(token, "=");
    } else if (token.kind == TOKEN_WORD) {
        take_word(head, token);
    } else if (token.kind == TOKEN_PUNCTUATION) {
        take_punctuation(cutter, token);
    }
    head->depth += nesting;
    head->previous = token;
    if (!head->depth && nesting < 0 && head->statement.body)
        finish(cutter, token.start + 1);
}

static bool only_brackets_count(const Head *head)
{
    return head->depth > 1 || (head->depth && !head->in_enumerators && !head->awaits_name);
}

Statements *statements_cut(const char *text, size_t length)
{
    Statements *all = g_new(Statements, 1);
    *all = (Statements){g_array_new(false, false, sizeof(Statement)), g_array_new(false, false, sizeof(Token)),
                        g_array_new(false, false, sizeof(Token)), g_ptr_array_new_with_free_func(g_free)};
    Cutter cutter = {.all = all};
    Tokenizer tokenizer = tokenizer_new(text, length);
    for (Token token; tokenizer_next(&tokenizer, &token);) {
        if (token.kind == TOKEN_DIRECTIVE) {
            token.length = (size_t)(tokenizer_skip_directive(&tokenizer) - token.start);
            g_array_append_val(all->directives, token);
        } else if (token.kind != TOKEN_COMMENT) {
            take(&cutter, token);
        }
        if (only_brackets_count(&cutter.head))
            tokenizer_skip_to(&tokenizer, TOKEN_STOPS "{}()[]");
    }
    if (cutter.head.statement.start)
        finish(&cutter, text + length);
    return all;
}

void statements_free(Statements *statements)
{
    g_array_unref(statements->statements);
    g_array_unref(statements->names);
    g_array_unref(statements->directives);
    g_ptr_array_unref(statements->scopes);
    g_free(statements);
}

/* Braces before the members' stand in an expression: `struct A : B<C{}> {`. */
bool statement_find_members(const Statement *statement, const char **open, const char **close)
{
    if (statement->kind != STATEMENT_TYPE || statement->body)
        return false;
    Tokenizer tokenizer = statement_tokens(statement);
    int depth = 0;
    *close = NULL;
    for (Token token; tokenizer_next_code(&tokenizer, &token);) {
        if (*close && (token.kind == TOKEN_WORD || token_is(token, ";") || token_is(token, "*")))
            return true;
        *close = depth == 1 && token_is(token, "}") ? token.start : NULL;
        if (!depth && token_is(token, "{"))
            *open = token.start;
        depth += token_nesting(token);
        if (depth)
            tokenizer_skip_to(&tokenizer, TOKEN_STOPS "{}()[]");
    }
    return false;
}

Token statement_class_of_definition(const Statements *all, const Statement *statement)
{
    Token name = statement_name(all, statement, 0);
    Tokenizer tokenizer = tokenizer_new(statement->start, (size_t)(name.start - statement->start));
    Token word = {0}, last = {.start = ""};
    int angles = 0;
    for (Token token; tokenizer_next_code(&tokenizer, &token);) {
        angles += token_is(token, "<") - token_is(token, ">");
        if (!angles && token.kind == TOKEN_WORD)
            word = token;
        if (!token_is(token, "~"))
            last = token;
    }
    return token_is(last, "::") ? word : (Token){0};
}
