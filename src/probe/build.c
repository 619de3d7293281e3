#include "probe/build.h"

#include "compare/difference.h"
#include "probe/bundle.h"
#include "probe/code.h"
#include "probe/program.h"
#include "probe/protocol.h"
#include "probe/source.h"
#include "side/c/toolchain/portable.h"

/* NVRTC stops at a hundred errors. */
enum { MOST_ROUNDS = 40 };

void build_free(ProbeBuild *build)
{
    collection_free(build->collection);
    g_clear_pointer(&build->senders, g_hash_table_unref);
    g_clear_pointer(&build->kernels, g_ptr_array_unref);
    g_free(build->values);
    json_decref(build->program);
    g_free(build);
}

/* Where all hosts agree with the side, its own layout stands for theirs: they may spell the same bytes otherwise. */
static void find_senders(ProbeBuild *build)
{
    const FileResult *file = build->check->file;
    g_autoptr(Differ) differ = differ_new(NULL);
    FOR_EACH_VALUE (const Root, root, build->collection->roots) {
        if (root->subject->kind != SUBJECT_TYPE || root->subject->status != STATUS_MISMATCH)
            continue;
        FOR_EACH_VALUE (const SidePair, pair, file->pairs) {
            Sender sender = {file_side(file, pair->host)->name, root->subject->layouts[pair->host].type};
            if (pair->device == build->collection->side && sender.type && type_is_record(sender.type) &&
                !g_hash_table_contains(build->senders, root->probed) &&
                differ_compare(differ, sender.type, root->probed->type)->broken)
                g_hash_table_insert(build->senders, root->probed, g_memdup2(&sender, sizeof sender));
        }
    }
}

static void choose_samples(const ProbeBuild *build)
{
    LaunchLimits limits = {build->kind->largest_value, build->kind->plain_values};
    FOR_EACH (ProbedType, probed, build->collection->probed_types) {
        const Sender *sender = g_hash_table_lookup(build->senders, probed);
        probed_type_choose_samples(probed, sender ? sender->type : probed->type, limits);
    }
}

static char *write_source(ProbeBuild *build)
{
    if (build->sends)
        choose_samples(build);
    g_ptr_array_set_size(build->kernels, 0);
    const Reading *reading = build->reading;
    /* nvcc skips none itself, and its slice keeps all that we generate. */
    bool compiler_skips_bodies = reading->skip_bodies && !reading->side->kind->vendors_own;
    return probe_source_write(&(ProbeSource){reading->includes, reading->entries, compiler_skips_bodies},
                              build->collection, build->kernels);
}

static bool compile(const ProbeBuild *build, const char *text, Built *built, GError **error)
{
    Side side = side_for_code(build->reading->side);
    g_autoptr(GPtrArray) flags = side.flags;
    g_autoptr(GPtrArray) extra = side_code_arguments(&side, &build->device);
    if (!build->sends)
        side_add_arguments_for_reading(&side, extra);
    Invocation request = {.goal = GOAL_CODE, .text = text, .skip_bodies = build->reading->skip_bodies, .extra = extra};
    return job_compile(&side, build->reading->inventory, request, built, error);
}

static char *text_of(GBytes *product)
{
    return g_strndup(g_bytes_get_data(product, NULL), g_bytes_get_size(product));
}

/* A static member may hide an inherited one. Its address is no constant, and on a device it would be a false offset. */
static bool drop_hidden(ProbeBuild *build)
{
    bool dropped = false;
    FOR_EACH (ProbedType, probed, build->collection->probed_types) {
        if (build->values[probed->slot] == VALUE_UNKNOWN)
            continue;
        FOR_EACH_VALUE (ProbedPart, part, probed->parts) {
            if (part->problem || !part->field.inherited || part->bits || build->values[part->slot] != VALUE_UNKNOWN)
                continue;
            part_retreat(part, "another member has its name");
            dropped = true;
        }
    }
    collection_spread_problems(build->collection);
    return dropped;
}

/* Where the code cannot be read, that must be ruled out beforehand. */
static void qualify_inherited(const Collection *collection)
{
    FOR_EACH (ProbedType, probed, collection->probed_types)
        FOR_EACH_VALUE (ProbedPart, part, probed->parts)
            if (part->alternative)
                part_retreat(part, NULL);
}

