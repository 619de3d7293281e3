/* The macros that a source may have in its build, where no compile command says. */
#include "project/project.h"

#include "base/path.h"

const char *project_build_option(const Project *project, const char *file)
{
    const char *own =
        project->learnt ? NULL : build_files_suggestion(project->tree->build_files, project->macros, file);
    return own ? own : project->build_option;
}

static const char *learning_help(const char *option)
{
    if (!option)
        return "name the build's compile database with -p, or give the macro with -D or -U";
    return intern_format("run `kabicheck %s` once, with the options that you build with; it builds nothing, and later "
                         "runs use what it learnt",
                         option);
}

Guess project_omission_guess(const Project *project)
{
    const char *help = "give the macro as the build does, with -D or -U under 'flags' in " CONFIG_NAME;
    if (project->learnt)
        help = intern_format("run `kabicheck %s` again if the source is new; else %s", project->build_option, help);
    else if (project->build_option)
        help = learning_help(project->build_option);
    return (Guess){.reason = "that is only a guess, as the compile commands lack a source that reads it", .help = help};
}

/* Its reason is NULL if the compile commands settle the macro. */
static Guess guess_for(const Project *project, const Compilation *source, const BuildMacro *macro)
{
    const char *file = path_relative(macro->file);
    if (project->learnt && strings_contain(project->learnt->changed, macro->file))
        return (Guess){.reason = intern_format("that '%s' mentions, which has changed since --build", file),
                       .help = intern_format("run `kabicheck %s` again", project->build_option)};
    if (source && source->is_omitted)
        return project_omission_guess(project);
    if (project->database)
        return (Guess){0};
    return (Guess){.reason = intern_format("that '%s' may define", file),
                   .help = learning_help(project_build_option(project, macro->file))};
}

GArray *project_guesses(const Project *project, const Compilation *source, const char *file)
{
    GArray *guesses = source ? g_array_copy(source->guesses) : g_array_new(false, false, sizeof(Guess));
    const char *build_file = NULL;
    Guess guess = {0};
    FOR_EACH_VALUE (const BuildMacro, macro, project->macros) {
        if (macro->file != build_file)
            guess = build_file_reaches(macro->file, file) ? guess_for(project, source, macro) : (Guess){0};
        build_file = macro->file;
        guess.macro = macro->name;
        if (guess.reason)
            g_array_append_val(guesses, guess);
    }
    return guesses;
}
