/* Compiler flags in GCC's and clang's terms. One table, in flag_table.c, says what each is. A list of flags has one
 * form: the usual spelling, a flag and its value in one word where a compiler takes that, and absolute paths. */
#pragma once

#include "base/text.h"

typedef enum {
    /* How it is written */
    FLAG_TAKES_VALUE = 1 << 0, /* if it stands bare, the next word is its value: -I folder */
    FLAG_JOINS = 1 << 1,       /* the two can be one word: -Ifolder */
    FLAG_FORWARDS = 1 << 2,    /* the next word is a flag for another program: -Xclang -load */

    /* What its value is */
    FLAG_MACRO = 1 << 3,
    FLAG_FOLDER = 1 << 4,        /* searched for headers */
    FLAG_SYSTEM_FOLDER = 1 << 5, /* and those are system headers */
    FLAG_FILE = 1 << 6,          /* read before the source */
    FLAG_TOOL_FOLDER = 1 << 7,   /* the compiler takes programs from it */
    FLAG_STANDARD = 1 << 8,

    /* What it does */
    FLAG_OUTPUT_ONLY = 1 << 9,   /* chooses files to write, warnings or debug information: no side gets it */
    FLAG_PREPROCESSES = 1 << 10, /* its whole effect shows in the preprocessor's output */
    FLAG_KEEPS_LAYOUT = 1 << 11, /* it changes no layout, except through the macros that it defines */

    /* What becomes of it if a repository gives it. With neither, it is left out, and is a gap if it may bear on layout.
     */
    FLAG_ALLOWED = 1 << 12,
    FLAG_IRRELEVANT = 1 << 13, /* left out in silence */

    /* Who gets it besides the compiler that it was written for */
    FLAG_FOR_ANY = 1 << 14,           /* any compiler of any language */
    FLAG_FOR_SAME_LANGUAGE = 1 << 15, /* clang in nvcc's place, or the reverse */
    FLAG_FOR_LIBCLANG = 1 << 16,      /* libclang, where it scans for another compiler */
    FLAG_FOR_NVCC_HOST = 1 << 17,     /* nvcc takes it only through -Xcompiler */

    /* What is made of it on the command line and for the probe */
    FLAG_AMONG_OPTIONS = 1 << 18,   /* kabicheck's own command line takes it, with no "--" before it */
    FLAG_HINDERS_FOLDING = 1 << 19, /* it keeps the optimiser from folding addresses to constants */

    /* What a toolchain looks for */
    FLAG_PROCESSOR = 1 << 20,       /* -mavx2 */
    FLAG_CHOOSES_LIBRARY = 1 << 21, /* -stdlib=libc++ */
    FLAG_OPTIMISES = 1 << 22,       /* -O2, and -O0 */
    FLAG_DEVICE_DEBUG = 1 << 23,    /* nvcc's -G */
    FLAG_OF_OPENCL = 1 << 24,       /* one that an OpenCL driver takes */
    FLAG_INCLUDES = 1 << 25,        /* -include */
    FLAG_OF_NVCC = 1 << 26,         /* only nvcc gets it */
    FLAG_ARCHITECTURE = 1 << 27,    /* --offload-arch=sm_80 */
    FLAG_RUNS_CODE = 1 << 28,       /* it loads code, or changes what the compiler runs */
} FlagTrait;

/* What the table says of a word. One that it does not know has no trait. */
typedef struct {
    unsigned traits;
    size_t name_length;   /* 2 for "-Ifolder", 4 for "-std=c++17" */
    const char *spelling; /* what is written before the value instead, as "-D" for "--define-macro"; or NULL */
} FlagSort;

FlagSort flag_sort(const char *flag);

/* Whether the flag has any of these traits. */
static inline bool flag_is(const char *flag, unsigned traits)
{
    return (flag_sort(flag).traits & traits) != 0;
}

/* Whether two sources whose preprocessed text is the same can have different layouts, if only one has this flag. True
 * for a flag that the table does not know. */
bool flag_may_change_layout(const char *flag);
/* Whether the flag's value is the next word, as in "-I folder". */
bool flag_takes_next_word(const char *flag);

/* A flag in its usual spelling. */
typedef struct {
    const char *word;
    const char *next; /* a value that must stay a word of its own, or NULL */
} Flag;

/* Reads the flag at `*at`, and moves that past it. False if its value is missing. */
bool flag_read(const GPtrArray *words, unsigned *at, Flag *flag, GError **error);
/* Adds the words to the list in its one form. Paths are taken from `base`. Flags that only change a compiler's output
 * are left out. */
bool flags_add(GPtrArray *flags, const GPtrArray *words, const char *base, GError **error);

/* What follows the prefix, or NULL if the flag has another. */
const char *flag_value(const char *flag, const char *prefix);
/* The value of the last flag of the list that has this prefix, or NULL. */
const char *flags_value(const GPtrArray *flags, const char *prefix);
/* The last flag of the list that has any of these traits, or NULL. */
const char *flags_find(const GPtrArray *flags, unsigned traits);
/* The file of -include; else NULL. */
const char *flag_included_file(const char *flag);
/* The macro of -D or -U; else NULL. */
const char *flag_macro(const char *flag);
/* The folder of -I, -isystem, -iquote or -idirafter; else NULL. */
const char *flag_folder(const char *flag);

/* Whether one of the flags defines or undefines the macro. */
bool flags_have_macro(const GPtrArray *flags, const char *macro);
