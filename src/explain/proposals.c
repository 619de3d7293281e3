/* The smallest change to the user's own files. A proposal has edits only if it loses no range or precision. */
#include "explain/descent.h"

#include "text/include_path.h"

#include <inttypes.h>

Cause *propose(Cause *cause, Location at, const char *help)
{
    if (cause && !cause->help) {
        cause->help = intern(help);
        cause->help_location = at;
    }
    return cause;
}

static void add_edit(Cause *cause, const Source *source, size_t offset, size_t length, const char *text)
{
    Splice edit = {source->path, offset, length, intern(text)};
    if (!cause->edits)
        cause->edits = g_array_new(false, false, sizeof(Splice));
    g_array_append_val(cause->edits, edit);
}

/* An edit is an alternative to a flag, which kabicheck cannot change. */
static Cause *propose_edit(Cause *cause, const Source *source, size_t offset, size_t length, const char *text,
                           const char *help)
{
    if (cause->edits)
        return cause;
    if (cause->help && cause->kind == CAUSE_FLAG)
        help = intern_format("%s, or %s", cause->help, help);
    cause->help = intern(help);
    unsigned line = source_line_of(source, offset);
    cause->help_location = (Location){source->path, line, (unsigned)(offset - source_offset(source, line)) + 1, false};
    add_edit(cause, source, offset, length, text);
    return cause;
}

static size_t length_of(Code code)
{
    return (size_t)(code.end[-1].start + code.end[-1].length - code.start->start);
}

/* The user's own, and with no directive in it. */
static bool is_replaceable(Code code)
{
    return code.source && !code_is_empty(code) && !code.location.system &&
           !memchr(code.start->start, '#', length_of(code));
}

static Cause *propose_replacement(Cause *cause, Code code, const char *text, const char *help)
{
    return propose_edit(cause, code.source, code_offset(code, code.start), length_of(code), text, help);
}

static const char *write_here(const char *text)
{
    return intern_format("write '%s' here", text);
}

static bool any_side(const CauseContext *context, bool (*test)(const SideResult *))
{
    FOR_EACH (const SideResult, side, context->file->sides)
        if (side->status == SIDE_OK && test(side))
            return true;
    return false;
}

static bool is_c(const SideResult *side)
{
    return side->c_language;
}

static bool lacks_library(const SideResult *side)
{
    return side->freestanding;
}

/* A number that is right for one instance of a template may be too small for another. */
static bool is_instance(const Type *record)
{
    return record && record->name && strchr(record->name, '<');
}

static const char *alignment_attribute(const CauseContext *context, uint64_t align)
{
    if (any_side(context, is_c))
        return intern_format("__attribute__((aligned(%" PRIu64 ")))", align);
    return intern_format("alignas(%" PRIu64 ")", align);
}

static bool replace_argument(Cause *cause, const Culprit *culprit, uint64_t align)
{
    if (!culprit || !is_replaceable(culprit->argument))
        return false;
    const char *number = intern_format("%" PRIu64, align);
    propose_replacement(cause, culprit->argument, number,
                        intern_format("write the larger alignment, %s, here", number));
    return true;
}

static bool declares_one_name(const DeclarationText *declaration)
{
    return !code_is_empty(declaration->type) && declaration->name && !declaration->follows && !declaration->continues;
}

Cause *propose_member_alignment(Cause *cause, const CauseContext *context, const Use *use, uint64_t align,
                                const Culprit *culprit)
{
    if (!cause || (!is_instance(use->owner) && replace_argument(cause, culprit, align)))
        return cause;
    DeclarationText declaration = use_declaration(context, use, ROLE_HOST);
    const char *text = alignment_attribute(context, align);
    if (!use->owner || use->location[ROLE_HOST].system || !declares_one_name(&declaration) ||
        (culprit && is_instance(use->owner)))
        return propose(cause, cause->location, intern_format("align it to %" PRIu64 " on every side", align));
    /* Before the first of its words that both sides read. */
    Code device = use_declaration(context, use, ROLE_DEVICE).type, type = declaration.type;
    while (type.start + 1 < type.end && code_shares(device, type.end - 1) && !code_shares(device, type.start))
        type.start++;
    return propose_edit(cause, type.source, code_offset(type, type.start), 0, intern_format("%s ", text),
                        write_here(text));
}

static Cause *propose_record_alignment(Cause *cause, const RecordText *record, const char *text, const Culprit *culprit)
{
    const Token *next = record->keyword + 1;
    if (culprit && is_replaceable(culprit->macro) && culprit->macro.start->start == next->start)
        return propose_replacement(cause, culprit->macro, text, write_here(text));
    const Source *source = record->head.source;
    size_t end = code_offset(record->head, record->keyword) + record->keyword->length;
    size_t gap = strspn(source->code + end, " \t");
    bool ends_line = strchr("\r\n", source->code[end + gap]);
    return propose_edit(cause, source, end + gap, 0,
                        intern_format("%s%s%s", gap ? "" : " ", text, ends_line ? "" : " "), write_here(text));
}

