/* The JSON report. report.schema.json describes it, and its keys are a promise. */
#include "report/report.h"

#include "model/block.h"
#include "model/block_counts.h"

enum { SCHEMA_VERSION = 1 };

static void set_text(json_t *object, const char *key, const char *text)
{
    if (text)
        json_object_set_new(object, key, json_text(text));
}

static void set_list(json_t *object, const char *key, const GPtrArray *list)
{
    if (list->len)
        json_object_set_new(object, key, json_texts(list));
}

static void set_location(json_t *object, Location location)
{
    if (location.file)
        json_object_set_new(object, "location",
                            json_pack("{so si si}", "file", json_text(location_path(location)), "line",
                                      MAX(location.line, 1), "column", MAX(location.column, 1)));
}

static json_t *field_to_json(const char *name, const Member *member, uint64_t bit_offset)
{
    uint64_t size = member->bit_size ? round_up(bit_offset % 8 + member->bit_size, 8) / 8 : member->type->size;
    json_t *field = json_pack("{so so so so}", "name", json_text(name), "type", json_text(type_spelling(member->type)),
                              "offset", json_number(bit_offset / 8), "size", json_number(size));
    if (member->bit_size) {
        json_object_set_new(field, "bit_offset", json_number(bit_offset));
        json_object_set_new(field, "bit_size", json_number(member->bit_size));
    }
    return field;
}

static json_t *layout_to_json(const Type *type, uint64_t align, bool parameters)
{
    json_t *layout = json_pack("{so}", "size", json_number(type->size)), *list = json_array();
    if (align)
        json_object_set_new(layout, "align", json_number(align));
    json_object_set_new(layout, "fields", list);
    if (parameters)
        FOR_EACH_VALUE (const Member, member, type->members)
            json_array_append_new(list, field_to_json(member->name ? member->name : "", member, member->bit_offset));
    g_autoptr(GArray) fields = !parameters && type_is_record(type) ? type_fields(type, NULL) : NULL;
    g_autoptr(GPtrArray) unmeasured = g_ptr_array_new();
    FOR_EACH_VALUE (const Field, field, fields) {
        if (field->name && field->member->bit_offset == OFFSET_UNKNOWN)
            strings_add(unmeasured, field->name, NULL);
        else if (field->name)
            json_array_append_new(list, field_to_json(field->name, field->member, field->bit_offset));
    }
    set_list(layout, "unmeasured", unmeasured);
    return layout;
}

static json_t *block_to_json(const Block *block)
{
    json_t *object = json_pack("{so ss so}", "name", json_text(block->name), "kind", block_kind_names[block->kind],
                               "shader", json_text(location_path((Location){.file = block->shader})));
    set_text(object, "packing", block_packing_names[block->packing]);
    return object;
}

static json_t *subject_to_json(const FileResult *file, const Subject *subject)
{
    static const char *const statuses[] = {"match", "mismatch", "one-sided", "unchecked"};
    json_t *object = json_pack("{so so ss}", "name", json_text(subject->name), "aliases", json_texts(subject->aliases),
                               "status", statuses[subject->status]);
    if (subject->kind != SUBJECT_TYPE)
        set_text(object, "symbol", subject->symbol ? subject->symbol : subject->name);
    set_location(object, subject->location);
    set_list(object, "kernels", subject->kernels);
    if (subject->block)
        json_object_set_new(object, "block", block_to_json(subject->block));
    json_t *layouts = json_object();
    for (unsigned i = 0; i < file->sides->len; i++) {
        const Layout *layout = &subject->layouts[i];
        if (!layout->type)
            continue;
        json_t *declared =
            layout_to_json(layout->type, subject->kind == SUBJECT_KERNEL ? layout->type->align : layout->align,
                           subject->kind == SUBJECT_KERNEL);
        if (layout->generated)
            json_object_set_new(declared, "generated",
                                layout_to_json(layout->generated, layout->generated->align, false));
        if (layout->probed)
            json_object_set_new(declared, "probed", layout_to_json(layout->probed, layout->probed->align, false));
        g_autofree char *side = g_utf8_make_valid(file_side(file, i)->name, -1);
        json_object_set_new(layouts, side, declared);
    }
    json_object_set_new(object, "layouts", layouts);
    return object;
}

static json_t *side_to_json(const SideResult *side)
{
    static const char *const statuses[] = {"ok", "skipped", "failed"};
    json_t *object = json_pack("{so ss ss}", "name", json_text(side->name), "role",
                               side->role == ROLE_HOST ? "host" : "device", "status", statuses[side->status]);
    if (g_strcmp0(side->family, "shader") == 0)
        set_text(object, "shader", location_path((Location){.file = side->file}));
    set_text(object, "reason", side->reason);
    set_text(object, "compiler", side->compiler);
    set_text(object, "target", side->target);
    if (side->status == SIDE_FAILED) {
        set_text(object, "diagnostics", side->diagnostics);
        set_text(object, "advice", side->advice);
    }
    if (side->status == SIDE_OK) {
        if (side->stand_ins)
            json_object_set_new(object, "builtin_headers", json_true());
        set_text(object, "stand_ins", side->stand_ins);
        set_text(object, "sdk", side->sdk);
        set_text(object, "note", side->note);
    }
    if (side->status == SIDE_OK && side->body_error)
        json_object_set_new(object, "bodies_skipped", json_true());
    if (side->device.name)
        json_object_set_new(object, "device",
                            json_pack("{so so so}", "name", json_text(side->device.name), "driver",
                                      json_text(side->device.driver), "architecture",
                                      json_text(side->device.architecture)));
    set_text(object, "not_probed", side->not_probed);
    return object;
}

