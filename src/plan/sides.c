#include "plan/sides.h"

#include "base/hash.h"
#include "model/runtime.h"
#include "project/build/nvcc_command.h"
#include "settings/sides.h"
#include "side/c/toolchain/sdk.h"
#include "side/flags.h"

/* The vendor's own compiler takes neither the stand-ins nor another host. */
static bool needs_clang(const Settings *settings)
{
    return settings->builtin_headers || settings->host_target;
}

GPtrArray *sides_for_file(const Planner *planner, const char *file, const char *device_file)
{
    g_autoptr(GPtrArray) named = settings_named_sides(planner->settings, file);
    return named->len ? g_steal_pointer(&named) : side_default_names(device_file, needs_clang(planner->settings));
}

static bool speaks(const Compilation *source, const SideKind *kind)
{
    return source->languages & LANGUAGE_BIT(kind->language);
}

/* A source is checked with the compiler that builds it. With no database, that is the vendor's own if there is one. */
static bool is_default_for(const Settings *settings, const SideKind *kind, const Compilation *source)
{
    if (kind->run_time || !speaks(source, kind) || (source->is_built_at_run_time && kind->role == ROLE_HOST))
        return false;
    g_autoptr(GPtrArray) installed = side_default_names("", false);
    bool vendors_own = false;
    FOR_EACH (const char, name, installed)
        vendors_own |= side_kind_named(name)->vendors_own && side_kind_named(name)->language == kind->language;
    if (source->listed)
        vendors_own = source->vendors_own && (vendors_own || source->program);
    return kind->vendors_own == (vendors_own && !needs_clang(settings)) ||
           settings_mention_family(settings, kind->family);
}

static bool has_device_for(const GPtrArray *names, const Compilation *source)
{
    FOR_EACH (const char, name, names)
        if (side_kind_named(name)->role == ROLE_DEVICE && speaks(source, side_kind_named(name)))
            return true;
    return false;
}

static void add_named_gpu_sides(const Project *project, const GPtrArray *named, const Compilation *source,
                                GPtrArray *names)
{
    bool suit = has_device_for(named, source);
    if (!suit)
        FOR_EACH (const Compilation, other, project->devices)
            if (has_device_for(named, other))
                return;
    /* If they suit no source at all, the user means the sources to be compiled in another language. */
    FOR_EACH (const char, name, named) {
        const SideKind *kind = side_kind_named(name);
        if ((kind->family && (!suit || speaks(source, kind))) || side_kind_fits_source(kind, source->file))
            strings_add(names, name, NULL);
    }
}

static void add_default_gpu_sides(const Settings *settings, const Compilation *source, GPtrArray *names)
{
    for (const SideKind *kind = side_kinds; kind < side_kinds + side_kind_count; kind++) {
        g_autoptr(GPtrArray) architectures = side_kind_architectures(kind, source->architectures);
        bool is_unbuilt = kind->architecture && source->architectures->len && !architectures->len;
        if (!is_default_for(settings, kind, source) || is_unbuilt)
            continue;
        if (kind->role == ROLE_DEVICE && kind->architecture && architectures->len > 1) {
            FOR_EACH (const char, architecture, architectures)
                strings_add_once(names, intern_format("%s:%s", kind->name, architecture));
        } else {
            strings_add(names, kind->name, NULL);
        }
    }
}

static void add_plain_sides(const GPtrArray *named, const Compilation *source, GPtrArray *names)
{
    FOR_EACH (const char, name, named)
        if (!side_kind_named(name)->family)
            strings_add(names, name, NULL);
    if (named->len)
        return;
    for (const SideKind *kind = side_kinds; kind < side_kinds + side_kind_count; kind++)
        if (!kind->architecture && speaks(source, kind))
            strings_add(names, kind->name, NULL);
}

GPtrArray *sides_for_source(const Planner *planner, const Compilation *source, const char *file)
{
    g_autoptr(GPtrArray) named = settings_named_sides(planner->settings, file);
    GPtrArray *names = g_ptr_array_new();
    if (!compilation_is_for_device(source))
        add_plain_sides(named, source, names);
    else if (named->len)
        add_named_gpu_sides(planner->project, named, source, names);
    else
        add_default_gpu_sides(planner->settings, source, names);
    return names;
}

/* Each side searches that by itself, or has the stand-ins in its place. */
static bool is_the_sdks_folder(const char *folder)
{
    return folder && (folder == sdk_find(VENDOR_NVIDIA)->include || folder == sdk_find(VENDOR_AMD)->include);
}

