/* The account, the policy and the reports, on results that are built here. */
#include "link/account.h"
#include "base/path.h"
#include "link/census/parts.h"
#include "policy/policy.h"
#include "report/report.h"
#include "text/enclosures.h"

#include <glib/gstdio.h>

static const char *folder;
/* Settings stay for a run, and nothing frees them. */
static GPtrArray *kept;

static const char *write_file(const char *name, const char *text)
{
    const char *path = path_join(folder, name);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
    return path;
}

static Crossing launch_at(const char *file, unsigned line, CrossingStatus status)
{
    return (Crossing){.kind = CROSSING_LAUNCH,
                      .status = status,
                      .location = {.file = file, .line = line, .column = 1},
                      .kernel = intern("fill")};
}

static Settings plain_settings(void)
{
    Settings settings = {.config = config_new(folder), .against = g_ptr_array_new()};
    g_ptr_array_add(kept, g_memdup2(&settings, sizeof settings));
    return settings;
}

/* Takes the file through the policy, as a check does. */
static Run *finish(const Settings *settings, FileResult *file)
{
    g_autoptr(Policy) policy = policy_new(settings);
    Run *run = run_new();
    policy_accept(policy, path_real(file->path), file);
    run_add_file(run, file);
    policy_finish(policy, run);
    return run;
}

static void assert_account(const Run *run, const char *expected, Verdict verdict)
{
    Summary summary = run_summarize(run);
    CrossingCounts counts = summary.crossings;
    g_assert_cmpstr(intern_format("%u matched, %u mismatched, %u unchecked, %u accepted", counts.matched,
                                  counts.mismatched, counts.unchecked, counts.accepted),
                    ==, expected);
    g_assert_cmpuint(counts.total, ==, counts.matched + counts.mismatched + counts.unchecked + counts.accepted);
    g_assert_cmpint(summary.verdict, ==, verdict);
}

static void add_mismatch(FileResult *file, Crossing crossing)
{
    file_add_crossing(file, crossing);
    Finding *finding = file_add_finding(file, RULE_LAUNCH_ARGUMENT, NULL, "it is too short");
    finding->location = crossing.location;
    finding->name = crossing.kernel;
    finding_add_value(finding, "host", 4);
    finding_concerns(finding, &crossing);
}

static void a_crossing_that_nothing_settles_fails_the_run(void)
{
    Settings settings = plain_settings();
    const char *path = write_file("unsettled.c", "\n\n");
    FileResult *file = file_result_new(path);
    file_add_crossing(file, launch_at(path, 1, CROSSING_MATCH));
    file_add_crossing(file, launch_at(path, 1, CROSSING_MATCH));
    file_add_crossing(file, launch_at(path, 2, CROSSING_NOT_FOLLOWED));
    g_autoptr(Run) run = finish(&settings, file);
    assert_account(run, "1 matched, 0 mismatched, 1 unchecked, 0 accepted", VERDICT_ERROR);
    g_assert_cmpuint(run->findings->len, ==, 1);
    g_assert_cmpint(((const Finding *)run->findings->pdata[0])->rule, ==, RULE_NOT_FOLLOWED);
}

static void a_gap_outweighs_a_match_and_a_mismatch_both(void)
{
    Settings settings = plain_settings();
    const char *path = write_file("outweighed.c", "\n\n");
    FileResult *file = file_result_new(path);
    for (unsigned line = 1; line <= 2; line++) {
        Crossing gap = launch_at(path, line, CROSSING_UNCHECKED);
        gap.reason = "one side did not compile";
        file_add_crossing(file, launch_at(path, line, CROSSING_MATCH));
        file_add_gap(file, gap, RULE_PARTLY_CHECKED, NULL);
    }
    add_mismatch(file, launch_at(path, 2, CROSSING_MISMATCH));
    g_autoptr(Run) run = finish(&settings, file);
    assert_account(run, "0 matched, 1 mismatched, 1 unchecked, 0 accepted", VERDICT_MISMATCH);
}

