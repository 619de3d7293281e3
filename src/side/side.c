#include "side/c/toolchain/toolchain.h"

#include "base/own_clang.h"
#include "jobs/store.h"
#include "side/c/toolchain/bodies.h"
#include "side/c/toolchain/openmp.h"
#include "side/c/toolchain/windows.h"
#include "side/hlsl/provider.h"
#include "side/shader/provider.h"
#include "text/include_path.h"

enum { MOST_PARENTS = 4 };

/* clang-format off */
const SideKind side_kinds[] = {
    {"host",        ROLE_HOST,   LANGUAGE_CXX,    VENDOR_NONE,   NULL,     NULL,     &c_provider, &host_toolchain,   false, false},
    {"host-c",      ROLE_HOST,   LANGUAGE_C,      VENDOR_NONE,   NULL,     NULL,     &c_provider, &host_toolchain,   false, false},
    {"msvc",        ROLE_HOST,   LANGUAGE_CXX,    VENDOR_NONE,   NULL,     "x86_64-pc-windows-msvc", &c_provider, &cross_toolchain, false, false},
    {"aarch64",     ROLE_HOST,   LANGUAGE_CXX,    VENDOR_NONE,   NULL,     "aarch64-linux-gnu",      &c_provider, &cross_toolchain, false, false},
    {"hip-host",    ROLE_HOST,   LANGUAGE_HIP,    VENDOR_AMD,    "hip",    "gfx90a", &c_provider, &hip_toolchain,    false, false},
    {"amdgcn",      ROLE_DEVICE, LANGUAGE_HIP,    VENDOR_AMD,    "hip",    "gfx90a", &c_provider, &hip_toolchain,    false, false},
    {"cuda-host",   ROLE_HOST,   LANGUAGE_CUDA,   VENDOR_NVIDIA, "cuda",   "sm_90",  &c_provider, &cuda_toolchain,   false, false},
    {"nvptx",       ROLE_DEVICE, LANGUAGE_CUDA,   VENDOR_NVIDIA, "cuda",   "sm_90",  &c_provider, &cuda_toolchain,   false, false},
    {"nvcc-host",   ROLE_HOST,   LANGUAGE_CUDA,   VENDOR_NVIDIA, "nvcc",   "sm_90",  &c_provider, &nvcc_toolchain,   true,  false},
    {"nvcc",        ROLE_DEVICE, LANGUAGE_CUDA,   VENDOR_NVIDIA, "nvcc",   "sm_90",  &c_provider, &nvcc_toolchain,   true,  false},
    {"sycl-host",   ROLE_HOST,   LANGUAGE_SYCL,   VENDOR_NONE,   "sycl",   NULL,     &c_provider, &sycl_toolchain,   false, false},
    {"sycl-device", ROLE_DEVICE, LANGUAGE_SYCL,   VENDOR_NONE,   "sycl",   NULL,     &c_provider, &sycl_toolchain,   false, false},
    {"omp-host",    ROLE_HOST,   LANGUAGE_OPENMP, VENDOR_NONE,   "openmp", NULL,     &c_provider, &openmp_toolchain, false, false},
    {"omp-nvptx",   ROLE_DEVICE, LANGUAGE_OPENMP, VENDOR_NONE,   "openmp", "sm_90",  &c_provider, &openmp_toolchain, false, false},
    {"omp-amdgcn",  ROLE_DEVICE, LANGUAGE_OPENMP, VENDOR_NONE,   "openmp", "gfx90a", &c_provider, &openmp_toolchain, false, false},
    {"nvrtc",       ROLE_DEVICE, LANGUAGE_CUDA,   VENDOR_NVIDIA, "nvrtc",  "sm_90",  &c_provider, &nvrtc_toolchain,  false, true},
    {"hiprtc",      ROLE_DEVICE, LANGUAGE_HIP,    VENDOR_AMD,    "hiprtc", "gfx90a", &c_provider, &hiprtc_toolchain, false, true},
    {"opencl",      ROLE_DEVICE, LANGUAGE_OPENCL, VENDOR_NONE,   "opencl", "amdgcn", &c_provider, &opencl_toolchain, false, false},
    {"glsl",        ROLE_DEVICE, LANGUAGE_SHADER, VENDOR_NONE,   "shader", NULL,     &shader_provider, &glsl_toolchain,  false, false},
    {"hlsl",        ROLE_DEVICE, LANGUAGE_SHADER, VENDOR_NONE,   "shader", "d3d",    &hlsl_provider,   &hlsl_toolchain,  false, false},
    {"spirv",       ROLE_DEVICE, LANGUAGE_SHADER, VENDOR_NONE,   "shader", NULL,     &shader_provider, &spirv_toolchain, false, false},
};
/* clang-format on */
const unsigned side_kind_count = G_N_ELEMENTS(side_kinds);