Cause *propose_alignment(Cause *cause, const CauseContext *context, const Type *const types[2], const Use *use,
                         const Culprit *culprit)
{
    if (!cause)
        return NULL;
    Role lower = type_likely_align(types[ROLE_HOST]) < type_likely_align(types[ROLE_DEVICE]) ? ROLE_HOST : ROLE_DEVICE;
    uint64_t align = type_likely_align(types[!lower]);
    const Type *record = type_resolve(types[lower]);
    bool by_argument = culprit && !code_is_empty(culprit->argument);
    if (type_is_record(record) && !record->location.system && round_up(record->size, align) == types[!lower]->size &&
        !(by_argument && is_instance(record))) {
        RecordText text = record_text(context_text(context, lower), record);
        if (replace_argument(cause, culprit, align))
            return cause;
        if (text.keyword)
            return propose_record_alignment(cause, &text, alignment_attribute(context, align), culprit);
    }
    /* A library's type is not ours to change, but the member that has it is. */
    if (use->owner && types[0]->size == types[1]->size)
        return propose_member_alignment(cause, context, use, align, NULL);
    return propose(cause, cause->location, "let every side use one definition");
}

static const char *line_ending(const Source *source)
{
    return strstr(source->text, "\r\n") ? "\r\n" : "\n";
}

/* After the guard and whatever is included first. */
static void include_stdint(Cause *cause, const Source *source, unsigned before)
{
    Tokenizer tokenizer = tokenizer_new(source->text, source->length);
    size_t start = (size_t)(tokenizer.at - source->text); /* after a byte order mark */
    Token first_code = {.start = source->text + source->length};
    tokenizer_next_code(&tokenizer, &first_code);
    unsigned line = 1;
    FOR_EACH_VALUE (const Directive, directive, source->directives) {
        if (directive->branch || directive->line >= before)
            continue;
        if (directive_includes(directive) && include_name(directive->rest).name == intern("stdint.h"))
            return;
        if (source->text + directive->start < first_code.start)
            line = source_line_of(source, directive->end - 1) + 1;
    }
    while (line < before && !text_matches(source_code_line(source, line), "\\S"))
        line++;
    add_edit(cause, source, MAX(start, source_offset(source, line)), 0,
             intern_format("#include <stdint.h>%s", line_ending(source)));
}

/* The words of a declaration that name an integer whose size depends on the target: "unsigned long", "std::size_t". */
static Code find_variable_integer(Code type)
{
    static const char *const words = "\\A((un)?signed|long|int|double|std|::|(s?size|ptrdiff|u?intptr)_t)\\z";
    static const char *const whole =
        "\\A(((un)?signed )?long( unsigned)?( int)?|(std::)?(s?size|ptrdiff|u?intptr)_t)\\z";
    for (const Token *start = type.start; start != type.end; start++) {
        const Token *end = start;
        while (end != type.end && text_matches(token_text(*end), words))
            end++;
        Code found = code_between(type, start, end);
        if (!code_has_at(type, end, "*") && is_replaceable(found) && text_matches(code_text(found), whole))
            return found;
        if (end != start)
            start = end - 1;
    }
    return (Code){0};
}

/* In a template, the type is written where the instance is named. */
static Code find_written_integer(const CauseContext *context, const Use **use)
{
    for (; *use && (*use)->name; *use = (*use)->outer) {
        DeclarationText declaration = use_declaration(context, *use, ROLE_HOST);
        Code found = find_variable_integer((*use)->alias ? declaration.whole : declaration.type);
        if (found.source || !is_instance((*use)->owner))
            return found;
    }
    return (Code){0};
}

/* It aligns a 64-bit integer to 4. */
static bool has_32_bit_x86(const CauseContext *context)
{
    const Preprocessed *host = context_text(context, ROLE_HOST);
    return host && preprocessed_macro(host, "__i386__", (Location){0}) &&
           !preprocessed_macro(host, "_WIN32", (Location){0});
}

