#include "probe/source.h"

#include "probe/protocol.h"
#include "probe/sample.h"
#include "side/c/harness.h"

#include <inttypes.h>

/* By #line directives, the code that measures slot N stands on line N of the first file, and the code that sends
 * type N on line N of the second. So a compiler's error tells what to leave out. */
#define MEASURE_FILE "/kabicheck-measure"
#define SEND_FILE "/kabicheck-send"

/* An optimiser's time grows faster than a function does. */
enum { SLOTS_IN_A_KERNEL = 200 };
/* A bit-field is set in a window of 48 bytes, which starts on such a boundary and at least as far before it. */
enum { WINDOW_MARGIN = 16 };

/* clang-format off */
static const char dialects[] =
    "#ifdef __CUDACC_RTC__\n"
    "#define KABICHECK_DECLARED decltype\n"
    "#else\n"
    "#define KABICHECK_DECLARED __typeof__\n"
    "#endif\n"
    /* NVIDIA's errors for members and bases that are not public. */
    "#pragma nv_diag_suppress 265, 269, 410\n"
    "#ifdef __cplusplus\n"
    "#define KABICHECK_GLOBAL\n"
    "#define KABICHECK_INLINE(result) static inline __attribute__((device, always_inline)) KABICHECK_RESULT(result)\n"
    "#define KABICHECK_KERNEL extern \"C\" __attribute__((global)) KABICHECK_RESULT(void)\n"
    "typedef unsigned long long kabicheck_word;\n"
    "template <class kabicheck_t> struct kabicheck_plain { typedef kabicheck_t kabicheck_is; };\n"
    "template <class kabicheck_t> struct kabicheck_plain<kabicheck_t &> : kabicheck_plain<kabicheck_t> {};\n"
    "template <class kabicheck_t> struct kabicheck_plain<const kabicheck_t> : kabicheck_plain<kabicheck_t> {};\n"
    "template <class kabicheck_t> struct kabicheck_plain<volatile kabicheck_t> : kabicheck_plain<kabicheck_t> {};\n"
    "template <class kabicheck_t> struct kabicheck_plain<const volatile kabicheck_t> : kabicheck_plain<kabicheck_t> {};\n"
    "template <class kabicheck_t, bool> struct kabicheck_passed { typedef kabicheck_t kabicheck_is; };\n"
    "template <class kabicheck_t> struct kabicheck_passed<kabicheck_t, false> { typedef char kabicheck_is; };\n"
    "template <class kabicheck_t> KABICHECK_INLINE(kabicheck_t) kabicheck_one(kabicheck_t) { return (kabicheck_t)1; }\n"
    "#define KABICHECK_TYPE_OF(object) kabicheck_plain<KABICHECK_DECLARED(object)>::kabicheck_is\n"
    "#define KABICHECK_ONE(field) kabicheck_one(field)\n"
    /* Unlike `&object`, this calls no operator of the user's. */
    "#define KABICHECK_ADDRESS(space, object) ((const unsigned char *)&reinterpret_cast<const volatile char &>(object))\n"
    /* A pointer has no such operator, and that cast refuses one that is __restrict__. */
    "#define KABICHECK_POINTER_ADDRESS(space, object) ((const unsigned char *)&(object))\n"
    /* Anything else may be passed by reference, and the pattern is no address. */
    "#define KABICHECK_COPIES(type) (__is_trivially_copyable(type) && __is_trivially_constructible(type, const type &))\n"
    "#define KABICHECK_PASSED(type, wanted) kabicheck_passed<type, (wanted && KABICHECK_COPIES(type))>::kabicheck_is\n"
    "#define KABICHECK_PRIVATE\n"
    "#else\n"
    "#define KABICHECK_GLOBAL __global\n"
    "#define KABICHECK_PRIVATE __private\n"
    "#define KABICHECK_INLINE(result) __attribute__((always_inline)) result\n"
    "#define KABICHECK_KERNEL __kernel void\n"
    "typedef unsigned long kabicheck_word;\n"
    /* The comma takes off the qualifiers, of which the address space is one. */
    "#define KABICHECK_TYPE_OF(object) __typeof__(((void)0, object))\n"
    "#define KABICHECK_ONE(field) 1\n"
    "#define KABICHECK_ADDRESS(space, object) ((space const unsigned char *)&(object))\n"
    "#define KABICHECK_POINTER_ADDRESS KABICHECK_ADDRESS\n"
    "#define KABICHECK_COPIES(type) 1\n"
    "#define KABICHECK_PASSED(type, wanted) KABICHECK_PASSED_##wanted(type)\n"
    "#define KABICHECK_PASSED_0(type) char\n"
    "#define KABICHECK_PASSED_1(type) type\n"
    "#endif\n"
    "#define KABICHECK_OBJECT(n) ((KABICHECK_GLOBAL kabicheck_type_##n *)kabicheck_array)\n";

