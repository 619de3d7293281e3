/* Strings, as kernels' names, sources and build options are put together. */
#include "follow/walker.h"

#include <inttypes.h>

#define PART_OF_PROGRAM "#\\s*(define|include|if)|\\btypedef\\b|\\)\\s*\\{|(?<!\\w)-(D|I|cl-|-?[a-z]+[-=])|" FILE_START

/* A few versions of a program stay apart, each with the conditions that chose it. More become choices in one text. */
enum { MOST_NAMES = 64, MOST_VERSIONS = 4, MOST_CHOICES = 128, MOST_STRINGS = 256, LONGEST_TEXT = 1 << 22 };

const char **text_memo(Walker *walker, const char *work, const char *a, const char *b)
{
    const char *identity = intern_format("%s %p %p", work, (const void *)a, (const void *)b);
    if (!g_hash_table_contains(walker->made, identity))
        g_hash_table_insert(walker->made, (void *)identity,
                            arena_copy(walker->lasting, &(const char *){NULL}, sizeof(char *)));
    return g_hash_table_lookup(walker->made, identity);
}

const Value *text_value(Walker *walker, const char *text)
{
    return one_value(
        walker, (Value){.kind = VALUE_TEXT, .text = intern(text), .frame = walker->frame, .guard = walker->state.path});
}

const Value *arrays_of(Walker *walker, const Value *pointers)
{
    const Value *arrays = NULL;
    FOR_EACH_ALTERNATIVE (target, targets_of(walker, pointers)) {
        Value array = *target;
        if (place_is_element(target->place))
            array.place = target->place->parent;
        arrays = value_add(walker->arena, array, arrays);
    }
    return arrays;
}

const Value *text_of(Walker *walker, const Value *value)
{
    const Value *texts = NULL;
    FOR_EACH_ALTERNATIVE (one, value) {
        Value alone = *one;
        alone.next = NULL;
        const Value *held = NULL;
        if (one->kind == VALUE_ADDRESS && place_is_element(one->place))
            held = load(walker, arrays_of(walker, &alone));
        else if (one->kind == VALUE_UNKNOWN && one->place && one->place->has_contents)
            held = memory_find(walker, arrays_of(walker, &alone)->place);
        if (value_has(held, VALUE_TEXT) || (held && (held->program || held->lacking)))
            texts = value_union(walker->arena, held, texts);
        else
            texts = value_add(walker->arena, alone, texts);
    }
    return texts;
}

bool text_is_code(const char *text)
{
    return *text == '-' || strpbrk(text, "\n;" FILE_START CHOICE_START) || strstr(text, " -");
}

const char *lacking_join(const char *a, const char *b)
{
    if (!a || !b || strstr(a, b))
        return a ? a : b;
    return strstr(b, a) ? b : intern_format("%s %s", a, b);
}

static const char *spelling_of(const Value *one)
{
    if (one->kind == VALUE_NUMBER)
        return intern_format("%" PRId64, one->number);
    if (one->kind == VALUE_TEXT)
        return one->text;
    if (one->program && one->program->file)
        return intern_format(FILE_START "%s" FILE_END, one->program->file);
    return one->program && one->program->text ? one->program->text : HOLE;
}

/* A text that is made of two values, and is interned. It is located at its longest literal. */
static Value text_from(Walker *walker, const char *text, const Value *a, const Value *b)
{
    const Node *first = a->kind == VALUE_TEXT ? a->node : NULL, *second = b->kind == VALUE_TEXT ? b->node : NULL;
    return (Value){.kind = VALUE_TEXT,
                   .is_doubtful = a->is_doubtful || b->is_doubtful,
                   .is_picked = a->is_picked != b->is_picked && a->is_doubtful != b->is_doubtful,
                   .lacking = lacking_join(a->lacking, b->lacking),
                   .text = text,
                   .node = !first || (second && strlen(second->text) > strlen(first->text)) ? second : first,
                   .frame = frames_meet(frames_meet(walker->frame, a->frame), b->frame)};
}

