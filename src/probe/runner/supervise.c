#include "probe/runner/supervise.h"

#include "base/path.h"
#include "base/process.h"
#include "base/scratch.h"
#include "probe/bundle.h"
#include "probe/runner/backend.h"

enum { LONGEST_COMPLAINT = 400, MOST_RESTARTS = 100 };

static json_t *run_child(json_t *program, GError **error)
{
    const char *folder = scratch_folder(error);
    g_autoptr(json_t) programs = json_pack("[O]", program);
    g_autofree char *bundle = bundle_write(programs);
    g_auto(Command) command = {.arguments = g_ptr_array_new(),
                               .temporary = folder,
                               .input = folder ? scratch_write(folder, "bundle.json", bundle, error) : NULL};
    strings_add(command.arguments, path_real("/proc/self/exe"), CHILD_OPTION, NULL);
    if (hip_chosen_library())
        strings_add(command.arguments, hip_chosen_library(), NULL);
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

/* Goes on in a new process after each type whose launch failed. */
static json_t *run_to_the_end(json_t *program, GError **error)
{
    g_autoptr(json_t) answer = run_child(program, error);
    const json_t *types = json_object_get(program, "types");
    json_t *done = json_object_get(answer, "types");
    for (int restarts = 0; done && json_array_size(done) < json_array_size(types); restarts++) {
        g_autoptr(json_t) rest = json_copy(program);
        json_object_set_new(rest, "types", json_array());
        for (size_t i = json_array_size(done); i < json_array_size(types); i++)
            json_array_append(json_object_get(rest, "types"), json_array_get(types, i));
        if (restarts == MOST_RESTARTS) {
            (void)FAIL(error, "over %d launches failed, the last with: %s", MOST_RESTARTS,
                       json_get_text(json_array_get(done, json_array_size(done) - 1), "failed"));
            return NULL;
        }
        g_autoptr(json_t) more = run_child(rest, error);
        if (json_array_extend(done, json_object_get(more, "types")) != 0)
            return g_steal_pointer(&more);
    }
    return g_steal_pointer(&answer);
}

/* A launch that faults on a type whose members have moved is one more sign of that. Any other is the driver's error. */
static void settle_status(json_t *answer)
{
    FOR_EACH_JSON (type, json_object_get(answer, "types")) {
        bool moved = json_array_size(json_object_get(type, "moved")) > 0;
        if (json_get_text(type, "failed") && !moved) {
            json_object_set_new(answer, "status", json_string("failed"));
            json_object_set_new(
                answer, "reason",
                json_sprintf("as '%s' was sent, %s", json_get_text(type, "name"), json_get_text(type, "failed")));
            return;
        }
        if (moved || json_array_size(json_object_get(type, "changed")))
            json_object_set_new(answer, "status", json_string("mismatch"));
    }
}

static json_t *answer_for(json_t *program)
{
    g_autoptr(GError) error = NULL;
    json_t *answer = json_pack("{sO sO* sO*}", "api", json_object_get(program, "api"), "file",
                               json_object_get(program, "file"), "side", json_object_get(program, "side"));
    json_t *said = run_to_the_end(program, &error);
    json_object_update_new(answer,
                           said ? said : json_pack("{ss so}", "status", "failed", "reason", json_text(error->message)));
    settle_status(answer);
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
    if (failed || !any_device)
        *verdict = VERDICT_ERROR;
    else
        *verdict = differs ? VERDICT_MISMATCH : VERDICT_MATCH;
    return answers;
}
