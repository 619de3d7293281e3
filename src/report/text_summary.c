#include "report/text_summary.h"

#include "report/text_crossings.h"

#include "model/block_counts.h"

/* The rest of a sentence that starts with the side's name, or NULL. */
static const char *remark_on(const SideResult *side, unsigned which)
{
    bool ok = side->status == SIDE_OK;
    switch (which) {
    case 0:
        return side->status == SIDE_SKIPPED ? intern_format("skipped: %s", side->reason) : NULL;
    case 1:
        if (!ok || !side->stand_ins)
            return NULL;
        return intern_format("read kabicheck's stand-ins for the vendor's headers, which model %s", side->stand_ins);
    case 2:
        return ok && side->body_error ? intern_format("compiled without function bodies (%s)", side->body_error) : NULL;
    case 3:
        return side->device.name ? intern_format("probed on %s (%s, driver %s)", side->device.name,
                                                 side->device.architecture, side->device.driver)
                                 : NULL;
    default:
        return side->not_probed ? intern_format("not probed: %s", side->not_probed) : NULL;
    }
}

enum { REMARK_KINDS = 5 };

typedef struct {
    const char *example;
    GPtrArray *sides, *files;
} Remark;

static void remark_free(void *data)
{
    Remark *remark = data;
    g_ptr_array_unref(remark->sides);
    g_ptr_array_unref(remark->files);
    g_free(remark);
}

static void write_remarks(Writer *writer, const Run *run, unsigned which)
{
    g_autoptr(GPtrArray) remarks = g_ptr_array_new_with_free_func(remark_free);
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    FOR_EACH (const FileResult, file, run->files) {
        FOR_EACH (const SideResult, side, file->sides) {
            const char *text = remark_on(side, which);
            if (!text)
                continue;
            /* What stands in brackets is an example, and differs from file to file. */
            const char *key = side->device.name ? text : intern_span(text, strcspn(text, "("));
            Remark *remark = g_hash_table_lookup(known, key);
            if (!remark) {
                remark = g_new(Remark, 1);
                *remark = (Remark){text, g_ptr_array_new(), g_ptr_array_new()};
                g_hash_table_insert(known, (void *)key, remark);
                g_ptr_array_add(remarks, remark);
            }
            strings_add_once(remark->sides, side->name);
            strings_add_once(remark->files, file->path);
        }
    }
    FOR_EACH (const Remark, remark, remarks) {
        const char *where = run->files->len == 1 ? ""
                            : remark->files->len == 1
                                ? intern_format("in '%s', ", (const char *)remark->files->pdata[0])
                                : intern_format("in %u files, ", remark->files->len);
        write_headline(writer, (Location){0}, "note",
                       intern_format("%s%s %s", where, strings_join(remark->sides, ", "), remark->example), NULL);
    }
}

void write_side_notes(Writer *writer, const Run *run)
{
    for (unsigned which = 0; which < REMARK_KINDS; which++)
        write_remarks(writer, run, which);
    g_autoptr(GPtrArray) notes = g_ptr_array_new();
    FOR_EACH (const FileResult, file, run->files)
        FOR_EACH (const SideResult, side, file->sides)
            if (side->status == SIDE_OK && side->note)
                strings_add_once(notes, side->note);
    strings_extend(notes, run->notes);
    FOR_EACH (const char, note, notes)
        write_headline(writer, (Location){0}, "note", note, NULL);
}

static void add_count(GPtrArray *parts, unsigned count, const char *one, const char *many)
{
    if (count)
        strings_add(parts, intern_format("%u %s", count, count == 1 ? one : many), NULL);
}

static const char *outcome(const Summary *summary, BlockCounts blocks, unsigned arguments, unsigned causes)
{
    static const char *const nouns[] = {"type", "kernel", "device variable"};
    const unsigned totals[] = {summary->types, summary->kernels, summary->globals};
    g_autoptr(GPtrArray) differing = g_ptr_array_new();
    g_autoptr(GPtrArray) matching = g_ptr_array_new();
    unsigned differ = 0, match = summary->launches + arguments;
    for (size_t i = 0; i < G_N_ELEMENTS(nouns); i++) {
        differ += summary->differing[i];
        match += summary->matching[i];
        if (summary->differing[i])
            strings_add(differing,
                        intern_format("%u of %u %s%s", summary->differing[i], totals[i], nouns[i], plural(totals[i])),
                        NULL);
        add_count(matching, summary->matching[i], nouns[i], intern_format("%ss", nouns[i]));
    }
    differ += blocks.differing;
    match += blocks.paired;
    if (blocks.differing)
        strings_add(differing,
                    intern_format("%u of %u shader block%s", blocks.differing, blocks.paired, plural(blocks.paired)),
                    NULL);
    add_count(matching, blocks.paired, "shader block", "shader blocks");
    if (differ)
        return intern_format("%s differ%s%s", strings_join(differing, " and "), differ == 1 ? "s" : "",
                             causes ? intern_format(", from %u cause%s", causes, plural(causes)) : "");
    add_count(matching, summary->launches, "launch", "launches");
    add_count(matching, arguments, "set argument", "set arguments");
    if (summary->errors)
        return intern_format("%u error%s", summary->errors, plural(summary->errors));
    return match            ? intern_format("%s match%s", strings_join(matching, ", "), match == 1 ? "es" : "")
           : summary->files ? "nothing was compared"
                            : "nothing to check";
}

void write_summary(Writer *writer, const Run *run, unsigned causes)
{
    Summary summary = run_summarize(run);
    g_autoptr(GPtrArray) sides = g_ptr_array_new();
    g_autoptr(GPtrArray) failed = g_ptr_array_new();
    FOR_EACH (const FileResult, file, run->files)
        FOR_EACH (const SideResult, side, file->sides)
            if (side->status != SIDE_SKIPPED)
                strings_add_once(side->status == SIDE_OK ? sides : failed, side->name);
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    BlockCounts blocks = run_count_blocks(run);
    strings_add(parts, outcome(&summary, blocks, count_matching_arguments(run), causes), NULL);
    add_count(parts, summary.unchecked, "unchecked", "unchecked");
    add_count(parts, summary.warnings, "warning", "warnings");
    add_count(parts, run->suppressed, "finding suppressed", "findings suppressed");
    add_count(parts, summary.one_sided, "type on one side only", "types on one side only");
    add_count(parts, summary.lone_kernels, "kernel with no host pass or launch", "kernels with no host pass or launch");
    add_count(parts, summary.unpaired_launches, "launch not paired with a kernel", "launches not paired with a kernel");
    add_count(parts, blocks.unpaired, "shader block not paired with a struct",
              "shader blocks not paired with a struct");
    g_autoptr(GPtrArray) scope = g_ptr_array_new();
    add_count(scope, summary.files > 1 || run->other_files ? summary.files : 0, "file", "files");
    add_count(scope, sides->len, "side", "sides");
    add_count(scope, failed->len, "side failed", "sides failed");
    add_count(scope, run->other_files, "other file is not GPU code", "other files are not GPU code");
    write_text(writer, summary.verdict == VERDICT_MATCH ? PAINT_GOOD : PAINT_ERROR, "%s%s",
               summary.verdict == VERDICT_ERROR ? "the check is incomplete: " : "", strings_join(parts, "; "));
    write_text(writer, PAINT_NONE, "%s\n", scope->len ? intern_format(" (%s)", strings_join(scope, ", ")) : "");
}
