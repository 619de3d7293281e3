#include "plan/excerpt.h"

#include "base/path.h"
#include "project/outline.h"
#include "side/c/toolchain/sdk.h"

/* A header that was copied in a branch may be needed again, as that branch may not be taken. */
enum { MOST_COPIES = 3, DEEPEST = 200 };

typedef struct {
    Search *search;
    Shared shared;
    ExcerptKind kind;
    const GPtrArray *wanted;
    const Reach *reach;
    GHashTable *copies; /* file -> how often it was copied */
    GHashTable *done;  /* file -> 1 + the number of branches around the place where it was read, while those are open */
    unsigned branches; /* the files' own that are open */

    GHashTable *libraries, *mentioned; /* those that were looked for in the shared headers, and found */
    GString *text;
    unsigned depth;      /* of open conditionals */
    size_t kept_length;  /* the excerpt ends here, */
    unsigned kept_depth; /* with this many to close */
} Writer;

static void set_done(Writer *writer, const char *path)
{
    if (!g_hash_table_contains(writer->done, path))
        g_hash_table_insert(writer->done, (void *)path, GUINT_TO_POINTER(writer->branches + 1));
}

static gboolean is_deeper(G_GNUC_UNUSED void *path, void *level, void *branches)
{
    return GPOINTER_TO_UINT(level) > GPOINTER_TO_UINT(branches);
}

/* The branch may not have been taken. */
static void leave_branch(Writer *writer)
{
    g_hash_table_foreach_remove(writer->done, is_deeper, GUINT_TO_POINTER(writer->branches));
}

/* An installed header may need what an excerpt leaves out, as <GL/glu.h> needs the types of a copied glew.h. So only
 * the standard's and the vendors' are taken, and those of a library that the shared headers mention. */
static bool may_bear(const Writer *writer, const Include *include)
{
    const char *name = include->name, *library = text_capture(name, "\\A(\\w{3,})");
    if (writer->kind == EXCERPT_LIBRARIES || !name || header_vendor(name) ||
        text_matches(name, "\\A(\\w+|(std\\w+|inttypes|limits|float|math|complex|assert|time|sys/types|\\w*intrin|"
                           "(CL|OpenCL|sycl)/.*)\\.h(pp)?)\\z"))
        return true;
    if (!library || !g_hash_table_add(writer->libraries, (void *)library))
        return library && g_hash_table_contains(writer->mentioned, library);
    FOR_EACH (const char, file, writer->reach->files)
        if (g_hash_table_contains(writer->shared.files, file) && source_get(file) &&
            strcasestr(source_get(file)->code, library))
            return g_hash_table_add(writer->mentioned, (void *)library);
    return false;
}

static bool provides(const Writer *writer, const char *path)
{
    FOR_EACH_VALUE (const Declaration, declaration,
                    writer->kind != EXCERPT_DECLARATIONS && writer->wanted->len ? outline_get(path)->declarations
                                                                                : NULL)
        if (strings_contain(writer->wanted, declaration->name))
            return reach_is_complete(search_reach(writer->search, path));
    return false;
}

/* Messages and causes then point to the real file. */
static void write_place(Writer *writer, const char *path, unsigned line)
{
    if (!strpbrk(path, "\"\\\r\n"))
        g_string_append_printf(writer->text, "#line %u \"%s\"\n", line, path);
}

static bool brings_shared(const Writer *writer, const Reach *reach)
{
    FOR_EACH (const char, file, reach->files)
        if (!g_hash_table_contains(writer->done, file) &&
            (writer->shared.goal ? file == writer->shared.goal : g_hash_table_contains(writer->shared.files, file)))
            return true;
    return false;
}

static void write_whole(Writer *writer, const char *path)
{
    const Reach *reach = search_reach(writer->search, path);
    g_string_append_printf(writer->text, strchr(path, '"') ? "#include <%s>\n" : "#include \"%s\"\n", path);
    if (brings_shared(writer, reach)) {
        writer->kept_length = writer->text->len;
        writer->kept_depth = writer->depth;
    }
    set_done(writer, path);
    FOR_EACH (const Include, include, reach->certain)
        set_done(writer, include->path);
}

static void copy_file(Writer *writer, const char *path);

