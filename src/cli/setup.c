#include "cli/setup.h"

#include "base/path.h"
#include "cli/sides.h"
#include "side/flags.h"

static const SideKind *kind_of(const char *name)
{
    g_autoptr(Side) side = side_new(name, NULL);
    return side->kind;
}

GPtrArray *setup_named_sides(const Setup *setup, const char *file)
{
    GPtrArray *names = sides_named();
    g_autoptr(GPtrArray) all = names->len ? NULL : config_settings_for(setup->config, file, NULL);
    FOR_EACH (const Settings, settings, all) {
        if (settings->sides->len)
            g_ptr_array_set_size(names, 0);
        strings_extend(names, settings->sides);
    }
    return names;
}

/* The vendor's own compiler takes neither the stand-ins nor another host. */
static bool needs_clang(const Setup *setup)
{
    g_autoptr(Side) any = sides_make(setup->plan, side_kinds[0].name);
    return any->builtin_headers || any->host_target || setup->config->builtin_headers || setup->config->host_target;
}

GPtrArray *setup_file_sides(const Setup *setup, const char *file, const char *device_file)
{
    g_autoptr(GPtrArray) named = setup_named_sides(setup, file);
    return named->len ? g_steal_pointer(&named) : side_default_names(device_file, needs_clang(setup));
}

/* A source is checked with the compiler that builds it. With no database, that is the vendor's own if there is one. */
static bool is_default_for(const Setup *setup, const SideKind *kind, const Compilation *source)
{
    if (kind->run_time || !(source->languages & LANGUAGE_BIT(kind->language)))
        return false;
    g_autoptr(GPtrArray) installed = side_default_names("", false);
    bool vendors_own = false;
    FOR_EACH (const char, name, installed)
        vendors_own |= kind_of(name)->vendors_own && kind_of(name)->language == kind->language;
    if (source->listed)
        vendors_own = source->vendors_own && (vendors_own || source->program);
    return kind->vendors_own == (vendors_own && !needs_clang(setup)) || sides_mention(kind->family);
}

static bool has_device_for(const GPtrArray *names, const Compilation *source)
{
    FOR_EACH (const char, name, names)
        if (kind_of(name)->role == ROLE_DEVICE && (source->languages & LANGUAGE_BIT(kind_of(name)->language)))
            return true;
    return false;
}

/* If they suit no source, the user means the sources to be compiled in another language. */
static GPtrArray *named_gpu_sides(const Setup *setup, const GPtrArray *named, const Compilation *source)
{
    GPtrArray *names = g_ptr_array_new();
    bool suit = has_device_for(named, source), suit_others = false;
    FOR_EACH (const Compilation, other, setup->project->devices)
        suit_others |= has_device_for(named, other);
    FOR_EACH (const char, name, named)
        if (kind_of(name)->family && (suit ? source->languages & LANGUAGE_BIT(kind_of(name)->language) : !suit_others))
            strings_add(names, name, NULL);
    return names;
}

GPtrArray *setup_gpu_sides(const Setup *setup, const Compilation *source, const char *file)
{
    g_autoptr(GPtrArray) named = setup_named_sides(setup, file);
    if (named->len)
        return named_gpu_sides(setup, named, source);
    GPtrArray *names = g_ptr_array_new();
    for (const SideKind *kind = side_kinds; kind < side_kinds + side_kind_count; kind++) {
        if (!is_default_for(setup, kind, source))
            continue;
        bool several = kind->role == ROLE_DEVICE && kind->architecture && source->architectures->len > 1;
        FOR_EACH (const char, architecture, several ? source->architectures : NULL)
            strings_add_once(names, intern_format("%s:%s", kind->name, architecture));
        strings_add(names, several ? NULL : kind->name, NULL);
    }
    return names;
}

GPtrArray *setup_plain_sides(const Setup *setup, const Compilation *source, const char *file)
{
    g_autoptr(GPtrArray) named = setup_named_sides(setup, file);
    GPtrArray *names = g_ptr_array_new();
    FOR_EACH (const char, name, named)
        strings_add(names, kind_of(name)->family ? NULL : name, NULL);
    for (const SideKind *kind = side_kinds; !named->len && kind < side_kinds + side_kind_count; kind++)
        if (!kind->architecture && (source->languages & LANGUAGE_BIT(kind->language)))
            strings_add(names, kind->name, NULL);
    return names;
}

/* Another compiler than the build's gets only the flags that all understand. */
static void add_build(Side *side, const Compilation *source, GPtrArray *flags)
{
    const SideKind *kind = side->kind;
    bool same_language = source->languages & LANGUAGE_BIT(kind->language);
    bool same_compiler = same_language && !kind->run_time && kind->vendors_own == source->vendors_own &&
                         (kind->family || !kind->architecture);
    for (unsigned i = 0; i < source->flags->len; i++) {
        const char *flag = source->flags->pdata[i];
        bool portable = text_matches(flag, "\\A-([IDU]|i|std=)") || (same_language && kind->family && !kind->run_time &&
                                                                     text_matches(flag, "\\A-[mf](?!gpu|cuda)"));
        const char *value = flag_takes_next_word(flag) ? source->flags->pdata[++i] : NULL;
        strings_add(flags, same_compiler || portable ? flag : NULL, value, NULL);
    }
    if (same_language && kind->family && kind->architecture && source->architectures->len && !strchr(side->name, ':'))
        side->architecture = source->architectures->pdata[0];
    if (!same_compiler)
        return;
    strings_extend(flags, source->nvcc_flags);
    side->host_program = source->host_program;
    if (!side->program && !side->host_target)
        side->program = source->program;
}

static void add_found_folders(Side *side, const Compilation *source)
{
    FOR_EACH (const Include, include, source->search ? compilation_reach(source)->includes : NULL) {
        if (include->option)
            strings_add_once(side->flags, intern_format("%s%s", include->option, include->folder));
        else if (include->folder)
            strings_add_once(side->found_folders, include->folder);
    }
}

Side *setup_side(const Setup *setup, const char *name, const char *file, const char *own, const Compilation *source)
{
    Side *side = sides_make(setup->plan, name);
    g_autoptr(GPtrArray) users = g_steal_pointer(&side->flags);
    g_autoptr(GPtrArray) named = setup_named_sides(setup, file);
    g_autoptr(GPtrArray) all = config_settings_for(setup->config, file, own);
    side->flags = g_ptr_array_new();
    side->file = own;
    side->named = named->len > 0;
    side->builtin_headers |= setup->config->builtin_headers;
    side->host_target = side->host_target ? side->host_target : setup->config->host_target;
    if (source)
        add_build(side, source, side->flags);
    FOR_EACH (const Settings, settings, all)
        FOR_EACH_VALUE (const SideFlags, flags, settings->flags)
            strings_extend(side->flags, side_flags_apply(flags, side) ? flags->flags : NULL);
    strings_extend(side->flags, users);
    if (source)
        add_found_folders(side, source);
    return side;
}

void setup_add_flags(const Compilation *source, GPtrArray *flags, void *context)
{
    const Setup *setup = context;
    g_autoptr(GPtrArray) names = setup_named_sides(setup, source->file);
    for (unsigned i = 0; i < side_kind_count; i++)
        strings_add_once(names, side_kinds[i].name);
    FOR_EACH (const char, name, names) {
        if (!(source->languages & LANGUAGE_BIT(kind_of(name)->language)))
            continue;
        g_autoptr(Side) side = setup_side(setup, name, source->file, source->file, NULL);
        FOR_EACH (const char, flag, side->flags)
            strings_add_once(flags, flag);
    }
}
