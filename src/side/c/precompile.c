/* Most of a scan's time, and of a compile's, goes to system headers. Each of a text's preambles is precompiled on top
 * of the one before it. That costs more than it saves on one scan, so only a library's headers are precompiled at once,
 * and the rest when another text asks for the same. A header that is checked alone waits for its first edit. */
#include "side/c/job.h"

#include "jobs/store.h"
#include "side/c/preamble.h"
#include "side/flags.h"

/* With fewer headers than this, there is nothing to gain. */
enum { FEWEST_HEADERS = 40 };

/* What -include names is in the text, and so in its preamble. What -imacros names is not. */
static bool has_file_before_text(const Side *side)
{
    FOR_EACH (const char, flag, side->flags)
        if (flag_is(flag, FLAG_FILE) && !flag_included_file(flag))
            return true;
    return false;
}

/* The folders around a source would tie the header to that source. The caller frees `last_folders`. */
static Side without_project_folders(const Side *side)
{
    Side copy = *side;
    copy.last_folders = g_ptr_array_new();
    FOR_EACH (const char, folder, side->last_folders)
        if (strings_contain(side->system_folders, folder))
            strings_add(copy.last_folders, folder, NULL);
    return copy;
}

static GArray *all_preambles(const Side *side, const char *text)
{
    GArray *preambles = preambles_of(side, text);
    /* CUDA includes its runtime header unasked. */
    if (side->kind->language == LANGUAGE_CUDA)
        g_array_prepend_vals(preambles, &(Preamble){.text = "", .is_heavy = true}, 1);
    return preambles;
}

static void precompiled_clear(void *precompiled)
{
    g_bytes_unref(((Precompiled *)precompiled)->inventory);
}

static GArray *precompile_each(const Side *general, const GArray *preambles)
{
    GArray *chain = g_array_new(false, false, sizeof(Precompiled));
    g_array_set_clear_func(chain, precompiled_clear);
    FOR_EACH_VALUE (const Preamble, preamble, preambles) {
        const Precompiled *before = chain->len ? &g_array_index(chain, Precompiled, chain->len - 1) : NULL;
        Precompiled next = {.passes_code = preamble->passes_code};
        if (!job_precompile_scan(general, preamble->text, before, &next))
            break;
        if (preamble_hides_name(preamble, next.words)) {
            precompiled_clear(&next);
            break;
        }
        g_array_append_val(chain, next);
    }
    return chain;
}

static bool is_asked_again(const Side *general, const Preamble *preamble, const char *text, bool counts_runs)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    strings_add(parts, "preamble", side_fingerprint(general), preamble->text, NULL);
    return store_was_asked_by_other(store_key(parts), text, counts_runs);
}

GArray *precompile_for_scan(const Side *side, const ScanJob *request)
{
    if (has_file_before_text(side) || (request->wanted && request->wanted->len) || !store_folder())
        return NULL;
    Side general = without_project_folders(side);
    g_autoptr(GPtrArray) folders = general.last_folders;
    g_autoptr(GArray) preambles = all_preambles(side, request->text);
    /* The stand-ins are quick to read. */
    bool is_eager = !request->is_alone && !(side->kind->vendor && side->builtin_headers);
    unsigned count = 0;
    for (unsigned i = 0; i < preambles->len; i++) {
        const Preamble *preamble = &g_array_index(preambles, Preamble, i);
        if ((preamble->is_heavy && is_eager) || is_asked_again(&general, preamble, request->text, !is_eager))
            count = i + 1;
    }
    GArray *chain = precompile_each(&general, g_array_set_size(preambles, count));
    if (chain->len && g_array_index(chain, Precompiled, chain->len - 1).headers < FEWEST_HEADERS)
        g_array_set_size(chain, 0);
    return chain;
}

const char *precompile_for_compiler(const Side *side, const Inventory *inventory, const char *text)
{
    if (!inventory->preambles || !(side->can.scan_precompiled || side->can.gnu_precompiled))
        return NULL;
    Side general = without_project_folders(side);
    g_autoptr(GPtrArray) folders = general.last_folders;
    g_autoptr(GArray) preambles = all_preambles(side, text);
    g_autoptr(GArray) chain =
        precompile_each(&general, g_array_set_size(preambles, MIN(preambles->len, inventory->preambles)));
    if (!chain->len)
        return NULL;
    const Precompiled *last = &g_array_index(chain, Precompiled, chain->len - 1);
    if (side->can.scan_precompiled)
        return last->path;
    g_autoptr(Inventory) read = inventory_from_line(g_bytes_get_data(last->inventory, NULL));
    return job_precompile(&general, read, g_array_index(preambles, Preamble, chain->len - 1).text);
}