/* host:TRIPLE */
static const SideKind any_host = {
    "host:", ROLE_HOST, LANGUAGE_CXX, .architecture = "", .provider = &c_provider, .toolchain = &cross_toolchain};

/* See side_fit_to_windows(). */
static const SideKind windows_host = {.name = "msvc",
                                      .role = ROLE_HOST,
                                      .language = LANGUAGE_CXX,
                                      .architecture = "x86_64-pc-windows-msvc",
                                      .provider = &c_provider,
                                      .toolchain = &windows_toolchain};

static const SideKind *find_kind(const char *name, GError **error)
{
    if (g_str_has_prefix(name, any_host.name))
        return &any_host;
    const char *base = intern_span(name, strcspn(name, ":@"));
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < side_kind_count; i++) {
        if (g_str_equal(base, side_kinds[i].name))
            return &side_kinds[i];
        strings_add(names, side_kinds[i].name, NULL);
    }
    (void)FAIL(error, "unknown side '%s'%s; --list-sides shows them all", base, text_suggestion(base, names));
    return NULL;
}

const SideKind *side_kind_named(const char *name)
{
    return find_kind(name, NULL);
}

bool side_check_architecture(const Side *side, const char *known, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    text_capture_all(known, "(\\S+)", names);
    const char *processor = intern_span(side->architecture, strcspn(side->architecture, ":"));
    /* The user's own compiler may be newer than this list. */
    return side->program || strings_contain(names, processor) ||
           FAIL(error, "unknown architecture '%s' for %s%s", processor, side->kind->name,
                text_suggestion(processor, names));
}

static Side *side_of_kind(const SideKind *kind)
{
    Side *side = g_new(Side, 1);
    *side = (Side){.kind = kind,
                   .flags = g_ptr_array_new(),
                   .found_folders = g_ptr_array_new(),
                   .arguments = g_ptr_array_new(),
                   .scan_arguments = g_ptr_array_new(),
                   .system_folders = g_ptr_array_new(),
                   .sdk_folders = g_ptr_array_new(),
                   .last_folders = g_ptr_array_new()};
    return side;
}

Side *side_new(const char *name, GError **error)
{
    const SideKind *kind = find_kind(name, error);
    if (!kind)
        return NULL;
    const char *architecture = text_capture(name, "\\A[^:@]*:([^@]*)");
    if (architecture && (!kind->architecture || !text_matches(architecture, "\\A\\w[-+\\w.:]*\\z"))) {
        (void)FAIL(error, "'%s' is no architecture of the side '%s'", architecture,
                   intern_span(name, strcspn(name, ":")));
        return NULL;
    }
    Side *side = side_of_kind(kind);
    side->name = intern(name);
    side->architecture = architecture ? architecture : intern(kind->architecture);
    return side;
}

Side *side_copy(const Side *side)
{
    Side *copy = side_of_kind(side->kind);
    copy->name = side->name;
    copy->architecture = side->architecture;
    copy->program = side->program;
    copy->host_program = side->host_program;
    copy->host_target = side->host_target;
    copy->named = side->named;
    copy->builtin_headers = side->builtin_headers;
    copy->builds_it = side->builds_it;
    copy->built_apart = side->built_apart;
    copy->stands_for_run_time = side->stands_for_run_time;
    copy->reads_c = side->reads_c;
    copy->assumption = side->assumption;
    strings_extend(copy->found_folders, side->found_folders);
    strings_extend(copy->flags, side->flags);
    return copy;
}