static const char measuring[] =
    "#define KABICHECK_MEASURE(n) KABICHECK_KERNEL " MEASURE_KERNEL "##n( \\\n"
    "    KABICHECK_GLOBAL volatile kabicheck_word *kabicheck_out, KABICHECK_GLOBAL unsigned char *kabicheck_array, \\\n"
    "    char kabicheck_value)\n"
    "#define KABICHECK_UNKNOWN (((kabicheck_word)1 << " G_STRINGIFY(VALUE_BITS) ") - 1)\n"
    "#define KABICHECK_PUT(slot, value) kabicheck_out[slot] = \\\n"
    "    (kabicheck_word)slot << " G_STRINGIFY(VALUE_BITS) " | ((kabicheck_word)(value) & KABICHECK_UNKNOWN);\n"
    "#define KABICHECK_DISTANCE(end) ((KABICHECK_GLOBAL const unsigned char *)(end) - kabicheck_array)\n"
    "#define KABICHECK_SIZE(n) KABICHECK_PUT(n, KABICHECK_DISTANCE(KABICHECK_OBJECT(n) + 1))\n"
    "#define KABICHECK_OFFSET(slot, n, member, address) \\\n"
    "    KABICHECK_PUT(slot, KABICHECK_DISTANCE(address(KABICHECK_GLOBAL, KABICHECK_OBJECT(n)->member)))\n"
    "#define KABICHECK_MEMBER_SIZE(slot, n, member) \\\n"
    "    KABICHECK_PUT(slot, KABICHECK_DISTANCE((KABICHECK_DECLARED(KABICHECK_OBJECT(n)->member) *)kabicheck_array + 1))\n";

/* nvcc folds neither a loop over the window nor a whole object on the stack. */
static const char measuring_bits[] =
    "#define KABICHECK_4(each, at) each(at) each(at + 1) each(at + 2) each(at + 3)\n"
    "#define KABICHECK_16(each, at) \\\n"
    "    KABICHECK_4(each, at) KABICHECK_4(each, at + 4) KABICHECK_4(each, at + 8) KABICHECK_4(each, at + 12)\n"
    "#define KABICHECK_WINDOW(each) KABICHECK_16(each, 0) KABICHECK_16(each, 16) KABICHECK_16(each, 32)\n"
    "#define KABICHECK_CLEAR(at) kabicheck_window[at] = 0;\n"
    "#define KABICHECK_SUM(at) kabicheck_bit |= kabicheck_window[at]; kabicheck_byte += (at) * !!kabicheck_window[at];\n"
    "KABICHECK_INLINE(void) kabicheck_clear(unsigned char *kabicheck_window) { KABICHECK_WINDOW(KABICHECK_CLEAR) }\n"
    "KABICHECK_INLINE(kabicheck_word) kabicheck_find(\n"
    "    unsigned char *kabicheck_window, kabicheck_word kabicheck_byte, unsigned kabicheck_unit)\n"
    "{\n"
    "    unsigned kabicheck_bit = 0;\n"
    "    KABICHECK_WINDOW(KABICHECK_SUM)\n"
    "    return !kabicheck_bit ? KABICHECK_UNKNOWN : (8 * kabicheck_byte +\n"
    "        4 * !!(kabicheck_bit & 0xf0) + 2 * !!(kabicheck_bit & 0xcc) + !!(kabicheck_bit & 0xaa)) / kabicheck_unit;\n"
    "}\n"
    "#define KABICHECK_BIT(slot, n, member, start, unit) { \\\n"
    "    __attribute__((aligned(16))) unsigned char kabicheck_window[48]; \\\n"
    "    kabicheck_type_##n *kabicheck_object = (kabicheck_type_##n *)(kabicheck_window - start); \\\n"
    "    kabicheck_clear(kabicheck_window); \\\n"
    "    kabicheck_object->member = KABICHECK_ONE(kabicheck_object->member); \\\n"
    "    KABICHECK_PUT(slot, kabicheck_find(kabicheck_window, start, unit)) }\n";

