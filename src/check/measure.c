/* Compiles a harness until it is accepted: without the entries that fail, and with help if the file needs some. */
#include "check/pass.h"

#include "base/path.h"

/* A compiler that stops at a hundred errors needs several rounds to show them all. */
enum { MOST_ROUNDS = 40 };

static bool compile(Pass *pass, const char *text, Built *built, GError **error)
{
    Invocation request = {
        .goal = GOAL_LAYOUTS, .text = text, .skip_bodies = pass->skip_bodies, .precompiled = pass->precompiled};
    if (!pass->precompiled)
        return job_compile(pass->side, pass->inventory, request, built, error);
    if (job_compile(pass->side, pass->inventory, request, built, NULL) &&
        (built->product || strstr(built->errors, "kabicheck-entries")))
        return true;
    pass->precompiled = NULL;
    return compile(pass, text, built, error);
}

static bool compile_entries(Pass *pass, Built *built, GError **error)
{
    for (int round = 0; round < MOST_ROUNDS; round++) {
        g_autofree char *text = harness_write(pass->includes, pass->entries, pass->side->keep);
        if (!compile(pass, text, built, error))
            return false;
        if (built->product || !harness_drop_blamed(pass->entries, built->errors))
            break;
    }
    return true;
}

static const char *first_error(const char *errors)
{
    const char *line = text_capture(errors, "^(.*error: .*)$"), *path = text_capture(line, "^(/.+?):\\d+:");
    return path ? intern_format("%s%s", path_relative(path), line + strlen(path)) : line ? line : "an error";
}

/* Leaves the pass in a state in which the file alone compiles. Otherwise `built` holds the file's own errors. */
static bool find_help(Pass *pass, Built *built, GError **error)
{
    if (!compile(pass, pass->includes, built, error))
        return false;
    const char *given = pass->help, *help = built->errors ? pass_help_for(pass, built->errors) : NULL;
    const struct {
        const char *help;
        bool skip_bodies, possible;
    } rungs[] = {
        {help, false, help != NULL},
        {given, true, pass->side->can.skips_bodies && !text_matches(built->errors, "fatal error")},
        {help, true, help && pass->side->can.skips_bodies},
    };
    for (size_t i = 0; built->errors && i < G_N_ELEMENTS(rungs); i++) {
        g_auto(Built) attempt = {0};
        pass->skip_bodies = rungs[i].skip_bodies;
        if (!rungs[i].possible)
            continue;
        if (!pass_set_help(pass, rungs[i].help, error) || !compile(pass, pass->includes, &attempt, error))
            return false;
        if (attempt.product) {
            pass->result->body_error = pass->skip_bodies ? first_error(built->errors) : NULL;
            built->errors = NULL;
        }
    }
    return true;
}

static bool measure(Pass *pass, Built *built, GError **error)
{
    g_autoptr(GArray) asked = g_array_copy(pass->entries);
    bool doubtful = pass->inventory->errors && (pass->side->can.exact_scan || !pass->result->family);
    if (!doubtful && !compile_entries(pass, built, error))
        return false;
    if (built->product)
        return true;
    /* The file's own errors may have brought entries down with them. */
    g_array_append_vals(g_array_set_size(pass->entries, 0), asked->data, asked->len);
    if (!pass->skip_bodies && !find_help(pass, built, error))
        return false;
    return (built->errors && !pass->result->body_error) || compile_entries(pass, built, error);
}

void pass_measure(Pass *pass, G_GNUC_UNUSED const Check *check)
{
    if (pass->artifact)
        return;
    g_autoptr(GError) error = NULL;
    g_auto(Built) built = {0};
    if (!measure(pass, &built, &error)) {
        pass_fail(pass, error->message);
    } else if (!built.product) {
        pass_refused(pass, built.errors);
    } else {
        g_autoptr(json_t) reply =
            json_loadb(g_bytes_get_data(built.product, NULL), g_bytes_get_size(built.product), 0, NULL);
        pass->artifact = model_from_json(reply);
        if (!pass->artifact)
            pass_fail(pass, "kabicheck-reader gave no answer");
        if (pass->help)
            process_remark("%s: %s is included first, as the file does not compile without it", pass->side->name,
                           pass->help);
        if (pass->skip_bodies)
            process_remark("%s: function bodies are skipped, as one does not compile", pass->side->name);
    }
}
