#include "report/text_summary.h"

#include "report/text_crossings.h"

#include "model/block_counts.h"

enum { MOST_SIDES = 8 }; /* that the summary names */

/* The rest of a sentence that starts with a side's name. */
typedef struct {
    const char *text;  /* NULL if there is nothing to say */
    const char *topic; /* the same for texts that differ only in their example; NULL if it has none */
} Words;

static Words of_skipping(const SideResult *side)
{
    if (side->status != SIDE_SKIPPED)
        return (Words){0};
    return (Words){intern_format("skipped: %s", side->reason), side->skip_topic};
}

static Words of_stand_ins(const SideResult *side)
{
    if (side->status != SIDE_OK || !side->stand_ins)
        return (Words){0};
    return (Words){
        .text = intern_format("read kabicheck's stand-ins for the vendor's headers, which model %s", side->stand_ins)};
}

static Words of_bodies(const SideResult *side)
{
    if (side->status != SIDE_OK || !side->body_error)
        return (Words){0};
    return (Words){intern_format("compiled without function bodies (%s)", side->body_error), intern("bodies")};
}

static Words of_probe(const SideResult *side)
{
    if (side->device.name)
        return (Words){.text = intern_format("probed on %s (%s, driver %s)", side->device.name,
                                             side->device.architecture, side->device.driver)};
    return (Words){.text = side->not_probed ? intern_format("not probed: %s", side->not_probed) : NULL};
}

typedef struct {
    const char *text;
    GPtrArray *sides, *files;
} Remark;

static void remark_free(void *data)
{
    Remark *remark = data;
    g_ptr_array_unref(remark->sides);
    g_ptr_array_unref(remark->files);
    g_free(remark);
}

static const char *remark_sentence(const Remark *remark, const Run *run)
{
    const char *sentence = intern_format("%s %s", strings_join(remark->sides, ", "), remark->text);
    if (run->files->len == 1)
        return sentence;
    if (remark->files->len == 1)
        return intern_format("in '%s', %s", (const char *)remark->files->pdata[0], sentence);
    return intern_format("in %u files, %s", remark->files->len, sentence);
}

static void write_remarks(Writer *writer, const Run *run, Words (*words_on)(const SideResult *), bool all)
{
    g_autoptr(GPtrArray) remarks = g_ptr_array_new_with_free_func(remark_free);
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    FOR_EACH (const FileResult, file, run->files) {
        FOR_EACH (const SideResult, side, file->sides) {
            Words words = words_on(side);
            if (!words.text || (side->skip_is_plain && !all))
                continue;
            const char *key = words.topic ? words.topic : words.text;
            Remark *remark = g_hash_table_lookup(known, key);
            if (!remark) {
                remark = g_new(Remark, 1);
                *remark = (Remark){words.text, g_ptr_array_new(), g_ptr_array_new()};
                g_hash_table_insert(known, (void *)key, remark);
                g_ptr_array_add(remarks, remark);
            }
            strings_add_once(remark->sides, side->name);
            strings_add_once(remark->files, file->path);
        }
    }
    FOR_EACH (const Remark, remark, remarks)
        write_headline(writer, (Location){0}, "note", remark_sentence(remark, run), NULL);
}

void write_side_notes(Writer *writer, const Run *run, bool all)
{
    write_remarks(writer, run, of_skipping, all);
    write_remarks(writer, run, of_stand_ins, all);
    write_remarks(writer, run, of_bodies, all);
    write_remarks(writer, run, of_probe, all);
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
    if (differ && !causes)
        return intern_format("%s differ%s", strings_join(differing, " and "), differ == 1 ? "s" : "");
    if (differ)
        return intern_format("%s differ%s, from %u cause%s", strings_join(differing, " and "), differ == 1 ? "s" : "",
                             causes, plural(causes));
    add_count(matching, summary->launches, "launch", "launches");
    add_count(matching, arguments, "set argument", "set arguments");
    if (summary->errors)
        return intern_format("%u error%s", summary->errors, plural(summary->errors));
    if (match)
        return intern_format("%s match%s", strings_join(matching, ", "), match == 1 ? "es" : "");
    return summary->files ? "nothing was compared" : "nothing to check";
}

/* " (13 files, on host, nvcc-host, nvcc; 55 other files are not GPU code)" */
static const char *describe_scope(const Run *run, const Summary *summary)
{
    g_autoptr(GPtrArray) sides = g_ptr_array_new();
    g_autoptr(GPtrArray) failed = g_ptr_array_new();
    FOR_EACH (const FileResult, file, run->files)
        FOR_EACH (const SideResult, side, file->sides)
            if (side->status != SIDE_SKIPPED)
                strings_add_once(side->status == SIDE_OK ? sides : failed, side->name);
    g_autoptr(GPtrArray) checked = g_ptr_array_new();
    if (summary->files > 1 || run->other_files)
        add_count(checked, summary->files, "file", "files");
    if (sides->len > MOST_SIDES)
        add_count(checked, sides->len, "side", "sides");
    else if (sides->len)
        strings_add(checked, intern_format("on %s", strings_join(sides, ", ")), NULL);
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    if (checked->len)
        strings_add(parts, strings_join(checked, ", "), NULL);
    add_count(parts, failed->len, "side failed", "sides failed");
    add_count(parts, run->other_files, "other file is not GPU code", "other files are not GPU code");
    return parts->len ? intern_format(" (%s)", strings_join(parts, "; ")) : "";
}

void write_summary(Writer *writer, const Run *run, unsigned causes)
{
    Summary summary = run_summarize(run);
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    BlockCounts blocks = run_count_blocks(run);
    if (run->spared && !summary.files && !summary.errors)
        strings_add(parts, "nothing new to check", NULL);
    else
        strings_add(parts, outcome(&summary, blocks, count_matching_arguments(run), causes), NULL);
    add_count(parts, summary.unchecked, "unchecked", "unchecked");
    add_count(parts, summary.warnings, "warning", "warnings");
    add_count(parts, run->suppressed, "finding suppressed", "findings suppressed");
    add_count(parts, summary.one_sided, "type on one side only", "types on one side only");
    add_count(parts, summary.lone_kernels, "kernel with no host pass or launch", "kernels with no host pass or launch");
    add_count(parts, summary.unpaired_launches, "launch not paired with a kernel", "launches not paired with a kernel");
    add_count(parts, blocks.unpaired, "shader block not paired with a struct",
              "shader blocks not paired with a struct");
    write_text(writer, summary.verdict == VERDICT_MATCH ? PAINT_GOOD : PAINT_ERROR, "%s%s",
               summary.verdict == VERDICT_ERROR ? "the check is incomplete: " : "", strings_join(parts, "; "));
    write_text(writer, PAINT_NONE, "%s\n", describe_scope(run, &summary));
}