static const char sending[] =
    "#define KABICHECK_SEND(n, wanted, total) KABICHECK_KERNEL " SEND_KERNEL "##n( \\\n"
    "    KABICHECK_GLOBAL unsigned char *kabicheck_out, KABICHECK_GLOBAL unsigned char *kabicheck_array, \\\n"
    "    KABICHECK_PASSED(kabicheck_type_##n, wanted) kabicheck_value) { \\\n"
    "    KABICHECK_GLOBAL kabicheck_type_##n *kabicheck_second = KABICHECK_OBJECT(n) + 1; \\\n"
    "    KABICHECK_PRIVATE kabicheck_type_##n *kabicheck_copy = \\\n"
    "        (KABICHECK_PRIVATE kabicheck_type_##n *)KABICHECK_ADDRESS(KABICHECK_PRIVATE, kabicheck_value); \\\n"
    "    const unsigned kabicheck_total = total, kabicheck_by_value = wanted && KABICHECK_COPIES(kabicheck_type_##n); \\\n"
    "    *kabicheck_out++ = kabicheck_by_value ? " G_STRINGIFY(SENT_BY_VALUE_TOO) " : " G_STRINGIFY(SENT_IN_ARRAY) ";\n"
    "#define KABICHECK_READ(size, of_second, of_copy) \\\n"
    "    for (unsigned kabicheck_i = 0; kabicheck_i < size; kabicheck_i++, kabicheck_out++) { \\\n"
    "        kabicheck_out[0] = of_second; \\\n"
    "        if (kabicheck_by_value) \\\n"
    "            kabicheck_out[kabicheck_total] = of_copy; \\\n"
    "    }\n"
    /* Without volatile, the bytes are read as one word, which faults where the code has misplaced the member. */
    "#define KABICHECK_READ_BYTES(size, member, address) KABICHECK_READ(size, \\\n"
    "    ((KABICHECK_GLOBAL const volatile unsigned char *) \\\n"
    "        address(KABICHECK_GLOBAL, kabicheck_second->member))[kabicheck_i], \\\n"
    "    address(KABICHECK_PRIVATE, kabicheck_copy->member)[kabicheck_i])\n"
    "#define KABICHECK_BYTE_OF(field, bits) \\\n"
    "    (unsigned char)(((kabicheck_word)(field) & ~(kabicheck_word)0 >> (64 - bits)) >> 8 * kabicheck_i)\n"
    "#define KABICHECK_READ_BITS(size, member, bits) KABICHECK_READ(size, \\\n"
    "    KABICHECK_BYTE_OF(kabicheck_second->member, bits), KABICHECK_BYTE_OF(kabicheck_copy->member, bits))\n";
/* clang-format on */

static void write_line(GString *text, const char *file, unsigned line)
{
    g_string_append_printf(text, "#line %u \"%s\"\n", line, file);
}

/* A macro that was defined after a declaration would hide it. */
static void undefine(GString *text, const char *word, GHashTable *undefined)
{
    if (g_hash_table_add(undefined, (void *)word) && text_matches(word, "\\A(?!defined\\z)[A-Za-z_]\\w*\\z"))
        g_string_append_printf(text, "#undef %s\n", word);
}

static void write_typedef(GString *text, const ProbedType *probed)
{
    unsigned n = probed->slot;
    write_line(text, MEASURE_FILE, n);
    if (probed->holder)
        g_string_append_printf(text, "typedef KABICHECK_TYPE_OF(((kabicheck_type_%u *)0)->%s", probed->holder->slot,
                               probed->held_as->access);
    else
        g_string_append_printf(text,
                               "typedef %s kabicheck_named_%u; typedef KABICHECK_TYPE_OF((*(kabicheck_named_%u *)0)",
                               probed->spelling, n, n);
    for (const Type *type = type_resolve(probed->holder ? probed->held_as->field.member->type : probed->spelled);
         type->kind == TYPE_ARRAY; type = type_resolve(type->target))
        g_string_append(text, "[0]");
    g_string_append_printf(text, ") kabicheck_type_%u;", n);
    /* This measures nothing. It refuses a name that means another type. */
    if (probed->guessed)
        g_string_append_printf(text,
                               " typedef char kabicheck_same_%u[sizeof(kabicheck_type_%u) == %" PRIu64 " ? 1 : -1];", n,
                               n, probed->type->size);
    g_string_append_c(text, '\n');
}

