/* The parsers of what users store: baselines and saved reports. */
#include "compare/stale_change.h"
#include "policy/baseline_file.h"
#include "side/saved/saved_report.h"

/* What was read is written, and is then read as the same. */
static void read_baseline(const char *text, size_t size)
{
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(Known));
    if (!baseline_parse(text, size, entries, NULL))
        return;
    g_autoptr(GString) first = baseline_format(entries);
    g_assert_true(baseline_parse(first->str, first->len, g_array_set_size(entries, 0), NULL));
    g_autoptr(GString) second = baseline_format(entries);
    g_assert_true(g_string_equal(first, second));
}

/* Whatever numbers a report holds, they can be compared. */
static void read_report(const char *text, size_t size)
{
    g_autoptr(GPtrArray) snapshots = snapshots_new();
    g_autoptr(Differ) differ = differ_new(NULL);
    if (!saved_report_parse(text, size, "report", snapshots, NULL) || !snapshots->len)
        return;
    FOR_EACH (const Entity, first, ((Snapshot *)snapshots->pdata[0])->model->entities)
        FOR_EACH (const Entity, last, ((Snapshot *)snapshots->pdata[snapshots->len - 1])->model->entities)
            value_change(differ, first, &(Layout){.type = last->type, .align = last->align});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_baseline((const char *)data, size);
    read_report((const char *)data, size);
    return 0;
}
