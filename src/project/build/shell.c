#include "project/build/shell.h"

typedef struct {
    const char *at;
    GHashTable *variables;
    GPtrArray *commands;
    GArray *words; /* of the command that is being read */
} ShellReader;

static void end_command(ShellReader *reader)
{
    if (!reader->words->len)
        return;
    g_ptr_array_add(reader->commands, reader->words);
    reader->words = g_array_new(false, false, sizeof(ShellWord));
}

/* Gives what stands before the closing character, and moves past that. */
static const char *read_until(ShellReader *reader, char closing)
{
    const char *start = reader->at;
    for (unsigned depth = 0; *reader->at && (depth || *reader->at != closing); reader->at++) {
        if (closing == ')' && *reader->at == '(')
            depth++;
        else if (closing == ')' && *reader->at == ')')
            depth--;
    }
    const char *text = intern_span(start, (size_t)(reader->at - start));
    if (*reader->at)
        reader->at++;
    return text;
}

/* After a '$' */
static void read_expansion(ShellReader *reader, GString *text, ShellWord *word)
{
    size_t length = strspn(reader->at, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
    const char *name = intern_span(reader->at, length);
    reader->at += length;
    if (!length && *reader->at == '(') {
        reader->at++;
        word->substitution = read_until(reader, ')');
        return;
    }
    if (!length && *reader->at == '{') {
        reader->at++;
        name = read_until(reader, '}');
    }
    const char *value = g_hash_table_lookup(reader->variables, name);
    if (!*name)
        g_string_append_c(text, '$');
    else if (value || g_getenv(name))
        g_string_append(text, value ? value : g_getenv(name));
    else
        word->substitution = intern_format("$%s", name);
}

static ShellWord read_word(ShellReader *reader)
{
    g_autoptr(GString) text = g_string_new("");
    ShellWord word = {0};
    bool in_quotes = false;
    while (*reader->at && (in_quotes || !strchr(" \t\r\n;&|()<>", *reader->at))) {
        char next = *reader->at++;
        if (next == '"') {
            in_quotes = !in_quotes;
        } else if (next == '\\' && *reader->at && (!in_quotes || strchr("\"\\$`", *reader->at))) {
            g_string_append_c(text, *reader->at++);
        } else if (next == '\'' && !in_quotes) {
            g_string_append(text, read_until(reader, '\''));
        } else if (next == '`') {
            word.substitution = read_until(reader, '`');
        } else if (next == '$') {
            read_expansion(reader, text, &word);
        } else {
            word.is_pattern |= !in_quotes && (next == '*' || next == '?');
            g_string_append_c(text, next);
        }
    }
    word.text = intern(text->str);
    return word;
}

/* "2>&1", ">>log" and "< input" */
static bool skip_redirection(ShellReader *reader)
{
    const char *sign = reader->at + strspn(reader->at, G_CSET_DIGITS);
    if (*sign != '<' && *sign != '>')
        return false;
    reader->at = sign + strspn(sign, "<>&");
    reader->at += strspn(reader->at, " \t");
    read_word(reader);
    return true;
}

GPtrArray *shell_commands(const char *line, GHashTable *variables)
{
    ShellReader reader = {.at = line,
                          .variables = variables,
                          .commands = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                          .words = g_array_new(false, false, sizeof(ShellWord))};
    while (*(reader.at += strspn(reader.at, " \t\r\n")) && *reader.at != '#') {
        if (strchr(";&|", *reader.at)) {
            reader.at++;
            end_command(&reader);
        } else if (strchr("()", *reader.at)) {
            ShellWord parenthesis = {.text = intern_span(reader.at++, 1)};
            end_command(&reader);
            g_array_append_val(reader.words, parenthesis);
            end_command(&reader);
        } else if (!skip_redirection(&reader)) {
            ShellWord word = read_word(&reader);
            g_array_append_val(reader.words, word);
        }
    }
    end_command(&reader);
    g_array_unref(reader.words);
    return reader.commands;
}