/* A spelling may itself be a macro, so those that are not the side's own come before any macro is undefined. */
static void write_types(GString *text, const GArray *entries, const Collection *collection)
{
    g_autoptr(GHashTable) own_words = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) undefined = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (const Entry, entry, entries)
        if (entry->own)
            g_hash_table_insert(own_words, (void *)entry->spelling, (void *)name_last_word(entry->name));
    for (int own = 0; own <= 1; own++) {
        FOR_EACH (const ProbedType, probed, collection->probed_types) {
            const char *word = g_hash_table_lookup(own_words, probed->spelling);
            if (probed->problem || probed->holder || own != (word != NULL))
                continue;
            if (word)
                undefine(text, word, undefined);
            write_typedef(text, probed);
        }
    }
    FOR_EACH (const ProbedType, probed, collection->probed_types) {
        if (probed->holder && !probed->problem)
            write_typedef(text, probed);
        FOR_EACH_VALUE (const ProbedPart, part, probed->parts)
            undefine(text, part->field.name, undefined);
    }
}

static const char *address_macro(const Type *type)
{
    return type_element(type)->kind == TYPE_POINTER ? "KABICHECK_POINTER_ADDRESS" : "KABICHECK_ADDRESS";
}

static void write_part(GString *text, const ProbedType *probed, const ProbedPart *part)
{
    write_line(text, MEASURE_FILE, part->slot);
    uint64_t boundary = part->field.bit_offset / 8 / WINDOW_MARGIN * WINDOW_MARGIN;
    if (part->bits)
        g_string_append_printf(text, "    KABICHECK_BIT(%u, %u, %s, %" PRIu64 ", %d)", part->slot, probed->slot,
                               part->access, boundary - MIN(boundary, WINDOW_MARGIN),
                               part->field.member->bit_size ? 1 : 8);
    else
        g_string_append_printf(text, "    KABICHECK_OFFSET(%u, %u, %s, %s)", part->slot, probed->slot, part->access,
                               address_macro(part->field.member->type));
    if (part->size_slot)
        g_string_append_printf(text, " KABICHECK_MEMBER_SIZE(%u, %u, %s)", part->size_slot, probed->slot, part->access);
    g_string_append_c(text, '\n');
}

/* Starts a new kernel unless the open one has room for the slot. `first` is the open one's first slot, or 0. */
static void make_room(GString *text, unsigned slot, unsigned *first, GPtrArray *kernels)
{
    if (*first && slot - *first < SLOTS_IN_A_KERNEL)
        return;
    if (*first)
        g_string_append(text, "}\n");
    write_line(text, "/kabicheck-kernels", slot);
    g_string_append_printf(text, "KABICHECK_MEASURE(%u) {\n", slot);
    strings_add(kernels, intern_format(MEASURE_KERNEL "%u", slot), NULL);
    *first = slot;
}

static void write_measuring_kernels(GString *text, const Collection *collection, GPtrArray *kernels)
{
    unsigned first = 0;
    FOR_EACH (const ProbedType, probed, collection->probed_types) {
        if (probed->problem)
            continue;
        make_room(text, probed->slot, &first, kernels);
        write_line(text, MEASURE_FILE, probed->slot);
        g_string_append_printf(text, "    KABICHECK_SIZE(%u)\n", probed->slot);
        FOR_EACH_VALUE (const ProbedPart, part, probed->parts) {
            if (part->problem)
                continue;
            make_room(text, part->slot, &first, kernels);
            write_part(text, probed, part);
        }
    }
    if (first)
        g_string_append(text, "}\n");
}

static void write_sending_kernel(GString *text, const ProbedType *probed)
{
    unsigned total = 0;
    FOR_EACH_VALUE (const Sample, sample, probed->samples)
        total += sample->size;
    write_line(text, SEND_FILE, probed->slot);
    g_string_append_printf(text, "KABICHECK_SEND(%u, %d, %u)", probed->slot, !probed->not_by_value, total);
    FOR_EACH_VALUE (const Sample, sample, probed->samples) {
        if (sample->bits)
            g_string_append_printf(text, " KABICHECK_READ_BITS(%u, %s, %u)", sample->size, sample->access,
                                   sample->bits);
        else
            g_string_append_printf(text, " KABICHECK_READ_BYTES(%u, %s, %s)", sample->size, sample->access,
                                   address_macro(sample->type));
    }
    g_string_append(text, " }\n");
}

