/* Compiles a harness until it is accepted: without the entries that fail, and with a forced include or without function
 * bodies if the file needs that. */
#include "side/c/reading.h"

#include "base/path.h"

/* A compiler that stops at a hundred errors needs several rounds to show them all. */
enum { MOST_ROUNDS = 40, MOST_TRIALS = 64 };

typedef enum {
    OUTCOME_ACCEPTED,
    OUTCOME_REFUSED, /* the compiler has errors to show */
    OUTCOME_FAILED,  /* it, or the reader, could not run, crashed or hung */
} CompileOutcome;

/* The last run of a compiler. */
typedef struct {
    Built built;
    const char *failure;   /* for OUTCOME_FAILED */
    const char *breakdown; /* how the compiler broke down on the text, if it did. To hang is no such thing. */
} CompileTry;

static void attempt_clear(CompileTry *attempt)
{
    built_clear(&attempt->built);
    attempt->failure = NULL;
    attempt->breakdown = NULL;
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CompileTry, attempt_clear)

static CompileOutcome compile(const Reading *reading, const char *text, CompileTry *attempt)
{
    Invocation request = {.goal = GOAL_LAYOUTS, .text = text, .skip_bodies = reading->skip_bodies};
    g_autoptr(GError) error = NULL;
    attempt_clear(attempt);
    if (!job_compile(reading->side, reading->inventory, request, &attempt->built, &error)) {
        attempt->failure = intern(error->message);
        if (g_error_matches(error, KABICHECK_ERROR, ERROR_CRASHED))
            attempt->breakdown = attempt->failure;
        return OUTCOME_FAILED;
    }
    attempt->breakdown =
        text_capture(attempt->built.errors, "(?i)(internal compiler error.*|out of memory|segmentation fault)");
    return attempt->built.product ? OUTCOME_ACCEPTED : OUTCOME_REFUSED;
}

/* nvcc breaks down on some derived types, which its users may never have let near a device. Halving finds
 * the entries that it cannot take. */
static void drop_fatal_entries(Reading *reading, unsigned first, unsigned count, unsigned *trials)
{
    if (*trials == 0 || count == 0)
        return;
    (*trials)--;
    Entry *entry = &g_array_index(reading->entries, Entry, first);
    g_autoptr(GArray) some = g_array_append_vals(g_array_new(false, false, sizeof(Entry)), entry, count);
    g_autofree char *text = harness_write(reading->includes, some, reading->side->keep);
    g_auto(CompileTry) attempt = {0};
    compile(reading, text, &attempt);
    if (!attempt.breakdown)
        return;
    if (count == 1) {
        entry->problem = intern_format("the compiler breaks down on it: %s", attempt.breakdown);
        entry->fatal = true;
        return;
    }
    drop_fatal_entries(reading, first, count / 2, trials);
    drop_fatal_entries(reading, first + count / 2, count - count / 2, trials);
}

static bool compiles_alone(Reading *reading)
{
    g_auto(CompileTry) attempt = {0};
    return compile(reading, reading->includes, &attempt) == OUTCOME_ACCEPTED;
}

static CompileOutcome compile_entries(Reading *reading, CompileTry *attempt)
{
    unsigned trials = MOST_TRIALS;
    CompileOutcome outcome = OUTCOME_FAILED;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        g_autofree char *text = harness_write(reading->includes, reading->entries, reading->side->keep);
        outcome = compile(reading, text, attempt);
        if (attempt->breakdown && trials == MOST_TRIALS && compiles_alone(reading))
            drop_fatal_entries(reading, 0, reading->entries->len, &trials);
        else if (outcome != OUTCOME_REFUSED || !harness_drop_blamed(reading->entries, 0, attempt->built.errors))
            break;
    }
    return outcome;
}

static const char *first_error(const char *errors)
{
    const char *line = text_capture(errors, "^(.*error: .*)$");
    if (!line)
        return "an error";
    const char *path = text_capture(line, "^(/.+?):\\d+:");
    return path ? intern_format("%s%s", path_relative(path), line + strlen(path)) : line;
}

