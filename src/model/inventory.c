#include "model/inventory.h"

Inventory *inventory_new(void)
{
    Inventory *inventory = g_new(Inventory, 1);
    *inventory = (Inventory){model_new(),       g_ptr_array_new(), g_ptr_array_new(),
                             g_ptr_array_new(), g_ptr_array_new(), .words = ""};
    return inventory;
}

void inventory_free(Inventory *inventory)
{
    if (!inventory)
        return;
    model_free(inventory->model);
    g_ptr_array_unref(inventory->own);
    g_ptr_array_unref(inventory->system);
    g_ptr_array_unref(inventory->linked);
    g_ptr_array_unref(inventory->missing);
    json_decref(inventory->flow);
    g_free(inventory);
}

json_t *inventory_to_json(const Inventory *inventory)
{
    return json_pack("{so so so so so so so sb sb sO*}", "model", model_to_json(inventory->model), "own",
                     json_bytes_list(inventory->own), "system", json_bytes_list(inventory->system), "linked",
                     json_bytes_list(inventory->linked), "missing", json_bytes_list(inventory->missing), "words",
                     json_bytes(inventory->words), "errors", json_bytes(inventory->errors), "bodies", inventory->bodies,
                     "compiler_tests", inventory->compiler_tests, "flow", inventory->flow);
}

Inventory *inventory_from_json(const json_t *json)
{
    Model *model = model_from_json(json_object_get(json, "model"));
    if (!model)
        return NULL;
    Inventory *inventory = g_new(Inventory, 1);
    *inventory = (Inventory){
        .model = model,
        .own = json_bytes_list_value(json_object_get(json, "own")),
        .system = json_bytes_list_value(json_object_get(json, "system")),
        .linked = json_bytes_list_value(json_object_get(json, "linked")),
        .missing = json_bytes_list_value(json_object_get(json, "missing")),
        .words = json_bytes_value(json_object_get(json, "words")),
        .errors = json_bytes_value(json_object_get(json, "errors")),
        .flow = json_incref(json_object_get(json, "flow")),
        .bodies = json_is_true(json_object_get(json, "bodies")),
        .compiler_tests = json_is_true(json_object_get(json, "compiler_tests")),
    };
    return inventory;
}
