/* The cases in which a default side is skipped. Any other failure stands. */
#include "side/c/reading.h"

#include "base/path.h"
#include "side/c/toolchain/sdk.h"
#include "side/c/vendor_names.h"
#include "text/source.h"

#define GPU_WORDS                                                                                                      \
    "\\b(__(global|device|host|constant|shared|managed|forceinline|noinline|align|launch_bounds|grid_constant)__|"     \
    "(thread|block)Idx|(block|grid)Dim|warpSize|dim3|(make_)?u?(char|short|int|long|longlong|float|double|half)[1-4]|" \
    "__half\\w*|__nv_\\w+|__hip\\w+|__(sync|shfl|ldg|popc|clz|ballot|threadfence|fmul|fadd|fma|float|int|uint|sin|"    \
    "cos|exp|log)\\w*|"                                                                                                \
    "rsqrtf?|__kernel|__global|__constant|get_global_id)\\b|<<<|"                                                      \
    "(?i:#\\s*error.*(cuda|hip|nvcc|gpu|device))"

typedef struct {
    const char *why;
    const char *example; /* a compiler's error, or NULL */
    bool is_plain;       /* it needs no note */
} SkipReason;

static void skip(Reading *reading, SkipReason reason)
{
    SideResult *result = reading->result;
    result->status = SIDE_SKIPPED;
    result->reason = reason.example ? intern_format("%s (%s)", reason.why, reason.example) : intern(reason.why);
    result->skip_topic = intern(reason.why);
    result->skip_is_plain = reason.is_plain;
}

static const char *first_error(const Reading *reading)
{
    return text_capture(reading->result->diagnostics, "\\A(.*)");
}

static bool may_skip(const Reading *reading, Vendor vendor)
{
    const Side *side = reading->side;
    return !side->named && !side->builds_it && side->kind->vendor == vendor && reading->result->status != SIDE_SKIPPED;
}

static Vendor other_vendor(Vendor vendor)
{
    return vendor == VENDOR_AMD ? VENDOR_NVIDIA : VENDOR_AMD;
}

static void skip_vendor(Check *check, Vendor vendor, SkipReason reason)
{
    FOR_EACH (Reading, reading, check->readings)
        if (may_skip(reading, vendor))
            skip(reading, reason);
}

typedef bool (*ReadingTest)(const Reading *reading, Vendor vendor);

static bool any_reading(const Check *check, ReadingTest test, Vendor vendor)
{
    FOR_EACH (const Reading, reading, check->readings)
        if (test(reading, vendor))
            return true;
    return false;
}

static bool is_of_vendor(const Reading *reading, Vendor vendor)
{
    return reading->side->kind->vendor == vendor && reading->result->status != SIDE_SKIPPED;
}

static void skip_for_header(Check *check, Vendor vendor, const char *header)
{
    /* With no side left, the compiler's own error says more. */
    if (!any_reading(check, is_of_vendor, other_vendor(vendor)))
        return;
    const char *why = intern_format("the file is for %s: it includes %s", vendor_language(other_vendor(vendor)),
                                    g_path_is_absolute(header) ? path_name(header) : header);
    skip_vendor(check, vendor, (SkipReason){why, .is_plain = true});
}

/* HIP's headers also serve nvcc, if the user says so. */
static bool bridges_vendors(const Reading *reading)
{
    return text_matches(strings_join(reading->side->flags, " "), "-D__HIP_PLATFORM_NV");
}

void skip_by_text(Check *check)
{
    FOR_EACH (Reading, reading, check->readings) {
        const Source *source = reading_is_ok(reading) && !reading->side->named ? source_get(reading->view->file) : NULL;
        if (!source)
            continue;
        const char *headers[VENDOR_NVIDIA + 1] = {0};
        FOR_EACH_VALUE (const Directive, directive, source->directives) {
            const char *name = text_capture(directive->rest, "^<(.+)>");
            if (name && !directive->branch && g_str_equal(directive->name, "include"))
                headers[header_vendor(name)] = name;
        }
        Vendor vendor = reading->side->kind->vendor;
        if (vendor && headers[other_vendor(vendor)] && !headers[vendor] && !bridges_vendors(reading))
            skip_for_header(check, vendor, headers[other_vendor(vendor)]);
    }
}

static const char *header_of(const GPtrArray *headers, Vendor vendor)
{
    FOR_EACH (const char, header, headers)
        if (header_vendor(header) == vendor)
            return header;
    return NULL;
}

