/* A scan that has read a host's function bodies gives their flow too, so that no source is parsed again for it. */
#include "reader/scan/scanner.h"

#include "follow/follow.h"
#include "reader/flow/flow.h"
#include "text/source.h"

static bool calls_a_runtime(const Scanner *scanner)
{
    FOR_EACH (const char, path, scanner->inventory->own)
        if (runtime_is_called_in(path, API_COPIES) || runtime_is_called_in(path, API_KERNELS))
            return true;
    return false;
}

static bool is_device_pass(const Scanner *scanner)
{
    return g_hash_table_contains(scanner->words, intern("#__CUDA_ARCH__")) ||
           g_hash_table_contains(scanner->words, intern("#__HIP_DEVICE_COMPILE__"));
}

/* Nearly every source copies memory, so those copies are followed here, within the one source. Those with a device
 * variable are few, and the planner follows them through the whole program. */
static void list_copies_with_memory(Scanner *scanner)
{
    Inventory *inventory = scanner->inventory;
    g_autoptr(Flow) flow = flow_from_line(inventory->flow, model_share(inventory->model));
    HostSource source = {.file = scanner->options->source, .flow = flow, .errors = inventory->errors};
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_ptr_array_add(sources, &source);
    Followed followed = follow_calls(sources, NULL);
    FOR_EACH (const Fact, fact, followed.facts) {
        const Copy *found = fact->api == API_COPIES ? fact->data : NULL;
        if (!found || found->variable)
            continue;
        Copy copy = *found;
        copy.location = fact->location;
        g_array_append_val(inventory->model->exchange->copies, copy);
    }
    followed_clear(&followed);
}

void scan_host_code(Scanner *scanner)
{
    if (!scanner->inventory->bodies || is_device_pass(scanner) || !calls_a_runtime(scanner))
        return;
    scanner->inventory->flow = scan_flow(scanner);
    list_copies_with_memory(scanner);
}
