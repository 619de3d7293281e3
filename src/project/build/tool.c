#include "project/build/tool.h"

#include "base/path.h"
#include "project/build/database.h"
#include "project/build/script.h"
#include "project/build/words.h"

/* Tools print their error last, but for CMake, whose first is the cause of the rest. */
static const char *complaint_in(const Output *output)
{
    const char *text = text_matches(output->err->str, "\\S") ? output->err->str : output->out->str;
    const char *lines = text_capture(text, "^(CMake Error.*(?:\\n(?!Call Stack|CMake Error|-- ).*){0,8})");
    if (!lines)
        lines = text_capture(text, "^((?:.*\\n){0,5}.*\\S)\\s*\\z");
    if (!lines)
        return "it printed nothing";
    g_autofree char *line = g_regex_replace_literal(pattern("\\s+"), lines, -1, 0, " ", 0, NULL);
    return intern(line);
}

bool dry_run_call(const DryRun *run, const GPtrArray *words, const char *folder, Output *output, GError **error)
{
    g_auto(Command) command = {.arguments = g_ptr_array_new(), .folder = folder};
    /* In a hook these lead to the user's repository, and under make to its jobs. */
    strings_add(command.arguments, "/usr/bin/env", "-uGIT_DIR", "-uGIT_WORK_TREE", "-uGIT_INDEX_FILE", "-uMAKEFLAGS",
                "-uMAKELEVEL", intern_format("PWD=%s", folder), NULL);
    strings_extend(command.arguments, run->variables);
    strings_extend(command.arguments, words);
    if (!process_run(&command, output, error))
        return false;
    return output->status == 0 ||
           FAIL(error, "%s ended with status %d: %s", path_name(words->pdata[0]), output->status, complaint_in(output));
}

bool dry_run_configure(DryRun *run, const GPtrArray *words, GError **error)
{
    g_auto(Output) output = {0};
    g_autoptr(GError) fault = NULL;
    const char *path = path_join(run->build_folder, DATABASE_NAME);
    /* CMake still writes the database if it only misses a library to link, such as the driver's where there is no GPU.
     */
    if (!dry_run_call(run, words, run->folder, &output, &fault) &&
        !(path_exists(path) && strstr(output.err->str, "they are set to NOTFOUND"))) {
        g_propagate_error(error, g_steal_pointer(&fault));
        return false;
    }
    g_autoptr(json_t) entries = path_exists(path) ? database_load(path, error) : json_array();
    return entries && json_array_extend(run->entries, entries) == 0;
}

void dry_run_take_steps(DryRun *run, const GArray *steps)
{
    Listing listing = steps_list_compiles(steps, run->entries);
    run->lists_all = listing == LISTING_WHOLE;
    if (listing == LISTING_HAS_HOLES && !run->incomplete)
        run->incomplete = "a recipe compiles in a way that only a shell can follow";
}

const char *folder_after_options(const GPtrArray *words, const char *folder)
{
    g_autoptr(GPtrArray) changes = g_ptr_array_new();
    text_capture_all(strings_join(words, "\n"), "^(?:-C\\n?|--directory[=\\n])(.+)", changes);
    FOR_EACH (const char, change, changes)
        folder = path_from(folder, change);
    return folder;
}
