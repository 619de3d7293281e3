/* The three cases in which a default side is skipped. Any other failure stands. */
#include "check/pass.h"

#include "base/path.h"
#include "base/source.h"
#include "side/sdk.h"

#define GPU_WORDS                                                                                                      \
    "\\b(__(global|device|host|constant|shared|managed|forceinline|noinline|align|launch_bounds|grid_constant)__|"     \
    "(thread|block)Idx|(block|grid)Dim|warpSize|dim3|(make_)?u?(char|short|int|long|longlong|float|double|half)[1-4]|" \
    "__half\\w*|__nv_\\w+|__hip\\w+|__(sync|shfl|ldg|popc|clz|ballot|threadfence|fmul|fadd|fma|float|int|uint|sin|"    \
    "cos|exp|log)\\w*|"                                                                                                \
    "atomic[A-Z]\\w+|(cuda|hip|CU|optix)[A-Za-z]\\w+|rsqrtf?|__kernel|__global|__constant|get_global_id)\\b|<<<|"      \
    "(?i:#\\s*error.*(cuda|hip|nvcc|gpu|device))"

static void skip(Pass *pass, const char *reason)
{
    pass->result->status = SIDE_SKIPPED;
    pass->result->reason = intern(reason);
}

static bool may_skip(const Pass *pass, Vendor vendor)
{
    return !pass->side->named && pass->side->kind->vendor == vendor && pass->result->status != SIDE_SKIPPED;
}

static Vendor other_vendor(Vendor vendor)
{
    return vendor == VENDOR_AMD ? VENDOR_NVIDIA : VENDOR_AMD;
}

static void skip_vendor(Check *check, Vendor vendor, const char *why)
{
    FOR_EACH (Pass, pass, check->passes)
        if (may_skip(pass, vendor))
            skip(pass, intern_format("the file is for %s: %s", vendor_language(other_vendor(vendor)), why));
}

static void skip_for_header(Check *check, Vendor vendor, const char *header)
{
    skip_vendor(check, vendor,
                intern_format("it includes %s", g_path_is_absolute(header) ? path_name(header) : header));
}

/* HIP's headers also serve nvcc, if the user says so. */
static bool bridges_vendors(const Pass *pass)
{
    return text_matches(strings_join(pass->side->flags, " "), "-D__HIP_PLATFORM_NV");
}

void skip_by_text(Check *check)
{
    FOR_EACH (Pass, pass, check->passes) {
        const Source *source = pass_is_ok(pass) && !pass->side->named ? source_get(pass->side->file) : NULL;
        const char *headers[VENDOR_NVIDIA + 1] = {0};
        FOR_EACH_VALUE (const Directive, directive, source ? source->directives : NULL) {
            const char *name = text_capture(directive->rest, "^<(.+)>");
            if (name && !directive->branch && g_str_equal(directive->name, "include"))
                headers[header_vendor(name)] = name;
        }
        Vendor vendor = pass->side->kind->vendor;
        if (vendor && headers[other_vendor(vendor)] && !headers[vendor] && !bridges_vendors(pass))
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
    FOR_EACH (Pass, pass, check->passes) {
        Vendor vendor = pass->side->kind->vendor;
        if (!vendor || !pass_is_ok(pass) || bridges_vendors(pass))
            continue;
        const Inventory *inventory = pass->inventory;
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

typedef bool (*PassTest)(const Pass *pass, Vendor vendor);

static bool any_pass(const Check *check, PassTest test, Vendor vendor)
{
    FOR_EACH (const Pass, pass, check->passes)
        if (test(pass, vendor))
            return true;
    return false;
}

static bool was_refused(const Pass *pass)
{
    return pass->result->status == SIDE_FAILED && pass->result->diagnostics;
}

static bool vendor_refused(const Pass *pass, Vendor vendor)
{
    return may_skip(pass, vendor) && (was_refused(pass) || pass->skip_bodies);
}

static bool is_vendors_own(const Pass *pass, Vendor vendor)
{
    return pass->side->kind->vendors_own && pass->side->kind->vendor == vendor;
}

static bool vendors_own_failed(const Pass *pass, Vendor vendor)
{
    return is_vendors_own(pass, vendor) && !pass_is_ok(pass);
}

static bool gpu_compiler_failed(const Pass *pass, G_GNUC_UNUSED Vendor vendor)
{
    return pass->result->family && pass->result->status == SIDE_FAILED;
}

static bool gpu_host_works(const Pass *pass, G_GNUC_UNUSED Vendor vendor)
{
    return pass->result->family && pass->result->role == ROLE_HOST && pass_is_ok(pass);
}

static void skip_clang_for_nvcc(Check *check)
{
    if (!any_pass(check, is_vendors_own, VENDOR_NVIDIA) || any_pass(check, vendors_own_failed, VENDOR_NVIDIA))
        return;
    FOR_EACH (const Pass, failed, check->passes) {
        if (!may_skip(failed, VENDOR_NVIDIA) || !was_refused(failed))
            continue;
        const char *reason =
            intern_format("clang's CUDA mode cannot compile the file, so the nvcc pair carries the check (%s)",
                          text_capture(failed->result->diagnostics, "\\A(.*)"));
        FOR_EACH (Pass, pass, check->passes)
            if (may_skip(pass, VENDOR_NVIDIA) && pass->result->family == failed->result->family)
                skip(pass, reason);
    }
}

static void skip_plain_host(Check *check, Pass *pass)
{
    const char *file = pass->side->file, *errors = pass->result->diagnostics;
    bool gpu_source = path_has_extension(file, "cu|hip|cl");
    if (path_has_extension(file, "cl")) {
        /* The host has no pass of its own in OpenCL, so its failure leaves nothing to compare with. */
        pass->result->advice = "name the host's header as the file to check, and this one with --device-file";
        return;
    }
    if (!any_pass(check, gpu_host_works, VENDOR_NONE) || (!gpu_source && !text_matches(errors, GPU_WORDS)))
        return;
    const char *error = text_capture(errors, "\\A(.*)");
    skip(pass, gpu_source ? "the file is in a GPU language"
                          : intern_format("the file needs a GPU compiler or a vendor's header (%s)", error));
    /* In a project, a host source stands for the headers that it shares. */
    if (!gpu_source && path_is_source(file) && path_relative(file) != check->unit->path)
        file_add_finding(check->file, RULE_PARTLY_CHECKED, NULL,
                         intern_format("not checked against plain C++, as the headers do not compile as this source "
                                       "includes them: %s",
                                       error))
            ->location.file = file;
    if (path_is_source(file))
        return;
    file_add_finding(
        check->file, RULE_PARTLY_CHECKED, NULL,
        intern_format("not checked against plain C++ (%s), where the file does not compile alone: %s; if host sources "
                      "include it, give what they include first with --side-flag %s=-include<FILE>",
                      pass->side->name, error, pass->side->name));
}

void skip_by_failures(Check *check)
{
    FOR_EACH (const Pass, pass, check->passes) {
        Vendor vendor = extension_vendor(pass->side->file);
        if (vendor && any_pass(check, vendor_refused, other_vendor(vendor)))
            skip_vendor(check, other_vendor(vendor),
                        intern_format("it ends in %s, and does not compile as %s", strrchr(pass->side->file, '.'),
                                      vendor_language(other_vendor(vendor))));
    }
    skip_clang_for_nvcc(check);
    if (any_pass(check, gpu_compiler_failed, VENDOR_NONE))
        return;
    FOR_EACH (Pass, pass, check->passes)
        if (!pass->result->family && !pass->side->named && was_refused(pass))
            skip_plain_host(check, pass);
}
