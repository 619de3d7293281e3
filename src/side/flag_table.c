/* The one table of compiler flags. flags.h explains the traits. */
#include "side/flags.h"

enum {
    JOINED = FLAG_TAKES_VALUE | FLAG_JOINS,
    /* -I, -D and their like */
    PREPROCESSOR = JOINED | FLAG_PREPROCESSES | FLAG_ALLOWED | FLAG_FOR_ANY | FLAG_FOR_LIBCLANG,
    /* most of -f and -m */
    FEATURE = FLAG_FOR_SAME_LANGUAGE | FLAG_FOR_LIBCLANG | FLAG_FOR_NVCC_HOST,
    OPTIMISATION = FLAG_OPTIMISES | FLAG_ALLOWED | FLAG_KEEPS_LAYOUT | FLAG_FOR_LIBCLANG,
    LONGEST_NAME = 48,
};

typedef struct {
    /* Parted by spaces. "-I*" stands for all that start with -I, and "-std" for itself and "-std=VALUE". The longest
     * name that fits a flag decides. -fno-x is sorted as -fx. */
    const char *names;
    unsigned traits;
    const char *spelling;
} FlagRow;

/* clang-format off */
static const FlagRow rows[] = {
    /* The preprocessor */
    {"-D* -U*", PREPROCESSOR | FLAG_MACRO | FLAG_AMONG_OPTIONS, NULL},
    {"-I* -iquote*", PREPROCESSOR | FLAG_FOLDER | FLAG_AMONG_OPTIONS, NULL},
    {"-isystem* -idirafter*", PREPROCESSOR | FLAG_FOLDER | FLAG_SYSTEM_FOLDER | FLAG_AMONG_OPTIONS, NULL},
    {"-include*", PREPROCESSOR | FLAG_FILE | FLAG_INCLUDES | FLAG_AMONG_OPTIONS, NULL},
    {"-imacros*", PREPROCESSOR | FLAG_FILE, NULL},
    {"-nostdinc -nostdinc++", FLAG_PREPROCESSES | FLAG_ALLOWED, NULL},
    {"--define-macro", FLAG_TAKES_VALUE, "-D"},
    {"--undefine-macro", FLAG_TAKES_VALUE, "-U"},
    {"--include-directory", FLAG_TAKES_VALUE, "-I"},
    {"--include", FLAG_TAKES_VALUE, "-include"},
    {"--imacros", FLAG_TAKES_VALUE, "-imacros"},

    /* The language, the target and the toolchain */
    {"-std", FLAG_TAKES_VALUE | FLAG_STANDARD | FLAG_ALLOWED | FLAG_FOR_ANY | FLAG_FOR_LIBCLANG | FLAG_AMONG_OPTIONS,
     "-std="},
    {"--std", FLAG_TAKES_VALUE, "-std="},
    {"-cl-std", FLAG_STANDARD | FLAG_OF_OPENCL | FLAG_ALLOWED, NULL},
    {"-cl-*", FLAG_OF_OPENCL | FLAG_ALLOWED, NULL},
    {"-ansi", FLAG_ALLOWED, NULL},
    {"-Zpr -Zpc -enable-16bit-types -fvk-*", FLAG_ALLOWED, NULL}, /* DXC's */
    {"-stdlib", FLAG_CHOOSES_LIBRARY | FLAG_ALLOWED | FLAG_KEEPS_LAYOUT, NULL},
    {"-target --target", FLAG_TAKES_VALUE | FLAG_ALLOWED, "--target="},
    {"--offload-arch --cuda-gpu-arch --amdgpu-target", FLAG_TAKES_VALUE | FLAG_ARCHITECTURE | FLAG_ALLOWED,
     "--offload-arch="},
    {"--sysroot -isysroot*", FLAG_TAKES_VALUE | FLAG_TOOL_FOLDER | FLAG_CHOOSES_LIBRARY | FLAG_FOR_LIBCLANG,
     "--sysroot="},
    {"--gcc-toolchain --gcc-install-dir", FLAG_TOOL_FOLDER | FLAG_CHOOSES_LIBRARY, NULL},
    {"--cuda-path --rocm-path --hip-path", FLAG_TOOL_FOLDER, NULL},

    /* Features that a repository may ask for */
    {"-m*", FEATURE | FLAG_PROCESSOR | FLAG_ALLOWED, NULL},
    {"-fpack-struct -fshort-enums -fshort-wchar -fsigned-char -funsigned-char -fsigned-bitfields "
     "-funsigned-bitfields -fms-extensions -fms-compatibility* -fabi-version -fabi-compat-version -fclang-abi-compat "
     "-faligned-new -faligned-allocation -fnew-alignment -fmax-type-align -fchar8_t -frtti -fexceptions "
     "-fcxx-exceptions -fpermissive -fdeclspec -ffreestanding -fhosted -fgnu-keywords -fgnu89-inline -foperator-names "
     "-fconcepts* -fcoroutines* -flax-vector-conversions -fext-numeric-literals -fdelayed-template-parsing "
     "-fsized-deallocation -fblocks -fstrict-flex-arrays -fsingle-precision-constant -fdollars-in-identifiers "
     "-fenable-matrix -fsso-struct -fexperimental-relative-c++-abi-vtables -fexperimental-library -finput-charset "
     "-fexec-charset -fsycl-unnamed-lambda", FEATURE | FLAG_ALLOWED, NULL},
    {"-fpic -fPIC -fpie -fPIE -fopenmp -fopenmp-simd -ffast-math -ffinite-math-only -fconstexpr-* -ftemplate-depth "
     "-fbracket-depth -mtune -fsanitize", FEATURE | FLAG_ALLOWED | FLAG_KEEPS_LAYOUT, NULL},
    {"-m64", (FEATURE & ~FLAG_FOR_NVCC_HOST) | FLAG_ALLOWED, NULL},
    {"-fgpu-rdc -fcuda-rdc -fcuda-short-ptr -fcuda-host-device-constexpr -fgpu-defer-diag",
     FLAG_ALLOWED | FLAG_FOR_LIBCLANG, NULL},
    {"--extended-lambda --expt-relaxed-constexpr -rdc --default-stream -allow-unsupported-compiler",
     FLAG_OF_NVCC | FLAG_ALLOWED, NULL},
    {"-O*", OPTIMISATION, NULL},
    {"-Os -Oz -Og -Ofast", OPTIMISATION | FLAG_FOR_NVCC_HOST, NULL},
    {"-pthread", FLAG_ALLOWED | FLAG_KEEPS_LAYOUT | FLAG_FOR_NVCC_HOST, NULL},

    /* Code, warnings and linking */
    {"-fstack-* -fomit-frame* -ffunction-sec* -fdata-sec* -fvisibility* -fstrict-alias* -fstrict-overflow "
     "-fstrict-enums -fwrapv* -ftrapv* -finline* -funroll* -ftree-* -fvectorize -fslp-vectorize -fmath-errno "
     "-ftrapping-math -funsafe-math* -frounding-math -fsigned-zeros -ffp-* -fassociative* -freciprocal* -fdenormal* "
     "-fcommon -fplt -fsemantic-inter* -funwind* -fasynchronous-unwind* -fcf-prot* -fsanitize-recover "
     "-fsanitize-trap* -fsanitize-address-use* -fprofile-* -ftest-cov* -fcoverage-* -fmacro-prefix* -fmessage-length "
     "-fuse-ld -ffat-lto* -fpch-* -fbuiltin* -fthreadsafe* -ftls-* -ftemplate-backtrace* -fshow-* -fcaret* "
     "-fansi-escape* -ftime-* -falign-* -fdelete-null* -foptimize-* -fmerge-* -fident -fvar-track* -ftrivial-auto* "
     "-fzero-* -flifetime* -fdevirt* -felide* -fdeps-* -fmodule-mapper -fmodules-ts -fgpu-flush* -fgpu-approx* "
     "-fgpu-sanitize -fcuda-flush* -fcuda-approx* -fhip-fp32* -fhip-new-launch* -foffload-* "
     "-fcanonical-system-headers -frandom-seed -fprefetch* -fschedule* -fipa-* -fsized-delete -fcx-* "
     "-fexcess-precision -fstrict-volatile* -fcheck-* -fdevice-* -fwhole-program* -fstrict-vtable* "
     "-fsave-optimization* -frecord-* -ffloat-store", FEATURE | FLAG_IRRELEVANT | FLAG_KEEPS_LAYOUT, NULL},
    {"-finline", FEATURE | FLAG_IRRELEVANT | FLAG_KEEPS_LAYOUT | FLAG_HINDERS_FOLDING, NULL},
    {"-fsycl*", FEATURE | FLAG_IRRELEVANT, NULL},
    {"-pg -p --coverage -shared* -static* -rdynamic -pie -no-pie -nostdlib* -Q* -no-canonical-prefixes "
     "--no-canonical-prefixes -Rpass* --hip-link --offload-compress* --no-offload-compress --offload-new-driver "
     "--no-offload-new-driver -nogpulib --rocm-device-lib* --hip-device-lib* --no-cuda-version-check "
     "--gpu-max-threads-per-block -amdgpu-* -maxrregcount -fmad -ftz -forward-unknown*",
     FLAG_IRRELEVANT | FLAG_KEEPS_LAYOUT, NULL},
    {"--param", FLAG_TAKES_VALUE | FLAG_IRRELEVANT | FLAG_KEEPS_LAYOUT, "--param="},
    {"-include-pch*", FLAG_TAKES_VALUE | FLAG_IRRELEVANT, NULL},
    {"-Xlinker -Xassembler -Xcuda-* -Xoffload-linker* -Xsycl-target-backend* -Xs -mllvm", FLAG_FORWARDS | FLAG_IRRELEVANT, NULL},
    {"-G --device-debug", FLAG_DEVICE_DEBUG, NULL},
    {"--generate-line-info -Ofc --Ofast-compile", FLAG_KEEPS_LAYOUT | FLAG_HINDERS_FOLDING, NULL},

    /* Output */
    {"-o* -x* -l* -L* -MF* -MT* -MQ* -MJ*", JOINED | FLAG_OUTPUT_ONLY, NULL},
    {"-c -S -E -v -w -M* -g* -W* -pipe -pedantic* -save-temps* -fsyntax-only -flto* -fdiagnostics* "
     "-fcolor-diagnostics -ffile-prefix-map -fdebug-* -fstandalone-debug -flimit-debug* -feliminate-unused-debug* "
     "-femit-struct-debug* -fmax-errors -ferror-limit", FLAG_OUTPUT_ONLY, NULL},

    /* Only the user may give these. Some load or run code, and the others only look like a flag above. */
    {"-f*", FEATURE, NULL},
    {"-X*", FLAG_FORWARDS, NULL},
    {"-B* -specs -wrapper --config", FLAG_TAKES_VALUE | FLAG_RUNS_CODE, NULL},
    {"-fplugin* -fpass-plugin -load -plugin* -add-plugin", FLAG_RUNS_CODE, NULL},
    {"-Wp,* -module* -multi* -mig* -mt-* -gencode -gcc-* -gpu* -Obj*", 0, NULL},
};
/* clang-format on */