static void copy_once(Writer *writer, const char *path)
{
    unsigned copies = GPOINTER_TO_UINT(g_hash_table_lookup(writer->copies, path));
    if (copies == MOST_COPIES)
        return;
    g_hash_table_insert(writer->copies, (void *)path, GUINT_TO_POINTER(copies + 1));
    set_done(writer, path);
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_MD5, path, -1);
    g_string_append_printf(writer->text, "#ifndef KABICHECK_%1$s\n#define KABICHECK_%1$s\n", sum);
    writer->depth++;
    copy_file(writer, path);
    writer->depth--;
    g_string_append(writer->text, "#endif\n");
}

static void write_include(Writer *writer, const Include *include)
{
    const char *path = include->path, *operand = include->directive->rest;
    /* What is included inside a class or a function means nothing without it. */
    if (g_hash_table_contains(outline_get(include->includer)->nested, GUINT_TO_POINTER(include->directive->line)) ||
        include->candidates || (path && (g_hash_table_contains(writer->done, path) || strpbrk(path, "\r\n"))))
        return;
    if (!path && !may_bear(writer, include))
        return;
    if (!path)
        g_string_append_printf(writer->text, "#if __has_include(%1$s)\n#include %1$s\n#endif\n", operand);
    else if (g_hash_table_contains(writer->shared.files, path) || provides(writer, path))
        write_whole(writer, path);
    else if (writer->depth < DEEPEST)
        copy_once(writer, path);
}

static void write_declarations(Writer *writer, const Source *source, unsigned after, unsigned before)
{
    FOR_EACH_VALUE (const Declaration, declaration,
                    writer->kind == EXCERPT_DECLARATIONS ? outline_get(source->path)->declarations : NULL) {
        if (declaration->line <= after || declaration->last_line >= before ||
            !strings_contain(writer->wanted, declaration->name))
            continue;
        write_place(writer, source->path, MAX(declaration->line, after + 1));
        for (after = declaration->line - 1; after < declaration->last_line;)
            g_string_append_printf(writer->text, "%s\n", source_code_line(source, ++after));
    }
}

/* `outer` is the depth at which its file began. */
static void write_directive(Writer *writer, const Source *source, const Directive *directive, unsigned outer)
{
    const char *name = directive->name;
    /* A shared header may yet include the real file, which its own guard would then hide. */
    bool defines = directive_macro(directive) && !directive_guards(source, directive);
    bool ends = g_str_equal(name, "endif");
    if (defines || directive_packs(directive) || text_matches(directive->rest, "\\A(push|pop)_macro\\b")) {
        write_place(writer, source->path, directive->line);
    } else if (g_str_has_prefix(name, "if")) {
        writer->depth++;
        writer->branches += directive->branch != NULL;
    } else if (writer->depth > outer && (ends || text_matches(name, "\\A(else|elif\\w*)\\z"))) {
        writer->depth -= ends;
        /* An include guard is no branch. */
        if (directive[-1].branch) {
            leave_branch(writer);
            writer->branches -= ends;
        }
    } else {
        return;
    }
    g_string_append_printf(writer->text, "#%s %s\n", name, directive->rest);
}

static void copy_file(Writer *writer, const char *path)
{
    const Source *source = source_get(path);
    const GArray *includes = search_includes(writer->search, path);
    unsigned outer = writer->depth, branches = writer->branches, line = 0, next = 0;

    FOR_EACH_VALUE (const Directive, directive, source ? source->directives : NULL) {
        write_declarations(writer, source, line, directive->line);
        line = directive->line;
        if (next < includes->len && g_array_index(includes, Include, next).directive == directive)
            write_include(writer, &g_array_index(includes, Include, next++));
        else
            write_directive(writer, source, directive, outer);
    }
    if (source)
        write_declarations(writer, source, line, UINT_MAX);
    writer->branches = branches;
    for (; writer->depth > outer; writer->depth--)
        g_string_append(writer->text, "#endif\n");
}

const char *excerpt_write(const Compilation *source, Shared shared, ExcerptKind kind, const GPtrArray *wanted)
{
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) libraries = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) mentioned = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) text = g_string_new("");
    Writer writer = {source->search,
                     shared,
                     kind,
                     wanted,
                     compilation_reach(source),
                     copies,
                     done,
                     .libraries = libraries,
                     .mentioned = mentioned,
                     .text = text};

    set_done(&writer, source->file);
    copy_file(&writer, source->file);
    g_string_truncate(text, writer.kept_length);
    for (unsigned i = 0; i < writer.kept_depth; i++)
        g_string_append(text, "#endif\n");
    if (strstr(text->str, "#line "))
        g_string_append(text, "#line 1 __BASE_FILE__\n");
    return intern(text->str);
}
