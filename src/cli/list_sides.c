#include "cli/tasks.h"

#include "settings/sides.h"

static void describe(GString *out, const Side *side)
{
    SideResult headers = {0};
    side_describe_headers(side, NULL, &headers);
    g_string_append_printf(out, "%s for %s (%s)", side->description, side->target, side->tool);
    if (headers.stand_ins)
        g_string_append_printf(out, ", with stand-in headers for %s", headers.stand_ins);
    if (headers.sdk)
        g_string_append_printf(out, ", with the headers of %s", headers.sdk);
    if (headers.note)
        g_string_append_printf(out, "; %s", headers.note);
    g_string_append_c(out, '\n');
}

void list_sides(GString *out, const Settings *settings)
{
    g_autoptr(GPtrArray) names = g_ptr_array_copy(settings->sides, NULL, NULL);
    g_autoptr(GPtrArray) defaults = side_default_names("", settings->builtin_headers);
    for (unsigned i = 0; !settings->sides->len && i < side_kind_count; i++)
        strings_add(names, side_kinds[i].name, NULL);
    FOR_EACH (const char, name, names) {
        g_autoptr(Side) side = settings_side(settings, name, NULL, NULL);
        g_autoptr(GError) missing = NULL;
        g_string_append_printf(out, "%c %-12s %-7s", strings_contain(defaults, name) ? '*' : ' ', name,
                               side->kind->role == ROLE_HOST ? "host" : "device");
        if (side_locate(side, &missing))
            describe(out, side);
        else
            g_string_append_printf(out, "not available: %s\n", missing->message);
    }
    g_string_append(out,
                    "\n* runs by default. NAME:ARCH picks an architecture, and host:TRIPLE any target of clang.\n");
}
