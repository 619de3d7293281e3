#include "plan/lone_host.h"

#include "base/path.h"
#include "plan/includer.h"
#include "plan/prefix.h"
#include "plan/sides.h"
#include "settings/sides.h"
#include "side/c/harness.h"

static bool has_host(const Unit *unit)
{
    FOR_EACH (const View, view, unit->views)
        if (view->side->kind->role == ROLE_HOST)
            return true;
    return false;
}

bool lone_host_may_serve(const Planner *planner, const Compilation *device)
{
    g_autoptr(GPtrArray) names = sides_for_source(planner, device, device->file);
    bool has_host_pass = false;
    FOR_EACH (const char, name, names)
        has_host_pass |= side_kind_named(name)->role == ROLE_HOST;
    g_autoptr(GPtrArray) named = settings_named_sides(planner->settings, device->file);
    return !has_host_pass || (named->len && !device->listed);
}

LoneHost *lone_host_new(const Planner *planner, const Unit *unit, const Compilation *device)
{
    bool required = !has_host(unit);
    if (!required && (device->listed || !unit->views->len || !unit_view(unit, 0)->side->named))
        return NULL;
    Compilation *source = project_as_host(planner->project, device->file);
    /* The options of an OpenCL program choose its headers for a host too. */
    if (path_has_extension(device->file, "cl"))
        source->search = device->search;
    g_autoptr(GPtrArray) names = sides_for_source(planner, source, unit->file);
    if (!names->len)
        return NULL;
    g_autoptr(GHashTable) headers = g_hash_table_new(NULL, NULL);
    LoneHost *host = g_new(LoneHost, 1);
    *host = (LoneHost){source, side_for_source(planner, names->pdata[0], source, unit->file), required,
                       .headers = g_ptr_array_new()};
    FOR_EACH_VALUE (const Include, include, search_includes(device->search, device->file))
        if (include->path && !path_has_extension(include->path, "cu|cuh|hip|cl") &&
            g_hash_table_add(headers, (void *)include->path))
            strings_add(host->headers, include->path, NULL);
    host->prefix = prefix_write(source, headers);
    return host;
}

void lone_host_free(LoneHost *host)
{
    side_free(host->side);
    g_ptr_array_unref(host->headers);
    g_free(host);
}

void lone_host_try(LoneHost *host, const Selection *selection)
{
    const char *file = host->source->file;
    /* What an OpenCL kernel defines before a header is no host's. */
    if (!path_has_extension(file, "cl")) {
        if (host->required && !text_errors(host->side, file, NULL, selection))
            return;
        host->text = host->prefix;
        if (host->text && host->headers->len && !text_errors(host->side, file, host->text, selection))
            return;
    }
    host->text = intern("");
    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    FOR_EACH (const char, header, host->headers) {
        strings_add(taken, header, NULL);
        const char *text = harness_includes(taken, NULL);
        if (text && !text_errors(host->side, file, text, selection))
            host->text = text;
        else
            g_ptr_array_remove(taken, (void *)header);
    }
}