static const char *concatenate(const char *left, const char *right)
{
    /* A file that is read line by line stands in the text once. */
    bool is_repeated = *right == *FILE_START && strstr(left, intern_span(right, strcspn(right, FILE_END) + 1));
    if (is_repeated)
        right = strchr(right, *FILE_END) + 1;
    if (*right == *HOLE && g_str_has_suffix(left, HOLE))
        right++;
    g_autofree char *text = g_strconcat(left, right, NULL);
    return intern(strlen(text) < LONGEST_TEXT ? text : HOLE);
}

static Value join_two(Walker *walker, const Value *a, const Value *b)
{
    const char *left = spelling_of(a), *right = spelling_of(b), **text = text_memo(walker, "join", left, right);
    if (!*text)
        *text = concatenate(left, right);
    Value joined = text_from(walker, *text, a, b);
    joined.guard = guard_join(walker->arena, a->guard, b->guard, NULL);
    return joined;
}

static int nesting_of(char character)
{
    if (character == *CHOICE_START || character == *FILE_START)
        return 1;
    return character == *CHOICE_END || character == *FILE_END ? -1 : 0;
}

/* How many characters two texts share at their start, with a step of 1, or at their end, with -1. It takes in whole
 * words and whole choices only. */
static size_t shared_length(const char *a, const char *b, size_t most, ptrdiff_t step)
{
    size_t shared = 0;
    int depth = 0;
    for (size_t i = 0; i < most && *a == *b; i++, a += step, b += step) {
        depth += nesting_of(*a);
        if (!depth && (g_ascii_isspace(*a) || nesting_of(*a)))
            shared = i + 1;
    }
    return shared;
}

/* Messages are put together in more ways than programs are, and nothing depends on them. */
static bool is_worth_a_choice(const char *a, const char *b)
{
    unsigned choices = 0;
    for (const char *const *text = (const char *[]){a, b, NULL}; *text; text++)
        for (const char *at = *text; (at = strstr(at, CHOICE_START)); at++)
            choices++;
    return choices < MOST_CHOICES && (text_matches(a, PART_OF_PROGRAM) || text_matches(b, PART_OF_PROGRAM));
}

static char *choice_between(const char *a, const char *b)
{
    size_t first = strlen(a), second = strlen(b), shorter = MIN(first, second);
    size_t start = shared_length(a, b, shorter, 1);
    size_t end = start < shorter ? shared_length(a + first - 1, b + second - 1, shorter - start, -1) : 0;
    if (!is_worth_a_choice(a, b))
        return g_strdup_printf("%.*s" HOLE "%s", (int)start, a, a + first - end);
    return g_strdup_printf("%.*s" CHOICE_START "%.*s" CHOICE_OR "%.*s" CHOICE_END "%s", (int)start, a,
                           (int)(first - start - end), a + start, (int)(second - start - end), b + start,
                           a + first - end);
}

/* Whether any is code or a message, as opposed to a kernel's name. */
static bool has_code(const Value *texts)
{
    FOR_EACH_ALTERNATIVE (one, texts)
        if (one->kind == VALUE_TEXT && (text_is_code(one->text) || (strchr(one->text, ' ') && !strchr(one->text, '<'))))
            return true;
    return false;
}

static const Value *fold(Walker *walker, const Value *texts)
{
    Value folded = *texts;
    FOR_EACH_ALTERNATIVE (one, texts->next) {
        const char **text = text_memo(walker, "fold", spelling_of(&folded), spelling_of(one));
        g_autofree char *choice = *text ? NULL : choice_between(spelling_of(&folded), spelling_of(one));
        if (choice)
            *text = intern(strlen(choice) < LONGEST_TEXT ? choice : HOLE);
        const Guard *guard = guard_common_tail(folded.guard, one->guard);
        folded = text_from(walker, *text, &folded, one);
        folded.guard = guard;
    }
    folded.is_doubtful = false;
    return one_value(walker, folded);
}

const Value *texts_fold(Walker *walker, const Value *texts, unsigned most)
{
    return value_count(texts) > most && has_code(texts) ? fold(walker, texts) : texts;
}

