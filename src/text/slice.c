#include "text/slice.h"

#include "base/hash.h"

/* A library's function with this many overloads is taken only for the classes that stay anyway. */
enum { MANY_OVERLOADS = 6 };

/* What the language and nvcc's launch stubs use without the text naming it. */
static const char implied_names[] =
    "initializer_list type_info bad_alloc align_val_t nothrow_t tuple_size tuple_element get begin end "
    "strong_ordering weak_ordering partial_ordering coroutine_traits size_t dim3 uint3 cudaStream_t cudaError_t "
    "cudaKernel_t cudaLaunchKernel exit atexit textureReference surfaceReference "
    "threadIdx blockIdx blockDim gridDim warpSize __nv_lambda_preheader_injection";

typedef enum { OWNER_GENERATED, OWNER_PROJECT, OWNER_LIBRARY } Owner;

/* A statement at namespace scope, or a member of a class that stays. */
typedef struct {
    const Statements *cut;
    const Statement *statement;
    Owner owner;
    bool is_member;
    bool stays, loses_body;
} Piece;

typedef struct {
    const Emitted *emitted;
    SlicePurpose purpose;
    bool keeps_launches;  /* host code stays, for the instances that it makes */
    bool has_templates;   /* a template of a kernel or of a device variable stays */
    GPtrArray *pieces;    /* Piece */
    GPtrArray *cuts;      /* Statements: the members of the classes that stay */
    GPtrArray *woken;     /* Piece: to be looked at */
    GHashTable *used;     /* the hashes of the words in all that stays */
    GHashTable *sleepers; /* a word's hash -> the pieces (GPtrArray) that wait for its first use */
} Slicer;

/* What a statement's text says before its body. */
typedef struct {
    bool is_kernel, on_device, on_host;
    bool is_bound; /* virtual, a friend or an operator: it is used without being named */
} Marks;

static Marks marks_of(const Statement *statement)
{
    Marks marks = {0};
    Tokenizer tokenizer = statement_tokens(statement);
    Token previous = {.start = ""};
    for (Token token; tokenizer_next_code(&tokenizer, &token) && !token_is(token, "{"); previous = token) {
        /* __global__ is a macro for __attribute__((global)). */
        if (token_is(previous, "(") && previous.start[-1] == '(') {
            marks.is_kernel |= token_is(token, "global");
            marks.on_device |= token_is(token, "device") || token_is(token, "constant") || token_is(token, "managed");
            marks.on_host |= token_is(token, "host");
        }
        marks.is_bound |= token_is(token, "virtual") || token_is(token, "override") || token_is(token, "final") ||
                          token_is(token, "friend") || token_is(token, "operator");
    }
    return marks;
}

static const GArray *declarers_of(const Slicer *slicer, Token name)
{
    return g_hash_table_lookup(slicer->emitted->declarers, hash_key(hash_token(name)));
}

static bool is_used(const Slicer *slicer, Token word)
{
    return g_hash_table_contains(slicer->used, hash_key(hash_token(word)));
}

static void use(Slicer *slicer, Token word)
{
    void *key = hash_key(hash_token(word));
    if (!g_hash_table_add(slicer->used, key))
        return;
    FOR_EACH (Piece, piece, g_hash_table_lookup(slicer->sleepers, key))
        g_ptr_array_add(slicer->woken, piece);
}

static void use_words(Slicer *slicer, const char *start, const char *end)
{
    Tokenizer tokenizer = tokenizer_new(start, (size_t)(end - start));
    for (Token token; tokenizer_next_code(&tokenizer, &token);)
        if (token.kind == TOKEN_WORD)
            use(slicer, token);
}

static void wake_on(Slicer *slicer, Piece *piece, Token word)
{
    void *key = hash_key(hash_token(word));
    if (is_used(slicer, word)) {
        g_ptr_array_add(slicer->woken, piece);
        return;
    }
    if (!g_hash_table_contains(slicer->sleepers, key))
        g_hash_table_insert(slicer->sleepers, key, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(slicer->sleepers, key), piece);
}

