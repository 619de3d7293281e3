#include "policy/ignore.h"

#include "text/source.h"

#define MARKER "kabicheck:"
/* Spaces that look like the plain one, and come with text from a web page or a word processor: U+00A0 in UTF-8 or
 * Latin-1, U+2000 to U+200B, U+202F and U+3000. */
#define ODD_SPACE "(?:\\xC2\\xA0|(?<![\\x80-\\xFF])\\xA0|\\xE2\\x80[\\x80-\\x8B\\xAF]|\\xE3\\x80\\x80)"
#define ANY_SPACE "(?:[ \\t]|" ODD_SPACE ")"
#define EXAMPLE "'kabicheck: ignore offset -- never sent to the device'"

/* The text from "ignore" to the end of the comment's line, or NULL. */
static const char *ignore_text(const char *comment)
{
    return text_capture(comment, MARKER "[ \\t]*(ignore\\b.*?)[ \\t]*(?:\\*/.*)?$");
}

static const char *ignore_text_on(const Source *source, unsigned line)
{
    const char *text = source_line(source, line);
    for (const char *at = strstr(text, MARKER); at; at = strstr(at + 1, MARKER)) {
        bool in_comment = source->code[source_offset(source, line) + (size_t)(at - text)] == ' ';
        if (in_comment)
            return ignore_text(at);
    }
    return NULL;
}

/* Adds the rules that the text names. Gives the reason why it cannot be used, or NULL. */
static const char *read_rules(const char *text, GPtrArray *named)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (Rule rule = 0; rule < RULE_COUNT; rule++)
        strings_add(known, rules[rule].name, NULL);
    text_capture_all(text_capture(text, "\\Aignore(.*?)(?:--|$)"), "([^\\s,]+)", named);
    if (!named->len || !text_matches(text, "--\\s*\\S"))
        return "it needs a rule and a reason, as in " EXAMPLE;
    FOR_EACH (const char, name, named)
        if (!strings_contain(known, name))
            return intern_format("there is no rule '%s'%s", name, text_suggestion(name, known));
    return NULL;
}

static bool line_accepts(const Source *source, unsigned line, Rule rule)
{
    const char *text = ignore_text_on(source, line);
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    return text && !read_rules(text, named) && strings_contain(named, rules[rule].name);
}

/* A comment, or the start of the declaration below it, such as `template <class T>` or `#ifdef X`. */
static bool leads_into_next_line(const Source *source, unsigned line)
{
    const char *code = source_code_line(source, line);
    if (text_matches(code, "\\A\\s*#"))
        return text_matches(code, "\\A\\s*#\\s*(if|pragma\\s+pack)");
    return text_matches(source_line(source, line), "\\S") && !text_matches(code, "[;{}]|,\\s*$");
}

static bool declaration_accepts(Location place, Rule rule)
{
    const Source *source = place.line ? source_get(place.file) : NULL;
    if (!source || !memmem(source->text, source->length, MARKER, strlen(MARKER)))
        return false;
    for (unsigned line = place.line; !line_accepts(source, line, rule); line--)
        if (line == 1 || !leads_into_next_line(source, line - 1))
            return false;
    return true;
}

/* Each side may have a definition of its own, and a typedef's name may stand far below the start of its struct. */
static bool layout_accepts(const Finding *finding, const Type *type)
{
    Field outermost;
    return declaration_accepts(type_resolve(type)->location, finding->rule) ||
           (type_find_field(type, text_capture(finding->member, "\\A([^.[]+)"), &outermost) &&
            declaration_accepts(outermost.member->location, finding->rule));
}

bool ignore_comment_accepts(const Finding *finding)
{
    const Subject *subject = finding->subject;
    if (declaration_accepts(finding->location, finding->rule))
        return true;
    if (!subject)
        return false;
    if (declaration_accepts(subject->location, finding->rule))
        return true;
    for (unsigned i = 0; subject->kind == SUBJECT_TYPE && i < finding->file->sides->len; i++)
        if (subject->layouts[i].type && layout_accepts(finding, subject->layouts[i].type))
            return true;
    return false;
}

/* "// kabicheck: ...", and slips such as "// Kabicheck : ..." or "// kabicheck-ignore". Prose that only starts with the
 * program's name is no such comment. */
static bool starts_like_ours(const char *line)
{
    return text_matches(line, "(?i)\\A(?:[/*!<]|" ANY_SPACE ")*kabicheck(?:" ANY_SPACE "*:|(?:[-_]|" ANY_SPACE
                              ")+(?:ignore|launch|pair|disable)(?![a-z]))");
}

/* Why one line of a comment has no effect, or NULL if it is understood or not ours. */
static const char *fault_of(const char *line)
{
    const char *ignore = ignore_text(line);
    if (!ignore && !starts_like_ours(line))
        return NULL;
    const char *before_reason = text_capture(line, "(?i)(kabicheck.*?)(?:--|$)");
    if (text_matches(before_reason, ODD_SPACE))
        return "it has a no-break space or the like; type plain spaces";
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    if (ignore)
        return read_rules(ignore, named);
    if (text_matches(line, MARKER "[ \\t]*(launch\\b|pair[ \\t]+[^\\s*])"))
        return NULL;
    return "write " EXAMPLE ", 'kabicheck: launch KERNEL' or 'kabicheck: pair NAME'";
}

static void note_faulty_comments(Run *run, const Source *source)
{
    FOR_EACH_VALUE (const Token, comment, source->comments) {
        for (const char *at = comment->start, *end = at + comment->length; at < end;) {
            size_t length = 0;
            while (at + length < end && !strchr("\r\n", at[length]))
                length++;
            g_autofree char *line = g_strndup(at, length);
            const char *fault = strcasestr(line, "kabicheck") ? fault_of(line) : NULL;
            if (fault)
                strings_add_once(run->notes, intern_format("the %scomment at %s:%u has no effect: %s",
                                                           ignore_text(line) ? "ignore " : "",
                                                           location_path((Location){.file = source->path}),
                                                           source_line_of(source, (size_t)(at - source->text)), fault));
            at += length + 1;
        }
    }
}

void ignore_comments_add_notes(Run *run)
{
    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);
    FOR_EACH (const FileResult, file, run->files)
        FOR_EACH (const SideResult, side, file->sides)
            FOR_EACH (char, path, side->sources)
                g_hash_table_add(read, path);
    g_autoptr(GPtrArray) paths = strings_of_set(read);
    FOR_EACH (const char, path, paths) {
        const Source *source = source_get(path);
        if (source)
            note_faulty_comments(run, source);
    }
}
