#include "compare/pair_comments.h"

#include "text/source.h"

GArray *pair_comments_in(const char *path)
{
    GArray *found = g_array_new(false, false, sizeof(PairComment));
    const Source *source = source_get(path);
    if (!source || !strstr(source->text, "kabicheck:"))
        return found;
    FOR_EACH_VALUE (const Token, token, source->comments) {
        g_autofree char *text = g_strndup(token->start, token->length);
        const char *name = text_capture(text, "\\A(?:/[/*!]+|/)\\s*kabicheck:\\s*pair\\b[ \\t]*(.*?)\\s*(?:--|\\*/|$)");
        if (!name)
            continue;
        size_t offset = (size_t)(token->start - source->text);
        unsigned line = source_line_of(source, offset);
        PairComment comment = {name, {source->path, line, (unsigned)(offset - source_offset(source, line)) + 1, false}};
        g_array_append_val(found, comment);
    }
    return found;
}

/* A comment, or the start of the declaration below it, such as `template <class T>` or `typedef`. */
static bool leads_into_next_line(const Source *source, unsigned line)
{
    return !text_matches(source_code_line(source, line), "[;{}]|\\A\\s*#\\s*(?!pragma\\s+pack)\\w");
}

static PairComment comment_at(Location place)
{
    g_autoptr(GArray) comments = pair_comments_in(place.system ? NULL : place.file);
    if (!comments->len)
        return (PairComment){0};
    unsigned first = place.line;
    while (first > 1 && leads_into_next_line(source_get(place.file), first - 1))
        first--;
    FOR_EACH_VALUE (const PairComment, comment, comments)
        if (first <= comment->location.line && comment->location.line <= place.line)
            return *comment;
    return (PairComment){0};
}

PairComment pair_comment_of(const Type *type)
{
    PairComment comment = comment_at(type->location);
    /* In `typedef struct { ... } Name;`, the name stands far below the comment. */
    return comment.name || type->kind != TYPE_TYPEDEF ? comment : pair_comment_of(type->target);
}
