/* Compiles a harness until it is accepted: without the entries that fail, and with help if the file needs some. */
#include "side/c/reading.h"

#include "base/path.h"

/* A compiler that stops at a hundred errors needs several rounds to show them all. */
enum { MOST_ROUNDS = 40, MOST_TRIALS = 64 };

static bool compile(Reading *reading, const char *text, Built *built, GError **error)
{
    Invocation request = {
        .goal = GOAL_LAYOUTS, .text = text, .skip_bodies = reading->skip_bodies, .precompiled = reading->precompiled};
    if (!reading->precompiled)
        return job_compile(reading->side, reading->inventory, request, built, error);
    if (job_compile(reading->side, reading->inventory, request, built, NULL) &&
        (built->product || strstr(built->errors, "kabicheck-entries")))
        return true;
    reading->precompiled = NULL;
    return compile(reading, text, built, error);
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
static void drop_fatal_entries(Reading *reading, unsigned first, unsigned count, unsigned *trials)
{
    if (*trials == 0 || count == 0)
        return;
    (*trials)--;
    g_autoptr(GArray) some = g_array_append_vals(g_array_new(false, false, sizeof(Entry)),
                                                 &g_array_index(reading->entries, Entry, first), count);
    g_autofree char *text = harness_write(reading->includes, some, reading->side->keep);
    g_auto(Built) built = {0};
    g_autoptr(GError) error = NULL;
    compile(reading, text, &built, &error);
    const char *breakdown = breakdown_of(&built, error);
    if (breakdown && count == 1) {
        g_array_index(reading->entries, Entry, first).problem =
            intern_format("the compiler breaks down on it: %s", breakdown);
    } else if (breakdown) {
        drop_fatal_entries(reading, first, count / 2, trials);
        drop_fatal_entries(reading, first + count / 2, count - count / 2, trials);
    }
}

static bool survives_alone(Reading *reading)
{
    g_auto(Built) built = {0};
    return compile(reading, reading->includes, &built, NULL) && built.product;
}

static bool compile_entries(Reading *reading, Built *built, GError **error)
{
    unsigned trials = MOST_TRIALS;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        g_autofree char *text = harness_write(reading->includes, reading->entries, reading->side->keep);
        g_autoptr(GError) failure = NULL;
        compile(reading, text, built, &failure);
        if (trials == MOST_TRIALS && breakdown_of(built, failure) && survives_alone(reading)) {
            drop_fatal_entries(reading, 0, reading->entries->len, &trials);
        } else if (failure) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return false;
        } else if (built->product || !harness_drop_blamed(reading->entries, built->errors)) {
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
static bool make_file_compile(Reading *reading, Built *built, GError **error)
{
    if (!compile(reading, reading->includes, built, error))
        return false;
    const char *given = reading->forced_include,
               *forced_include = built->errors ? reading_include_for(reading, built->errors) : NULL;
    bool may_skip = built->errors && side_prepare_to_skip_bodies(reading->side, built->errors);
    const struct {
        const char *forced_include;
        bool skip_bodies, possible;
    } rungs[] = {
        {forced_include, false, forced_include != NULL},
        {given, true, may_skip && !text_matches(built->errors, "fatal error")},
        {forced_include, true, forced_include && may_skip},
    };
    for (size_t i = 0; built->errors && i < G_N_ELEMENTS(rungs); i++) {
        g_auto(Built) attempt = {0};
        reading->skip_bodies = rungs[i].skip_bodies;
        if (!rungs[i].possible)
            continue;
        if (!reading_force_include(reading, rungs[i].forced_include, error) ||
            !compile(reading, reading->includes, &attempt, error))
            return false;
        if (attempt.product) {
            reading->result->body_error = reading->skip_bodies ? first_error(built->errors) : NULL;
            built->errors = NULL;
        }
    }
    return true;
}

static bool measure(Reading *reading, Built *built, GError **error)
{
    g_autoptr(GArray) asked = g_array_copy(reading->entries);
    bool doubtful = reading->inventory->errors && (reading->side->can.exact_scan || !reading->result->family);
    if (!doubtful && !compile_entries(reading, built, error))
        return false;
    if (built->product)
        return true;
    /* The file's own errors may have brought entries down with them. */
    g_array_append_vals(g_array_set_size(reading->entries, 0), asked->data, asked->len);
    if (!reading->skip_bodies && !make_file_compile(reading, built, error))
        return false;
    return (built->errors && !reading->result->body_error) || compile_entries(reading, built, error);
}

void reading_measure(Reading *reading, G_GNUC_UNUSED const Check *check)
{
    if (reading->artifact)
        return;
    g_autoptr(GError) error = NULL;
    g_auto(Built) built = {0};
    if (!measure(reading, &built, &error)) {
        reading_fail(reading, error->message);
    } else if (!built.product) {
        reading_refused(reading, built.errors);
    } else {
        g_autoptr(json_t) reply =
            json_loadb(g_bytes_get_data(built.product, NULL), g_bytes_get_size(built.product), 0, NULL);
        reading->artifact = model_from_json(reply);
        if (!reading->artifact)
            reading_fail(reading, "kabicheck-reader gave no answer");
        if (reading->forced_include)
            process_remark("%s: %s is included first, as the file does not compile without it", reading->side->name,
                           reading->forced_include);
        if (reading->skip_bodies)
            process_remark("%s: function bodies are skipped, as one does not compile", reading->side->name);
    }
}
