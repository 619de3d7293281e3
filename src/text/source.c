#include "text/source.h"

#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Real headers are a thousand times smaller. */
enum { LARGEST_FILE_MIB = 64 };

static bool is_too_large(const struct stat *status)
{
    return status->st_size > (off_t)LARGEST_FILE_MIB << 20;
}

/* By a byte order mark, or by the zero bytes between the first ASCII characters. NULL for any other file. */
static const char *wide_encoding(const unsigned char start[4])
{
    bool marked = (start[0] == 0xFF && start[1] == 0xFE) || (start[0] == 0xFE && start[1] == 0xFF);
    if ((!start[0] && !start[1] && start[3]) || (start[0] && !start[2] && !start[3] && (marked || !start[1])))
        return "UTF-32";
    if (marked || (start[0] && !start[1] && !start[3]) || (!start[0] && start[1] && !start[2]))
        return "UTF-16";
    return NULL;
}

const char *source_problem(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return g_strerror(errno);
    if (!S_ISREG(status.st_mode))
        return "it is not a regular file";
    if (is_too_large(&status))
        return intern_format("it is larger than %d MiB, which is the limit", LARGEST_FILE_MIB);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return g_strerror(errno);
    unsigned char start[4] = {' ', ' ', ' ', ' '};
    const char *problem = read(file, start, sizeof start) < 0 ? g_strerror(errno) : NULL;
    close(file);
    if (!problem && wide_encoding(start))
        return intern_format("it is saved as %s, which the compilers do not read; save it as UTF-8",
                             wide_encoding(start));
    return problem;
}

static void blank(char *code, size_t from, size_t length)
{
    for (size_t at = from; at < from + length; at++)
        if (code[at] != '\n' && code[at] != '\r')
            code[at] = ' ';
}

/* Gives the offsets (size_t) at which directives start. */
static GArray *blank_comments(Source *source, char *code)
{
    GArray *starts = g_array_new(false, false, sizeof(size_t));
    Tokenizer tokenizer = tokenizer_new(source->text, source->length);
    blank(code, 0, (size_t)(tokenizer.at - source->text));
    for (Token token; tokenizer_next(&tokenizer, &token); tokenizer_skip_to(&tokenizer, TOKEN_STOPS)) {
        size_t offset = (size_t)(token.start - source->text);
        if (token.kind == TOKEN_COMMENT) {
            blank(code, offset, token.length);
            g_array_append_val(source->comments, token);
        } else if (token.kind == TOKEN_DIRECTIVE) {
            g_array_append_val(starts, offset);
        }
    }
    return starts;
}

static void add_directive(Source *source, size_t start)
{
    Tokenizer tokenizer = tokenizer_new(source->text + start, source->length - start);
    Token hash;
    tokenizer_next(&tokenizer, &hash);
    size_t end = (size_t)(tokenizer_skip_directive(&tokenizer) - source->text);
    g_autofree char *line = g_strndup(source->code + start + 1, end - start - 1);
    g_autofree char *joined = NULL;
    if (strpbrk(line, "\r\n"))
        joined = g_regex_replace_literal(pattern("(\\\\[ \\t]*)?(\\r\\n?|\\n)"), line, -1, 0, "", 0, NULL);
    char *name = g_strstrip(joined ? joined : line);
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz_");
    Directive directive = {.line = source_line_of(source, start), .start = start, .end = end};
    directive.name = intern_span(name, length);
    directive.rest = intern(g_strchug(name + length));
    g_array_append_val(source->directives, directive);
}

/* #ifndef NAME, #define NAME, and an #endif as the last directive. */
static bool has_include_guard(const GArray *directives, unsigned first)
{
    if (directives->len < first + 3)
        return false;
    const Directive *all = (const Directive *)(void *)directives->data;
    const char *name = text_capture(all[first].rest,
                                    all[first].name == intern("ifndef") ? "^(\\w+)$" : "^!\\s*defined\\W*(\\w+)[ )]*$");
    if (!name || all[first + 1].name != intern("define") || name != text_capture(all[first + 1].rest, "^(\\w+)"))
        return false;
    int depth = 0;
    for (unsigned i = first; i < directives->len; i++) {
        depth += g_str_has_prefix(all[i].name, "if") - g_str_equal(all[i].name, "endif");
        if (depth == 0 || (depth == 1 && g_str_has_prefix(all[i].name, "el")))
            return depth == 0 && i == directives->len - 1;
    }
    return false;
}