void side_free(Side *side)
{
    GPtrArray *lists[] = {side->found_folders,  side->flags,       side->arguments,   side->scan_arguments,
                          side->system_folders, side->sdk_folders, side->last_folders};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_free(side);
}

bool side_kind_fits_source(const SideKind *kind, const char *file)
{
    return kind->toolchain == &cross_toolchain && path_has_extension(file, "cu|hip");
}

void side_fit_to_source(Side *side, const char *file, const GPtrArray *names)
{
    side->reads_c = side->kind->language == LANGUAGE_OPENMP && path_has_extension(file, "c");
    if (!side_kind_fits_source(side->kind, file))
        return;
    Vendor devices = VENDOR_NONE;
    FOR_EACH (const char, name, names)
        if (side_kind_named(name)->role == ROLE_DEVICE)
            devices |= side_kind_named(name)->vendor;
    /* hipcc compiles a .cu file as HIP. */
    Vendor vendor = devices == VENDOR_AMD || devices == VENDOR_NVIDIA ? devices : extension_vendor(file);
    side->host_target = side->architecture;
    side->kind = side_kind_named(vendor == VENDOR_AMD ? "hip-host" : "cuda-host");
    side->architecture = intern(side->kind->architecture);
    side->built_apart = true;
}

GPtrArray *side_kind_architectures(const SideKind *kind, const GPtrArray *architectures)
{
    GPtrArray *own = g_ptr_array_new();
    const char *series = text_capture(kind->architecture, "\\A(sm_|gfx)");
    FOR_EACH (const char, architecture, architectures)
        if (kind->language != LANGUAGE_OPENMP || (series && g_str_has_prefix(architecture, series)))
            strings_add(own, architecture, NULL);
    return own;
}

bool side_answers_to(const Side *side, const char *name)
{
    return g_str_equal(name, side->name) || g_str_equal(name, side->kind->name) ||
           intern(name) == intern_span(side->name, strcspn(side->name, "@"));
}

static bool includes_sycl(const Source *source)
{
    FOR_EACH_VALUE (const Directive, directive, source->directives)
        if (!directive->branch && g_str_equal(directive->name, "include") &&
            text_matches(include_name(directive->rest).name, "\\A(sycl|CL)/sycl\\.hpp\\z"))
            return true;
    return false;
}

/* Whether the test holds for the file, or for one that it is sure to include. A library that only may include
 * sycl.hpp, as GLM does, is no SYCL code. */
static bool is_sure_to_reach(const char *file, bool (*test)(const Source *))
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    strings_add(files, file, NULL);
    FOR_EACH (const char, path, files) {
        const Source *source = source_get(path);
        if (source && test(source))
            return true;
        FOR_EACH_VALUE (const Directive, directive, source ? source->directives : NULL) {
            if (directive->branch || !g_str_equal(directive->name, "include"))
                continue;
            const char *included = include_file(include_name(directive->rest), path_folder(path), NULL);
            if (included)
                strings_add_once(files, included);
        }
    }
    return false;
}

static bool is_for_openmp(const char *file)
{
    const Source *source = source_get(file);
    if (!source || path_has_extension(file, "cu|cuh|hip") || text_matches(source->code, "\\b__global__\\b|<<<"))
        return false;
    return openmp_first_region(source) || is_sure_to_reach(file, openmp_has_device_code);
}