/* What each of the longer texts adds to one of the shorter; NULL if any does not start with one. */
static const Value *additions_to(Walker *walker, const Value *shorter, const Value *longer)
{
    const Value *additions = NULL;
    FOR_EACH_ALTERNATIVE (whole, longer) {
        if (whole->kind != VALUE_TEXT)
            return NULL;
        const char *rest = NULL;
        FOR_EACH_ALTERNATIVE (start, shorter) {
            size_t length = start->kind == VALUE_TEXT ? strlen(start->text) : SIZE_MAX;
            if (length < strlen(whole->text) && strncmp(whole->text, start->text, length) == 0 &&
                (!rest || whole->text + length > rest))
                rest = whole->text + length;
        }
        if (!rest)
            return NULL;
        Value addition = *whole;
        addition.text = intern(rest);
        addition.guard = NULL;
        additions = value_add(walker->arena, addition, additions);
    }
    return additions;
}

/* Most branches add a line or an option, which should add one choice and not double those before it. */
void texts_fold_branches(Walker *walker, const Value **first, const Value **second)
{
    if (value_count(*first) + value_count(*second) < MOST_VERSIONS || (!has_code(*first) && !has_code(*second)))
        return;
    const Value *added = additions_to(walker, *first, *second);
    const Value **shorter = added ? first : second, **longer = added ? second : first;
    added = added ? added : additions_to(walker, *second, *first);
    *shorter = *shorter ? fold(walker, *shorter) : NULL;
    if (added)
        *longer = text_append(walker, *shorter, fold(walker, added));
    else if (*longer)
        *longer = fold(walker, *longer);
}

const Value *text_append(Walker *walker, const Value *left, const Value *right)
{
    const Value *texts = NULL;
    left = left ? text_of(walker, left) : text_value(walker, HOLE);
    right = right ? text_of(walker, right) : text_value(walker, HOLE);
    if (value_count(left) * value_count(right) > MOST_VERSIONS && (has_code(left) || has_code(right))) {
        left = fold(walker, left);
        right = value_count(right) > MOST_VERSIONS ? fold(walker, right) : right;
    }
    FOR_EACH_ALTERNATIVE (a, left) {
        if (left->next && value_count(texts) >= MOST_NAMES)
            return value_union(walker->arena, text_value(walker, HOLE), texts);
        FOR_EACH_ALTERNATIVE (b, right)
            if (!guards_conflict(a->guard, b->guard))
                texts = value_add(walker->arena, join_two(walker, a, b), texts);
    }
    return texts;
}

/* A loader that fails gives a null pointer, which is never compiled. */
static const Value *without_null(Walker *walker, const Value *pointers)
{
    const Value *others = NULL;
    FOR_EACH_ALTERNATIVE (one, pointers)
        if (!value_is_null(one))
            others = value_prepend(walker->arena, *one, others);
    return others;
}

const Value *texts_of_list(Walker *walker, const Value *pointers, const Value *count, const char *separator)
{
    bool is_counted = value_is_one(count, VALUE_NUMBER) && count->number <= MOST_STRINGS;
    const Value *text = text_value(walker, ""), *last = NULL;
    for (int64_t i = 0; i < (is_counted ? count->number : MOST_STRINGS); i++) {
        const Value *element = advance(walker, pointers, number_value(walker, i));
        if (!is_counted && (!memory_find(walker, element->place) || (i && !place_is_element(element->place))))
            break;
        /* The C++ bindings have pairs of a string and its length. */
        const Value *first = member_of(walker, element, "first", NULL);
        const Value *piece = without_null(walker, load(walker, memory_stored(walker, first->place) ? first : element));
        if (!is_counted && i && !value_has(text_of(walker, piece), VALUE_TEXT) && !(piece && piece->program))
            break;
        /* What was stored at unknown indexes is found at every one. */
        if (!is_counted && piece && piece->is_recalled && values_equal(piece, last))
            break;
        last = piece;
        text = text_append(walker, text_append(walker, text, piece), text_value(walker, separator));
    }
    bool is_few = count && count->next && !value_has(count, VALUE_UNKNOWN);
    return is_counted || is_few ? text : text_append(walker, text, text_value(walker, "\n" HOLE "\n"));
}
