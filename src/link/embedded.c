#include "link/embedded.h"

#include "base/path.h"
#include "settings/sides.h"
#include "side/flags.h"
#include "text/source.h"

const char *embedded_text(const Program *program)
{
    const char *text = program->text;
    /* One header may include another. */
    for (unsigned round = 0; round < program->headers->len / 2; round++) {
        for (unsigned i = 0; i + 1 < program->headers->len; i += 2) {
            g_autofree char *name = g_regex_escape_string(program->headers->pdata[i], -1);
            const char *once = intern_format("#ifndef KABICHECK_HEADER_%u\n#define KABICHECK_HEADER_%u\n%s\n#endif", i,
                                             i, (const char *)program->headers->pdata[i + 1]);
            g_autofree char *longer = g_regex_replace_literal(
                pattern(intern_format("^[ \\t]*#[ \\t]*include[ \\t]*[\"<]%s[\">]", name)), text, -1, 0, once, 0, NULL);
            text = intern(longer);
        }
    }
    return intern_format("%s\n", text);
}

Side *embedded_side(const Planner *planner, const Compilation *host, const char *file, const char *name)
{
    Side *side = settings_side(planner->settings, name, file, file);
    if (!host)
        return side;
    FOR_EACH (const char, flag, host->flags)
        if (flag_folder(flag))
            strings_add_once(side->found_folders, flag_folder(flag));
    FOR_EACH (const Include, include, compilation_reach(host)->includes)
        if (include->path)
            strings_add_once(side->found_folders, path_folder(include->path));
    return side;
}

typedef struct {
    const Program *program;
    char **lines;
    unsigned count;
} Relocation;

/* A line of the text is looked for in the host's source, up to its first character that a literal would escape. */
static void relocate(const Relocation *relocation, Location *location)
{
    if (!location->file || !g_str_has_prefix(path_name(location->file), "kabicheck-unit."))
        return;
    Location string = relocation->program->location, own = *location;
    const Source *source = source_get(string.file);
    *location = string;
    if (!source || own.line < 1 || own.line > relocation->count)
        return;
    const char *line = relocation->lines[own.line - 1];
    size_t indent = strspn(line, " \t"), column = MAX(own.column, indent + 1) - 1;
    const char *found = NULL;
    /* Literals with no line ends between them make one long line, of which only the part at the column is searched. */
    size_t starts[] = {indent, MIN(column, strlen(line))}, lengths[] = {strcspn(line + indent, "\"\\\t\r"), 0};
    while (g_ascii_isalnum(line[starts[1] + lengths[1]]) || line[starts[1] + lengths[1]] == '_')
        lengths[1]++;
    lengths[1] += line[starts[1] + lengths[1]] != '\0';
    for (size_t i = 0; i < G_N_ELEMENTS(starts) && !found; i++) {
        found = strstr(source->text + source_offset(source, string.line), intern_span(line + starts[i], lengths[i]));
        if (found && column - starts[i] < lengths[i])
            found += column - starts[i];
    }
    if (!found)
        return;
    location->line = source_line_of(source, (size_t)(found - source->text));
    location->column = (unsigned)((size_t)(found - source->text) - source_offset(source, location->line)) + 1;
}

void embedded_relocate(const Program *program, const FlowScan *scan)
{
    g_auto(GStrv) lines = g_strsplit(scan->text, "\n", -1);
    Relocation relocation = {program, lines, g_strv_length(lines)};
    FOR_EACH (Node, node, scan->flow->nodes)
        relocate(&relocation, &node->location);
    FOR_EACH (Type, type, scan->flow->model->types) {
        relocate(&relocation, &type->location);
        FOR_EACH_VALUE (Member, member, type->members)
            relocate(&relocation, &member->location);
    }
}
