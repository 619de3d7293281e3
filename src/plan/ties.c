/* Ties a host source to a device source whose kernel it names. */
#include "plan/calls.h"

#include "project/kernels.h"
#include "text/outline.h"

/* The names of the types and constants in the files that one source reaches and the other does not. */
static GHashTable *own_names(const Compilation *source, const Compilation *other)
{
    GHashTable *names = g_hash_table_new(NULL, NULL);
    FOR_EACH (const char, file, compilation_reach(source)->files) {
        if (reach_has(compilation_reach(other), file))
            continue;
        FOR_EACH_VALUE (const Declaration, declaration, outline_get(file)->declarations)
            if (!declaration->is_function)
                g_hash_table_add(names, (void *)declaration->name);
    }
    return names;
}

static bool declare_one_name(const Compilation *host, const Compilation *device)
{
    g_autoptr(GHashTable) hosts = own_names(host, device);
    g_autoptr(GHashTable) devices = own_names(device, host);
    bool is_opencl = device->languages == LANGUAGE_BIT(LANGUAGE_OPENCL);
    g_autoptr(GPtrArray) names = is_opencl ? kernel_struct_names(device) : strings_of_set(devices);
    FOR_EACH (const char, name, names)
        if (g_hash_table_contains(hosts, name) && g_hash_table_contains(devices, name))
            return true;
    return false;
}

bool calls_tie(const Planner *planner, const Compilation *host, const Compilation *device)
{
    if (!source_marks_launch(host->file) && !declare_one_name(host, device))
        return false;
    /* Samples often give their kernels one name. */
    FOR_EACH (const Compilation, rival, planner->project->devices)
        if (sources_nearness(host, rival) > sources_nearness(host, device) &&
            (source_names_kernel(host->file, rival->file) || declare_one_name(host, rival)))
            return false;
    return true;
}
