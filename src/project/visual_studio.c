#include "project/visual_studio.h"

#include "base/path.h"
#include "text/source.h"

static const Source *project_of(const GPtrArray *projects, const char *source)
{
    const char *entry = intern_format("(?i)<ClCompile\\s+Include=\"([^\"]*[/\\\\])?\\Q%s\\E\"", path_name(source));
    const Source *nearest = NULL;
    FOR_EACH (const char, path, projects) {
        const Source *project = source_get(path);
        if (project && (!nearest || files_nearness(path, source) > files_nearness(nearest->path, source)) &&
            strstr(project->text, path_name(source)) && text_matches(project->text, entry))
            nearest = project;
    }
    return nearest;
}

GPtrArray *visual_studio_definitions(const GPtrArray *projects, const char *source)
{
    const Source *project = project_of(projects, source);
    GPtrArray *flags = g_ptr_array_new();
    g_autoptr(GPtrArray) lists = g_ptr_array_new();
    g_autoptr(GPtrArray) definitions = g_ptr_array_new();
    text_capture_all(project ? project->text : "",
                     "(?s)<ClCompile>(?:(?!</ClCompile>).)*?<PreprocessorDefinitions>([^<]*)", lists);
    if (lists->len)
        text_capture_all(lists->pdata[0], "(?:\\A|;)\\s*([A-Za-z_]\\w*(?:=[\\w.-]*)?)\\s*(?=;|\\z)", definitions);
    FOR_EACH (const char, definition, definitions) {
        bool is_in_all = true;
        FOR_EACH (const char, list, lists)
            is_in_all &= text_matches(list, intern_format("\\b%.*s\\b", (int)strcspn(definition, "="), definition));
        if (is_in_all)
            strings_add(flags, intern_format("-D%s", definition), NULL);
    }
    return flags;
}
