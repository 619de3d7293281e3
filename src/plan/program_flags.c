#include "plan/program_flags.h"

#include "side/flags.h"

/* "-DN" for "-DN=4" */
static const char *flag_name(const char *flag)
{
    return text_capture(flag, "\\A([^=]*)");
}

/* A source that is built in several ways has one unit. It gets the first value of each flag that all ways have,
 * and the folders of any. */
static void note_definitions(GHashTable *definitions, const char *file, GPtrArray *flags)
{
    GPtrArray *known = g_hash_table_lookup(definitions, file);
    if (!known) {
        g_hash_table_insert(definitions, (void *)file, g_ptr_array_ref(flags));
        return;
    }
    for (unsigned i = known->len; i-- > 0;) {
        bool is_common = flag_folder(known->pdata[i]) != NULL;
        FOR_EACH (const char, flag, flags)
            is_common |= flag_name(flag) == flag_name(known->pdata[i]);
        if (!is_common)
            g_ptr_array_remove_index(known, i);
    }
    FOR_EACH (const char, flag, flags)
        if (flag_folder(flag))
            strings_add_once(known, flag);
}

/* The folders that a host gives its program decide what the source includes. */
static void search_program_folders(const Project *project, const Readable *device, const GPtrArray *flags)
{
    if (!device->compilation || !flags_find(flags, FLAG_FOLDER))
        return;
    Compilation *source = (Compilation *)device->compilation;
    g_autoptr(GPtrArray) all = g_ptr_array_copy((GPtrArray *)flags, NULL, NULL);
    strings_extend(all, source->flags);
    strings_extend(all, source->given);
    source->search = graph_search(project->graph, all, !source->listed);
}

void program_flags_take(GHashTable *definitions, Callees *callees, const GPtrArray *handles)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Handle, handle, handles) {
        const GArray *candidates = callees_find(callees, handle);
        FOR_EACH_VALUE (const Callee, callee, candidates) {
            const Program *program = &callee->program;
            const char *identity = intern_format("%p %p %p", (const void *)callee->device, (const void *)program->text,
                                                 (const void *)program->options);
            if (callee->rank < g_array_index(candidates, Callee, 0).rank ||
                !g_hash_table_add(taken, (void *)identity) || (!callee->device && !strstr(program->text, FILE_START)))
                continue;
            g_autoptr(GPtrArray) versions = program_versions(callee_surroundings(callees, callee), program, NULL, NULL);
            const Version *version = versions->pdata[0];
            g_autoptr(GPtrArray) files = g_ptr_array_copy(version->files, NULL, NULL);
            if (callee->device) {
                strings_add_once(files, callee->device->file);
                search_program_folders(callees->planner->project, callee->device, version->flags);
            }
            FOR_EACH (const char, file, files) {
                g_autoptr(GPtrArray) flags = version_flags_for(version, file);
                note_definitions(definitions, file, flags);
            }
            if (callee->device && callee->device->compilation && callee->device->compilation->is_built_at_run_time &&
                *program->options) {
                g_autoptr(GPtrArray) flags = g_ptr_array_copy(version->flags, NULL, NULL);
                note_definitions(definitions, ANY_RUN_TIME_SOURCE, flags);
            }
        }
    }
}
