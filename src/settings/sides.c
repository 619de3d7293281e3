#include "settings/sides.h"

#include "settings/side_groups.h"
#include "side/c/toolchain/architectures.h"
#include "side/c/toolchain/sdk.h"
#include "side/flags.h"

static GPtrArray *all_named_sides(const Settings *settings, const char *file)
{
    GPtrArray *names = g_ptr_array_copy(settings->sides, NULL, NULL);
    if (names->len)
        return names;
    g_autoptr(GPtrArray) all = config_settings_for(settings->config, file, NULL);
    FOR_EACH (const PathSettings, given, all) {
        if (given->sides->len)
            g_ptr_array_set_size(names, 0);
        strings_extend(names, given->sides);
    }
    return names;
}

GPtrArray *settings_named_sides(const Settings *settings, const char *file)
{
    GPtrArray *names = all_named_sides(settings, file);
    for (unsigned i = names->len; i-- > 0;)
        if (side_kind_named(names->pdata[i])->language == LANGUAGE_SHADER)
            g_ptr_array_remove_index(names, i);
    return names;
}

bool settings_want_side(const Settings *settings, const char *file, const char *name)
{
    g_autoptr(GPtrArray) names = all_named_sides(settings, file);
    return !names->len || strings_contain(names, name);
}

static void add_configured(const Settings *settings, Side *side, const char *file, const char *own)
{
    g_autoptr(GPtrArray) named = settings_named_sides(settings, file);
    g_autoptr(GPtrArray) all = config_settings_for(settings->config, file, own);
    side->named = named->len > 0;
    FOR_EACH (const PathSettings, given, all)
        FOR_EACH_VALUE (const SideFlags, flags, given->flags)
            if (!flags->sides || sides_include(flags->sides, side))
                strings_extend(side->flags, flags->flags);
}

/* Where the user names architectures, they are the list that all passes see. */
static void share_architectures(Side *side, const GPtrArray *named)
{
    g_autoptr(GPtrArray) architectures = g_ptr_array_new();
    FOR_EACH (const char, name, named) {
        g_autoptr(Side) other = side_new(name, NULL);
        if (other->kind->language == LANGUAGE_CUDA && !other->kind->run_time &&
            (strchr(name, ':') || (other->kind->role == ROLE_DEVICE && text_matches(strings_join(named, " "), ":sm_"))))
            strings_add(architectures, other->architecture, NULL);
    }
    if (side->kind->language == LANGUAGE_CUDA && !side->kind->run_time)
        strings_add(side->flags, architecture_list_flag(architectures), NULL);
}

Side *settings_side(const Settings *settings, const char *name, const char *file, const char *own)
{
    Side *side = side_new(name, NULL);
    side->builtin_headers = settings->builtin_headers;
    side->host_target = settings->host_target;
    if (file)
        add_configured(settings, side, file, own);
    g_autoptr(GPtrArray) flags = side_options_for(settings->side_flags, side);
    g_autoptr(GPtrArray) programs = side_options_for(settings->side_compilers, side);
    if (programs->len)
        side->program = programs->pdata[programs->len - 1];
    strings_extend(side->flags, settings->flags);
    flags_add(side->flags, flags, ".", NULL);
    if (file) {
        g_autoptr(GPtrArray) named = settings_named_sides(settings, file);
        side_fit_to_source(side, own, named);
        share_architectures(side, named);
    }
    return side;
}

void settings_choose_sdks(const Settings *settings)
{
    g_autoptr(GPtrArray) flags = g_ptr_array_copy(settings->flags, NULL, NULL);
    FOR_EACH_VALUE (const SideOption, option, settings->side_flags)
        strings_add(flags, option->value, NULL);
    sdk_follow(NULL, flags);
    FOR_EACH_VALUE (const SideOption, option, settings->side_compilers)
        sdk_follow(option->value, NULL);
}

bool settings_mention_family(const Settings *settings, const char *family)
{
    const GArray *const lists[] = {settings->side_flags, settings->side_compilers};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        FOR_EACH_VALUE (const SideOption, option, lists[i]) {
            g_autoptr(Side) side = sides_named(option->side, NULL);
            if (side && intern(side->kind->family) == intern(family))
                return true;
        }
    return false;
}
