#include "text/slice.h"

#include "base/hash.h"
#include "text/launchers.h"

/* A library's function with this many overloads is taken only for the classes that stay anyway. */
enum { MANY_OVERLOADS = 6 };

/* What the language and nvcc's launch stubs use without the text naming it. */
static const char implied_names[] =
    "initializer_list type_info bad_alloc align_val_t nothrow_t tuple_size tuple_element get begin end "
    "strong_ordering weak_ordering partial_ordering coroutine_traits size_t dim3 uint3 cudaStream_t cudaError_t "
    "cudaKernel_t cudaLaunchKernel exit free atexit textureReference surfaceReference "
    "threadIdx blockIdx blockDim gridDim warpSize __nv_lambda_preheader_injection";

typedef enum { OWNER_GENERATED, OWNER_PROJECT, OWNER_LIBRARY } Owner;

/* A statement at namespace scope, or a member of a class that stays. */
typedef struct {
    const Statements *cut;
    const Statement *statement;
    const Statement *outermost; /* itself, or the class at namespace scope that holds it */
    Owner owner;
    bool stays, loses_body;
} SlicePiece;

typedef struct {
    const Emitted *emitted;
    SlicePurpose purpose;
    GHashTable *launchers;    /* the statements whose host code stays, for the instances that it makes; NULL for all */
    bool has_library_kernels; /* a library's kernel template stays */
    GPtrArray *pieces;        /* SlicePiece */
    GPtrArray *cuts;          /* Statements: the members of the classes that stay */
    GPtrArray *woken;         /* SlicePiece: to be looked at */
    GHashTable *used;         /* the hashes of the words in all that stays */
    GHashTable *sleepers;     /* a word's hash -> the pieces (GPtrArray) that wait for its first use */
} Slicer;

static bool is_for_code(SlicePurpose purpose)
{
    return purpose == SLICE_FOR_CODE || purpose == SLICE_FOR_BARE_CODE;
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
    FOR_EACH (SlicePiece, piece, g_hash_table_lookup(slicer->sleepers, key))
        g_ptr_array_add(slicer->woken, piece);
}

static void use_words(Slicer *slicer, const char *start, const char *end)
{
    Tokenizer tokenizer = tokenizer_new(start, (size_t)(end - start));
    for (Token token; tokenizer_next_code(&tokenizer, &token);)
        if (token.kind == TOKEN_WORD)
            use(slicer, token);
}

static void wake_on(Slicer *slicer, SlicePiece *piece, Token word)
{
    void *key = hash_key(hash_token(word));
    if (is_used(slicer, word)) {
        g_ptr_array_add(slicer->woken, piece);
        return;
    }
    table_add_under(slicer->sleepers, key, piece);
}

static void add_piece(Slicer *slicer, SlicePiece made, bool is_wanted)
{
    SlicePiece *piece = g_memdup2(&made, sizeof made);
    g_ptr_array_add(slicer->pieces, piece);
    if (is_wanted)
        g_ptr_array_add(slicer->woken, piece);
    for (unsigned i = 0; !is_wanted && i < piece->statement->name_count; i++)
        wake_on(slicer, piece, statement_name(piece->cut, piece->statement, i));
}

/* Only a library's method can go. `void (*hook)(int){};` looks like one, but for what follows it. */
static bool member_must_stay(const SlicePiece *member)
{
    const Statement *statement = member->statement;
    if (member->owner != OWNER_LIBRARY || !statement->body || statement->name_count != 1)
        return true;
    char next = statement->end[strspn(statement->end, " \t\n")];
    return next == ';' || next == ',' || statement_marks(statement).is_bound;
}

static void keep_class(Slicer *slicer, const SlicePiece *piece, const char *open, const char *close)
{
    use_words(slicer, piece->statement->start, open);
    use_words(slicer, close, piece->statement->end);
    Statements *members = statements_cut(open + 1, (size_t)(close - open - 1));
    g_ptr_array_add(slicer->cuts, members);
    FOR_EACH_VALUE (const Statement, statement, members->statements) {
        SlicePiece member = {
            .cut = members, .statement = statement, .outermost = piece->outermost, .owner = piece->owner};
        add_piece(slicer, member, member_must_stay(&member));
    }
}

