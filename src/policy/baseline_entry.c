#include "policy/baseline_entry.h"

#include "base/path.h"
#include "text/source.h"

#include <inttypes.h>

static const char *as_stored(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    return intern(valid);
}

/* From the baseline's own folder, so that it holds in any checkout and from any working folder. */
const char *known_file(const char *folder, const char *path)
{
    g_autoptr(GString) relative = g_string_new("");
    for (; !path_is_within(path, folder); folder = path_folder(folder))
        g_string_append(relative, "../");
    const char *rest = path + strlen(folder);
    return as_stored(g_string_append(relative, rest + (*rest == '/'))->str);
}

/* A closure's name holds its line. */
const char *known_type(const char *name)
{
    g_autofree char *plain = g_regex_replace_literal(pattern("(:\\d+)+\\)"), name ? name : "", -1, 0, ")", 0, NULL);
    return as_stored(plain);
}

/* One of the words of "on amdgcn and nvptx" or "on the GPU compilers". */
static bool names_sides(const FileResult *file, const char *word)
{
    FOR_EACH (const SideResult, side, file->sides)
        if (g_str_equal(word, side->name))
            return true;
    return text_matches(word, "\\A(the|and|plain|hosts|devices|GPU|compilers)\\z");
}

/* The line's code, unlike its number, stays when other lines change. */
const char *known_code(const Finding *finding)
{
    const Source *source = source_get(finding->location.file);
    const char *line = source ? source_code_line(source, finding->location.line) : "";
    g_autofree char *code = g_regex_replace_literal(pattern("\\s+"), line, -1, 0, "", 0, NULL);
    return intern(code);
}

/* The words that tell a finding from others of its rule in one file. */
static const char *telling_words(const Finding *finding)
{
    /* What is accepted is that this code goes unchecked, whatever a release gives as the reason. */
    if (finding->rule == RULE_NOT_FOLLOWED || finding->rule == RULE_NOT_PAIRED || finding->rule == RULE_NOT_READ)
        return known_code(finding);
    /* After the colon may come a compiler's error. Each words it in its own way, around the same quoted name. */
    const char *colon = finding->rule == RULE_PARTLY_CHECKED ? strstr(finding->message, ": ") : NULL;
    if (!colon)
        return finding->message;
    const char *name = text_capture(colon, "(?<!\\w)['\"]([^'\"]+)['\"]");
    return intern_format("%.*s %s", (int)(colon - finding->message), finding->message, name ? name : "");
}

/* A finding with no numbers is known by a checksum of its words, such as the name of a flag. Left out is what differs
 * between machines and edits: sides, folders and lines. */
static const char *digest_of_words(const Finding *finding)
{
    const char *text = telling_words(finding);
    g_autofree char *placeless =
        g_regex_replace_literal(pattern("(?<![^\\s'(])(?!-)[^\\s'(]*/|:\\d+\\b"), text, -1, 0, "", 0, NULL);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    text_capture_all(placeless, "([^\\s,()]*[^\\s,():])", words);
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    FOR_EACH (const char, word, words)
        if (!names_sides(finding->file, word))
            g_checksum_update(sum, (const unsigned char *)word, (gssize)strlen(word) + 1);
    return intern_span(g_checksum_get_string(sum), 8);
}

Known known_of(const char *folder, Enclosures *enclosures, const Finding *finding)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    FOR_EACH_VALUE (const SideValue, value, finding->values)
        strings_add_once(values, intern_format("%" PRIu64, value->value));
    bool own = finding->location.file && !finding->location.system;
    Known known = {
        .file = own ? known_file(folder, finding->location.file) : intern(""),
        .type = known_type(finding->name),
        .member = as_stored(finding->member),
        .rule = intern(rules[finding->rule].name),
        .severity = intern(severity_names[finding->severity]),
        .function = as_stored(
            finding->subject ? NULL : enclosing_function(enclosures, finding->location.file, finding->location.line)),
        .count = 1,
        .values = strings_join(values, ", "),
    };
    if (finding->digest)
        known.digest = as_stored(finding->digest);
    else if (values->len)
        known.digest = strings_join(values, "-");
    else
        known.digest = digest_of_words(finding);
    return known;
}

const char *known_identity(const Known *known)
{
    return intern_format("%s\n%s\n%s\n%s", known->file, known->type, known->member, known->rule);
}

const char *known_describe(const Known *known)
{
    g_autoptr(GString) text = g_string_new("");
    g_string_printf(text, "[%s]", known->rule);
    if (*known->type && *known->member)
        g_string_append_printf(text, " of '%s::%s'", known->type, known->member);
    else if (*known->type)
        g_string_append_printf(text, " of '%s'", known->type);
    if (*known->function)
        g_string_append_printf(text, " in '%s'", known->function);
    if (*known->file)
        g_string_append_printf(text, " in %s", known->file);
    return intern(text->str);
}