static void a_difference_needs_a_finding_and_is_harmless_with_a_warning(void)
{
    Settings settings = plain_settings();
    const char *path = write_file("unreported.c", "\n\n");
    FileResult *file = file_result_new(path);
    file_add_crossing(file, launch_at(path, 1, CROSSING_MISMATCH));
    add_mismatch(file, launch_at(path, 2, CROSSING_MISMATCH));
    ((Finding *)file->findings->pdata[0])->severity = SEVERITY_WARNING;
    g_autoptr(Run) run = finish(&settings, file);
    assert_account(run, "1 matched, 0 mismatched, 1 unchecked, 0 accepted", VERDICT_ERROR);
}

static void a_failed_side_and_a_gap_with_no_crossing_are_counted(void)
{
    Settings settings = plain_settings();
    FileResult *file = file_result_new(write_file("failed.c", "\n"));
    file_add_side(file, "host", ROLE_HOST)->status = SIDE_FAILED;
    file_add_finding(file, RULE_PARTLY_CHECKED, NULL, "a flag was left out")->location =
        (Location){.file = folder, .line = 1};
    g_autoptr(Run) run = finish(&settings, file);
    assert_account(run, "0 matched, 0 mismatched, 2 unchecked, 0 accepted", VERDICT_ERROR);
}

static void a_comment_and_the_configuration_accept_a_crossing(void)
{
    Settings settings = plain_settings();
    ((PathSettings *)settings.config->settings->pdata[0])->severities[RULE_NOT_FOLLOWED] = SEVERITY_NOTE;
    const char *path = write_file("accepted.c", "go(); // kabicheck: ignore launch-argument -- on purpose\ngo();\n");
    FileResult *file = file_result_new(path);
    add_mismatch(file, launch_at(path, 1, CROSSING_MISMATCH));
    file_add_crossing(file, launch_at(path, 2, CROSSING_NOT_FOLLOWED));
    g_autoptr(Run) run = finish(&settings, file);
    assert_account(run, "0 matched, 0 mismatched, 0 unchecked, 2 accepted", VERDICT_MATCH);
}

static Run *run_with_faults(const Settings *settings, const char *path, unsigned first, unsigned last)
{
    FileResult *file = file_result_new(path);
    for (unsigned line = first; line <= last; line++)
        add_mismatch(file, launch_at(path, line, CROSSING_MISMATCH));
    return finish(settings, file);
}

static void an_entry_of_a_baseline_accepts_one_finding_in_its_function(void)
{
    const char *path = write_file("known.c", "void one() {\ngo();\ngo();\n}\nvoid two() { go(); }\n");
    Settings settings = plain_settings();
    settings.write_baseline = path_join(folder, "known");
    run_free(run_with_faults(&settings, path, 2, 2));
    settings.baseline = g_steal_pointer(&settings.write_baseline);
    g_autoptr(Run) moved = run_with_faults(&settings, path, 3, 3);
    assert_account(moved, "0 matched, 0 mismatched, 0 unchecked, 1 accepted", VERDICT_MATCH);
    g_autoptr(Run) twice = run_with_faults(&settings, path, 2, 3);
    assert_account(twice, "0 matched, 1 mismatched, 0 unchecked, 1 accepted", VERDICT_MISMATCH);
    g_autoptr(Run) elsewhere = run_with_faults(&settings, path, 5, 5);
    assert_account(elsewhere, "0 matched, 1 mismatched, 0 unchecked, 0 accepted", VERDICT_MISMATCH);
}

static unsigned count_lines(const GString *text)
{
    unsigned count = 0;
    for (const char *at = text->str; *at; at++)
        count += *at == '\n';
    return count;
}

