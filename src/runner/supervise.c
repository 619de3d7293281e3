#include "runner/supervise.h"

#include "base/path.h"
#include "base/process.h"
#include "base/scratch.h"
#include "probe/bundle.h"

enum { LONGEST_COMPLAINT = 400 };

static json_t *run_child(json_t *program, GError **error)
{
    const char *folder = scratch_folder(error);
    g_autoptr(json_t) programs = json_pack("[O]", program);
    g_autofree char *bundle = bundle_write(programs);
    g_auto(Command) command = {.arguments = g_ptr_array_new(),
                               .temporary = folder,
                               .input = folder ? scratch_write(folder, "bundle.json", bundle, error) : NULL};
    strings_add(command.arguments, path_real("/proc/self/exe"), CHILD_OPTION, NULL);
    g_auto(Output) output = {0};
    if (!command.input)
        return NULL;
    if (!process_run(&command, &output, error)) {
        g_prefix_error(error, "in the %s back end, ", json_get_text(program, "api"));
        return NULL;
    }
    json_t *answer = json_loads(output.out->str, 0, NULL);
    if (!answer)
        (void)FAIL(error, "the %s driver ended the process with status %d: %.*s", json_get_text(program, "api"),
                   output.status, LONGEST_COMPLAINT, g_strstrip(output.err->str));
    return answer;
}

static json_t *answer_for(json_t *program)
{
    g_autoptr(GError) error = NULL;
    json_t *answer = json_pack("{sO sO* sO*}", "api", json_object_get(program, "api"), "file",
                               json_object_get(program, "file"), "side", json_object_get(program, "side"));
    json_t *said = run_child(program, &error);
    json_object_update_new(answer,
                           said ? said : json_pack("{ss so}", "status", "failed", "reason", json_text(error->message)));
    return answer;
}

json_t *supervise_programs(const json_t *programs, Verdict *verdict)
{
    json_t *answers = json_array();
    bool any_device = false, failed = false, differs = false;
    FOR_EACH_JSON (program, programs) {
        json_t *answer = answer_for(program);
        const char *status = json_get_text(answer, "status");
        json_array_append_new(answers, answer);
        any_device |= json_object_get(answer, "device") != NULL;
        differs |= status == intern("mismatch");
        failed |= status == intern("failed") ||
                  (status == intern("no-device") && json_is_true(json_object_get(program, "required")));
    }
    *verdict = failed || !any_device ? VERDICT_ERROR : differs ? VERDICT_MISMATCH : VERDICT_MATCH;
    return answers;
}