static Cause *propose_integer(Cause *cause, const CauseContext *context, const Type *const scalars[2], const Use *use)
{
    const Type *larger = scalars[scalars[ROLE_DEVICE]->size > scalars[ROLE_HOST]->size];
    bool is_unsigned = larger->encoding == ENCODING_UNSIGNED, bare = any_side(context, lacks_library);
    const char *text = intern_format("%sint%" PRIu64 "_t", is_unsigned ? "u" : "", 8 * larger->size);
    if (bare && larger->size == 8 && !any_side(context, is_c))
        text = is_unsigned ? "unsigned long long" : "long long";
    Code written = find_written_integer(context, &use);
    if (!written.source || scalars[0]->encoding != scalars[1]->encoding || (bare && any_side(context, is_c)))
        return propose(cause, cause->location, intern_format("use a type of fixed width, such as '%s'", text));
    if (has_32_bit_x86(context) && use->owner && written.start == use_declaration(context, use, ROLE_HOST).type.start)
        text = intern_format("%s %s", alignment_attribute(context, larger->size), text);
    cause->location = own_place(use);
    propose_replacement(cause, written, text, write_here(text));
    if (!bare)
        include_stdint(cause, written.source, use->location[ROLE_HOST].line);
    return cause;
}

Cause *propose_fixed_width(Cause *cause, const CauseContext *context, const Type *const scalars[2], const Use *use)
{
    const Type *host = scalars[ROLE_HOST];
    if (host->kind == TYPE_POINTER)
        return propose(cause, cause->location, "hold the address in a 64-bit integer");
    if (host->size == scalars[ROLE_DEVICE]->size && host->size == 1)
        return propose(cause, cause->location, "write 'signed char' or 'unsigned char'");
    if (host->size == scalars[ROLE_DEVICE]->size)
        return propose_member_alignment(cause, context, use, host->size, NULL);
    if (host->encoding == ENCODING_FLOAT)
        return propose(cause, cause->location, "use 'double', if the host can do without the extra precision");
    return propose_integer(cause, context, scalars, use);
}

Cause *propose_bound(Cause *cause, const CauseContext *context, const Use *use, Code bound, uint64_t value)
{
    if (!cause)
        return NULL;
    const char *number = intern_format("%" PRIu64, value);
    /* It is the whole line if a macro made the declaration, and the whole suffix if a typedef holds the bound. */
    const Token *name = use_declaration(context, use, ROLE_HOST).name;
    bool is_bound = name && is_replaceable(bound) && bound.start > name + 1;
    /* One that measures a type is right on each side, and the type is what to mend. */
    if (!is_bound || is_instance(use->owner) || code_find(bound, "sizeof"))
        return propose(cause, cause->location, intern_format("give every side the larger value, %s", number));
    return propose_replacement(cause, bound, number, intern_format("write the larger value, %s, here", number));
}

static void remove_lines(Cause *cause, const Source *source, unsigned first, unsigned last, const char *help)
{
    size_t start = source_offset(source, first), length = source_offset(source, last + 1) - start;
    if (cause->edits)
        add_edit(cause, source, start, length, "");
    else
        propose_edit(cause, source, start, length, "", help);
}

static const char *branch_code(const Source *source, const Branch *branch)
{
    size_t start = source_offset(source, branch->last_line + 1);
    return intern_span(source->code + start, source_offset(source, branch->end) - start);
}

static bool has_one_arm(const Branch *branch)
{
    return branch && branch->first == branch && !branch->next;
}

Cause *propose_unguarded_member(Cause *cause, const Branch *branch, Location member, const char *name)
{
    const char *help = intern_format("move '%s' out of the #if", name);
    const Source *source = source_get(member.file);
    if (!source || !has_one_arm(branch))
        return propose(cause, cause->location, "declare the same members on every side");
    if (!strpbrk(branch_code(source, branch), "(#")) {
        remove_lines(cause, source, branch->line, branch->last_line, help);
        remove_lines(cause, source, branch->end, branch->end, help);
    } else if (text_matches(source_code_line(source, member.line), "^[^(){}]*;\\s*$") &&
               source_branch_at(source, member.line) == branch) {
        remove_lines(cause, source, member.line, member.line, help);
        add_edit(cause, source, source_offset(source, branch->line), 0,
                 intern_format("%s%s", source_line(source, member.line), line_ending(source)));
    }
    return propose(cause, member, help);
}

Cause *propose_unguarded_packing(Cause *cause, const Branch *branch, Location pragma)
{
    const char *help = "let every side see the #pragma pack",
               *only_packs = "\\A(\\s*#\\s*pragma\\s+pack\\s*\\([^)]*\\))+\\s*\\z";
    const Source *source = source_get(pragma.file);
    if (!source || !has_one_arm(branch) || !text_matches(branch_code(source, branch), only_packs))
        return propose(cause, pragma, help);
    /* The pragma that ends the packing is guarded in the same way. */
    FOR_EACH (const Branch, each, source->branches) {
        if (!has_one_arm(each) || each->condition != branch->condition ||
            !text_matches(branch_code(source, each), only_packs))
            continue;
        remove_lines(cause, source, each->line, each->last_line, help);
        remove_lines(cause, source, each->end, each->end, help);
    }
    return cause;
}