static Branch *open_branch(Source *source, const Directive *directive, Branch *current, bool nested)
{
    Branch *branch = g_new0(Branch, 1);
    branch->line = directive->line;
    branch->last_line = source_line_of(source, directive->end - 1);
    branch->end = source_line_count(source) + 1;
    branch->condition = directive->rest;
    branch->parent = nested ? current : current->parent;
    branch->first = nested ? branch : current->first;
    if (!nested) {
        current->end = directive->line;
        current->next = branch;
    }
    g_ptr_array_add(source->branches, branch);
    return branch;
}

static void find_branches(Source *source)
{
    GArray *directives = source->directives;
    unsigned first = directives->len && g_array_index(directives, Directive, 0).name == intern("pragma");
    unsigned guard = has_include_guard(directives, first) ? first : UINT_MAX;
    source->guard = guard == first ? &g_array_index(directives, Directive, guard) : NULL;
    Branch *current = NULL;
    for (unsigned i = 0; i < directives->len; i++) {
        Directive *directive = &g_array_index(directives, Directive, i);
        bool opens = g_str_has_prefix(directive->name, "if") && i != guard;
        if (opens || (current && g_str_has_prefix(directive->name, "el"))) {
            current = open_branch(source, directive, current, opens);
        } else if (current && g_str_equal(directive->name, "endif")) {
            current->end = directive->line;
            current = (Branch *)current->parent;
        }
        directive->branch = current;
    }
}

static Source *source_new(const char *path, const char *text, size_t length)
{
    Source *source = g_new(Source, 1);
    char *code = g_memdup2(text, length + 1);
    *source = (Source){path,
                       text,
                       code,
                       length,
                       g_array_new(false, false, sizeof(size_t)),
                       g_array_new(false, false, sizeof(Directive)),
                       g_ptr_array_new_with_free_func(g_free),
                       g_array_new(false, false, sizeof(Token)),
                       NULL};
    for (size_t at = 0; at < length; at++) {
        g_array_append_val(source->line_starts, at);
        at += strcspn(text + at, "\r\n");
        while (at < length && !text[at])
            at += 1 + strcspn(text + at + 1, "\r\n");
        at += text[at] == '\r' && text[at + 1] == '\n';
    }
    g_autoptr(GArray) starts = blank_comments(source, code);
    FOR_EACH_VALUE (const size_t, start, starts)
        add_directive(source, *start);
    find_branches(source);
    return source;
}

static Source *source_read(const char *path)
{
    char *text = NULL;
    size_t length = 0;
    struct stat status;
    file_watch(path);
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || is_too_large(&status) ||
        !g_file_get_contents(path, &text, &length, NULL))
        return NULL;
    return source_new(path, text, length);
}

const Source *source_get(const char *path)
{
    static GMutex lock;
    static GHashTable *sources;
    if (!path)
        return NULL;
    path = intern(path);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!sources)
        sources = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(sources, path))
        g_hash_table_insert(sources, (void *)path, source_read(path));
    return g_hash_table_lookup(sources, path);
}

Source *source_of_text(const char *text)
{
    return source_new(NULL, text, strlen(text));
}

void source_free(Source *source)
{
    g_free((char *)source->code);
    g_array_unref(source->line_starts);
    g_array_unref(source->directives);
    g_ptr_array_unref(source->branches);
    g_array_unref(source->comments);
    g_free(source);
}

size_t source_offset(const Source *source, unsigned line)
{
    return line >= 1 && line <= source_line_count(source) ? g_array_index(source->line_starts, size_t, line - 1)
                                                          : source->length;
}

unsigned source_line_of(const Source *source, size_t offset)
{
    unsigned low = 1, high = source_line_count(source);
    while (low < high) {
        unsigned middle = (low + high + 1) / 2;
        if (source_offset(source, middle) <= offset)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static const char *line_of(const char *start)
{
    return intern_span(start, strcspn(start, "\r\n"));
}

const char *source_line(const Source *source, unsigned line)
{
    return line_of(source->text + source_offset(source, line));
}

const char *source_code_line(const Source *source, unsigned line)
{
    return line_of(source->code + source_offset(source, line));
}

unsigned source_find_word(const Source *source, unsigned line, const char *word)
{
    const char *code = source_code_line(source, line);
    Tokenizer tokenizer = tokenizer_new(code, strlen(code));
    for (Token token; *word && tokenizer_next(&tokenizer, &token);)
        if (token_is(token, word))
            return (unsigned)(token.start - code) + 1;
    return 0;
}

const Branch *source_branch_at(const Source *source, unsigned line)
{
    const Branch *innermost = NULL;
    FOR_EACH (const Branch, branch, source->branches)
        if (branch->line < line && line < branch->end)
            innermost = branch;
    return innermost;
}