/* Finds a way in which the file alone compiles. If there is none, `attempt` holds the file's own errors. */
static CompileOutcome make_file_compile(Reading *reading, CompileTry *attempt)
{
    CompileOutcome outcome = compile(reading, reading->includes, attempt);
    if (outcome != OUTCOME_REFUSED)
        return outcome;
    const char *errors = attempt->built.errors;
    const char *needed = reading_include_for(reading, errors);
    bool can_skip = side_prepare_to_skip_bodies(reading->side, errors);
    const struct {
        const char *forced_include;
        bool skip_bodies, possible;
    } ways[] = {
        {needed, false, needed != NULL},
        {reading->forced_include, true, can_skip && !text_matches(errors, "fatal error")},
        {needed, true, can_skip && needed != NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        reading->skip_bodies = ways[i].skip_bodies;
        if (!ways[i].possible || !reading_force_include(reading, ways[i].forced_include, NULL))
            continue;
        g_auto(CompileTry) other = {0};
        outcome = compile(reading, reading->includes, &other);
        if (outcome == OUTCOME_ACCEPTED && reading->skip_bodies)
            reading->result->body_error = first_error(errors);
        attempt->failure = other.failure;
        if (outcome != OUTCOME_REFUSED)
            break;
    }
    return outcome;
}

static void restore_entries(Reading *reading, const GArray *asked)
{
    g_array_append_vals(g_array_set_size(reading->entries, 0), asked->data, asked->len);
}

static CompileOutcome measure(Reading *reading, CompileTry *attempt)
{
    g_autoptr(GArray) asked = g_array_copy(reading->entries);
    /* Where libclang only stands in for a GPU compiler, its errors say little. */
    bool expects_errors = reading->inventory->errors && (reading->side->can.exact_scan || !reading->result->family);
    CompileOutcome outcome = OUTCOME_REFUSED;
    if (!expects_errors)
        outcome = compile_entries(reading, attempt);
    if (outcome != OUTCOME_REFUSED)
        return outcome;
    /* The file's own errors may have brought entries down with them. */
    restore_entries(reading, asked);
    if (!reading->skip_bodies) {
        outcome = make_file_compile(reading, attempt);
        if (outcome != OUTCOME_ACCEPTED)
            return outcome;
    }
    return compile_entries(reading, attempt);
}

static void take_artifact(Reading *reading, GBytes *product)
{
    reading->artifact = model_from_line(g_bytes_get_data(product, NULL));
    if (!reading->artifact)
        reading_fail(reading, "kabicheck-reader gave no answer");
    if (reading->forced_include)
        process_remark("%s: %s is included first, as the file does not compile without it", reading->side->name,
                       reading->forced_include);
    if (reading->result->body_error)
        process_remark("%s: function bodies are skipped, as one does not compile", reading->side->name);
}

static void measure_alone(Reading *reading)
{
    g_auto(CompileTry) attempt = {0};
    switch (measure(reading, &attempt)) {
    case OUTCOME_ACCEPTED:
        take_artifact(reading, attempt.built.product);
        break;
    case OUTCOME_REFUSED:
        reading_refused(reading, attempt.built.errors);
        break;
    case OUTCOME_FAILED:
        reading_fail(reading, attempt.failure);
        break;
    }
}

/* False if anything but an entry goes wrong. Each pass must then show by itself what that is. */
static bool measure_together(Reading *host, Reading *device)
{
    for (int round = 0; round < MOST_ROUNDS; round++) {
        g_autofree char *text = harness_write_both(host->includes, host->entries, device->entries);
        Invocation request = {.goal = GOAL_LAYOUTS, .text = text, .both_passes = true};
        g_auto(Built) built = {0};
        if (!job_compile(host->side, host->inventory, request, &built, NULL))
            return false;
        if (built.product) {
            take_artifact(host, built.product);
            take_artifact(device, built.device_product);
            return true;
        }
        bool host_blamed = harness_drop_blamed(host->entries, 0, built.errors);
        bool device_blamed = harness_drop_blamed(device->entries, host->entries->len, built.errors);
        if (!host_blamed && !device_blamed)
            return false;
    }
    return false;
}

void reading_measure(Reading *reading, G_GNUC_UNUSED const Check *check)
{
    Reading *device = reading->device_pass;
    if (!device) {
        measure_alone(reading);
        return;
    }
    g_autoptr(GArray) host_asked = g_array_copy(reading->entries);
    g_autoptr(GArray) device_asked = g_array_copy(device->entries);
    if (measure_together(reading, device))
        return;
    restore_entries(reading, host_asked);
    restore_entries(device, device_asked);
    measure_alone(device);
    measure_alone(reading);
}
