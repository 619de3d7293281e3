/* A library may give a kernel its lambda through memory, as Kokkos does with a large one. The kernel's template
 * arguments still name it. nvcc's host pass has a typedef for each of those types, whose symbol spells the lambda's. */
#include "compare/captures.h"
#include "compare/comparison.h"

static void compare_lambda(FileResult *file, SidePair pair, const Type *host, const Type *device)
{
    const char *names[] = {file_side(file, pair.host)->name, file_side(file, pair.device)->name};
    CaptureDifference captures = captures_compare(host, device);
    const char *fault = captures.lists[ROLE_HOST]
                            ? captures_describe(&captures, names[ROLE_HOST], names[ROLE_DEVICE])
                            : mismatch_find(host, device, names[ROLE_HOST], names[ROLE_DEVICE]).text;
    Crossing crossing = {CROSSING_TYPE, fault ? CROSSING_MISMATCH : CROSSING_MATCH, device->location, .type = "lambda"};
    if (!fault && captures.is_unknown) {
        crossing.status = CROSSING_UNCHECKED;
        crossing.reason = "the host does not show the order of its captures";
    }
    file_add_crossing(file, crossing);
    if (!fault)
        return;
    Finding *finding = report_mismatch(file, pair, RULE_KERNEL_PARAMETER, NULL,
                                       intern_format("a lambda that a kernel reads from memory differs: %s", fault));
    finding->name = intern(crossing.type);
    finding->location = device->location;
    finding->help = intern("name each capture in the lambda's brackets");
    finding_add_digest(finding, 0, 0, g_str_hash(fault));
    finding_concerns(finding, &crossing);
}

static bool is_lambda_named_in(const Entity *entity, const char *holder)
{
    return entity->kind == ENTITY_FUNCTOR && entity->symbol && entity->type->closure && strstr(holder, entity->name);
}

/* The device's lambda that a host's type is named after; NULL if there are several. A lambda's own name may hold
 * another's, as an argument of the function around it. */
static const Type *only_lambda_named_in(const Model *device, const char *holder)
{
    const Entity *longest = NULL;
    FOR_EACH (const Entity, entity, device->entities)
        if (is_lambda_named_in(entity, holder) && (!longest || strlen(entity->name) > strlen(longest->name)))
            longest = entity;
    if (!longest)
        return NULL;
    g_autoptr(GString) rest = g_string_new(holder);
    g_string_replace(rest, longest->name, "", 0);
    return strstr(rest->str, "'lambda") ? NULL : longest->type;
}

static void compare_passes(FileResult *file, SidePair pair)
{
    g_autoptr(GHashTable) compared = closures_in_parameters(file_side(file, pair.device)->model);
    FOR_EACH (const Entity, holder, file_side(file, pair.host)->model->entities) {
        if (holder->kind != ENTITY_FUNCTOR || !holder->symbol)
            continue;
        const Type *device = only_lambda_named_in(file_side(file, pair.device)->model, holder->name);
        g_autoptr(GPtrArray) held = closures_of(holder->type);
        if (device && held->len && g_hash_table_add(compared, (void *)device))
            compare_lambda(file, pair, held->pdata[0], device);
    }
}

void compare_lambdas(Comparison *comparison)
{
    FileResult *file = comparison->file;
    FOR_EACH_VALUE (const SidePair, pair, file->pairs)
        if (file_side(file, pair->host)->family == file_side(file, pair->device)->family &&
            selection_takes(comparison->selection, "lambda", NULL))
            compare_passes(file, *pair);
}
