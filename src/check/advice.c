#include "check/advice.h"

#include "base/path.h"

static const char *template_of(const Project *project, const char *header)
{
    const char *start = intern_format("%s.", path_name(header));
    FOR_EACH (const char, template, project->tree->templates)
        if (g_str_has_prefix(path_name(template), start))
            return template;
    return NULL;
}

/* The condition under which one of the side's files includes the header, or NULL. */
static const char *guard_of(const SideResult *side)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    text_capture_all(side->diagnostics, "\\A(.+?)[:(]\\d", files);
    FOR_EACH_VALUE (const Directive, directive, source_directives(files->len ? path_real(files->pdata[0]) : NULL))
        if (directive->branch && directive_includes(directive) && strstr(directive->rest, side->missing_header))
            return source_code_line(source_get(path_real(files->pdata[0])), directive->branch->first->line);
    return NULL;
}

/* NULL if the project's flags are known already, or no tool is. */
static const char *learning_advice(const Project *project)
{
    if (project->learnt || !project->build_option)
        return NULL;
    return intern_format("`kabicheck %s` takes the flags from your build, without building", project->build_option);
}

static const char *advice_for_missing(const SideResult *side, const Project *project)
{
    const char *header = side->missing_header, *template = template_of(project, header),
               *learn = learning_advice(project);
    if (template)
        return intern_format("configuring the build makes '%s' from '%s'; %s", header, path_relative(template),
                             learn && !project->database ? learn : "do that, and name its compile database with -p");
    const char *guard = guard_of(side);
    const char *where = guard ? intern_format("it is included under '%s'; ", guard) : "";
    if (text_matches(header, "\\A(torch|ATen|c10)/|\\APython\\.h\\z"))
        return "activate the Python environment that has PyTorch, built for the GPU, and Python's headers";
    if (project->database)
        return intern_format(
            "%sinstall the library that has '%s', or build once if the build generates it; or give its "
            "folder in " CONFIG_NAME ", as 'flags: [-IFOLDER]'",
            where, header);
    return intern_format("%sgive the folder that holds '%s' in " CONFIG_NAME ", as 'flags: [-IFOLDER]', or %s", where,
                         header,
                         learn ? intern_format("let kabicheck find it: %s", learn) : "the build's flags with -p");
}

static const char *advice_for(const SideResult *side, const Unit *unit, const Project *project)
{
    FOR_EACH_VALUE (const Ambiguity, ambiguity, unit->ambiguities)
        if (ambiguity->name == side->missing_header)
            return ambiguity->advice;
    if (side->missing_header)
        return advice_for_missing(side, project);
    if (side->advice || !side->diagnostics)
        return side->advice;
    const char *exclusion = intern_format("if '%s' is not built here, put 'exclude: [/%s]' in " CONFIG_NAME,
                                          path_relative(side->file), tree_relative(project->tree->root, side->file));
    if (learning_advice(project) && !project->database)
        return intern_format("%s; %s", learning_advice(project), exclusion);
    return intern_format("if the build defines or includes something first, say so in " CONFIG_NAME
                         ", as 'side-flags: {%s: [-DNAME, -include FILE]}'; %s",
                         side->family ? "gpu" : "cpu", exclusion);
}

/* A folder that was found for one header may hold a candidate for another, which a compiler then takes. */
static bool was_guessed(const Ambiguity *ambiguity, const SideResult *side)
{
    return ambiguity->source == side->file && !ambiguity->reached &&
           strings_contain(side->sources, ambiguity->includer) && strings_contain(side->sources, ambiguity->candidate);
}

void advise_in_project(FileResult *file, const Unit *unit, const Project *project)
{
    FOR_EACH (SideResult, side, file->sides) {
        if (side->status == SIDE_FAILED)
            side->advice = advice_for(side, unit, project);
        FOR_EACH_VALUE (const Ambiguity, ambiguity, unit->ambiguities)
            if (was_guessed(ambiguity, side))
                file->error = ambiguity->advice;
    }
}
