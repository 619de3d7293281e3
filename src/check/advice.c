#include "check/advice.h"

#include "base/path.h"
#include "plan/sides.h"

enum { MOST_EARLY_COMPILES = 3 };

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
static const char *learning_advice(const Project *project, const SideResult *side)
{
    if (project->learnt || !project->build_option)
        return NULL;
    return intern_format("`kabicheck %s` takes the flags from your build, without building",
                         project_build_option(project, side->file));
}

static const char *advice_for_missing(const SideResult *side, const Project *project)
{
    const char *header = side->missing_header, *template = template_of(project, header),
               *learn = learning_advice(project, side);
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
    if (learning_advice(project, side) && !project->database)
        return intern_format("%s; %s", learning_advice(project, side), exclusion);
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

static void compile_early(const Planner *planner, const Compilation *source, FileListener listener)
{
    g_autoptr(GPtrArray) names = sides_for_source(planner, source, source->file);
    g_autoptr(GPtrArray) views = g_ptr_array_new_with_free_func((GDestroyNotify)view_free);
    FOR_EACH (const char, name, names)
        g_ptr_array_add(views, view_new(side_for_source(planner, name, source, source->file), source->file, NULL));
    g_autoptr(Unit) unit = planner_new_unit(planner, source->file, "it seems to lack a header");
    unit->in_project = true;
    g_ptr_array_extend(unit->views, views, NULL, NULL);
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    g_ptr_array_add(units, unit);
    g_autoptr(Run) run = check_units(planner->settings, planner->plan, units);
    const FileResult *file = run->files->pdata[0];
    bool lacks_header = false;
    FOR_EACH (const SideResult, side, file->sides)
        lacks_header |= side->status == SIDE_FAILED && side->missing_header;
    if (lacks_header)
        listener.take(file, listener.context);
}

void advise_before_planning(const Settings *settings, Project *project, FileListener listener)
{
    bool checks_all =
        !settings->files->len && !settings->changed && !settings->sharded && !settings->config->files->len;
    if (!listener.take || !checks_all || project->devices->len < 2)
        return;
    Plan plan = {.root = project->tree->root, .borrowed = project->tree->borrowed};
    Planner planner = {.settings = settings, .project = project, .plan = &plan};
    plan.planner = &planner;
    g_autoptr(GPtrArray) tried = g_ptr_array_new();
    FOR_EACH (const Compilation, source, project->devices) {
        const char *header = g_hash_table_lookup(project->incomplete, source->file);
        if (!header || strings_contain(tried, header) || tried->len == MOST_EARLY_COMPILES ||
            !path_has_extension(source->file, "cu|hip|cpp|cc|cxx") || !path_is_within(source->file, path_real(".")))
            continue;
        strings_add(tried, header, NULL);
        compile_early(&planner, source, listener);
    }
}