static void add_piece(Slicer *slicer, Piece made, bool is_wanted)
{
    Piece *piece = g_memdup2(&made, sizeof made);
    g_ptr_array_add(slicer->pieces, piece);
    if (is_wanted)
        g_ptr_array_add(slicer->woken, piece);
    for (unsigned i = 0; !is_wanted && i < piece->statement->name_count; i++)
        wake_on(slicer, piece, statement_name(piece->cut, piece->statement, i));
}

/* Only a library's method can go. `void (*hook)(int){};` looks like one, but for what follows it. */
static bool member_must_stay(const Piece *member)
{
    const Statement *statement = member->statement;
    if (member->owner != OWNER_LIBRARY || !statement->body || statement->name_count != 1)
        return true;
    char next = statement->end[strspn(statement->end, " \t\n")];
    return next == ';' || next == ',' || marks_of(statement).is_bound;
}

static void keep_class(Slicer *slicer, const Piece *piece, const char *open, const char *close)
{
    use_words(slicer, piece->statement->start, open);
    use_words(slicer, close, piece->statement->end);
    Statements *members = statements_cut(open + 1, (size_t)(close - open - 1));
    g_ptr_array_add(slicer->cuts, members);
    FOR_EACH_VALUE (const Statement, statement, members->statements) {
        Piece member = {.cut = members, .statement = statement, .owner = piece->owner, .is_member = true};
        add_piece(slicer, member, member_must_stay(&member));
    }
}

/* The project's template, a name for an instance of one, or a template of a library that may have kernels. */
static bool names_template(const Slicer *slicer, Token word)
{
    FOR_EACH_VALUE (const unsigned, index, declarers_of(slicer, word)) {
        const Statement *statement = emitted_statement(slicer->emitted, *index);
        const Scope *outermost = statement->scope;
        while (outermost && outermost->outer)
            outermost = outermost->outer;
        if (emitted_place(slicer->emitted, *index)->file->system) {
            if (statement->is_template && outermost && outermost->name && !g_str_equal(outermost->name, "std"))
                return true;
        } else if (statement->kind != STATEMENT_FUNCTION || statement->is_template) {
            if (memchr(statement->start, '<', (size_t)(statement->end - statement->start)))
                return true;
        }
    }
    return false;
}

static bool uses_template(const Slicer *slicer, const Statement *statement)
{
    Tokenizer tokenizer = statement_tokens(statement);
    for (Token token; tokenizer_next_code(&tokenizer, &token);)
        if (token.kind == TOKEN_WORD && names_template(slicer, token))
            return true;
    return false;
}

static bool needs_body(const Slicer *slicer, const Piece *piece, Marks marks)
{
    if (piece->owner == OWNER_GENERATED || slicer->purpose == SLICE_FOR_CODE)
        return true;
    if (marks.is_kernel)
        return false;
    bool runs_on_host = marks.on_host || !marks.on_device;
    if (piece->statement->evaluable || !runs_on_host || !slicer->keeps_launches)
        return piece->statement->evaluable;
    bool is_plain = piece->owner == OWNER_PROJECT && !piece->is_member && !piece->statement->is_template;
    return slicer->purpose != SLICE_PAST_ERRORS || !is_plain || uses_template(slicer, piece->statement);
}

static void keep(Slicer *slicer, Piece *piece)
{
    const Statement *statement = piece->statement;
    const char *open = NULL, *close = NULL;
    piece->stays = true;
    if (statement_find_members(statement, &open, &close)) {
        keep_class(slicer, piece, open, close);
        return;
    }
    Marks marks = marks_of(statement);
    bool is_device_variable = marks.on_device && statement->kind == STATEMENT_OTHER;
    slicer->has_templates |= statement->is_template && (marks.is_kernel || is_device_variable);
    piece->loses_body = statement->body && !needs_body(slicer, piece, marks);
    use_words(slicer, statement->start, piece->loses_body ? statement->body : statement->end);
}

