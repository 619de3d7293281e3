#include "model/inventory.h"

Inventory *inventory_new(void)
{
    Inventory *inventory = g_new(Inventory, 1);
    *inventory = (Inventory){model_new(),       g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new(),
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
    g_ptr_array_unref(inventory->alias_templates);
    g_free(inventory->flow);
    g_free(inventory);
}

/* The flow has a line of its own, which follows at once. */
char *inventory_to_line(const Inventory *inventory)
{
    WireWriter wire = wire_writer_new();
    model_write(&wire, inventory->model);
    wire_put_texts(&wire, inventory->own);
    wire_put_texts(&wire, inventory->system);
    wire_put_texts(&wire, inventory->linked);
    wire_put_texts(&wire, inventory->missing);
    wire_put_texts(&wire, inventory->alias_templates);
    wire_put_text(&wire, inventory->words);
    wire_put_text(&wire, inventory->errors);
    wire_put_number(&wire, inventory->bodies);
    wire_put_number(&wire, inventory->compiler_tests);
    g_autofree char *line = wire_finish(&wire);
    return g_strconcat(line, inventory->flow, NULL);
}

Inventory *inventory_from_line(const char *line)
{
    g_auto(WireReader) wire = wire_reader_new(line);
    g_autoptr(Inventory) inventory = inventory_new();
    model_free(inventory->model);
    inventory->model = model_read(&wire);
    wire_take_texts(&wire, inventory->own);
    wire_take_texts(&wire, inventory->system);
    wire_take_texts(&wire, inventory->linked);
    wire_take_texts(&wire, inventory->missing);
    wire_take_texts(&wire, inventory->alias_templates);
    inventory->words = wire_take_text(&wire);
    inventory->errors = wire_take_text(&wire);
    inventory->bodies = wire_take_number(&wire);
    inventory->compiler_tests = wire_take_number(&wire);
    if (!wire_is_used_up(&wire))
        return NULL;
    inventory->flow = g_strndup(wire.at + 1, strcspn(wire.at + 1, "\n"));
    return g_steal_pointer(&inventory);
}