static bool needs_body(const Slicer *slicer, const SlicePiece *piece)
{
    const Statement *statement = piece->statement;
    if (piece->owner == OWNER_GENERATED)
        return true;
    Marks marks = statement_marks(statement);
    if (is_for_code(slicer->purpose))
        return piece->owner != OWNER_PROJECT || statement->evaluable ||
               (marks.on_device && slicer->purpose == SLICE_FOR_CODE);
    if (marks.is_kernel || statement->evaluable)
        return !marks.is_kernel;
    if (marks.on_device && !marks.on_host)
        return false;
    if (slicer->launchers)
        return g_hash_table_contains(slicer->launchers, piece->outermost);
    bool is_plain = piece->owner == OWNER_PROJECT && statement == piece->outermost && !statement->is_template;
    return slicer->purpose != SLICE_PAST_ERRORS || !is_plain || statement_names_template(slicer->emitted, statement);
}

static void keep(Slicer *slicer, SlicePiece *piece)
{
    const Statement *statement = piece->statement;
    const char *open = NULL, *close = NULL;
    piece->stays = true;
    if (statement_find_members(statement, &open, &close)) {
        keep_class(slicer, piece, open, close);
        return;
    }
    slicer->has_library_kernels |=
        piece->owner == OWNER_LIBRARY && statement->body && statement_is_device_template(statement);
    piece->loses_body = statement->body && !needs_body(slicer, piece);
    use_words(slicer, statement->start, piece->loses_body ? statement->body : statement->end);
}

static bool is_unused_class(const Slicer *slicer, Token word)
{
    if (word.kind != TOKEN_WORD || is_used(slicer, word))
        return false;
    FOR_EACH_VALUE (const unsigned, index, emitted_declarers(slicer->emitted, word))
        if (emitted_statement(slicer->emitted, *index)->kind == STATEMENT_TYPE)
            return true;
    return false;
}

/* A template's parameter may have the name of a class. */
static bool is_template_parameter(const Statement *statement, Token name, Token word)
{
    Tokenizer tokenizer = tokenizer_new(statement->start, (size_t)(name.start - statement->start));
    for (Token before = name, token; tokenizer_next_code(&tokenizer, &token); before = token)
        if (hash_token(token) == hash_token(word) && (token_is(before, "typename") || token_is(before, "class")))
            return true;
    return false;
}

/* A class among the parameters that nothing uses yet, not counting those in templates' arguments or in traits. */
static Token unused_parameter_class(const Slicer *slicer, const Statement *statement, Token name)
{
    Tokenizer tokenizer = tokenizer_new(name.start, (size_t)(statement->end - name.start));
    int depth = 0, angles = 0;
    Token found = {0}, previous = name;
    for (Token token; tokenizer_next_code(&tokenizer, &token); previous = token) {
        depth += token_nesting(token);
        if (depth == 1)
            angles += token_is(token, "<") - token_is(token, ">");
        if (token_is(token, "::") && !angles)
            found = (Token){0};
        /* A parameter may be called `map`. */
        bool starts_type = token_is(previous, "(") || token_is(previous, ",") || token_is(previous, "::") ||
                           token_is(previous, "const");
        if (depth == 1 && !angles && starts_type && is_unused_class(slicer, token) &&
            !is_template_parameter(statement, name, token))
            found = token;
        if ((depth == 1 && !angles && token_is(token, ",") && found.start) || (!depth && token_is(token, ")")))
            break;
    }
    return found;
}

/* `swap` or `size` would bring in every class of a library that has one. Gives the class to wait for, if any. */
static Token class_to_wait_for(const Slicer *slicer, const SlicePiece *piece)
{
    const Statement *statement = piece->statement;
    if (piece->owner != OWNER_LIBRARY || statement != piece->outermost || statement->kind != STATEMENT_FUNCTION ||
        !statement->name_count)
        return (Token){0};
    Token name = statement_name(piece->cut, statement, 0),
          holder = statement_class_of_definition(piece->cut, statement);
    if (holder.start)
        return is_unused_class(slicer, holder) ? holder : (Token){0};
    return emitted_declarers(slicer->emitted, name)->len >= MANY_OVERLOADS
               ? unused_parameter_class(slicer, statement, name)
               : (Token){0};
}

