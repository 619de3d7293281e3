/* Most of a scan's time, and of a compile's, goes to the system headers that come first. Two kinds are precompiled:
 * the vendor's, which a project's device sources have in common; and all those of a header that is being edited. The
 * latter cost more than they save on one run, so they wait for the first edit. */
#include "side/c/reading.h"

#include "base/path.h"
#include "jobs/store.h"
#include "side/c/preamble.h"
#include "side/flags.h"
#include "text/source.h"

/* With fewer headers than this, there is nothing to gain. */
enum { FEWEST_HEADERS = 40 };

/* Whether the file has had other content since it first had this preamble. */
static bool was_edited(const Side *side, const char *file, const char *preamble)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    g_ptr_array_add(parts, (void *)source_get(file)->text);
    const char *content = store_key(parts);
    g_ptr_array_set_size(parts, 0);
    strings_add(parts, "first content", side_fingerprint(side), file, preamble, NULL);
    g_autoptr(GBytes) first = store_get(store_key(parts));
    if (!first)
        store_put(store_key(parts), content, strlen(content));
    return first && strcmp(g_bytes_get_data(first, NULL), content) != 0;
}

/* NULL if nothing is to be precompiled. */
static const char *choose_preamble(const Reading *reading, const Side *side)
{
    const View *view = reading->view;
    Preamble preamble = preamble_of(side, reading->includes);
    /* CUDA includes its runtime header unasked. */
    bool implied = side->kind->language == LANGUAGE_CUDA;
    bool reads_sdk = side->kind->vendor && !side->builtin_headers;
    const char *vendors = reads_sdk && (implied || *preamble.vendors) ? preamble.vendors : NULL;
    if (view->text || path_is_source(view->file))
        return vendors;
    bool has_headers = implied || strstr(preamble.whole, "#include");
    if (has_headers && source_get(view->file) && was_edited(side, view->file, preamble.whole))
        return preamble.whole;
    /* Kernels that are compiled at run time are often kept in headers. */
    return reading->in_project ? vendors : NULL;
}

/* What -include names is in the text, and so in its preamble. What -imacros names is not. */
static bool has_file_before_text(const Side *side)
{
    FOR_EACH (const char, flag, side->flags)
        if (flag_is(flag, FLAG_FILE) && !flag_included_file(flag))
            return true;
    return false;
}

/* The folders around a source would tie the header to that source. */
static Side without_project_folders(const Side *side)
{
    Side copy = *side;
    copy.last_folders = g_ptr_array_new();
    FOR_EACH (const char, folder, side->last_folders)
        if (strings_contain(side->system_folders, folder))
            strings_add(copy.last_folders, folder, NULL);
    return copy;
}

Inventory *reading_scan_precompiled(Reading *reading, const Side *side, const ScanJob *job)
{
    if (has_file_before_text(side) || (job->wanted && job->wanted->len) || !store_folder())
        return NULL;
    const char *preamble = choose_preamble(reading, side);
    if (!preamble)
        return NULL;
    Side general = without_project_folders(side);
    g_autoptr(GPtrArray) folders = general.last_folders;
    ScanJob rest = *job;
    g_autoptr(Inventory) first = job_precompile_scan(&general, preamble, &rest.precompiled);
    if (!first || first->errors || first->own->len || first->system->len < FEWEST_HEADERS)
        return NULL;
    g_autoptr(Inventory) inventory = job_scan(side, &rest, NULL);
    /* An error may be the precompiled header's. But libclang has some for much that NVIDIA's compilers accept. */
    bool errors_are_usual = side->kind->vendor == VENDOR_NVIDIA && !side->can.exact_scan;
    if (!inventory || (inventory->errors && (!errors_are_usual || text_matches(inventory->errors, "fatal|redefin"))))
        return NULL;
    inventory->words = intern_format("%s%s", inventory->words, first->words);
    strings_extend(inventory->system, first->system);
    if (side->can.scan_precompiled)
        reading->precompiled = rest.precompiled;
    else if (side->can.gnu_precompiled)
        reading->precompiled = job_precompile(&general, first, preamble);
    return g_steal_pointer(&inventory);
}
