#include "side/c/alone.h"

#include "side/c/reading.h"

/* The scan is the one that a check of the same view makes, so each finds the other's in the cache. */
static void scan(Reading *reading)
{
    g_autoptr(FileResult) file = file_result_new(reading->view->file);
    g_autoptr(Unit) unit = unit_new(reading->view->file, NULL);
    reading_scan(reading, &(Check){.unit = unit, .file = file});
}

const char *view_scan_alone(const View *view, SideResult *result)
{
    g_autoptr(Side) side = side_copy(view->side);
    Reading reading = {.view = view, .side = side, .result = result};
    result->file = view->file;
    result->family = intern(side->kind->family);
    strings_extend(result->flags, side->flags);
    scan(&reading);
    g_autoptr(Inventory) inventory = reading.inventory;
    if (!inventory)
        return result->reason;
    result->model = g_steal_pointer(&inventory->model);
    strings_extend(result->sources, inventory->own);
    return inventory->errors;
}

GBytes *view_preprocessed_text(const View *view)
{
    g_autoptr(Side) side = side_copy(view->side);
    g_autoptr(FileResult) file = file_result_new(view->file);
    Reading reading = {.view = view, .side = side, .result = file_add_side(file, side->name, side->kind->role)};
    scan(&reading);
    g_autoptr(Inventory) inventory = reading.inventory;
    g_auto(Built) built = {0};
    if (inventory)
        job_compile(side, inventory, (Invocation){.goal = GOAL_PREPROCESS, .text = reading.includes}, &built, NULL);
    return g_steal_pointer(&built.product);
}
