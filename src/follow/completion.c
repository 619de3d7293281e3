/* What is known of a call only once all calls of its program have been met. */
#include "follow/walker.h"

/* An array that serves several kernels has more elements than some of them take. */
static void allow_shared_arrays(const GPtrArray *calls)
{
    g_autoptr(GHashTable) kernels = g_hash_table_new(NULL, NULL); /* an array -> its one Handle, or NULL */
    for (int pass = 0; pass < 2; pass++) {
        FOR_EACH (const Call, call, calls) {
            FOR_EACH_VALUE (Recipient, recipient, call->recipients) {
                void *array = GUINT_TO_POINTER(recipient->array);
                if (!g_hash_table_contains(kernels, array))
                    g_hash_table_insert(kernels, array, recipient->handle);
                if (array && g_hash_table_lookup(kernels, array) != recipient->handle) {
                    g_hash_table_insert(kernels, array, NULL);
                    recipient->fewest = 0;
                }
            }
        }
    }
}

/* A library has calls for each of its formats, and a program that picks one format uses only some of them. */
static void doubt_unused_calls(const GPtrArray *calls)
{
    FOR_EACH (const Call, call, calls)
        FOR_EACH_VALUE (Recipient, recipient, call->recipients)
            if (recipient->is_uncalled && recipient->handle && recipient->handle->has_unused_rival)
                recipient->arrival = ARRIVES_IF_FLAGGED;
}

static bool sets_argument(const Recipient *recipient)
{
    return recipient->kind == CALL_ARGUMENT || recipient->kind == CALL_BYTES;
}

/* The arguments (Argument) that any call sets, by the kernel's name, with one for each index. Gives false if a call
 * whose kernel is not known may set more. */
static bool collect_set_arguments(Walker *walker, GHashTable *by_kernel)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool all_are_known = true;
    FOR_EACH (const Call, call, walker->result.calls) {
        FOR_EACH_VALUE (const Recipient, recipient, call->recipients) {
            all_are_known &= recipient->handle || recipient->kind == CALL_ENQUEUE || call->is_guess;
            if (!recipient->handle || recipient->kind == CALL_ENQUEUE)
                continue;
            const char *name = recipient->handle->name;
            if (recipient->problem.reason || !sets_argument(recipient))
                g_hash_table_add(walker->escaped, (void *)name);
            if (!g_hash_table_contains(by_kernel, name))
                g_hash_table_insert(by_kernel, (void *)name, g_array_new(false, false, sizeof(Argument)));
            FOR_EACH_VALUE (const Argument, argument, recipient->arguments)
                if (g_hash_table_add(seen, g_strdup_printf("%s %" G_GINT64_FORMAT, name ? name : "", argument->index)))
                    g_array_append_vals(g_hash_table_lookup(by_kernel, name), argument, 1);
        }
    }
    return all_are_known;
}

/* A launch with the arguments that have been set is a crossing where all of those are known. Where they are not, the
 * calls that set them are the gaps. */
static void complete_enqueues(Walker *walker, bool has_errors)
{
    g_autoptr(GHashTable) by_kernel = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    bool all_are_known = collect_set_arguments(walker, by_kernel) && !has_errors;
    GPtrArray *calls = walker->result.calls;
    for (unsigned i = calls->len; i-- > 0;) {
        GArray *recipients = ((Call *)calls->pdata[i])->recipients;
        for (unsigned j = recipients->len; j-- > 0;) {
            Recipient *recipient = &g_array_index(recipients, Recipient, j);
            if (recipient->kind != CALL_ENQUEUE)
                continue;
            const char *name = recipient->handle ? recipient->handle->name : NULL;
            const GArray *set = g_hash_table_lookup(by_kernel, name);
            bool has_escaped = g_hash_table_contains(walker->escaped, name);
            if (name && has_escaped && !set)
                recipient->problem =
                    (Problem){"its arguments are set by code that was not read",
                              .help = "say what that function takes under 'functions' in .kabicheck.yaml"};
            else if (!name || !all_are_known || has_escaped)
                g_array_remove_index(recipients, j);
            else if (set)
                g_array_append_vals(recipient->arguments, set->data, set->len);
        }
        if (!recipients->len)
            g_ptr_array_remove_index(calls, i);
    }
}

static bool has_lost_calls(const Walker *walker)
{
    FOR_EACH (const Call, call, walker->result.calls)
        FOR_EACH_VALUE (const Recipient, recipient, call->recipients)
            if (!recipient->handle && !call->is_guess)
                return true;
    return false;
}

void calls_complete(Walker *walker, bool has_errors)
{
    allow_shared_arrays(walker->result.calls);
    doubt_unused_calls(walker->result.calls);
    complete_enqueues(walker, has_errors);
    FOR_EACH (const Handle, handle, has_errors && has_lost_calls(walker) ? NULL : walker->result.handles)
        if (handle->name && !handle->is_guess && !g_hash_table_contains(walker->escaped, handle->name))
            strings_add(walker->result.kept, handle->name, NULL);
}
