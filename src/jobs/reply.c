#include "jobs/reply.h"

#include "base/process.h"
#include "jobs/store.h"

enum { ANSWER_SECONDS = 20 };

const char *reply_ask(const GPtrArray *arguments)
{
    Command command = {.arguments = (GPtrArray *)arguments, .seconds = ANSWER_SECONDS};
    g_auto(Output) output = {0};
    g_autoptr(GError) error = NULL;
    if (!process_run(&command, &output, &error))
        return intern_format("%c%s", REPLY_BROKE_DOWN, error->message);
    if (output.status == 0)
        return intern_format("%c%s\n%s", REPLY_ANSWERED, output.err->str, output.out->str);
    const char *complaint = text_capture(output.err->str, "^(.*(?:error|fatal).*)$");
    return intern_format("%cit ended with status %d%s%s", REPLY_REFUSED, output.status, complaint ? ": " : "",
                         complaint ? complaint : "");
}

const char *reply_digest(const char *reply)
{
    g_autofree char *lasting = g_regex_replace_literal(pattern("tmpxft_[0-9a-f]+"), reply, -1, 0, "", 0, NULL);
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    strings_add(parts, lasting, NULL);
    return store_key(parts);
}