static bool is_unused_class(const Slicer *slicer, Token word)
{
    if (word.kind != TOKEN_WORD || is_used(slicer, word))
        return false;
    FOR_EACH_VALUE (const unsigned, index, declarers_of(slicer, word))
        if (emitted_statement(slicer->emitted, *index)->kind == STATEMENT_TYPE)
            return true;
    return false;
}

/* The class whose member is defined here, as `vector` in `void vector<T>::clear() {`. Its start is NULL if none is. */
static Token class_of_definition(const Statement *statement, Token name)
{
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

/* A class among the parameters that nothing uses yet, not counting those in templates' arguments or in traits. */
static Token unused_parameter_class(const Slicer *slicer, const Statement *statement, Token name)
{
    Tokenizer tokenizer = tokenizer_new(name.start, (size_t)(statement->end - name.start));
    int depth = 0, angles = 0;
    Token found = {0};
    for (Token token; tokenizer_next_code(&tokenizer, &token);) {
        depth += token_nesting(token);
        if (depth == 1)
            angles += token_is(token, "<") - token_is(token, ">");
        if (token_is(token, "::") && !angles)
            found = (Token){0};
        if (depth == 1 && !angles && is_unused_class(slicer, token))
            found = token;
        if ((depth == 1 && !angles && token_is(token, ",") && found.start) || (!depth && token_is(token, ")")))
            break;
    }
    return found;
}

/* `swap` or `size` would bring in every class of a library that has one. Gives the class to wait for, if any. */
static Token class_to_wait_for(const Slicer *slicer, const Piece *piece)
{
    const Statement *statement = piece->statement;
    if (piece->owner != OWNER_LIBRARY || piece->is_member || statement->kind != STATEMENT_FUNCTION ||
        !statement->name_count)
        return (Token){0};
    Token name = statement_name(piece->cut, statement, 0), holder = class_of_definition(statement, name);
    if (holder.start)
        return is_unused_class(slicer, holder) ? holder : (Token){0};
    return declarers_of(slicer, name)->len >= MANY_OVERLOADS ? unused_parameter_class(slicer, statement, name)
                                                             : (Token){0};
}

static void keep_all_woken(Slicer *slicer)
{
    FOR_EACH (Piece, piece, slicer->woken) {
        if (piece->stays)
            continue;
        Token awaited = class_to_wait_for(slicer, piece);
        if (awaited.start)
            wake_on(slicer, piece, awaited);
        else
            keep(slicer, piece);
    }
}

/* "template void launch<float>(...);" */
static bool is_explicit_instance(const Statement *statement)
{
    Tokenizer tokenizer = statement_tokens(statement);
    Token first, second, third;
    if (!tokenizer_next_code(&tokenizer, &first) || !tokenizer_next_code(&tokenizer, &second) ||
        !tokenizer_next_code(&tokenizer, &third))
        return false;
    return token_is(first, "template") && (!token_is(second, "<") || token_is(third, ">"));
}

/* Whether it stays even if nothing names it. */
static bool is_root(const Slicer *slicer, const Piece *piece)
{
    const Statement *statement = piece->statement;
    if (piece->owner == OWNER_GENERATED || statement->kind == STATEMENT_DIRECTIVE)
        return true;
    if (!statement->name_count)
        return piece->owner == OWNER_PROJECT || !g_str_has_prefix(statement->start, "static_assert");
    Token name = statement_name(piece->cut, statement, 0);
    if (token_is(name, "operator") || g_str_has_prefix(name.start, "__cuda"))
        return true;
    if (slicer->purpose == SLICE_FOR_CODE)
        return false;
    if (statement->is_template)
        return piece->owner == OWNER_PROJECT && is_explicit_instance(statement);
    if (statement->kind != STATEMENT_FUNCTION)
        return piece->owner == OWNER_PROJECT;
    if (piece->owner == OWNER_PROJECT && slicer->keeps_launches && statement->body)
        return true;
    return (statement->body || piece->owner == OWNER_PROJECT) && marks_of(statement).is_kernel;
}

static Slicer slicer_run(const Emitted *emitted, SlicePurpose purpose, bool keeps_launches)
{
    Slicer slicer = {.emitted = emitted,
                     .purpose = purpose,
                     .keeps_launches = keeps_launches,
                     .pieces = g_ptr_array_new_with_free_func(g_free),
                     .cuts = g_ptr_array_new_with_free_func((GDestroyNotify)statements_free),
                     .woken = g_ptr_array_new(),
                     .used = g_hash_table_new(NULL, NULL),
                     .sleepers = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref)};
    use_words(&slicer, implied_names, implied_names + strlen(implied_names));
    for (unsigned i = 0; i < emitted->cut->statements->len; i++) {
        const EmittedFile *file = emitted_place(emitted, i)->file;
        Piece piece = {.cut = emitted->cut, .statement = emitted_statement(emitted, i), .owner = OWNER_GENERATED};
        if (file->path)
            piece.owner = file->system ? OWNER_LIBRARY : OWNER_PROJECT;
        add_piece(&slicer, piece, is_root(&slicer, &piece));
    }
    keep_all_woken(&slicer);
    return slicer;
}

