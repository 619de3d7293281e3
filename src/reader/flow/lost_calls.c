/* clang drops a call that has an error, so the text has to show it. */
#include "reader/flow/translator.h"

#include "model/runtime.h"

static const char *line_key(Location location)
{
    return intern_format("%s:%u", location.file, location.line);
}

void account_for(Translator *translator, Location location)
{
    g_hash_table_add(translator->lines, (void *)line_key(location));
}

void account_for_call(Translator *translator, Location location, const char *name)
{
    if (translator->scanner->inventory->errors)
        g_hash_table_add(translator->lines, (void *)intern_format("%s %s", line_key(location), name_last_word(name)));
}

bool is_unaccounted(Translator *translator, Location location)
{
    return !g_hash_table_contains(translator->lines, line_key(location)) &&
           flow_compiles_line(translator->flow, location.file, location.line);
}

void note_body(Translator *translator, Location location, CXCursor body)
{
    unsigned last = 0;
    clang_getExpansionLocation(clang_getRangeStart(clang_getCursorExtent(body)), NULL, &location.line, NULL, NULL);
    clang_getExpansionLocation(clang_getRangeEnd(clang_getCursorExtent(body)), NULL, &last, NULL, NULL);
    for (; location.line <= last; location.line++)
        g_hash_table_add(translator->body_lines, (void *)line_key(location));
}

/* Whether a line of a function that was translated lacks the call that its text has. Any of the project's functions may
 * turn out to be a wrapper. */
static bool lacks_call_of_project(Translator *translator, const char *name, Location location)
{
    return g_hash_table_contains(translator->declared, name) &&
           g_hash_table_contains(translator->body_lines, line_key(location)) &&
           !g_hash_table_contains(translator->lines, intern_format("%s %s", line_key(location), name)) &&
           flow_compiles_line(translator->flow, location.file, location.line);
}

/* Adds a NODE_LOST to the list for each. A declaration has a type before its name. */
static void find_lost_calls(Translator *translator, const Source *source, GPtrArray *lost)
{
    Tokenizer tokenizer = tokenizer_new(source->text, source->length);
    Token before = {.kind = TOKEN_PUNCTUATION, .start = ";"}, name = before;
    for (Token token; tokenizer_next_code(&tokenizer, &token); before = name, name = token) {
        bool has_arguments = token_is(token, "(") ||
                             (token_is(token, "<") && g_hash_table_lookup(translator->declared, token_text(name)));
        if (!has_arguments || name.kind != TOKEN_WORD ||
            (before.kind == TOKEN_WORD && !token_is(before, "return") && !token_is(before, "else")))
            continue;
        const char *word = token_is(name, "setArg") ? intern("cl::Kernel::setArg") : token_text(name);
        const char *crossing = macro_crossing(translator, word);
        size_t offset = (size_t)(name.start - source->text);
        Location location = {.file = source->path, .line = source_line_of(source, offset)};
        bool is_librarys = offset >= strlen("std::") && g_str_has_prefix(name.start - strlen("std::"), "std::");
        if (is_librarys)
            continue;
        if (crossing ? !is_unaccounted(translator, location) : !lacks_call_of_project(translator, word, location))
            continue;
        Node *node = new_node(translator, NODE_LOST);
        node->text = crossing ? crossing : word;
        node->location = location;
        node->location.column = (unsigned)(offset - source_offset(source, location.line)) + 1;
        g_ptr_array_add(lost, node);
    }
}

/* A template's own call is lost only if the call that would have made its instance may be. */
void list_lost_calls(Translator *translator, const GPtrArray *sources)
{
    g_autoptr(GPtrArray) lost = g_ptr_array_new();
    FOR_EACH (const Source, source, sources)
        find_lost_calls(translator, source, lost);
    bool may_lack_instances = false;
    FOR_EACH (const Node, node, lost)
        may_lack_instances |= g_hash_table_lookup(translator->declared, node->text) != NULL;
    FOR_EACH (Node, node, lost)
        if (may_lack_instances || g_hash_table_contains(translator->body_lines, line_key(node->location)))
            node_add(translator->flow->top, node);
}