/* Name -> row */
static GHashTable *row_index(void)
{
    static GHashTable *index;
    if (g_once_init_enter(&index)) {
        GHashTable *made = g_hash_table_new(g_str_hash, g_str_equal);
        for (const FlagRow *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
            g_auto(GStrv) names = g_strsplit(row->names, " ", -1);
            for (char **name = names; *name; name++)
                g_hash_table_insert(made, (void *)intern(*name), (void *)row);
        }
        g_once_init_leave(&index, made);
    }
    return index;
}

FlagSort flag_sort(const char *flag)
{
    if (*flag != '-')
        return (FlagSort){0};
    /* "-fno-rtti" is looked up as "-frtti". */
    size_t skipped = g_str_has_prefix(flag, "-fno-") ? strlen("no-") : 0;
    char name[LONGEST_NAME + 2];
    g_strlcpy(name, flag + skipped, LONGEST_NAME + 1);
    if (skipped)
        memcpy(name, "-f", 2); /* NOLINT(bugprone-not-null-terminated-result): the rest of the name follows. */

    size_t length = strcspn(name, "=");
    name[length] = '\0';
    const FlagRow *row = g_hash_table_lookup(row_index(), name);
    while (!row && length >= 2) {
        name[length] = '*';
        name[length + 1] = '\0';
        row = g_hash_table_lookup(row_index(), name);
        if (!row)
            length--;
    }
    return row ? (FlagSort){row->traits, length + skipped, row->spelling} : (FlagSort){0};
}
