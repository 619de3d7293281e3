/* The parsers of what a build says: a dry run's lines, FindCUDA's scripts, build files, and the macros in a header. */
#include "base/path.h"
#include "base/scratch.h"
#include "project/build/command.h"
#include "project/build/find_cuda.h"
#include "project/build/script.h"
#include "project/build_files.h"
#include "project/dependence.h"

#include <stdlib.h>
#include <unistd.h>

/* Every folder counts as a checkout, so that no program is asked. */
static void read_commands(const char *text)
{
    g_autoptr(GArray) steps = steps_new();
    g_autoptr(json_t) entries = json_array();
    g_autoptr(GPtrArray) checkouts = g_ptr_array_new();
    strings_add(checkouts, "/", NULL);
    steps_add_line(steps, text, "/nonexistent", false);
    steps_list_compiles(steps, entries);
    FOR_EACH_VALUE (const Step, step, steps) {
        g_auto(PlainCommand) command = {0};
        command_translate(&command, step->words, step->folder, &(Trust){.checkouts = checkouts}, NULL);
    }
}

/* A file is read once in a run, so each input needs a new name. */
static void trace_macro(const char *text)
{
    static const char *folder;
    static unsigned count;
    if (!folder) {
        folder = scratch_folder(NULL);
        (void)atexit(scratch_remove);
    }
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    strings_add(files, scratch_write(folder, intern_format("%u.h", count++), text, NULL), NULL);
    g_autoptr(Dependence) dependence = dependence_new();
    dependence_add_macro(dependence, "M", false);
    dependence_trace(dependence, files);
    FOR_EACH (const char, file, files)
        unlink(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(GArray) macros = g_array_new(false, false, sizeof(BuildMacro));
    /* Patterns of many stars would search the whole disk. */
    if (!strpbrk(text, "*?"))
        read_commands(text);
    json_decref(find_cuda_entry(text, "Release", "/build/app.dir"));
    build_file_macros("Makefile", text, macros);
    build_file_macros("CMakeLists.txt", text, macros);
    trace_macro(text);
    return 0;
}