static void slicer_clear(Slicer *slicer)
{
    g_ptr_array_unref(slicer->pieces);
    g_ptr_array_unref(slicer->cuts);
    g_ptr_array_unref(slicer->woken);
    g_hash_table_unref(slicer->used);
    g_hash_table_unref(slicer->sleepers);
}

/* Only the line breaks stay, with the line markers and the pragmas that outlast a statement. */
static void write_blank(GString *slice, const char *start, const char *end)
{
    for (const char *line = start; (line = memchr(line, '\n', (size_t)(end - line)));) {
        g_string_append_c(slice, *line++);
        if (*line != '#')
            continue;
        g_autofree char *directive = g_strndup(line, strcspn(line, "\n"));
        if (g_ascii_isdigit(directive[2]) || pragma_bears_on_layout(directive))
            g_string_append(slice, directive);
    }
}

/* The first of the pragmas that stand just before the declaration at `end` and belong to it, or NULL. */
static const char *find_own_pragma(const char *start, const char *end)
{
    const char *found = NULL;
    for (const char *line; (line = memrchr(start, '\n', (size_t)(end - start))); end = line) {
        if (g_str_has_prefix(line, "\n#pragma nv_exec_check_disable") ||
            g_str_has_prefix(line, "\n#pragma hd_warning_disable"))
            found = line;
        else if (line[1] != '#' && line + 1 + strspn(line + 1, " \t") < end)
            break;
    }
    return found;
}

static int order_pieces(const void *a, const void *b)
{
    const char *first = (*(const Piece *const *)a)->statement->start,
               *second = (*(const Piece *const *)b)->statement->start;
    return (first > second) - (first < second);
}

void slice_write(GString *slice, const GString *text, const Emitted *emitted, SlicePurpose purpose)
{
    Slicer slicer = slicer_run(emitted, purpose, purpose != SLICE_FOR_CODE);
    /* Host code matters only for the instances that it makes, even by way of std::make_unique. */
    if (slicer.keeps_launches && !slicer.has_templates) {
        slicer_clear(&slicer);
        slicer = slicer_run(emitted, purpose, false);
    }
    g_ptr_array_sort(slicer.pieces, order_pieces);
    const char *copied = text->str;
    FOR_EACH (const Piece, piece, slicer.pieces) {
        if (piece->stays && !piece->loses_body)
            continue;
        const char *start = piece->stays ? piece->statement->body + 1 : piece->statement->start;
        const char *end = piece->stays ? piece->statement->end - 1 : piece->statement->end;
        const char *pragma = piece->stays ? NULL : find_own_pragma(copied, start);
        start = pragma ? pragma : start;
        g_string_append_len(slice, copied, start - copied);
        write_blank(slice, start, end);
        copied = end;
    }
    g_string_append_len(slice, copied, text->str + text->len - copied);
    slicer_clear(&slicer);
}
