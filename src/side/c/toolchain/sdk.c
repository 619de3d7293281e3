#include "side/c/toolchain/sdk.h"

#include "base/path.h"
#include "side/c/toolchain/compiler.h"
#include "side/flags.h"
#include "text/source.h"

#include <glob.h>

typedef struct {
    const char *variables[2]; /* the first that is set counts */
    const char *compiler;
    const char *header;
    const char *libraries[2]; /* either is of use without the headers */
    const char *usual[3];
} Places;

static const Places places[] = {
    [VENDOR_AMD] = {{"HIP_PATH", "ROCM_PATH"},
                    "hipcc",
                    "hip/hip_runtime.h",
                    {"libamdhip64.so", "libhiprtc.so"},
                    {"/opt/rocm", "/usr"}},
    [VENDOR_NVIDIA] = {{"CUDA_PATH", "CUDA_HOME"},
                       "nvcc",
                       "cuda_runtime.h",
                       {"libnvrtc.so"},
                       {"/usr/local/cuda", "/opt/cuda", "/usr"}},
};

/* What names an SDK: a folder, or else a compiler. */
typedef struct {
    Vendor vendor;
    const char *folder;
    const char *words; /* the flag, or the compiler's path */
} Lead;

static GMutex lock;
static GArray *leads;
static const Sdk *found[VENDOR_NVIDIA + 1];

/* The first file that fits the pattern under a folder, whose own name is no pattern; or NULL. */
static const char *first_under(const char *folder, const char *names)
{
    g_autofree char *literal = g_regex_replace(pattern("[][*?{}\\\\]"), folder, -1, 0, "\\\\\\0", 0, NULL);
    file_watch(folder);
    file_watch(path_join(folder, "include"));
    glob_t matches = {0};
    const char *path = NULL;
    if (glob(path_join(literal, names), GLOB_BRACE, NULL, &matches) == 0 && path_exists(matches.gl_pathv[0]))
        path = intern(matches.gl_pathv[0]);
    globfree(&matches);
    return path;
}

static const char *library_under(const char *root, const char *name)
{
    const char *library = first_under(root, intern_format("{lib64,lib,lib/*-linux-gnu}/%s*", name));
    return library ? path_real(library) : NULL;
}

static unsigned defined_number(const char *header, const char *macro)
{
    const Source *source = source_get(header);
    const char *digits = text_capture(source ? source->code : NULL, intern_format("^#define %s\\s+(\\d+)", macro));
    return digits ? (unsigned)g_ascii_strtoull(digits, NULL, 10) : 0;
}

static unsigned version_in(Vendor vendor, const char *include)
{
    if (vendor == VENDOR_NVIDIA)
        return defined_number(path_join(include, "cuda_runtime_api.h"), "CUDART_VERSION");
    const char *header = path_join(include, "hip/hip_version.h");
    return defined_number(header, "HIP_VERSION_MAJOR") * 10000000 +
           defined_number(header, "HIP_VERSION_MINOR") * 100000 + defined_number(header, "HIP_VERSION_PATCH");
}

/* NVIDIA's installer and ROCm have the headers in ROOT/include, and conda in ROOT/targets/x86_64-linux/include. Debian
 * and Ubuntu install under /usr, and leave a /usr/lib/cuda that is nearly empty. */
static Sdk sdk_under(Vendor vendor, const char *folder)
{
    const char *root = path_real(folder), *wanted = places[vendor].header;
    const char *names = intern_format("{include,targets/*-linux/include}/%s", wanted);
    const char *prefix = text_capture(root, "\\A(.+)/lib/(?:cuda|nvidia-cuda-toolkit)\\z");
    if (prefix && !first_under(root, names))
        root = prefix;
    const char *header = first_under(root, names);
    Sdk sdk = {.root = root, .compiler = path_find_program(intern_format("%s/bin/%s", root, places[vendor].compiler))};
    /* nvcc looks for its parts beside the name by which it is called. */
    if (sdk.compiler && path_name(path_real(sdk.compiler)) == path_name(sdk.compiler))
        sdk.compiler = path_real(sdk.compiler);
    if (header) {
        sdk.include = path_real(intern_span(header, strlen(header) - strlen(wanted)));
        sdk.version = version_in(vendor, sdk.include);
    }
    return sdk;
}

