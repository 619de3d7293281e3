/* What a report says of the headers that a side read. */
#include "side/c/toolchain/toolchain.h"

static void add_note(SideResult *result, const char *note)
{
    if (note)
        result->note = result->note ? intern_format("%s; %s", result->note, note) : note;
}

static void describe_vendor(const Side *side, Vendor vendor, bool stand_ins, SideResult *result)
{
    const Sdk *sdk = sdk_find(vendor);
    const char *name = stand_ins ? sdk_stand_in_name(side->arguments, vendor) : sdk_release_name(vendor, sdk->version);
    const char **names = stand_ins ? &result->stand_ins : &result->sdk;
    *names = *names ? intern_format("%s and %s", *names, name) : name;
    add_note(result, sdk->problem);
    add_note(result, sdk->note);
}

void side_describe_headers(const Side *side, const GPtrArray *headers, SideResult *result)
{
    result->stand_ins = result->sdk = result->note = NULL;
    add_note(result, side->assumption);
    add_note(result, side->note);
    if (side->kind->family) {
        if (side->kind->vendor && !side->kind->run_time)
            describe_vendor(side, side->kind->vendor, side->builtin_headers, result);
        return;
    }
    /* A plain host that read one vendor's headers says nothing about the other's devices. */
    Vendor stand_ins = VENDOR_NONE;
    FOR_EACH (const char, path, headers) {
        Vendor vendor = header_vendor(path);
        result->vendor |= vendor;
        if (vendor && sdk_is_stand_in(path))
            stand_ins |= vendor;
    }
    for (Vendor vendor = VENDOR_AMD; vendor <= VENDOR_NVIDIA; vendor++)
        if (result->vendor & vendor)
            describe_vendor(side, vendor, stand_ins & vendor, result);
}