void skip_by_scans(Check *check)
{
    FOR_EACH (Reading, reading, check->readings) {
        Vendor vendor = reading->side->kind->vendor;
        if (!vendor || !reading_is_ok(reading) || bridges_vendors(reading))
            continue;
        const Inventory *inventory = reading->inventory;
        const char *header = header_of(inventory->missing, other_vendor(vendor));
        if (!header && (inventory->errors || !header_of(inventory->system, vendor)))
            header = header_of(inventory->system, other_vendor(vendor));
        /* Thrust is NVIDIA's, unless AMD's port is installed. */
        if (!header && vendor == VENDOR_AMD)
            header = text_capture(strings_join(inventory->missing, "\n"), "^(thrust/.*)");
        if (header)
            skip_for_header(check, vendor, header);
    }
}

static bool was_refused(const Reading *reading)
{
    return reading->result->status == SIDE_FAILED && reading->result->diagnostics;
}

static bool vendor_refused(const Reading *reading, Vendor vendor)
{
    return may_skip(reading, vendor) && (was_refused(reading) || reading->result->body_error);
}

static bool is_vendors_own(const Reading *reading, Vendor vendor)
{
    return reading->side->kind->vendors_own && reading->side->kind->vendor == vendor;
}

static bool vendors_own_failed(const Reading *reading, Vendor vendor)
{
    return is_vendors_own(reading, vendor) && !reading_is_ok(reading);
}

static bool gpu_compiler_failed(const Reading *reading, G_GNUC_UNUSED Vendor vendor)
{
    return reading->result->family && reading->result->status == SIDE_FAILED;
}

static bool gpu_host_works(const Reading *reading, G_GNUC_UNUSED Vendor vendor)
{
    return reading->result->family && reading->result->role == ROLE_HOST && reading_is_ok(reading);
}

static void skip_clang_for_nvcc(Check *check)
{
    if (!any_reading(check, is_vendors_own, VENDOR_NVIDIA) || any_reading(check, vendors_own_failed, VENDOR_NVIDIA))
        return;
    FOR_EACH (const Reading, failed, check->readings) {
        if (!may_skip(failed, VENDOR_NVIDIA) || !was_refused(failed))
            continue;
        SkipReason reason = {"clang's CUDA mode cannot compile the file, so the nvcc pair carries the check",
                             .example = first_error(failed)};
        FOR_EACH (Reading, reading, check->readings)
            if (may_skip(reading, VENDOR_NVIDIA) && reading->result->family == failed->result->family)
                skip(reading, reason);
    }
}

/* Stand-ins lack much, so they give way to the vendor's compiler on its real headers. */
static void skip_stand_ins_for_nvcc(Check *check)
{
    if (!any_reading(check, is_vendors_own, VENDOR_NVIDIA) || any_reading(check, vendors_own_failed, VENDOR_NVIDIA))
        return;
    FOR_EACH (Reading, reading, check->readings)
        if (may_skip(reading, VENDOR_NVIDIA) && reading->side->sdk_refusal)
            skip(reading, (SkipReason){.why = intern_format("the nvcc pair carries the check, as %s",
                                                            reading->side->sdk_refusal)});
}

static bool is_clangs_pass(const Reading *reading, Vendor vendor)
{
    const SideKind *kind = reading->side->kind;
    return kind->vendor == vendor && !kind->vendors_own && !kind->run_time;
}

static bool clangs_pass_failed(const Reading *reading, Vendor vendor)
{
    return is_clangs_pass(reading, vendor) && !reading_is_ok(reading);
}

static bool vendors_own_failure_stands(const Reading *reading, Vendor vendor)
{
    return vendors_own_failed(reading, vendor) && (reading->side->named || !reading->refused_bodies_only);
}

/* A header for run-time compilers leaves __device__ off its functions, which nvcc then takes for the host's. */
static void skip_nvcc_for_clang(Check *check)
{
    if (!any_reading(check, is_clangs_pass, VENDOR_NVIDIA) || any_reading(check, clangs_pass_failed, VENDOR_NVIDIA) ||
        any_reading(check, vendors_own_failure_stands, VENDOR_NVIDIA))
        return;
    FOR_EACH (const Reading, failed, check->readings) {
        if (!is_vendors_own(failed, VENDOR_NVIDIA) || !was_refused(failed))
            continue;
        SkipReason reason = {"nvcc refuses the body of a function, so clang's CUDA pair carries the check",
                             .example = first_error(failed)};
        FOR_EACH (Reading, reading, check->readings)
            if (is_vendors_own(reading, VENDOR_NVIDIA))
                skip(reading, reason);
    }
}