static Sdk sdk_of_compiler(Vendor vendor, const char *compiler)
{
    Sdk sdk = sdk_under(vendor, path_folder(path_folder(path_real(compiler))));
    if (!sdk.include && vendor == VENDOR_NVIDIA) {
        /* A script or a compiler cache in nvcc's place. nvcc itself knows where it is installed. */
        g_autoptr(GPtrArray) question = g_ptr_array_new();
        strings_add(question, compiler, "--dryrun", "-E", "kabicheck-unit.cu", NULL);
        const char *top = text_capture(program_answer(question, NULL), "^#\\$ TOP=(/.+)$");
        if (top)
            sdk = sdk_under(vendor, top);
        /* conda's PyTorch brings an nvcc that has no headers, and compiles nothing. */
        if (top && !sdk.include)
            return (Sdk){0};
    }
    sdk.compiler = compiler;
    return sdk;
}

/* NULL if none is set. Many images set CUDA_HOME to the usual place, which must not outrank the user's PATH. */
static const char *variable_in_force(Vendor vendor)
{
    const Places *place = &places[vendor];
    if (text_matches(g_getenv(place->variables[0]), "."))
        return place->variables[0];
    const char *second = g_getenv(place->variables[1]);
    bool is_idle = !text_matches(second, ".") || (vendor == VENDOR_NVIDIA && g_str_equal(second, place->usual[0]));
    return is_idle ? NULL : place->variables[1];
}

static const char *variable_name(Vendor vendor)
{
    const char *usual = vendor == VENDOR_AMD ? "ROCM_PATH" : "CUDA_PATH";
    return variable_in_force(vendor) ? variable_in_force(vendor) : usual;
}

static const char *variable_of(Vendor vendor)
{
    return variable_in_force(vendor) ? g_getenv(variable_in_force(vendor)) : NULL;
}

/* No other SDK takes the place of the one that the user's variable names. */
static Sdk sdk_of_variable(Vendor vendor)
{
    const Places *place = &places[vendor];
    const char *value = variable_of(vendor);
    Sdk sdk = sdk_under(vendor, value);
    if (sdk.include)
        return sdk;
    const char *lack =
        intern_format("%s is '%s', which has no include/%s", variable_name(vendor), value, place->header);
    if (!g_file_test(value, G_FILE_TEST_IS_DIR))
        lack = intern_format("%s is '%s', which is no folder", variable_name(vendor), value);
    for (size_t i = 0; i < G_N_ELEMENTS(place->libraries); i++)
        if (place->libraries[i] && library_under(sdk.root, place->libraries[i]))
            return (Sdk){.root = sdk.root, .note = lack};
    return (Sdk){.problem = intern_format("%s; correct it or unset it", lack)};
}

static Sdk search(Vendor vendor)
{
    if (variable_of(vendor))
        return sdk_of_variable(vendor);
    const Places *place = &places[vendor];
    const char *compiler = path_find_program(place->compiler);
    Sdk sdk = compiler ? sdk_of_compiler(vendor, compiler) : (Sdk){0};
    compiler = sdk.compiler;
    for (size_t i = 0; !sdk.include && i < G_N_ELEMENTS(place->usual) && place->usual[i]; i++)
        sdk = sdk_under(vendor, place->usual[i]);
    if (!sdk.include)
        sdk = (Sdk){0};
    if (compiler)
        sdk.compiler = compiler;
    return sdk;
}