static void keep_all_woken(Slicer *slicer)
{
    FOR_EACH (SlicePiece, piece, slicer->woken) {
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
static bool is_root(const Slicer *slicer, const SlicePiece *piece)
{
    const Statement *statement = piece->statement;
    if (piece->owner == OWNER_GENERATED || statement->kind == STATEMENT_DIRECTIVE)
        return true;
    if (!statement->name_count)
        return piece->owner == OWNER_PROJECT || !g_str_has_prefix(statement->start, "static_assert");
    Token name = statement_name(piece->cut, statement, 0);
    if (token_is(name, "operator") || g_str_has_prefix(name.start, "__cuda"))
        return true;
    if (is_for_code(slicer->purpose))
        return false;
    if (statement->is_template)
        return piece->owner == OWNER_PROJECT && is_explicit_instance(statement);
    if (statement->kind != STATEMENT_FUNCTION)
        return piece->owner == OWNER_PROJECT;
    if (piece->owner == OWNER_PROJECT && statement->body &&
        (!slicer->launchers || g_hash_table_contains(slicer->launchers, statement)))
        return true;
    return (statement->body || piece->owner == OWNER_PROJECT) && statement_marks(statement).is_kernel;
}

static Slicer slicer_run(const Emitted *emitted, SlicePurpose purpose, GHashTable *launchers)
{
    Slicer slicer = {.emitted = emitted,
                     .purpose = purpose,
                     .launchers = launchers,
                     .pieces = g_ptr_array_new_with_free_func(g_free),
                     .cuts = g_ptr_array_new_with_free_func((GDestroyNotify)statements_free),
                     .woken = g_ptr_array_new(),
                     .used = g_hash_table_new(NULL, NULL),
                     .sleepers = table_of_lists()};
    use_words(&slicer, implied_names, implied_names + strlen(implied_names));
    for (unsigned i = 0; i < emitted->cut->statements->len; i++) {
        const EmittedFile *file = emitted_place(emitted, i)->file;
        SlicePiece piece = {.cut = emitted->cut, .statement = emitted_statement(emitted, i), .owner = OWNER_GENERATED};
        piece.outermost = piece.statement;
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

/* "private:" before a member holds for those after it too, and decides whether the class's padding may be reused. */
static const char *after_labels(const Statement *member)
{
    const char *start = member->start;
    Tokenizer tokenizer = statement_tokens(member);
    for (Token word, colon;
         tokenizer_next_code(&tokenizer, &word) && tokenizer_next_code(&tokenizer, &colon) && token_is(colon, ":");)
        start = tokenizer.at;
    return start;
}

static int order_pieces(const void *a, const void *b)
{
    const char *first = (*(const SlicePiece *const *)a)->statement->start,
               *second = (*(const SlicePiece *const *)b)->statement->start;
    return (first > second) - (first < second);
}

void slice_write(GString *slice, const GString *text, const Emitted *emitted, SlicePurpose purpose)
{
    Slicer slicer = slicer_run(emitted, purpose, NULL);
    /* Host code matters only for the instances that it makes. Any of it may lead to a kernel of Thrust's. */
    g_autoptr(GHashTable) launchers =
        is_for_code(purpose) || slicer.has_library_kernels ? NULL : launchers_find(emitted);
    if (launchers) {
        slicer_clear(&slicer);
        slicer = slicer_run(emitted, purpose, launchers);
    }
    g_ptr_array_sort(slicer.pieces, order_pieces);
    const char *copied = text->str;
    FOR_EACH (const SlicePiece, piece, slicer.pieces) {
        if (piece->stays && !piece->loses_body)
            continue;
        const char *start = piece->stays ? piece->statement->body + 1 : after_labels(piece->statement);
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
