#include "project/trust.h"

#include "base/path.h"
#include "project/words.h"
#include "side/flags.h"

/* No value may start with '@', which a compiler's back end takes for a response file. A flag that nvcc hands on has no
 * comma, at which it would split it. */
static const char allowed[] =
    "\\A(-[DU][A-Za-z_$].*|-(I|isystem|iquote|idirafter|imacros|include(?!-pch))[^@].*|-(cl-)?std=[\\w+.:]+|-ansi|"
    "-O(\\d|s|z|g|fast)?|-pthread|-nostdinc(\\+\\+)?|-stdlib=[\\w+]+|--target=[\\w.-]+|-cl-[a-z-]+|"
    "-m(?!llvm|odule|ulti|ig|t-)[\\w.+=-]+|"
    "-f(no-)?(pack-struct|short-(enums|wchar)|(un)?signed-(char|bitfields)|ms-(extensions|compatibility[\\w-]*)|"
    "abi-(compat-)?version|clang-abi-compat|aligned-(new|allocation)|new-alignment|max-type-align|char8_t|rtti|"
    "(cxx-)?exceptions|permissive|declspec|openmp(-simd)?|fast-math|finite-math-only|freestanding|hosted|"
    "gnu-keywords|gnu89-inline|operator-names|concepts[\\w-]*|coroutines[\\w-]*|constexpr-[a-z-]+|template-depth|"
    "bracket-depth|lax-vector-conversions|ext-numeric-literals|delayed-template-parsing|sized-deallocation|blocks|"
    "strict-flex-arrays|single-precision-constant|dollars-in-identifiers|enable-matrix|sso-struct|"
    "experimental-(relative-c\\+\\+-abi-vtables|library)|(input|exec)-charset|(gpu|cuda)-rdc|cuda-short-ptr|"
    "cuda-host-device-constexpr|gpu-defer-diag|sycl-unnamed-lambda|pic|PIC|pie|PIE)(=[\\w.+-]+)?)\\z";

/* These change code, warnings or linking, and no layout. */
static const char irrelevant[] =
    "\\A(-f(no-)?(stack-|omit-frame|function-sec|data-sec|visibility|strict-(alias|overflow|enums)|wrapv|trapv|inline|"
    "unroll|tree-|(slp-)?vectorize|math-errno|trapping-math|unsafe-math|rounding-math|signed-zeros|fp-|associative|"
    "reciprocal|denormal|common|plt|semantic-inter|(asynchronous-)?unwind|cf-prot|sanitize(=|-recover|-trap|-address-"
    "use)|"
    "profile-|test-cov|coverage-|macro-prefix|message-length|use-ld|fat-lto|pch-|builtin|threadsafe|tls-|"
    "template-backtrace|show-|caret|ansi-escape|time-|align-|delete-null|optimize-|merge-|ident|var-track|"
    "trivial-auto|zero-|lifetime|devirt|elide|deps-|module-mapper|modules-ts|gpu-(flush|approx|sanitize)|cuda-(flush|"
    "approx)|"
    "hip-(fp32|new-launch)|sycl|offload-).*|-pg|-p|--coverage|-(shared|static|rdynamic|pie|no-pie|nostdlib).*|"
    "-Q.*|--?no-canonical-prefixes|-fno-canonical-system-headers|-frandom-seed=.*|--param.*|-Rpass.*|--hip-link|"
    "--(no-)?offload-(compress|new-driver).*|-nogpulib|--(rocm|hip)-device-lib.*|--no-cuda-version-check|"
    "--gpu-max-threads-per-block=.*|-X(linker|assembler|cuda-\\w+|offload-linker) .*|-mllvm -amdgpu-.*|"
    "-include-pch .*|-Xclang -f(no-)?pch-timestamp)\\z";

#define KNOWN_COMPILER \
    "\\A([\\w.]+-)*(cc|c\\+\\+|gcc|g\\+\\+|(amd)?clang(\\+\\+)?|nvcc|hipcc|icpx|icx)(-[\\d.]+)?(-posix|-win32)?\\z"

static bool is_inside(const Trust *trust, const char *path)
{
    /* A link in the checkout may lead out of it, to a program that is no compiler. */
    for (; strlen(path) > 1; path = path_folder(path))
        if (path_is_within_any(path_real(path), trust->checkouts))
            return true;
    return false;
}

