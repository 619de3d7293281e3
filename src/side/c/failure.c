/* Turns a compiler's output into what the user needs: the first errors at their own lines, and what to try. */
#include "side/c/reading.h"

#include "base/path.h"
#include "side/c/toolchain/bodies.h"
#include "side/c/toolchain/sdk.h"
#include "text/source.h"

enum { MOST_ERRORS = 3, MOST_LINES = 16, LONGEST_LINE = 400 };

void reading_fail(Reading *reading, const char *reason)
{
    reading->result->status = SIDE_FAILED;
    reading->result->reason = intern(reason);
}

/* An error at the end of the input falls in the harness, but it is the end of the user's file. */
static const char *at_users_line(const Reading *reading, const char *line)
{
    const char *rest = text_capture(line, "^.*kabicheck-(?:unit\\.\\w+|entries)(?::\\d+:\\d+|:\\d+|\\(\\d+\\))(: .*)");
    const Source *source = source_get(reading->view->file);
    if (rest)
        return intern_format("%s:%u:1%s", path_relative(reading->view->file),
                             source ? MAX(source_line_count(source), 1) : 1, rest);
    const char *path = text_capture(line, "^(/.+?)(?::\\d+:|\\(\\d+\\):)");
    if (!path || (path_is_within_any(path_real(path), reading->side->system_folders) && path != reading->view->file))
        return line;
    return intern_format("%s%s", path_relative(path_real(path)), line + strlen(path));
}

static const char *first_errors(const Reading *reading, const char *output)
{
    g_auto(GStrv) lines = g_strsplit(output, "\n", 2000);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    unsigned errors = 0;
    bool in_harness = false;
    for (char **line = lines; *line && kept->len < MOST_LINES; line++) {
        bool excerpt = g_ascii_isspace(**line);
        errors += !excerpt && text_matches(*line, "\\berror\\b");
        if (errors > MOST_ERRORS ||
            text_matches(*line, "^(\\d+ (\\w+ )?errors? (generated|detected)|compilation terminated)"))
            break;
        if (!excerpt)
            in_harness = strstr(*line, "kabicheck-unit") || strstr(*line, "kabicheck-entries");
        if (errors && **line && !(excerpt && in_harness) && !text_matches(*line, "^(In file included|\\s+from /)"))
            strings_add(kept, intern_span(at_users_line(reading, *line), LONGEST_LINE), NULL);
    }
    return kept->len ? strings_join(kept, "\n") : intern_span(output, (size_t)LONGEST_LINE * 2);
}

/* The last major version of CUDA that has what the errors are about, or 0. */
static unsigned last_cuda_with(const char *errors)
{
    static const struct {
        unsigned major;
        const char *names;
    } removed[] = {
        {11, "\\b(texture|surface)\\W* is not a template|no template named '(texture|surface)'|"
             "cuda(Un)?[Bb]ind(Texture|Surface)|textureReference"},
        {12, "cudaDeviceProp\\W* has no member|no member named \\S+ in 'cudaDeviceProp'|cudaThread(Synchronize|Exit)|"
             "(CUB|Thrust|libcu..) requires at least C..17|cudaMemLocation|CUctxCreateParams|cuCtxCreate_v4|thrust\\W* "
             "has no member "
             "\\W(unary_function|binary_function|identity)|"
             "cub\\W* has no member \\W(Max|Min|Sum|Equality|\\w+InputIterator)\\b"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(removed); i++)
        if (text_matches(errors, removed[i].names))
            return removed[i].major;
    return 0;
}

static const char *advice_for(const Reading *reading, const char *errors)
{
    unsigned last = last_cuda_with(errors), version = sdk_find(VENDOR_NVIDIA)->version;
    if (last && version / 1000 > last)
        return intern_format("this needs CUDA %u or older, and %s was read; set CUDA_PATH to such a toolkit", last,
                             sdk_release_name(VENDOR_NVIDIA, version));
    const char *program =
        text_capture(errors, "(?|error: cannot execute '(.+?)'|^sh: (?:\\d+: )?(.+): (?:command )?not found)");
    if (program)
        return intern_format("the compiler needs the program '%s': install it, or put it on PATH", program);
    const char *missing =
        text_capture(errors, "(?|error: '(.+)' file not found|error: (.+): No such file|open source file \"(.+?)\")");
    if (missing && header_vendor(missing) && reading->side->kind->vendor &&
        header_vendor(missing) != reading->side->kind->vendor)
        return intern_format("'%s' is a %s header: leave this side out of --sides", missing,
                             vendor_language(header_vendor(missing)));
    if (missing && reading->side->kind->run_time && !strchr(missing, '/'))
        return intern_format("a run-time compiler has no standard library: guard the #include, or give the folder of "
                             "your own '%s' with -I",
                             missing);
    reading->result->missing_header = missing;
    if (missing)
        return intern_format("give the folder that holds '%s' with -I, or the build's flags with -p", missing);
    if (!reading->in_project &&
        text_matches(errors, "unknown (type name|argument)|does not name a type|is undefined|undeclared|not declared"))
        return "if the file relies on what its includer defines, give that with -include or -D";
    return NULL;
}

/* g++ answers a header in UTF-16 with errors about stray bytes, which hide the cause. */
static const char *unreadable_header(const char *errors)
{
    g_autofree char *start = g_strndup(errors, (size_t)MOST_LINES * LONGEST_LINE);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    text_capture_all(start, "(?|^(/.+?)[:(]\\d+|detected in '(.+)')", paths);
    FOR_EACH (const char, path, paths)
        if (path_exists(path) && source_problem(path))
            return intern_format("cannot read '%s': %s", path_relative(path_real(path)), source_problem(path));
    return NULL;
}

void reading_refused(Reading *reading, const char *errors)
{
    SideResult *result = reading->result;
    const char *unreadable = unreadable_header(errors);
    if (unreadable) {
        reading_fail(reading, unreadable);
        return;
    }
    result->diagnostics = first_errors(reading, errors);
    reading->refused_bodies_only = bodies_with_errors(errors) != NULL;
    result->advice = advice_for(reading, result->diagnostics);
    reading_fail(reading, intern_format("the file does not compile: %s", text_capture(result->diagnostics, "\\A(.*)")));
}