static bool are_about_gpu_words(const Check *check, const char *errors)
{
    if (text_matches(errors, GPU_WORDS))
        return true;
    FOR_EACH (const Reading, reading, check->readings)
        if (gpu_host_works(reading, VENDOR_NONE) && reading_knows_vendors_word(reading, errors))
            return true;
    return false;
}

static void skip_plain_host(Check *check, Reading *reading)
{
    const char *file = reading->view->file, *errors = reading->result->diagnostics;
    bool gpu_source = path_has_extension(file, "cu|hip|cl");
    if (path_has_extension(file, "cl")) {
        /* The host has no pass of its own in OpenCL, so its failure leaves nothing to compare with. */
        reading->result->advice = "name the host's header as the file to check, and this one with --device-file";
        return;
    }
    if (!any_reading(check, gpu_host_works, VENDOR_NONE) || (!gpu_source && !are_about_gpu_words(check, errors)))
        return;
    if (gpu_source) {
        skip(reading, (SkipReason){"the file is in a GPU language", .is_plain = true});
        return;
    }
    const char *error = first_error(reading), *side = reading->side->name;
    Finding *warning = NULL;
    if (!path_is_source(file)) {
        warning = file_add_finding(
            check->file, RULE_PARTLY_CHECKED, NULL,
            intern_format("not checked against plain C++ (%s), where the file does not compile alone: %s; if host "
                          "sources include it, give what they include first with --side-flag %s=-include<FILE>",
                          side, error, side));
        /* No source shows that plain C++ reads a header that is named alone, so that side was only our guess. */
        if (!check->unit->in_project)
            warning->severity = SEVERITY_WARNING;
    } else if (path_relative(file) != check->unit->path) {
        /* In a project, a host source stands for the headers that it shares. */
        warning = file_add_finding(check->file, RULE_PARTLY_CHECKED, NULL,
                                   intern_format("not checked against plain C++, as the headers do not compile as this "
                                                 "source includes them: %s",
                                                 error));
        warning->location.file = file;
    }
    if (warning)
        warning->topic = intern("plain C++");
    skip(reading, (SkipReason){"the file needs a GPU compiler or a vendor's header", error, .is_plain = warning});
}

static bool vendor_works(const Reading *reading, Vendor vendor)
{
    return reading->side->kind->vendor == vendor && reading->result->role == ROLE_DEVICE && reading_is_ok(reading) &&
           !reading->result->body_error;
}

/* A source that may be either vendor's is checked as each that compiles it. A header is, if it fails for the other
 * vendor's names: any other error may lie in a branch that is meant for this one. */
static void skip_wrong_vendor(Check *check)
{
    FOR_EACH (const Reading, failed, check->readings) {
        Vendor vendor = failed->side->kind->vendor, other = other_vendor(vendor);
        if (!vendor || !may_skip(failed, vendor) || !was_refused(failed) || !any_reading(check, vendor_works, other) ||
            any_reading(check, vendor_works, vendor))
            continue;
        const char *names = other == VENDOR_AMD ? "\\b(_*hip|HIP_|__builtin_amdgcn|roc[a-z])\\w*"
                                                : "\\b(cuda[A-Z_]|cu[A-Z]|CU[a-z_]|_*nv_)\\w*";
        const char *message = text_capture(first_error(failed), "error\\b(.*)");
        if (path_is_source(failed->view->file) || text_matches(message, names))
            skip_vendor(check, vendor,
                        (SkipReason){.why = intern_format("the file compiles as %s, and not as %s",
                                                          vendor_language(other), vendor_language(vendor)),
                                     .example = first_error(failed)});
    }
}

void skip_by_failures(Check *check)
{
    FOR_EACH (const Reading, reading, check->readings) {
        Vendor vendor = extension_vendor(reading->view->file);
        if (!vendor || !any_reading(check, is_of_vendor, vendor) ||
            !any_reading(check, vendor_refused, other_vendor(vendor)))
            continue;
        const char *why =
            intern_format("the file is for %s: it ends in %s, and does not compile as %s", vendor_language(vendor),
                          strrchr(reading->view->file, '.'), vendor_language(other_vendor(vendor)));
        skip_vendor(check, other_vendor(vendor), (SkipReason){.why = why});
    }
    skip_wrong_vendor(check);
    skip_stand_ins_for_nvcc(check);
    skip_clang_for_nvcc(check);
    skip_nvcc_for_clang(check);
    if (any_reading(check, gpu_compiler_failed, VENDOR_NONE))
        return;
    FOR_EACH (Reading, reading, check->readings)
        if (!reading->result->family && !reading->side->named && was_refused(reading))
            skip_plain_host(check, reading);
}
