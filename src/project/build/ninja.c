/* Ninja lists the commands of its targets with "-t commands". */
#include "project/build/tool.h"

#include "project/build/script.h"

bool ninja_list_commands(DryRun *run, GError **error)
{
    g_autoptr(GPtrArray) call = g_ptr_array_new();
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    const char *before = "";
    FOR_EACH (const char, word, run->words) {
        bool is_target = call->len && *word != '-' && !text_matches(before, "\\A-[Cfjkldw]\\z");
        strings_add(is_target ? targets : call, word, NULL);
        before = word;
    }
    strings_add(call, "-t", "commands", NULL);
    strings_extend(call, targets);
    g_auto(Output) output = {0};
    if (!dry_run_call(run, call, run->folder, &output, error))
        return false;
    const char *folder = folder_after_options(run->words, run->folder);
    g_autoptr(GArray) steps = steps_new();
    g_auto(GStrv) lines = g_strsplit(output.out->str, "\n", -1);
    for (char **line = lines; *line; line++)
        steps_add_line(steps, *line, folder, true);
    dry_run_take_steps(run, steps);
    return true;
}