char *probe_source_write(const ProbeSource *source, const Collection *collection, GPtrArray *kernels)
{
    GString *text = g_string_new(source->includes);
    /* A project may have defined the keyword away, to get past a library's lack of overloads. */
    g_string_append(text, "#undef volatile\n");
    /* A body that decides its function's result is never skipped. */
    g_string_append_printf(text, "#define KABICHECK_RESULT(type) %s\n%s%s%s%s", source->skip_bodies ? "auto" : "type",
                           dialects, measuring, measuring_bits, sending);
    write_types(text, source->entries, collection);
    write_measuring_kernels(text, collection, kernels);
    FOR_EACH (const ProbedType, probed, collection->probed_types)
        if (probed->samples && !probed->problem)
            write_sending_kernel(text, probed);
    return g_string_free(text, false);
}

/* The error that each line of the file is blamed for. A compiler names the line on or after that of the error. */
static GHashTable *blamed_lines(const char *errors, const char *file)
{
    GHashTable *blamed = g_hash_table_new(NULL, NULL);
    g_auto(GStrv) lines = g_strsplit(errors, "\n", -1);
    const char *place = intern_format("(?|%1$s[:(](\\d+)|line (\\d+) of %1$s)", file), *error = NULL;
    for (char **line = lines; *line; line++) {
        const char *said = text_capture(*line, "error(?: #[-\\w]+)?: (.*)"), *digits = text_capture(*line, place);
        error = said ? said : error;
        void *number = digits ? GSIZE_TO_POINTER(g_ascii_strtoull(digits, NULL, 10)) : NULL;
        /* A note such as "declared here" points at a line that is not at fault. */
        if (number && error && !text_matches(*line, "note: .*(declared here|previous)") &&
            !g_hash_table_contains(blamed, number))
            g_hash_table_insert(blamed, number, (void *)error);
    }
    return blamed;
}

static const char *blame(GHashTable *blamed, unsigned slot)
{
    return g_hash_table_lookup(blamed, GSIZE_TO_POINTER(slot));
}

static bool drop_measures(Collection *collection, GHashTable *blamed)
{
    bool dropped = false;
    g_autoptr(GHashTable) spared = g_hash_table_new(NULL, NULL);
    FOR_EACH (ProbedType, probed, collection->probed_types) {
        /* What is named through a part fails with it, and is tried again if the part is. */
        if (probed->holder && (blame(blamed, probed->held_as->slot) || g_hash_table_contains(spared, probed->holder)))
            g_hash_table_add(spared, probed);
        if (probed->problem || g_hash_table_contains(spared, probed))
            continue;
        probed->problem = blame(blamed, probed->slot);
        if (probed->problem && probed->guessed)
            probed->problem = "it cannot be named outside its function or class";
        dropped |= probed->problem != NULL;
        FOR_EACH_VALUE (ProbedPart, part, probed->parts) {
            if (part->problem || !blame(blamed, part->slot))
                continue;
            part_retreat(part, blame(blamed, part->slot));
            dropped = true;
        }
    }
    collection_spread_problems(collection);
    return dropped;
}

static bool drop_sends(Collection *collection, GHashTable *blamed)
{
    bool dropped = false;
    FOR_EACH (ProbedType, probed, collection->probed_types) {
        const char *error = blame(blamed, probed->slot);
        if (!probed->samples || !error)
            continue;
        /* A type that does not compile as a parameter is tried in an array alone, before it is given up. */
        if (probed->not_by_value)
            probed->not_sent = error;
        else
            probed->not_by_value = error;
        dropped = true;
    }
    return dropped;
}

bool probe_source_drop_blamed(Collection *collection, const char *errors)
{
    g_autoptr(GHashTable) measures = blamed_lines(errors, MEASURE_FILE);
    g_autoptr(GHashTable) sends = blamed_lines(errors, SEND_FILE);
    /* A send fails with any member that cannot be measured, and may do well without it. */
    return drop_measures(collection, measures) || drop_sends(collection, sends);
}
