#include "policy/ignore.h"

#include "base/source.h"
#include "policy/suppress.h"

#define MARKER "kabicheck:"

/* What follows the marker, if a comment on this line holds it. */
static const char *comment_on(const Source *source, unsigned line)
{
    const char *text = source_line(source, line);
    for (const char *at = strstr(text, MARKER); at; at = strstr(at + 1, MARKER))
        if (source->code[source_offset(source, line) + (size_t)(at - text)] == ' ')
            return text_capture(at + strlen(MARKER), "\\A\\s*(ignore\\b.*?)\\s*(?:\\*/.*)?$");
    return NULL;
}

/* Why the comment cannot be used, or NULL. */
static const char *read_comment(const char *comment, GPtrArray *named)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (Rule rule = 0; rule < RULE_COUNT; rule++)
        strings_add(known, rules[rule].name, NULL);
    text_capture_all(text_capture(comment, "\\Aignore(.*?)(?:--|$)"), "([^\\s,]+)", named);
    if (!named->len || !text_matches(comment, "--\\s*\\S"))
        return "it needs a rule and a reason, as in 'kabicheck: ignore offset -- never sent to the device'";
    FOR_EACH (const char, name, named)
        if (!strings_contain(known, name))
            return intern_format("there is no rule '%s'%s", name, text_suggestion(name, known));
    return NULL;
}

static bool line_accepts(Run *run, const Source *source, Location place, Rule rule)
{
    const char *comment = comment_on(source, place.line);
    if (!comment)
        return false;
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    const char *fault = read_comment(comment, named);
    if (fault)
        strings_add_once(run->notes, intern_format("the ignore comment at %s:%u has no effect: %s",
                                                   location_path(place), place.line, fault));
    return !fault && strings_contain(named, rules[rule].name);
}

/* A comment, or the start of the declaration below it, such as `template <class T>` or `#ifdef X`. */
static bool leads_into_next_line(const Source *source, unsigned line)
{
    const char *code = source_code_line(source, line);
    if (text_matches(code, "\\A\\s*#"))
        return text_matches(code, "\\A\\s*#\\s*(if|pragma\\s+pack)");
    return text_matches(source_line(source, line), "\\S") && !text_matches(code, "[;{}]|,\\s*$");
}

static bool declaration_accepts(Run *run, Location place, Rule rule)
{
    const Source *source = place.line ? source_get(place.file) : NULL;
    if (!source || !strstr(source->text, MARKER))
        return false;
    for (; !line_accepts(run, source, place, rule); place.line--)
        if (place.line == 1 || !leads_into_next_line(source, place.line - 1))
            return false;
    return true;
}

/* Each side may have a definition of its own, and a typedef's name may stand far below the start of its struct. */
static bool layout_accepts(Run *run, const Finding *finding, const Type *type)
{
    Field outermost;
    return declaration_accepts(run, type_resolve(type)->location, finding->rule) ||
           (type_find_field(type, text_capture(finding->member, "\\A([^.[]+)"), &outermost) &&
            declaration_accepts(run, outermost.member->location, finding->rule));
}

static bool accepts(const Finding *finding, void *run)
{
    const Subject *subject = finding->subject;
    if (declaration_accepts(run, finding->location, finding->rule) ||
        (subject && declaration_accepts(run, subject->location, finding->rule)))
        return true;
    for (unsigned i = 0; subject && subject->kind == SUBJECT_TYPE && i < finding->file->sides->len; i++)
        if (subject->layouts[i].type && layout_accepts(run, finding, subject->layouts[i].type))
            return true;
    return false;
}

void ignore_comments_apply(Run *run)
{
    run_suppress(run, accepts, run);
}
