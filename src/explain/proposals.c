/* The smallest change to the user's own files. A proposal has edits only if it loses no range or precision. */
#include "explain/cause_context.h"

#include <inttypes.h>

Cause *propose(Cause *cause, Location at, const char *help)
{
    if (cause && !cause->help) {
        cause->help = intern(help);
        cause->help_location = at;
    }
    return cause;
}

static Location location_at(const Source *source, size_t offset)
{
    unsigned line = source_line_of(source, offset);
    return (Location){source->path, line, (unsigned)(offset - source_offset(source, line)) + 1, false};
}

static void add_edit(Cause *cause, const Source *source, size_t offset, size_t length, const char *text)
{
    Edit edit = {source->path, offset, length, intern(text)};
    if (!cause->edits)
        cause->edits = g_array_new(false, false, sizeof(Edit));
    g_array_append_val(cause->edits, edit);
}

/* An edit is an alternative to a flag, which kabicheck cannot change. */
static Cause *propose_edit(Cause *cause, const Source *source, size_t offset, size_t length, const char *text,
                           const char *help)
{
    if (cause->edits)
        return cause;
    cause->help =
        cause->help && g_str_equal(cause->kind, "flag") ? intern_format("%s, or %s", cause->help, help) : intern(help);
    cause->help_location = location_at(source, offset);
    add_edit(cause, source, offset, length, text);
    return cause;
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

static bool declares_one_name(const Declaration *declaration)
{
    g_autofree char *type = g_regex_replace_literal(
        pattern("(<(?:[^<>]++|(?1))*>)|(\\((?:[^()]++|(?2))*\\))"),
        declaration_text(declaration, declaration->start, declaration->name), -1, 0, "", 0, NULL);
    return declaration->source && declaration->name > declaration->start && !strchr(type, ',') &&
           declaration->source->code[declaration->end] != ',';
}

Cause *propose_alignment(Cause *cause, const CauseContext *context, const Type *const types[2], const Use *use,
                         const char *macro)
{
    if (!cause)
        return NULL;
    Role lower = type_likely_align(types[ROLE_HOST]) < type_likely_align(types[ROLE_DEVICE]) ? ROLE_HOST : ROLE_DEVICE;
    uint64_t align = type_likely_align(types[!lower]);
    const Type *record = type_resolve(types[lower]);
    const char *text = intern_format(
        any_side(context, is_c) ? "__attribute__((aligned(%" PRIu64 ")))" : "alignas(%" PRIu64 ")", align);
    const char *help = intern_format("write '%s' here", text);
    Declaration head = type_is_record(record) ? record_head(record->location) : (Declaration){0};
    if (head.source && round_up(record->size, align) == types[!lower]->size) {
        size_t next = head.name + strspn(head.source->code + head.name, " \t");
        const char *replaced = macro ? text_capture(declaration_text(&head, next, head.end),
                                                    intern_format("\\A(%s\\b(\\s*\\([^()]*\\))?)", macro))
                                     : NULL;
        if (replaced)
            return propose_edit(cause, head.source, next, strlen(replaced), text, help);
        bool spaced = next > head.name;
        return propose_edit(
            cause, head.source, next, 0,
            intern_format("%s%s%s", spaced ? "" : " ", text, strchr("\r\n", head.source->code[next]) ? "" : " "), help);
    }
    /* A library's type is not ours to change, but the member that has it is. */
    Declaration declaration = declaration_at(use->location[lower], use->name);
    if (use->member && declares_one_name(&declaration) && types[0]->size == types[1]->size)
        return propose_edit(cause, declaration.source, declaration.start, 0, intern_format("%s ", text), help);
    return propose(cause, cause->location, "let every side use one definition");
}

static const char *line_ending(const Source *source)
{
    return strstr(source->text, "\r\n") ? "\r\n" : "\n";
}

/* After the guard and whatever is included first. */
static void include_stdint(Cause *cause, const Source *source, unsigned before)
{
    unsigned line = 1;
    FOR_EACH_VALUE (const Directive, directive, source->directives) {
        if (directive->branch || directive->line >= before)
            continue;
        if (text_matches(directive->rest, "^<(stdint\\.h|cstdint)>"))
            return;
        size_t offset = source_offset(source, directive->line);
        bool leading = !text_matches(intern_span(source->code, offset), "^[ \\t]*[^#\\s]");
        if (leading && text_matches(directive->name, "^(include|pragma|define)$") &&
            !g_str_has_suffix(source_code_line(source, directive->line), "\\"))
            line = directive->line + 1;
    }
    while (line < before && !text_matches(source_code_line(source, line), "\\S"))
        line++;
    size_t offset = source_offset(source, line);
    offset += offset == 0 && g_str_has_prefix(source->text, "\xEF\xBB\xBF") ? 3 : 0;
    add_edit(cause, source, offset, 0, intern_format("#include <stdint.h>%s", line_ending(source)));
}

Cause *propose_fixed_width(Cause *cause, const CauseContext *context, const Type *const scalars[2], const Use *use)
{
    const Type *host = type_resolve(scalars[0]), *device = type_resolve(scalars[1]);
    if (host->kind == TYPE_POINTER)
        return propose(cause, cause->location, "hold the address in a 64-bit integer");
    if (host->encoding == ENCODING_FLOAT)
        return propose(cause, cause->location, "use 'double', if the host can do without the extra precision");
    if (host->size == device->size)
        return propose(cause, cause->location,
                       host->size == 1 ? "write 'signed char' or 'unsigned char'" : "align it with 'alignas'");
    uint64_t size = MAX(host->size, device->size);
    bool is_unsigned = (host->size > device->size ? host : device)->encoding == ENCODING_UNSIGNED;
    bool bare = any_side(context, lacks_library);
    const char *text = bare && size == 8 && !any_side(context, is_c)
                           ? (is_unsigned ? "unsigned long long" : "long long")
                           : intern_format("%sint%" PRIu64 "_t", is_unsigned ? "u" : "", 8 * size);
    Declaration declaration = declaration_at(use->location[ROLE_HOST], use->name);
    const char *type = declaration_text(&declaration, declaration.start, declaration.name);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0, end = 0;
    const char *expression = "\\b((?:(?:un)?signed\\s+)?long(?:\\s+(?:unsigned|int)\\b)*|(?:std::)?(?:s?size|ptrdiff|u?"
                             "intptr)_t)\\b(?![\\s\\w]*[<(*])";
    if (host->encoding != device->encoding || (bare && any_side(context, is_c)) || strstr(type, "long long") ||
        !g_regex_match(pattern(expression), type, 0, &match))
        return propose(cause, cause->location, intern_format("use a type of fixed width, such as '%s'", text));
    g_match_info_fetch_pos(match, 1, &start, &end);
    propose_edit(cause, declaration.source, declaration.start + (size_t)start, (size_t)(end - start), text,
                 intern_format("write '%s' here", text));
    if (!bare)
        include_stdint(cause, declaration.source, use->location[ROLE_HOST].line);
    return cause;
}

Cause *propose_bound(Cause *cause, const Use *use, uint64_t value, bool is_width)
{
    if (!cause)
        return NULL;
    Declaration declaration = declaration_at(use->location[ROLE_HOST], use->name);
    const char *suffix = declaration_text(&declaration, declaration.name_end, declaration.end);
    const char *bound = text_capture(suffix, is_width ? "\\A\\s*:\\s*([^=]*?)\\s*\\z" : "\\A\\s*\\[([^][]+)\\]\\s*\\z");
    const char *number = intern_format("%" PRIu64, value);
    if (!bound || !location_same_line(use->location[0], use->location[1]) ||
        (use->outer && use->outer->name && cause->location.line > use->location[0].line))
        return propose(cause, cause->location, intern_format("give every side the larger value, %s", number));
    return propose_edit(cause, declaration.source, declaration.name_end + (size_t)(strstr(suffix, bound) - suffix),
                        strlen(bound), number, intern_format("write the larger value, %s, here", number));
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