static json_t *crossing_to_json(const Crossing *crossing)
{
    json_t *object = json_pack("{ss ss}", "kind", crossing_kind_names[crossing->kind], "status",
                               crossing_status_names[crossing->status]);
    set_location(object, crossing->location);
    set_text(object, "kernel", crossing->kernel);
    set_text(object, "variable", crossing->variable);
    set_text(object, "type", crossing->type);
    set_text(object, "reason", crossing->reason);
    if (crossing->accepted)
        json_object_set_new(object, "accepted", json_true());
    return object;
}

static json_t *file_to_json(const FileResult *file)
{
    json_t *sides = json_array(), *lists[] = {json_array(), json_array(), json_array()};
    FOR_EACH (const SideResult, side, file->sides)
        json_array_append_new(sides, side_to_json(side));
    FOR_EACH (const Subject, subject, file->subjects)
        if (subject_is_listed(subject))
            json_array_append_new(lists[subject->kind], subject_to_json(file, subject));
    json_t *object = json_pack("{so so so so so}", "path", json_text(file->path), "sides", sides, "types",
                               lists[SUBJECT_TYPE], "kernels", lists[SUBJECT_KERNEL], "globals", lists[SUBJECT_GLOBAL]);
    json_t *crossings = json_array();
    FOR_EACH_VALUE (const Crossing, crossing, file->crossings)
        json_array_append_new(crossings, crossing_to_json(crossing));
    json_object_set_new(object, "crossings", crossings);
    set_text(object, "error", file->error);
    return object;
}

static json_t *cause_to_json(const Cause *cause)
{
    json_t *object = json_pack("{so ss}", "message", json_text(cause->message), "kind", cause_kind_names[cause->kind]);
    set_location(object, cause->location);
    if (cause->help) {
        json_t *help = json_pack("{so sb}", "message", json_text(cause->help), "fixable", cause->edits != NULL);
        set_location(help, cause->help_location);
        json_object_set_new(object, "help", help);
    }
    return object;
}

static json_t *finding_to_json(const Finding *finding)
{
    json_t *object =
        json_pack("{ss ss}", "rule", rules[finding->rule].name, "severity", severity_names[finding->severity]);
    set_text(object, "type", finding->name);
    set_text(object, "member", finding->member);
    if (finding->values->len) {
        json_t *values = json_object();
        FOR_EACH_VALUE (const SideValue, value, finding->values) {
            g_autofree char *side = g_utf8_make_valid(value->side, -1);
            json_object_set_new(values, side, json_number(value->value));
        }
        json_object_set_new(object, "values", values);
        set_text(object, "unit", finding->in_bits ? "bit" : "byte");
    }
    set_text(object, "message", finding->message);
    json_object_set_new(object, "files", json_texts(finding->files));
    set_text(object, "fingerprint", finding_fingerprint(finding));
    set_location(object, finding->location);
    set_list(object, "holders", finding->holders);
    set_text(object, "help", finding->help);
    if (finding->subject)
        set_list(object, "kernels", finding->subject->kernels);
    if (finding->cause)
        json_object_set_new(object, "cause", cause_to_json(finding->cause));
    return object;
}

static json_t *counts_to_json(CrossingCounts counts)
{
    return json_pack("{si si si si si}", "total", counts.total, "matched", counts.matched, "mismatched",
                     counts.mismatched, "unchecked", counts.unchecked, "accepted", counts.accepted);
}

static int append(const char *buffer, size_t size, void *out)
{
    g_string_append_len(out, buffer, (gssize)size);
    return 0;
}

/* One value at a time, so that a large run never holds its whole report twice. */
static void append_value(GString *out, const char *before, json_t *value, const char *indent)
{
    g_autoptr(GString) text = g_string_new("");
    json_dump_callback(value, append, text, JSON_INDENT(1) | JSON_ENCODE_ANY);
    json_decref(value);
    g_string_append(out, before);
    for (const char *line = text->str, *end; *line; line = end) {
        end = strchrnul(line, '\n');
        end += *end != '\0';
        g_string_append_len(g_string_append(out, line == text->str ? "" : indent), line, end - line);
    }
}

void report_json(GString *out, const Run *run, G_GNUC_UNUSED ReportStyle style)
{
    static const char *const verdicts[] = {"match", "mismatch", "error"};
    Summary summary = run_summarize(run);
    BlockCounts blocks = run_count_blocks(run);
    g_string_append_printf(out, "{\n \"schema\": %d,\n \"verdict\": \"%s\"", SCHEMA_VERSION, verdicts[summary.verdict]);
    append_value(out, ",\n \"summary\": ",
                 json_pack("{so si si si si si si si si si si si si si}", "crossings",
                           counts_to_json(summary.crossings), "files", summary.files, "types",
                           summary.types + blocks.types, "kernels", summary.kernels, "globals", summary.globals,
                           "launches", summary.launches, "unpaired_launches", summary.unpaired_launches, "blocks",
                           blocks.paired, "unpaired_blocks", blocks.unpaired, "other_files", run->other_files, "errors",
                           summary.errors, "warnings", summary.warnings, "unchecked", summary.unchecked, "suppressed",
                           run->suppressed),
                 " ");
    g_string_append(out, ",\n \"files\": [");
    for (unsigned i = 0; i < run->files->len; i++)
        append_value(out, i ? ",\n  " : "\n  ", file_to_json(run->files->pdata[i]), "  ");
    g_string_append(out, "],\n \"findings\": [");
    for (unsigned i = 0; i < run->findings->len; i++)
        append_value(out, i ? ",\n  " : "\n  ", finding_to_json(run->findings->pdata[i]), "  ");
    append_value(out, "],\n \"failures\": ", json_texts(run->errors), " ");
    append_value(out, ",\n \"notes\": ", json_texts(run->notes), " ");
    g_string_append(out, "\n}\n");
}
