#include "project/trust.h"

#include "base/path.h"
#include "project/build/words.h"
#include "side/flags.h"

#define KNOWN_COMPILER \
    "\\A([\\w.]+-)*(cc|c\\+\\+|gcc|g\\+\\+|(amd)?clang(\\+\\+)?|nvcc|hipcc|icpx|icx)(-[\\d.]+)?(-posix|-win32)?\\z"

#define LAYOUT_WORDS                                                                                                  \
    "pack|align|abi|enum|struct|record|field|char|layout|-ms|vtable|long|short|double|half|float|int\\d|ptr|pointer|" \
    "std|triple|target|defin|undef|includ|prefix|macro|module|extension|\\bzp"

static bool is_inside(const Trust *trust, const char *path)
{
    /* A link in the checkout may lead out of it, to a program that is no compiler. */
    for (; strlen(path) > 1; path = path_folder(path))
        if (path_is_within_any(path_real(path), trust->checkouts))
            return true;
    return false;
}

bool trust_holds_checkout(const Trust *trust, const char *folder)
{
    FOR_EACH (const char, checkout, trust->checkouts)
        if (path_is_within(checkout, path_real(folder)))
            return true;
    return false;
}

/* Takes out the flags that others carry: "-Wp,-DA,-DB", "-Xpreprocessor -DA", and CMake's precompiled headers, which
 * are "-Xclang -include -Xclang FILE". */
static void unwrap(const GPtrArray *words, GPtrArray *plain)
{
    for (unsigned at = 0; words && at < words->len; at++) {
        const char *word = words->pdata[at];
        if (g_str_has_prefix(word, "-Wp,")) {
            /* Here alone, -MD has a file's name after it. */
            text_capture_all(word + strlen("-Wp"), ",(-MM?D(?=,)|[^,]+)(?:(?<=-MD|-MMD),[^,]*)?", plain);
        } else if (g_str_has_prefix(word, "-fsanitize=")) {
            /* Of the sanitizers, only these define a macro. */
            g_autoptr(GPtrArray) kinds = g_ptr_array_new();
            text_capture_all(word, "[=,](address|thread|memory|hwaddress)(?=,|\\z)", kinds);
            FOR_EACH (const char, kind, kinds)
                strings_add(plain, intern_format("-fsanitize=%s", kind), NULL);
        } else if (g_str_equal(word, "-Xclang") && at + 3 < words->len &&
                   text_matches(words->pdata[at + 1], "\\A-include(-pch)?\\z")) {
            strings_add(plain, words->pdata[at + 1], words->pdata[at + 3], NULL);
            at += 3;
        } else if (!g_str_equal(word, "-Xpreprocessor")) {
            strings_add(plain, word, NULL);
        }
    }
}

/* No value may start with '@', which a compiler's back end takes for a response file. A flag that nvcc hands on has no
 * comma, at which it would split it. */
static bool is_allowed(const char *flag)
{
    FlagSort sort = flag_sort(flag);
    const char *value = flag + sort.name_length;
    if (!(sort.traits & FLAG_ALLOWED) || flag_takes_next_word(flag))
        return false;
    if (sort.traits & FLAG_MACRO)
        return g_ascii_isalpha(*value) || *value == '_' || *value == '$';
    if (sort.traits & (FLAG_FOLDER | FLAG_FILE))
        return *value != '@';
    return !value[strspn(value, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.+=:-")];
}

/* The flag as a side gets it, or NULL if a repository may not give it. */
static const char *allowed_form(const Trust *trust, Flag flag, const char *base)
{
    if (flag.next) {
        bool for_one_pass = g_str_equal(flag.word, "-Xarch_host") || g_str_equal(flag.word, "-Xarch_device");
        return for_one_pass && is_allowed(flag.next) ? flag.word : NULL;
    }
    if (!flag_is(flag.word, FLAG_TOOL_FOLDER))
        return is_allowed(flag.word) ? flag.word : NULL;
    const char *equals = strchr(flag.word, '=');
    if (!equals || !equals[1])
        return NULL;
    const char *folder = path_from(base, equals + 1);
    return is_inside(trust, folder) ? NULL : intern_format("%.*s=%s", (int)(equals - flag.word), flag.word, folder);
}

/* Compilers have thousands of flags, and few bear on layout. One that the table lacks is judged by its name. */
static bool may_bear_on_layout(const char *word)
{
    if (flag_is(word, FLAG_IRRELEVANT | FLAG_OUTPUT_ONLY))
        return false;
    return *word != '-' || flag_is(word, FLAG_ALLOWED | FLAG_TOOL_FOLDER | FLAG_RUNS_CODE) ||
           text_matches(word, "(?i)\\A[^=]*(" LAYOUT_WORDS ")");
}

static bool is_irrelevant(Flag flag)
{
    if (flag.next && flag_is(flag.word, FLAG_FORWARDS) && !flag_is(flag.word, FLAG_IRRELEVANT))
        return !may_bear_on_layout(flag.next);
    return !may_bear_on_layout(flag.word);
}

bool trust_flags(const Trust *trust, const GPtrArray *words, const char *base, GPtrArray *flags, GPtrArray *refused,
                 GError **error)
{
    g_autoptr(GPtrArray) plain = g_ptr_array_new();
    g_autoptr(GPtrArray) joined = g_ptr_array_new();
    unwrap(words, plain);
    if (!flags_add(joined, plain, base, error))
        return false;
    for (unsigned at = 0; at < joined->len;) {
        Flag flag;
        if (!flag_read(joined, &at, &flag, error))
            return false;
        const char *allowed = allowed_form(trust, flag, base);
        if (allowed)
            strings_add(flags, allowed, flag.next, NULL);
        else if (!is_irrelevant(flag))
            strings_add_once(refused, flag.next ? intern_format("%s %s", flag.word, flag.next) : flag.word);
    }
    return true;
}

void trust_refuse_unknown(const GPtrArray *words, GPtrArray *refused)
{
    FOR_EACH (const char, word, words)
        if (g_str_has_prefix(word, "-f") && !flag_is(word, FLAG_ALLOWED | FLAG_IRRELEVANT | FLAG_OUTPUT_ONLY))
            strings_add_once(refused, word);
}

const char *trust_refusal(const char *flag)
{
    return intern_format("the flag '%s' was left out, as a repository may not give it; if it bears on layout, give it "
                         "with --side-flag",
                         flag);
}

static const char *find_program(const char *program, const char *base)
{
    const char *found = path_find_program(strchr(program, '/') ? path_from(base, program) : program);
    return found ? path_from(path_real("."), found) : NULL;
}

const char *trust_installed(const Trust *trust, const char *program, const char *base)
{
    const char *path = find_program(program, base);
    return path && !is_inside(trust, path) ? path : NULL;
}

bool trust_lacks_compiler(const char *program, const char *base)
{
    return !find_program(program, base) && text_matches(path_name(program), KNOWN_COMPILER);
}

const char *trust_compiler(const Trust *trust, const char *program, const char *base, const char **why)
{
    const char *path = find_program(program, base);
    if (!path) {
        *why = "it is not installed";
        return NULL;
    }
    FOR_EACH (const char, glob, trust->compilers)
        if (g_pattern_match_simple(glob, path) || g_pattern_match_simple(path_from(path_real("."), glob), path))
            return path;
    if (is_inside(trust, path))
        *why = intern_format("it lies inside the work tree; --trust-compiler '%s' allows it", path);
    else if (!text_matches(path_name(path), KNOWN_COMPILER))
        *why = intern_format("its name is not that of a known compiler; --trust-compiler '%s' allows it", path);
    else
        return path;
    return NULL;
}