/* Another compiler than the build's gets only the flags that all understand. */
static void add_build(Side *side, const Compilation *source)
{
    const SideKind *kind = side->kind;
    bool same_language = speaks(source, kind);
    bool same_compiler = same_language && !kind->run_time && kind->vendors_own == source->vendors_own &&
                         (kind->family || !kind->architecture);
    for (unsigned i = 0; i < source->flags->len; i++) {
        const char *flag = source->flags->pdata[i];
        bool portable = flag_is(flag, FLAG_FOR_ANY) ||
                        (same_language && kind->family && !kind->run_time && flag_is(flag, FLAG_FOR_SAME_LANGUAGE));
        const char *value = flag_takes_next_word(flag) ? source->flags->pdata[++i] : NULL;
        if ((same_compiler || portable) && !is_the_sdks_folder(flag_folder(flag)))
            strings_add(side->flags, flag, value, NULL);
    }
    g_autoptr(GPtrArray) architectures = side_kind_architectures(kind, source->architectures);
    if (same_language && kind->family && kind->architecture && architectures->len && !strchr(side->name, ':')) {
        side->architecture = architectures->pdata[0];
        if (kind->role == ROLE_DEVICE)
            side->assumption = source->assumption;
    }
    if (kind->vendors_own)
        strings_extend(side->flags, source->nvcc_flags);
    if (!same_compiler)
        return;
    side->host_program = source->host_program;
    side->builds_it = source->listed && kind->family;
    if (!side->program && !side->host_target)
        side->program = source->program;
}

static bool reaches_word(const Compilation *source, const char *word)
{
    FOR_EACH (const char, file, compilation_reach(source)->files)
        if (source_get(file) && strstr(source_get(file)->code, word))
            return true;
    return false;
}

/* clang reads for nvcc where it stands in, and libclang wherever it scans. Libraries tell the two apart to choose their
 * syntax, so they get nvcc's macros only if the project itself asks for them. */
static void imitate_nvcc(Side *side, const Compilation *source)
{
    const SideKind *kind = side->kind;
    bool is_for_nvcc = source->vendors_own || (!source->listed && (kind->vendors_own || !side->named));
    if (kind->language != LANGUAGE_CUDA || kind->run_time || !is_for_nvcc)
        return;
    if (!kind->vendors_own)
        nvcc_add_environment_flags(side->flags);
    if (!reaches_word(source, "__NVCC__") && !reaches_word(source, "__CUDACC_VER_"))
        return;
    unsigned version = sdk_find(VENDOR_NVIDIA)->version;
    if (!version)
        version = sdk_stand_in_version(VENDOR_NVIDIA);
    strings_add(side->flags, "-D__NVCC__", intern_format("-D__CUDACC_VER_MAJOR__=%u", version / 1000),
                intern_format("-D__CUDACC_VER_MINOR__=%u", version / 10 % 100), NULL);
}

/* CUDA 13 dropped these names, which older code still has. They were always the same functions as the new ones. */
static void restore_old_names(Side *side, const Compilation *source)
{
    enum { CUDA_13 = 13000 };
    if (side->kind->language == LANGUAGE_CUDA && sdk_find(VENDOR_NVIDIA)->version >= CUDA_13 &&
        (reaches_word(source, "cudaThreadSynchronize") || reaches_word(source, "cudaThreadExit")))
        strings_add(side->flags, "-DcudaThreadSynchronize=cudaDeviceSynchronize", "-DcudaThreadExit=cudaDeviceReset",
                    NULL);
}

void side_add_found_folders(Side *side, const Compilation *source)
{
    FOR_EACH (const Include, include, compilation_reach(source)->includes) {
        if (include->option)
            strings_add_once(side->flags, intern_format("%s%s", include->option, include->folder));
        else if (include->folder)
            strings_add_once(side->found_folders, include->folder);
    }
}

Side *side_for_source(const Planner *planner, const char *name, const Compilation *source, const char *file)
{
    Side *side = settings_side(planner->settings, name, file, source->file);
    g_autoptr(GPtrArray) users = side->flags;
    side->flags = g_ptr_array_new();
    add_build(side, source);
    side->stands_for_run_time = source->is_built_at_run_time && side->kind->role == ROLE_DEVICE;
    strings_extend(side->flags, users);
    imitate_nvcc(side, source);
    restore_old_names(side, source);
    side_add_found_folders(side, source);
    return side;
}

uint64_t side_hash(const Side *side, bool all_flags)
{
    const char *const parts[] = {side->name, side->architecture, side->program, side->host_program, side->host_target};
    uint64_t hash = side->builtin_headers + 2 * side->named;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        hash = hash_join(hash, hash_text(parts[i]));
    FOR_EACH (const char, flag, side->flags)
        if (all_flags || flag_may_change_layout(flag))
            hash = hash_join(hash, hash_text(flag));
    if (all_flags)
        hash = hash_join(hash, hash_text(strings_join(side->found_folders, "\n")));
    return hash;
}

bool sides_have_all_flags(const Planner *planner, const Compilation *device)
{
    if (device->languages & LANGUAGE_BIT(LANGUAGE_OPENCL))
        return false;
    if (device->listed) {
        g_autoptr(GPtrArray) naming = programs_naming(planner->programs, device);
        return !naming->len;
    }
    GHashTable *const readers[] = {planner->programs->hosts, planner->programs->devices};
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
        g_autoptr(GPtrArray) files = strings_of_set(readers[i]);
        FOR_EACH (const char, file, files)
            if (runtime_is_called_in(file, API_KERNELS))
                return false;
    }
    return true;
}
