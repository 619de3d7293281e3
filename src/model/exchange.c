#include "model/exchange.h"

Exchange *exchange_new(void)
{
    Exchange *exchange = g_new(Exchange, 1);
    *exchange = (Exchange){.declared = g_array_new(false, false, sizeof(Declared)),
                           .copies = g_array_new(false, false, sizeof(Copy)),
                           .host_types = g_ptr_array_new(),
                           .cast_types = g_ptr_array_new(),
                           .unlisted_cast_types = g_ptr_array_new()};
    return exchange;
}

void exchange_free(Exchange *exchange)
{
    g_array_unref(exchange->declared);
    g_array_unref(exchange->copies);
    g_ptr_array_unref(exchange->host_types);
    g_ptr_array_unref(exchange->cast_types);
    g_ptr_array_unref(exchange->unlisted_cast_types);
    g_free(exchange);
}

void exchange_extend(Exchange *exchange, const Exchange *other)
{
    g_array_append_vals(exchange->declared, other->declared->data, other->declared->len);
    g_array_append_vals(exchange->copies, other->copies->data, other->copies->len);
    strings_extend(exchange->host_types, other->host_types);
    strings_extend(exchange->cast_types, other->cast_types);
    g_ptr_array_extend(exchange->unlisted_cast_types, other->unlisted_cast_types, NULL, NULL);
    exchange->complete = other->complete;
}
