#include "report/text_summary.h"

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

/* "30 types, 10 kernels, 4 launches" */
static const char *describe_matches(const Run *run)
{
    static const char *const nouns[][2] = {
        [CROSSING_TYPE] = {"type", "types"},
        [CROSSING_KERNEL] = {"kernel", "kernels"},
        [CROSSING_VARIABLE] = {"device variable", "device variables"},
        [CROSSING_LAUNCH] = {"launch", "launches"},
        [CROSSING_ARGUMENT] = {"set argument", "set arguments"},
        [CROSSING_BUFFER] = {"buffer", "buffers"},
        [CROSSING_COPY] = {"copy", "copies"},
        [CROSSING_DECLARATION] = {"declaration", "declarations"},
        [CROSSING_BLOCK] = {"shader block", "shader blocks"},
        [CROSSING_VERTEX_INPUT] = {"vertex input", "vertex inputs"},
        [CROSSING_SOURCE] = {"source", "sources"},
    };
    unsigned counts[G_N_ELEMENTS(nouns)] = {0};
    FOR_EACH (const FileResult, file, run->files)
        FOR_EACH_VALUE (const Crossing, crossing, file->crossings)
            counts[crossing->kind] += crossing->status == CROSSING_MATCH;
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (size_t kind = 0; kind < G_N_ELEMENTS(nouns); kind++)
        add_count(parts, counts[kind], nouns[kind][0], nouns[kind][1]);
    return strings_join(parts, ", ");
}

static const char *describe_count(const Run *run, const Summary *summary)
{
    CrossingCounts counts = summary->crossings;
    if (!counts.total && summary->has_failure)
        return "nothing was checked";
    if (!counts.total)
        return "nothing crosses";
    const char *count = intern_format("%u of %u crossing%s match%s", counts.matched, counts.total, plural(counts.total),
                                      counts.total == 1 ? "es" : "");
    return counts.matched == counts.total ? intern_format("%s: %s", count, describe_matches(run)) : count;
}

/* " (13 files, on host, nvcc-host, nvcc)" */
static const char *describe_scope(const Run *run, const Summary *summary)
{
    g_autoptr(GPtrArray) sides = g_ptr_array_new();
    g_autoptr(GPtrArray) failed = g_ptr_array_new();
    FOR_EACH (const FileResult, file, run->files)
        FOR_EACH (const SideResult, side, file->sides)
            if (side->status != SIDE_SKIPPED)
                strings_add_once(side->status == SIDE_OK ? sides : failed, side->name);
    g_autoptr(GPtrArray) checked = g_ptr_array_new();
    if (summary->files > 1)
        add_count(checked, summary->files, "file", "files");
    if (sides->len > MOST_SIDES)
        add_count(checked, sides->len, "side", "sides");
    else if (sides->len)
        strings_add(checked, intern_format("on %s", strings_join(sides, ", ")), NULL);
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    if (checked->len)
        strings_add(parts, strings_join(checked, ", "), NULL);
    add_count(parts, failed->len, "side failed", "sides failed");
    return parts->len ? intern_format(" (%s)", strings_join(parts, "; ")) : "";
}

void write_summary(Writer *writer, const Run *run, unsigned causes)
{
    Summary summary = run_summarize(run);
    CrossingCounts counts = summary.crossings;
    if (summary.unchecked && !summary.errors && !summary.has_failure)
        write_headline(writer, (Location){0}, "help",
                       "to accept today's gaps, so that only a new one fails, run 'kabicheck --write-baseline "
                       ".kabicheck-baseline' and put 'baseline: .kabicheck-baseline' in .kabicheck.yaml",
                       NULL);
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    strings_add(parts, describe_count(run, &summary), NULL);
    if (counts.mismatched)
        strings_add(parts,
                    intern_format("%u differ%s, from %u cause%s", counts.mismatched, counts.mismatched == 1 ? "s" : "",
                                  causes, plural(causes)),
                    NULL);
    else
        add_count(parts, summary.errors, "error", "errors");
    add_count(parts, counts.unchecked, "was not checked", "were not checked");
    add_count(parts, counts.accepted, "is accepted", "are accepted");
    add_count(parts, summary.warnings, "warning", "warnings");
    add_count(parts, run->suppressed, "finding suppressed", "findings suppressed");
    if (summary.has_failure && counts.total && !counts.unchecked)
        strings_add(parts, "the check is incomplete", NULL);
    write_text(writer, summary.verdict == VERDICT_MATCH ? PAINT_GOOD : PAINT_ERROR, "%s", strings_join(parts, "; "));
    write_text(writer, PAINT_NONE, "%s\n", describe_scope(run, &summary));
}