/* Other spellings of what the lists name. `*at` moves to the last word that is used. */
static void respell(const GPtrArray *words, unsigned *at, GPtrArray *plain)
{
    static const char *const long_forms[][2] = {
        {"--include-directory", "-I"}, {"--define-macro", "-D"},  {"--undefine-macro", "-U"},
        {"--include", "-include"},     {"--imacros", "-imacros"}, {"--std", "-std="},
        {"-target", "--target="},      {"--target", "--target="}, {"--sysroot", "--sysroot="},
        {"-isysroot", "--sysroot="},   {"--param", "--param="}};
    const char *word = words->pdata[*at], *next = *at + 1 < words->len ? words->pdata[*at + 1] : NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(long_forms); i++) {
        const char *rest = flag_value(word, long_forms[i][0]);
        if (rest && (*rest == '=' || (!*rest && next))) {
            *at += !*rest;
            strings_add(plain, intern_format("%s%s", long_forms[i][1], *rest ? rest + 1 : next), NULL);
            return;
        }
    }
    if (flag_value(word, "-Wp,"))
        text_capture_all(word + strlen("-Wp"), ",([^,]+)", plain);
    else if (g_str_equal(word, "-Xclang") && *at + 3 < words->len && text_matches(next, "\\A-include(-pch)?\\z"))
        strings_add(plain, next, words->pdata[ *at += 3], NULL); /* CMake's precompiled headers */
    else if (!g_str_equal(word, "-Xpreprocessor"))
        strings_add(plain, word, NULL);
}

static void vet(const Trust *trust, const char *flag, const char *base, GPtrArray *flags, GPtrArray *refused)
{
    /* A compiler takes programs from these folders. */
    const char *option =
        text_capture(flag, "\\A(--(?:sysroot|gcc-toolchain|gcc-install-dir|(?:cuda|rocm|hip)-path)=).");
    const char *folder = option ? path_from(base, flag + strlen(option)) : NULL;
    if (folder && !is_inside(trust, folder))
        strings_add(flags, intern_format("%s%s", option, folder), NULL);
    else if (text_matches(flag, allowed))
        strings_add(flags, flag, NULL);
    else if (!text_matches(flag, irrelevant))
        strings_add_once(refused, flag);
}

bool trust_flags(const Trust *trust, const GPtrArray *words, const char *base, GPtrArray *flags, GPtrArray *refused,
                 GError **error)
{
    g_autoptr(GPtrArray) plain = g_ptr_array_new();
    g_autoptr(GPtrArray) joined = g_ptr_array_new();
    for (unsigned i = 0; words && i < words->len; i++)
        respell(words, &i, plain);
    if (!flags_add(joined, plain, base, error))
        return false;
    for (unsigned i = 0; i < joined->len; i++) {
        const char *flag = joined->pdata[i];
        bool has_value = flag_takes_next_word(flag) || text_matches(flag, "\\A-(B|specs|wrapper|-config)\\z");
        const char *value = has_value && i + 1 < joined->len ? joined->pdata[++i] : NULL;
        if (!value)
            vet(trust, flag, base, flags, refused);
        else if (text_matches(flag, "\\A-Xarch_(host|device)\\z") && text_matches(value, allowed))
            strings_add(flags, flag, value, NULL);
        else if (!text_matches(intern_format("%s %s", flag, value), irrelevant) &&
                 !(flag_value(flag, "-Xarch_") && text_matches(value, irrelevant)))
            strings_add_once(refused, intern_format("%s %s", flag, value));
    }
    return true;
}

const char *trust_refusal(const char *flag)
{
    return intern_format("the flag '%s' was left out, as a repository may not give it; if it bears on layout, give it "
                         "with --side-flag",
                         flag);
}

const char *trust_compiler(const Trust *trust, const char *program, const char *base, const char **why)
{
    const char *found = path_find_program(strchr(program, '/') ? path_from(base, program) : program);
    const char *path = found ? path_from(path_real("."), found) : NULL;
    bool trusted = false;
    FOR_EACH (const char, glob, path ? trust->compilers : NULL)
        trusted |= g_pattern_match_simple(glob, path) || g_pattern_match_simple(path_from(path_real("."), glob), path);
    if (!path)
        *why = "it is not installed";
    else if (!trusted && is_inside(trust, path))
        *why = intern_format("it lies inside the work tree; --trust-compiler '%s' allows it", path);
    else if (!trusted && !text_matches(path_name(path), KNOWN_COMPILER))
        *why = intern_format("its name is not that of a known compiler; --trust-compiler '%s' allows it", path);
    else
        return path;
    return NULL;
}
