#include "compare/coverage.h"

/* An array of scalars is one run, however long. Only arrays of records with other names on each side come near. */
enum { MOST_RUNS = 1 << 16 };

#define PADDING_NAME "(?i)^_*(m_)?(pad(ding)?|reserved|unused|dummy|spare)(?![a-z]{2})"

typedef enum {
    HOLDS_INTEGER = 1,
    HOLDS_FLOAT = 2,
    HOLDS_ANY = HOLDS_INTEGER | HOLDS_FLOAT,
    MAY_BE_PADDING = 4, /* raw storage, or the unused lane of a vector of three */
} Meaning;

typedef struct {
    uint64_t start, end; /* in bits */
    Meaning meaning;
} Span;

struct Coverage {
    GArray *spans; /* by start */
    bool too_many;
};

static void add_span(Coverage *coverage, uint64_t start, uint64_t bits, Meaning meaning)
{
    Span span = {start, start + bits, meaning};
    Span *last = coverage->spans->len ? &g_array_index(coverage->spans, Span, coverage->spans->len - 1) : NULL;
    if (last && last->end == start && last->meaning == meaning)
        last->end = span.end;
    else if (bits)
        g_array_append_val(coverage->spans, span);
}

/* Hosts commonly keep half-precision values in integers. */
static Meaning scalar_meaning(const Type *type)
{
    if (type->kind == TYPE_SCALAR &&
        (type->encoding == ENCODING_RAW || (type->encoding == ENCODING_FLOAT && type->size <= 2)))
        return HOLDS_ANY;
    return type->encoding == ENCODING_FLOAT ? HOLDS_FLOAT : HOLDS_INTEGER;
}

static void add_field(Coverage *coverage, const Field *field, uint64_t base, unsigned *budget);

static void add_type(Coverage *coverage, const Type *type, uint64_t start, unsigned *budget)
{
    type = type_resolve(type);
    const Type *element = type_element(type->kind == TYPE_VECTOR ? type->target : type);
    if (type_is_record(type)) {
        g_autoptr(GArray) fields = type_fields(type, NULL);
        FOR_EACH_VALUE (const Field, field, fields)
            add_field(coverage, field, start, budget);
    } else if (type->kind == TYPE_VECTOR) {
        uint64_t used = MIN(type->count * element->size, type->size);
        add_span(coverage, start, 8 * used, scalar_meaning(element));
        add_span(coverage, start + 8 * used, 8 * (type->size - used), HOLDS_ANY | MAY_BE_PADDING);
    } else if (type->kind == TYPE_ARRAY && (type_is_record(element) || element->kind == TYPE_VECTOR)) {
        Coverage one = {g_array_new(false, false, sizeof(Span)), false};
        add_type(&one, element, 0, budget);
        const Span *only = one.spans->len == 1 ? &g_array_index(one.spans, Span, 0) : NULL;
        uint64_t count = element->size ? type->size / element->size : 0;
        if (only && only->end - only->start == 8 * element->size)
            add_span(coverage, start, 8 * type->size, only->meaning);
        else if (count * one.spans->len > MOST_RUNS || coverage->spans->len > MOST_RUNS)
            *budget = 0;
        else
            for (uint64_t i = 0; one.spans->len && i < count; i++)
                FOR_EACH_VALUE (const Span, span, one.spans)
                    add_span(coverage, start + 8 * i * element->size + span->start, span->end - span->start,
                             span->meaning);
        g_array_unref(one.spans);
    } else {
        bool storage = type->kind == TYPE_ARRAY && element->size == 1;
        add_span(coverage, start, 8 * type->size, storage ? HOLDS_ANY | MAY_BE_PADDING : scalar_meaning(element));
    }
}

static void add_field(Coverage *coverage, const Field *field, uint64_t base, unsigned *budget)
{
    if (*budget == 0)
        return;
    (*budget)--;
    if (text_matches(field->name, PADDING_NAME))
        add_span(coverage, base + field->bit_offset, field->bit_size, HOLDS_ANY | MAY_BE_PADDING);
    else if (field->member->bit_size)
        add_span(coverage, base + field->bit_offset, field->bit_size, HOLDS_INTEGER);
    else
        add_type(coverage, field->member->type, base + field->bit_offset, budget);
}

