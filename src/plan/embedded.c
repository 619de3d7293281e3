#include "plan/embedded.h"

#include "base/path.h"
#include "settings/sides.h"
#include "side/flags.h"
#include "text/source.h"

Side *embedded_side(const Planner *planner, const Compilation *host, const char *file, const char *name)
{
    Side *side = settings_side(planner->settings, name, file, file);
    strings_add_once(side->found_folders, path_folder(file));
    if (!host)
        return side;
    strings_add_once(side->found_folders, planner->plan->root);
    FOR_EACH (const char, flag, host->flags)
        if (flag_folder(flag))
            strings_add_once(side->found_folders, flag_folder(flag));
    FOR_EACH (const Include, include, compilation_reach(host)->includes)
        if (include->path)
            strings_add_once(side->found_folders, path_folder(include->path));
    return side;
}

typedef struct {
    Location string;
    const GPtrArray *files; /* in which a line may stand, after the string's own */
    char **lines;
    unsigned count;
} Relocation;

/* A line of the text is looked for in a host's file, up to its first character that a literal would escape. Literals
 * with no line ends between them make one long line, of which only the word at the column is searched. */
static bool find_line(const char *line, Location start, bool word_will_do, Location *location)
{
    const Source *source = source_get(start.file);
    size_t indent = strspn(line, " \t"), column = MIN(MAX(location->column, indent + 1) - 1, strlen(line));
    size_t from = word_will_do ? column : indent, length = strcspn(line + indent, "\"\\\t\r");
    if (word_will_do) {
        for (length = 0; g_ascii_isalnum(line[from + length]) || line[from + length] == '_';)
            length++;
        length += line[from + length] != '\0';
    }
    g_autofree char *wanted = g_strndup(line + from, length);
    const char *found = source ? strstr(source->text + source_offset(source, start.line), wanted) : NULL;
    if (!found)
        return false;
    size_t offset = (size_t)(found - source->text) + (column - from < length ? column - from : 0);
    unsigned number = source_line_of(source, offset);
    *location = (Location){start.file, number, .column = (unsigned)(offset - source_offset(source, number)) + 1};
    return true;
}

static void relocate(const Relocation *relocation, Location *location)
{
    if (!location->file || !g_str_has_prefix(path_name(location->file), "kabicheck-unit."))
        return;
    const char *line =
        location->line >= 1 && location->line <= relocation->count ? relocation->lines[location->line - 1] : "";
    if (find_line(line, relocation->string, false, location))
        return;
    FOR_EACH (const char, file, relocation->files)
        if (find_line(line, (Location){.file = file, .line = 1}, false, location))
            return;
    if (!find_line(line, relocation->string, true, location))
        *location = relocation->string;
}

/* Literals that stand side by side are one, even where each is a file of its own. */
GPtrArray *embedded_files(const GPtrArray *flows)
{
    GPtrArray *files = g_ptr_array_new();
    FOR_EACH (const Flow, flow, flows)
        FOR_EACH (const Node, node, flow->nodes)
            if ((node->kind == NODE_TEXT && strchr(node->text, '{')) ||
                (node->kind == NODE_FILE && !tree_is_code(node->location.file)))
                strings_add_once(files, node->location.file);
    return files;
}

void embedded_relocate(Location string, const GPtrArray *files, const FlowScan *scan)
{
    g_auto(GStrv) lines = g_strsplit(scan->text, "\n", -1);
    Relocation relocation = {string, files, lines, g_strv_length(lines)};
    FOR_EACH (Node, node, scan->flow->top->children)
        relocate(&relocation, &node->location);
    FOR_EACH (Type, type, scan->flow->model->types) {
        relocate(&relocation, &type->location);
        FOR_EACH_VALUE (Member, member, type->members)
            relocate(&relocation, &member->location);
    }
}