static void gaps_of_one_reason_are_one_entry_of_the_text(void)
{
    Settings settings = plain_settings();
    const char *path = write_file("many.c", "\n");
    FileResult *file = file_result_new(path);
    file_add_crossing(file, launch_at(path, 1000, CROSSING_MATCH));
    for (unsigned line = 1; line <= 400; line++) {
        Crossing gap = launch_at(path, line, CROSSING_NOT_FOLLOWED);
        gap.kernel = intern_format("kernel%u", line);
        gap.reason = "its handle comes from a library";
        file_add_gap(file, gap, RULE_NOT_FOLLOWED, "name the kernel in a comment");
    }
    g_autoptr(Run) run = finish(&settings, file);
    g_autoptr(GString) text = g_string_new("");
    report_text(text, run, (ReportStyle){0});
    g_assert_cmpuint(count_lines(text), <, 12);
    g_assert_nonnull(strstr(text->str, "\n1 of 401 crossings match; 400 were not checked"));
    g_assert_nonnull(strstr(text->str, "name the kernel in a comment"));

    g_string_truncate(text, 0);
    report_json(text, run, (ReportStyle){0});
    g_autoptr(json_t) report = json_loads(text->str, 0, NULL);
    int unchecked = 0;
    json_t *listed = NULL;
    g_assert_cmpint(json_unpack(report, "{s{s{si}} s[{so}]}", "summary", "crossings", "unchecked", &unchecked, "files",
                                "crossings", &listed),
                    ==, 0);
    g_assert_cmpint(unchecked, ==, 400);
    g_assert_cmpuint(json_array_size(listed), ==, 401);
}

static void kernels_are_found_in_code_and_in_strings(void)
{
    const char *path =
        write_file("kernels.cpp", "__global__ void __launch_bounds__(2 * (64)) first(int n) {}\n"
                                  "__global__ void declared(int n);\n"
                                  "// __global__ void commented(int n) {}\n"
                                  "__global__ void bare(void) {}\n"
                                  "const char *text = \"\\n__kernel\\n\"\n\"void second(long n)\\n\"\n\"{}\";\n");
    g_autoptr(GArray) kernels = g_array_new(false, false, sizeof(TextKernel));
    kernels_in_text(source_get(path), kernels);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    FOR_EACH_VALUE (const TextKernel, kernel, kernels)
        strings_add(found, intern_format("%s:%u", kernel->name, kernel->location.line), NULL);
    g_assert_cmpstr(strings_join(found, " "), ==, "first:1 second:6");
}

static void a_host_names_what_fills_a_string_or_ends_a_path(void)
{
    g_autoptr(HostNames) names = host_names_new();
    host_names_read(names,
                    source_get(write_file("names.c", "f(\"scale\", \"gpu/blur.metal\", \"run sort\"); // \"gone\"\n")));
    g_assert_nonnull(host_names_find(names, "scale"));
    g_assert_nonnull(host_names_find(names, "blur.metal"));
    g_assert_null(host_names_find(names, "sort"));
    g_assert_null(host_names_find(names, "gone"));
}

static void a_line_is_in_the_outermost_function(void)
{
    const char *path = write_file(
        "functions.cpp",
        "namespace a { struct B {\nint x;\n__attribute__((cold)) void run() {\n[&](int) { go(); };\n}\n}; }\n");
    Enclosures *enclosures = enclosures_new();
    g_assert_null(enclosing_function(enclosures, path, 2));
    g_assert_cmpstr(enclosing_function(enclosures, path, 4), ==, "run");
    enclosures_free(enclosures);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_autofree char *made = g_dir_make_tmp("account-XXXXXX", NULL);
    folder = path_real(made);
    kept = g_ptr_array_new();
    g_test_add_func("/account/unsettled", a_crossing_that_nothing_settles_fails_the_run);
    g_test_add_func("/account/weights", a_gap_outweighs_a_match_and_a_mismatch_both);
    g_test_add_func("/account/differences", a_difference_needs_a_finding_and_is_harmless_with_a_warning);
    g_test_add_func("/account/failures", a_failed_side_and_a_gap_with_no_crossing_are_counted);
    g_test_add_func("/policy/accepted", a_comment_and_the_configuration_accept_a_crossing);
    g_test_add_func("/policy/baseline", an_entry_of_a_baseline_accepts_one_finding_in_its_function);
    g_test_add_func("/report/gaps", gaps_of_one_reason_are_one_entry_of_the_text);
    g_test_add_func("/census/kernels", kernels_are_found_in_code_and_in_strings);
    g_test_add_func("/census/names", a_host_names_what_fills_a_string_or_ends_a_path);
    g_test_add_func("/census/functions", a_line_is_in_the_outermost_function);
    int status = g_test_run();
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(listing));)
        g_remove(path_join(folder, name));
    g_rmdir(folder);
    return status;
}