/* Reads the measured values from the code. False if members had to be dropped, so that it must be compiled again. */
static bool read_code(ProbeBuild *build, GBytes *product)
{
    if (build->kind->loading == LOAD_OBJECT)
        return true;
    g_autofree char *code = text_of(product);
    g_free(build->values);
    build->values = values_new(build->collection->slots);
    code_read_values(code, build->values, build->collection->slots);
    return !drop_hidden(build);
}

static void set_source(const ProbeBuild *build, const char *source)
{
    g_auto(Portable) portable = side_portable_source(build->reading->side, source);
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(portable.headers), (GCompareFunc)strcmp);
    json_t *headers = json_object();
    for (const GList *name = names; name; name = name->next) {
        const char *text = g_hash_table_lookup(portable.headers, name->data);
        json_object_set_new(headers, name->data, bundle_encode(text, strlen(text)));
    }
    json_object_set_new(build->program, "code", bundle_encode(portable.text, strlen(portable.text)));
    json_object_set_new(build->program, "headers", headers);
    json_object_set_new(build->program, "options", json_text(portable.options));
}

static GBytes *loadable_code(const ProbeBuild *build, GBytes *product, GError **error)
{
    if (build->kind->loading == LOAD_OBJECT)
        return g_bytes_ref(product);
    g_autofree char *whole = text_of(product), *kept = code_keep_probe(whole);
    if (build->kind->loading == LOAD_TEXT)
        return g_bytes_new(kept, strlen(kept));
    return side_link_code(build->reading->side, &build->device, kept, error);
}

static bool make_program(ProbeBuild *build, const char *source, GBytes *product, GError **error)
{
    const Side *side = build->reading->side;
    g_autoptr(GBytes) code = NULL;
    if (build->kind->loading != LOAD_SOURCE && !(code = loadable_code(build, product, error)))
        return false;
    build->program =
        json_pack("{ss so so so sb}", "api", build->kind->api, "file", json_text(build->check->file->path), "side",
                  json_text(side->name), "target", json_text(side->target), "required", side->named);
    if (code)
        json_object_set_new(build->program, "code",
                            bundle_encode(g_bytes_get_data(code, NULL), g_bytes_get_size(code)));
    else
        set_source(build, source);
    program_describe(build->program, build->collection, build->kernels);
    return true;
}

static bool has_constants(const ProbeBuild *build)
{
    FOR_EACH (const ProbedType, probed, build->collection->probed_types)
        if (!build->values || build->values[probed->slot] != VALUE_UNKNOWN)
            return true;
    return false;
}

static bool build_in_rounds(ProbeBuild *build, GError **error)
{
    g_auto(Built) built = {0};
    /* If all that the harness could name is refused here, the fault is not with any one type. */
    bool sure = false;
    FOR_EACH (const ProbedType, probed, build->collection->probed_types)
        sure |= !probed->problem && !probed->guessed && !probed->holder;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        if (!collection_has_work(build->collection) && !sure)
            return true;
        if (!collection_has_work(build->collection))
            break;
        g_autofree char *source = write_source(build);
        if (!compile(build, source, &built, error))
            return false;
        if (built.product && read_code(build, built.product))
            return (has_constants(build) || FAIL(error, "the optimiser left no constants in it")) &&
                   (!build->sends || make_program(build, source, built.product, error));
        if (!built.product && !probe_source_drop_blamed(build->collection, built.errors))
            break;
    }
    const char *first = text_capture(built.errors, "^(.*\\berror\\b.*)$");
    return FAIL(error, "the probe does not compile: %s",
                first ? first : text_capture(built.errors ? built.errors : "too many rounds", "\\A(.*)"));
}

void probe_build(ProbeBuild *build)
{
    g_autoptr(GError) error = NULL;
    build->kernels = g_ptr_array_new();
    build->senders = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    if (build->sends)
        find_senders(build);
    if (build->kind->loading == LOAD_OBJECT)
        qualify_inherited(build->collection);
    if (!build_in_rounds(build, &error))
        build->failure = intern(error->message);
    else if (!collection_has_work(build->collection) && !build->values)
        build->values = values_new(build->collection->slots);
}