static int by_start(const void *a, const void *b)
{
    uint64_t first = ((const Span *)a)->start, second = ((const Span *)b)->start;
    return (first > second) - (first < second);
}

static Coverage *coverage_of(const Field *fields, unsigned count)
{
    Coverage *coverage = g_new(Coverage, 1);
    unsigned budget = MOST_RUNS;
    coverage->spans = g_array_new(false, false, sizeof(Span));
    for (unsigned i = 0; i < count; i++)
        add_field(coverage, &fields[i], 0, &budget);
    coverage->too_many = budget == 0;
    g_array_sort(coverage->spans, by_start);
    return coverage;
}

Coverage *coverage_new(const GArray *fields)
{
    return coverage_of((const Field *)(void *)fields->data, fields->len);
}

void coverage_free(Coverage *coverage)
{
    g_array_unref(coverage->spans);
    g_free(coverage);
}

/* Whether spans that may hold this meaning cover all the bits of `span`. `*from` skips those that end before it. */
static bool is_covered(const Coverage *other, const Span *span, Meaning meaning, unsigned *from, bool *touched)
{
    uint64_t reached = span->start;
    while (*from < other->spans->len && g_array_index(other->spans, Span, *from).end <= span->start)
        (*from)++;
    for (unsigned i = *from; i < other->spans->len && g_array_index(other->spans, Span, i).start < span->end; i++) {
        const Span *candidate = &g_array_index(other->spans, Span, i);
        *touched |= candidate->end > span->start;
        if (candidate->start <= reached && (candidate->meaning & meaning))
            reached = MAX(reached, candidate->end);
    }
    return reached >= span->end;
}

static Cover test_field(const Coverage *other, const Field *field)
{
    g_autoptr(Coverage) own = coverage_of(field, 1);
    if (own->too_many || other->too_many)
        return (Cover){.rule = RULE_PARTLY_CHECKED};
    Cover cover = {.rule = RULE_COUNT};
    bool touched = false;
    unsigned from = 0;
    /* Inside a member, the views of a union are alternatives too. */
    bool any_view = false, has_views = type_element(field->member->type)->kind == TYPE_UNION;
    FOR_EACH_VALUE (const Span, span, own->spans) {
        bool agrees = is_covered(other, span, span->meaning & HOLDS_ANY, &from, &touched);
        any_view |= agrees;
        if (agrees || (span->meaning & MAY_BE_PADDING) || cover.rule != RULE_COUNT)
            continue;
        bool is_float = span->meaning == HOLDS_FLOAT;
        cover = is_covered(other, span, HOLDS_ANY, &from, &touched)
                    ? (Cover){RULE_REPRESENTATION, is_float ? "floating-point" : "an integer",
                              is_float ? "an integer" : "floating-point"}
                    : (Cover){.rule = RULE_MEMBER_MISSING};
    }
    if (has_views && any_view)
        return (Cover){.rule = RULE_COUNT};
    /* An array of bytes may be storage for anything, but not for nothing. */
    if (!touched && own->spans->len && !text_matches(field->name, PADDING_NAME))
        cover.rule = RULE_MEMBER_MISSING;
    return cover;
}

Cover coverage_test(const Coverage *other, const GArray *fields, const Field *field)
{
    Cover cover = test_field(other, field);
    if (cover.rule == RULE_COUNT || !field->view_of)
        return cover;
    FOR_EACH_VALUE (const Field, view, fields) {
        bool overlaps = view->bit_offset < field->bit_offset + field->bit_size &&
                        field->bit_offset < view->bit_offset + view->bit_size;
        if (view != field && view->view_of == field->view_of && overlaps && test_field(other, view).rule == RULE_COUNT)
            return (Cover){.rule = RULE_COUNT};
    }
    return cover;
}
