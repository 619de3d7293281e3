/* A header that is being edited spends its time in the system headers that it includes first. Precompiling them
 * costs more than it saves on one run, so it waits for the first edit. */
#include "side/c/reading.h"

#include "base/source.h"
#include "jobs/store.h"
#include "side/flags.h"

/* With fewer headers than this, there is nothing to gain. */
enum { FEWEST_HEADERS = 40 };

/* The file's directives up to its last leading #include <...>, as long as they only include and test. */
static const char *preamble_of(const Reading *reading)
{
    const Source *source = source_get(reading->view->file);
    g_autoptr(GString) text =
        g_string_new(reading->forced_include ? intern_format("#include %s\n", reading->forced_include) : "");
    size_t whole = text->len;
    unsigned line = 1;
    bool in_guard = false;
    FOR_EACH_VALUE (const Directive, directive, source ? source->directives : NULL) {
        for (; line < directive->line; line++)
            if (text_matches(source_code_line(source, line), "\\S"))
                return intern_span(text->str, whole);
        line++;
        bool opens = g_str_has_prefix(directive->name, "if");
        bool guard = (opens && !directive->branch) || (in_guard && g_str_equal(directive->name, "define"));
        in_guard = opens && guard;
        if (guard || (g_str_equal(directive->name, "pragma") && g_str_equal(directive->rest, "once")))
            continue;
        bool includes = g_str_equal(directive->name, "include") && *directive->rest == '<';
        if (!includes && !text_matches(directive->name, "^(if|el|endif)"))
            break;
        g_string_append_printf(text, "#%s %s\n", directive->name, directive->rest);
        if (!directive->branch)
            whole = text->len;
    }
    return intern_span(text->str, whole);
}

/* Whether the file has had other content since it first had this preamble. */
static bool was_edited(const Reading *reading, const char *preamble)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    g_ptr_array_add(parts, (void *)source_get(reading->view->file)->text);
    const char *content = store_key(parts);
    g_ptr_array_set_size(parts, 0);
    strings_add(parts, "first content", side_fingerprint(reading->side), reading->view->file, preamble, NULL);
    g_autoptr(GBytes) first = store_get(store_key(parts));
    if (!first)
        store_put(store_key(parts), content, strlen(content));
    return first && strcmp(g_bytes_get_data(first, NULL), content) != 0;
}

Inventory *reading_scan_precompiled(Reading *reading, const ScanJob *job)
{
    const Side *side = reading->side;
    bool alone = !reading->view->text && !flags_find(side->flags, FLAG_FILE);
    if (!alone || (job->wanted && job->wanted->len) || !source_get(reading->view->file) || !store_folder())
        return NULL;
    const char *preamble = preamble_of(reading);
    /* CUDA includes its runtime header unasked. */
    if ((!strstr(preamble, "#include") && side->kind->language != LANGUAGE_CUDA) || !was_edited(reading, preamble))
        return NULL;
    ScanJob rest = *job;
    g_autoptr(Inventory) first = job_precompile_scan(side, preamble, &rest.precompiled);
    if (!first || first->errors || first->own->len || first->system->len < FEWEST_HEADERS)
        return NULL;
    g_autoptr(Inventory) inventory = job_scan(side, &rest, NULL);
    if (!inventory || inventory->errors)
        return NULL;
    inventory->words = intern_format("%s%s", inventory->words, first->words);
    strings_extend(inventory->system, first->system);
    if (side->can.scan_precompiled)
        reading->precompiled = rest.precompiled;
    else if (side->can.gnu_precompiled)
        reading->precompiled = job_precompile(side, first, preamble);
    return g_steal_pointer(&inventory);
}
