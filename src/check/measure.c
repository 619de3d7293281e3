/* Compiles a harness until it is accepted: without the entries that fail, and with help if the file needs some. */
#include "check/pass.h"

#include "base/path.h"

/* A compiler that stops at a hundred errors needs several rounds to show them all. */
enum { MOST_ROUNDS = 40, MOST_TRIALS = 64 };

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

/* How a compiler broke down on the text, or NULL if it did not. Hanging is no such thing: it would take too long. */
static const char *breakdown_of(const Built *built, const GError *error)
{
    if (error)
        return strstr(error->message, "crashed") && !strstr(error->message, "kabicheck-reader") ? intern(error->message)
                                                                                                : NULL;
    return text_capture(built->errors, "(?i)(internal compiler error.*|out of memory|segmentation fault)");
}

/* nvcc breaks down on some derived types, which its users may never have let near a device. Halving finds
 * the entries that it cannot take. */
static void drop_fatal_entries(Pass *pass, unsigned first, unsigned count, unsigned *trials)
{
    if (*trials == 0 || count == 0)
        return;
    (*trials)--;
    g_autoptr(GArray) some = g_array_append_vals(g_array_new(false, false, sizeof(Entry)),
                                                 &g_array_index(pass->entries, Entry, first), count);
    g_autofree char *text = harness_write(pass->includes, some, pass->side->keep);
    g_auto(Built) built = {0};
    g_autoptr(GError) error = NULL;
    compile(pass, text, &built, &error);
    const char *breakdown = breakdown_of(&built, error);
    if (breakdown && count == 1) {
        g_array_index(pass->entries, Entry, first).problem =
            intern_format("the compiler breaks down on it: %s", breakdown);
    } else if (breakdown) {
        drop_fatal_entries(pass, first, count / 2, trials);
        drop_fatal_entries(pass, first + count / 2, count - count / 2, trials);
    }
}

static bool survives_alone(Pass *pass)
{
    g_auto(Built) built = {0};
    return compile(pass, pass->includes, &built, NULL) && built.product;
}

static bool compile_entries(Pass *pass, Built *built, GError **error)
{
    unsigned trials = MOST_TRIALS;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        g_autofree char *text = harness_write(pass->includes, pass->entries, pass->side->keep);
        g_autoptr(GError) failure = NULL;
        compile(pass, text, built, &failure);
        if (trials == MOST_TRIALS && breakdown_of(built, failure) && survives_alone(pass)) {
            drop_fatal_entries(pass, 0, pass->entries->len, &trials);
        } else if (failure) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return false;
        } else if (built->product || !harness_drop_blamed(pass->entries, built->errors)) {
            break;
        }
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