static Sdk follow_leads(Vendor vendor)
{
    FOR_EACH_VALUE (const Lead, lead, leads) {
        if (lead->vendor != vendor)
            continue;
        Sdk sdk = lead->folder ? sdk_under(vendor, lead->folder) : sdk_of_compiler(vendor, lead->words);
        if (!sdk.include)
            continue;
        const char *value = variable_of(vendor);
        if (value && sdk_under(vendor, value).include != sdk.include)
            sdk.note = intern_format("%s is '%s', but %s belongs to the SDK in '%s', which is read instead",
                                     variable_name(vendor), value, lead->words, sdk.root);
        return sdk;
    }
    return search(vendor);
}

const Sdk *sdk_find(Vendor vendor)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!found[vendor]) {
        Sdk sdk = follow_leads(vendor);
        found[vendor] = g_memdup2(&sdk, sizeof sdk);
    }
    return found[vendor];
}

/* This runs no program, since the settings are read before any may run. */
static void add_lead(Lead lead)
{
    /* An answer that was given stays valid for whoever holds it. */
    static GPtrArray *replaced;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!leads) {
        leads = g_array_new(false, false, sizeof(Lead));
        replaced = g_ptr_array_new();
    }
    FOR_EACH_VALUE (const Lead, known, leads)
        if (known->words == lead.words)
            return;
    g_array_append_val(leads, lead);
    g_ptr_array_add(replaced, (void *)g_steal_pointer(&found[lead.vendor]));
}

void sdk_follow(const char *compiler, const GPtrArray *flags)
{
    FOR_EACH (const char, flag, flags) {
        const char *cuda = flag_value(flag, "--cuda-path="), *rocm = flag_value(flag, "--rocm-path=");
        if (cuda)
            add_lead((Lead){VENDOR_NVIDIA, cuda, intern(flag)});
        if (rocm)
            add_lead((Lead){VENDOR_AMD, rocm, intern(flag)});
    }
    const char *path = compiler ? path_find_program(compiler) : NULL;
    if (!path)
        return;
    const char *rocm = text_capture(path_real(path), "\\A(.+?)/(?:lib/)?llvm/bin/[^/]+\\z");
    if (strstr(path_name(path), "nvcc"))
        add_lead((Lead){VENDOR_NVIDIA, NULL, path});
    else if (rocm && rocm != intern("/usr"))
        add_lead((Lead){VENDOR_AMD, rocm, path});
    else if (text_matches(path_name(path), "\\A(hipcc|amdclang)"))
        add_lead((Lead){VENDOR_AMD, NULL, path});
}

const char *sdk_release_name(Vendor vendor, unsigned version)
{
    if (!version)
        return vendor_language(vendor);
    if (vendor == VENDOR_AMD)
        return intern_format("HIP %u.%u", version / 10000000, version / 100000 % 100);
    return intern_format("CUDA %u.%u", version / 1000, version / 10 % 100);
}

bool sdk_add_folders(GPtrArray *folders, Vendor vendor, bool builtin)
{
    const char *include = builtin ? NULL : sdk_find(vendor)->include;
    if (!include) {
        strings_add(folders, sdk_stand_in_folder(vendor), NULL);
        return true;
    }
    /* Compilers search /usr/include anyway, and naming it breaks #include_next. */
    if (include != intern("/usr/include"))
        strings_add(folders, include, NULL);
    if (vendor == VENDOR_NVIDIA && path_exists(path_join(include, "cccl")))
        strings_add(folders, path_join(include, "cccl"), NULL);
    return false;
}

const char *sdk_lack(Vendor vendor, const char *part)
{
    const Sdk *sdk = sdk_find(vendor);
    const char *variable = variable_name(vendor);
    if (sdk->problem)
        return sdk->problem;
    if (variable_of(vendor) && sdk->root == path_real(variable_of(vendor)))
        return intern_format("%s was not found: %s is '%s', which has none", part, variable, variable_of(vendor));
    return intern_format("%s was not found; install %s, or set %s", part,
                         vendor == VENDOR_AMD ? "libamdhip64-dev or ROCm" : "the CUDA toolkit", variable);
}

const char *sdk_library(Vendor vendor, const char *name)
{
    const char *root = sdk_find(vendor)->root;
    return root ? library_under(root, name) : NULL;
}
