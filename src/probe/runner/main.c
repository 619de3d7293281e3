/* kabicheck-probe: the only program that loads a vendor's library. Besides what its help shows, kabicheck calls
 *
 *     kabicheck-probe --compile nvrtc|hiprtc LIBRARY SOURCE PRODUCT OPTIONS... */
#include "base/path.h"
#include "base/process.h"
#include "base/scratch.h"
#include "probe/bundle.h"
#include "probe/runner/backend.h"
#include "probe/runner/compile.h"
#include "probe/runner/execute.h"
#include "probe/runner/supervise.h"

#include <stdio.h>
#include <unistd.h>

enum { DEFAULT_TIMEOUT = 300 };

static const char usage[] = "Usage: kabicheck-probe [--timeout SECONDS] [--hip-library FILE] < BUNDLE\n"
                            "       kabicheck-probe --devices\n"
                            "\n"
                            "Runs a bundle from 'kabicheck --probe-bundle' on this machine's GPU, and prints JSON.\n"
                            "Exit status: 0 equal, 1 a mismatch, 2 could not probe. See kabicheck-probe(1).\n";

static bool compile(char **words, GError **error)
{
    g_autofree char *source = NULL;
    if (!g_file_get_contents(words[2], &source, NULL, error))
        return false;
    g_autoptr(GBytes) code =
        run_time_compile(words[0], words[1], path_name(words[2]), source, (const char *const *)words + 4, error);
    return code && file_write(words[3], g_bytes_get_data(code, NULL), (gssize)g_bytes_get_size(code), 0600, error);
}

static json_t *read_programs(GError **error)
{
    if (isatty(STDIN_FILENO)) {
        (void)FAIL(error, "give a bundle on standard input; --help shows how");
        return NULL;
    }
    g_autoptr(GIOChannel) input = g_io_channel_unix_new(STDIN_FILENO);
    g_autofree char *text = NULL;
    size_t length = 0;
    g_io_channel_set_encoding(input, NULL, NULL);
    if (g_io_channel_read_to_end(input, &text, &length, error) != G_IO_STATUS_NORMAL)
        return NULL;
    return bundle_read(text ? text : "", length, error);
}

/* Drivers print on standard output, and crash or hang in their exit handlers. */
static void run_as_child(void)
{
    g_autoptr(json_t) programs = read_programs(NULL);
    int out = dup(STDOUT_FILENO);
    if (!programs || out < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        _exit(VERDICT_ERROR);
    g_autoptr(json_t) answer = execute_program(json_array_get(programs, 0));
    FILE *stream = fdopen(out, "w");
    _exit(stream && json_dumpf(answer, stream, JSON_COMPACT) == 0 && fclose(stream) == 0 ? 0 : VERDICT_ERROR);
}

static json_t *choose_programs(char **words, unsigned *seconds, GError **error)
{
    bool devices = false;
    for (; *words; words++) {
        guint64 number = 0;
        if (g_str_equal(*words, "--devices")) {
            devices = true;
        } else if (g_str_equal(*words, "--hip-library")) {
            if (!words[1]) {
                (void)FAIL(error, "--hip-library needs the path of a libamdhip64");
                return NULL;
            }
            hip_choose_library(*++words);
        } else if (!g_str_equal(*words, "--timeout")) {
            (void)FAIL(error, "unknown argument '%s'; a bundle goes on standard input", *words);
            return NULL;
        } else if (words[1] && g_ascii_string_to_unsigned(words[1], 10, 1, G_MAXINT, &number, NULL)) {
            *seconds = (unsigned)number;
            words++;
        } else {
            (void)FAIL(error, "--timeout needs a number of seconds");
            return NULL;
        }
    }
    return devices ? json_pack("[{ss}{ss}{ss}]", "api", "cuda", "api", "hip", "api", "opencl") : read_programs(error);
}

static Verdict run_bundle(char **words)
{
    static const char *const verdicts[] = {"match", "mismatch", "error"};
    unsigned seconds = DEFAULT_TIMEOUT;
    Verdict verdict = VERDICT_ERROR;
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) programs = choose_programs(words, &seconds, &error);
    process_start(1, seconds, NULL);
    json_t *answers = programs ? supervise_programs(programs, &verdict) : json_array();
    scratch_remove();
    g_autoptr(json_t) reply =
        json_pack("{ss si ss so* so}", "format", REPLY_FORMAT, "version", BUNDLE_VERSION, "verdict", verdicts[verdict],
                  "error", error ? json_text(error->message) : NULL, "programs", answers);
    if (error)
        (void)fprintf(stderr, "kabicheck-probe: error: %s\n", error->message);
    bool written = json_dumpf(reply, stdout, JSON_INDENT(1)) == 0 && puts("") >= 0 && fflush(stdout) == 0;
    return written ? verdict : VERDICT_ERROR;
}

int main(int argc, char **argv)
{
    const char *first = argc > 1 ? argv[1] : "";
    g_autoptr(GError) error = NULL;
    if (argc >= 6 && g_str_equal(first, "--compile"))
        return compile(argv + 2, &error) ? 0 : ((void)fprintf(stderr, "%s\n", error->message), 1);
    if (g_str_equal(first, "--help") || g_str_equal(first, "-h"))
        return fputs(usage, stdout) < 0;
    if (g_str_equal(first, "--version"))
        return puts("kabicheck-probe " KABICHECK_VERSION) < 0;
    if (g_str_equal(first, CHILD_OPTION)) {
        hip_choose_library(argv[2]);
        run_as_child();
    }
    return (int)run_bundle(argv + 1);
}
