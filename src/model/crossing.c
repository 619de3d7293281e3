#include "model/crossing.h"

#include "model/result.h"

const char *const crossing_kind_names[] = {
    [CROSSING_TYPE] = "type",         [CROSSING_KERNEL] = "kernel",
    [CROSSING_VARIABLE] = "variable", [CROSSING_LAUNCH] = "launch",
    [CROSSING_ARGUMENT] = "argument", [CROSSING_BUFFER] = "buffer",
    [CROSSING_COPY] = "copy",         [CROSSING_DECLARATION] = "declaration",
    [CROSSING_BLOCK] = "block",       [CROSSING_VERTEX_INPUT] = "vertex-input",
    [CROSSING_SOURCE] = "source",
};

const char *const crossing_status_names[] = {
    [CROSSING_NOT_FOLLOWED] = "not-followed",
    [CROSSING_UNCHECKED] = "unchecked",
    [CROSSING_MATCH] = "match",
    [CROSSING_MISMATCH] = "mismatch",
};

const char *crossing_key(const Crossing *crossing)
{
    const Location *at = &crossing->location;
    return intern_format("%d %p:%u:%u %p %p %p %p", crossing->kind, (const void *)at->file, at->line, at->column,
                         (const void *)crossing->kernel, (const void *)crossing->variable, (const void *)crossing->type,
                         (const void *)crossing->symbol);
}

const char *crossing_describe(const Crossing *crossing)
{
    static const struct {
        const char *named, *unnamed;
    } words[] = {
        [CROSSING_TYPE] = {"the type", "a type"},
        [CROSSING_KERNEL] = {"the kernel", "a kernel"},
        [CROSSING_VARIABLE] = {"the device variable", "a device variable"},
        [CROSSING_LAUNCH] = {"the launch of", "a launch"},
        [CROSSING_ARGUMENT] = {"an argument of", "an argument"},
        [CROSSING_BUFFER] = {"a buffer of", "a buffer"},
        [CROSSING_COPY] = {"the copy of", "a copy"},
        [CROSSING_DECLARATION] = {"the declaration of", "a declaration"},
        [CROSSING_BLOCK] = {"the block", "a block"},
        [CROSSING_VERTEX_INPUT] = {"the vertex input", "a vertex input"},
        [CROSSING_SOURCE] = {"what crosses in", "what crosses here"},
    };
    bool is_in_shader = crossing->kind == CROSSING_BLOCK || crossing->kind == CROSSING_VERTEX_INPUT;
    if (is_in_shader && crossing->variable && crossing->kernel)
        return intern_format("%s '%s' of '%s'", words[crossing->kind].named, crossing->variable, crossing->kernel);
    const char *name = crossing->kernel ? crossing->kernel : crossing->variable;
    if (!name)
        name = crossing->type;
    return name ? intern_format("%s '%s'", words[crossing->kind].named, name) : words[crossing->kind].unnamed;
}

void file_add_crossing(FileResult *file, Crossing crossing)
{
    g_array_append_val(file->crossings, crossing);
}

void finding_concerns(Finding *finding, const Crossing *crossing)
{
    strings_add_once(finding->crossings, crossing_key(crossing));
}

Finding *file_add_gap(FileResult *file, Crossing crossing, Rule rule, const char *help)
{
    crossing.reason = intern(crossing.reason);
    file_add_crossing(file, crossing);
    Finding *finding = file_add_finding(
        file, rule, NULL, intern_format("%s was not checked: %s", crossing_describe(&crossing), crossing.reason));
    finding->location = crossing.location;
    finding->name = crossing.kernel ? crossing.kernel : crossing.type;
    finding->member = crossing.variable;
    finding->topic = crossing.reason;
    finding->help = intern(help);
    finding_concerns(finding, &crossing);
    return finding;
}