GPtrArray *side_default_names(const char *device_file, bool builtin_headers)
{
    GPtrArray *names = g_ptr_array_new();
    if (path_has_extension(device_file, "cl")) {
        strings_add(names, "host", "opencl", NULL);
    } else if (is_sure_to_reach(device_file, includes_sycl)) {
        strings_add(names, "sycl-host", "sycl-device", NULL);
    } else if (is_for_openmp(device_file)) {
        strings_add(names, "omp-host", "omp-nvptx", "omp-amdgcn", NULL);
    } else {
        strings_add(names, "host", "hip-host", "amdgcn", "cuda-host", "nvptx", NULL);
        if (!builtin_headers && nvcc_find())
            strings_add(names, "nvcc-host", "nvcc", NULL);
    }
    return names;
}

/* Headers often include their siblings by a path from some folder above: <tracer/api.h>. */
static void add_parent_folders(Side *side, const char *file)
{
    g_autoptr(GPtrArray) parents = g_ptr_array_new();
    bool in_repository = false;
    for (const char *folder = path_folder(file); strlen(folder) > 1 && !in_repository; folder = path_folder(folder)) {
        strings_add(parents, folder, NULL);
        in_repository = path_exists(path_join(folder, ".git"));
    }
    if (!in_repository)
        g_ptr_array_set_size(parents, (int)MIN(parents->len, MOST_PARENTS));
    FOR_EACH (const char, folder, side->found_folders)
        strings_add_once(parents, folder);
    g_autoptr(GPtrArray) searched = side_search_folders(side);
    /* Naming a folder again would move it to the end of the search. */
    FOR_EACH (const char, folder, parents)
        if (!strings_contain(searched, folder))
            strings_add(side->last_folders, folder, NULL);
}

void side_fit_to_windows(Side *side, const char *file)
{
    if (side->program || side->host_target)
        return;
    if (side->kind != side_kind_named(windows_host.name)) {
        g_autoptr(Side) trial = side_copy(side);
        add_parent_folders(trial, file);
        if (side->named || side->kind->toolchain != &host_toolchain || !windows_reaches_direct3d(trial, file))
            return;
        side->name = intern(windows_host.name);
        side->architecture = intern(windows_host.architecture);
    }
    side->kind = &windows_host;
    side->reads_c = path_has_extension(file, "c");
}

void side_search_around(Side *side, const char *file)
{
    add_parent_folders(side, file);
    if (side->kind == &windows_host)
        windows_follow_includes(side, file);
    /* An installed header that the user names is checked, and so is the rest of its library. */
    const char *beside = path_folder(file);
    if (path_is_within_any(file, side->system_folders))
        side->installed = strings_contain(side->system_folders, beside) ? file : beside;
}

bool side_locate(Side *side, GError **error)
{
    side->keep = "";
    gpu_mode_take_architecture(side);
    if (!side->kind->toolchain->locate(side, error))
        return false;
    host_library_show_to_clang(side);
    /* clang has an omp.h only where LLVM's OpenMP is installed. */
    if (side->kind->language == LANGUAGE_OPENMP || strings_contain(side->flags, "-fopenmp"))
        strings_add(side->last_folders, path_join(sdk_builtin_folder(), "openmp"), NULL);
    strings_add(side->system_folders, path_real(path_join(own_clang_resources(), "include")), sdk_builtin_folder(),
                "/usr/include", "/usr/lib/gcc", NULL);
    g_autoptr(GPtrArray) last = g_ptr_array_copy(side->last_folders, NULL, NULL);
    FOR_EACH (const char, flag, side->flags) {
        if (flag_is(flag, FLAG_SYSTEM_FOLDER))
            strings_add(side->system_folders, flag_folder(flag), NULL);
        g_ptr_array_remove(side->last_folders, (void *)flag_folder(flag));
    }
    strings_extend(side->system_folders, last);
    return true;
}

bool side_prepare_to_skip_bodies(Side *side, const char *errors)
{
    if (side->can.skips_bodies)
        return true;
    if (side->kind->toolchain->invoke != driver_invoke || !side->compiler->clang_major)
        return false;
    side->failing_bodies = bodies_with_errors(errors);
    return side->failing_bodies != NULL;
}

bool side_invoke(const Side *side, Invocation *call, GError **error)
{
    call->command = (Command){
        .arguments = g_ptr_array_new(), .temporary = call->folder, .may_run_away = side->kind->vendor == VENDOR_NVIDIA};
    call->product = path_join(call->folder, "product");
    return side->kind->toolchain->invoke(side, call, error);
}

