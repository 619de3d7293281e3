#include "probe/remote.h"

#include "base/path.h"
#include "base/process.h"
#include "base/scratch.h"
#include "probe/bundle.h"
#include "side/c/toolchain/sdk.h"

enum { LONGEST_COMPLAINT = 600 };

/* A login shell or a container may print a greeting first. */
static json_t *find_reply(const GString *out)
{
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    if (!g_regex_match(pattern("\\{\\s*\"format\": ?\"" REPLY_FORMAT "\""), out->str, 0, &match) ||
        !g_match_info_fetch_pos(match, 0, &start, NULL))
        return NULL;
    return json_loads(out->str + start, JSON_DISABLE_EOF_CHECK, NULL);
}

static json_t *read_answers(const Command *command, Output *output, size_t count, GError **error)
{
    g_autoptr(json_t) reply = find_reply(output->out);
    json_t *answers = json_object_get(reply, "programs");
    const char *complaint = intern_span(g_strstrip(output->err->str), LONGEST_COMPLAINT);
    if (json_get_text(reply, "error"))
        (void)FAIL(error, "kabicheck-probe: %s", json_get_text(reply, "error"));
    else if (json_get_number(reply, "version") != BUNDLE_VERSION || json_array_size(answers) != count)
        (void)FAIL(error, "'%s' ended with status %d and no whole reply%s%s", strings_join(command->arguments, " "),
                   output->status, *complaint ? ": " : "", complaint);
    else
        return json_incref(answers);
    return NULL;
}

static void add_local_runner(GPtrArray *arguments, const Settings *settings)
{
    /* Here our own time limit ends the runner. Elsewhere it needs one of its own. */
    strings_add(arguments, path_installed("kabicheck-probe"), "--timeout", "1000000", NULL);
    /* With two HIPs installed, the loader's first choice need not be the one whose headers were read. */
    const char *hip = sdk_library(VENDOR_AMD, "libamdhip64.so");
    if (hip && !settings->builtin_headers)
        strings_add(arguments, "--hip-library", hip, NULL);
}

static json_t *run_in(const char *folder, const Settings *settings, json_t *programs, GError **error)
{
    g_autofree char *bundle = bundle_write(programs);
    bool elsewhere = settings->probe_via->len > 0;
    /* A scheduler would carry our TMPDIR to a machine that lacks it. */
    g_auto(Command) command = {.arguments = g_ptr_array_new(),
                               .temporary = elsewhere ? NULL : folder,
                               .input = scratch_write(folder, "bundle.json", bundle, error)};
    strings_extend(command.arguments, settings->probe_via);
    if (elsewhere)
        strings_add(command.arguments, "kabicheck-probe", NULL);
    else
        add_local_runner(command.arguments, settings);
    g_auto(Output) output = {0};
    if (!command.input || !process_run(&command, &output, error))
        return NULL;
    return read_answers(&command, &output, json_array_size(programs), error);
}

json_t *remote_run(const Settings *settings, json_t *programs, GError **error)
{
    const char *folder = scratch_folder(error);
    json_t *answers = folder ? run_in(folder, settings, programs, error) : NULL;
    if (folder)
        scratch_release(folder);
    return answers;
}