static bool is_for_language(const Side *side, const char *flag)
{
    if (flag_is(flag, FLAG_OF_NVCC))
        return side->kind->vendors_own;
    if (!flag_is(flag, FLAG_STANDARD))
        return !flag_is(flag, FLAG_ARCHITECTURE);
    if (text_matches(flag, "(?i)=cl"))
        return side->kind->language == LANGUAGE_OPENCL;
    return strstr(flag, "++") ? side_is_cxx(side) : side->kind->language == LANGUAGE_C || side->reads_c;
}

void side_add_flags(const Side *side, GPtrArray *arguments)
{
    FOR_EACH (const char, flag, side->flags)
        if (is_for_language(side, flag) && !flag_included_file(flag))
            strings_add(arguments, flag, NULL);
}

void side_add_last_folders(const Side *side, GPtrArray *arguments)
{
    FOR_EACH (const char, folder, side->sdk_folders)
        strings_add(arguments, "-isystem", folder, NULL);
    FOR_EACH (const char, folder, side->last_folders)
        strings_add(arguments, "-idirafter", folder, NULL);
}

GPtrArray *side_scan_command(const Side *side)
{
    GPtrArray *command = g_ptr_array_new();
    strings_add(command, own_clang(), intern_format("-resource-dir=%s", own_clang_resources()), "-w", "-Wno-everything",
                NULL);
    strings_extend(command, side->scan_arguments);
    if (side_is_cxx(side))
        strings_add(command, "-fno-access-control", NULL);
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    side_add_flags(side, flags);
    /* Another compiler's own flags mean nothing to libclang, or something else. */
    FOR_EACH (const char, flag, flags) {
        if (side->can.ignores_processor && flag_is(flag, FLAG_PROCESSOR))
            continue;
        if (side->can.exact_scan || flag_is(flag, FLAG_FOR_LIBCLANG))
            strings_add(command, flag, NULL);
    }
    side_add_last_folders(side, command);
    return command;
}

GPtrArray *side_search_folders(const Side *side)
{
    GPtrArray *folders = g_ptr_array_new();
    FOR_EACH (const char, flag, side->flags)
        if (flag_folder(flag))
            strings_add_once(folders, flag_folder(flag));
    g_auto(GStrv) from_environment = g_strsplit(g_getenv("CPATH") ? g_getenv("CPATH") : "", ":", -1);
    for (char **folder = from_environment; *folder; folder++)
        strings_add_once(folders, path_real(**folder ? *folder : "."));
    FOR_EACH (const char, folder, side->system_folders)
        strings_add_once(folders, folder);
    FOR_EACH (const char, folder, side->last_folders)
        strings_add_once(folders, folder);
    return folders;
}

const char *side_fingerprint(const Side *side)
{
    g_autoptr(GPtrArray) parts = side_search_folders(side);
    strings_add(parts, side->kind->name, side->tool, file_stamp(side->tool),
                side->compiler ? side->compiler->stamp : "", compiler_environment(), NULL);
    strings_extend(parts, side->arguments);
    strings_extend(parts, side->flags);
    strings_add(parts, side->failing_bodies, NULL);
    return store_key(parts);
}

const char *side_source_name(const Side *side)
{
    static const char *const names[] = {
        [LANGUAGE_C] = "kabicheck-unit.c",        [LANGUAGE_CXX] = "kabicheck-unit.cpp",
        [LANGUAGE_HIP] = "kabicheck-unit.hip",    [LANGUAGE_CUDA] = "kabicheck-unit.cu",
        [LANGUAGE_OPENCL] = "kabicheck-unit.cl",  [LANGUAGE_SYCL] = "kabicheck-unit.cpp",
        [LANGUAGE_OPENMP] = "kabicheck-unit.cpp",
    };
    return names[side->reads_c ? LANGUAGE_C : side->kind->language];
}
