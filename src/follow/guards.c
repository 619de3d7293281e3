/* What follows from the conditions under which a value was chosen. */
#include "follow/value.h"

/* A value that loses a condition is only less surely at a call, so a guard need not grow without end. */
enum { MOST_CONDITIONS = 24, MOST_JOINED = 6, MOST_CHECKS = 20, MOST_NESTED_FLAGS = 3 };

bool calculate(const char *name, int64_t a, int64_t b, int64_t *result)
{
    uint64_t left = (uint64_t)a, right = (uint64_t)b;
    bool divides = b > 0, shifts = right < 63;
    const struct {
        const char *name;
        bool defined;
        uint64_t value;
    } results[] = {
        {"+", true, left + right},
        {"-", true, left - right},
        {"*", true, left * right},
        {"/", divides, divides ? (uint64_t)(a / b) : 0},
        {"%", divides, divides ? (uint64_t)(a % b) : 0},
        {"<<", shifts, shifts ? left << right : 0},
        {">>", shifts, shifts ? left >> right : 0},
        {"&", true, left & right},
        {"|", true, left | right},
        {"^", true, left ^ right},
        {"==", true, a == b},
        {"!=", true, a != b},
        {"<", true, a < b},
        {">", true, a > b},
        {"<=", true, a <= b},
        {">=", true, a >= b},
        {"&&", true, a && b},
        {"||", true, a || b},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(results); i++) {
        if (g_str_equal(results[i].name, name)) {
            *result = (int64_t)results[i].value;
            return results[i].defined;
        }
    }
    return false;
}

static unsigned guard_length(const Guard *guard)
{
    return guard ? guard->length : 0;
}

const Guard *guard_add(Arena *arena, const Guard *guard, Guard condition)
{
    condition.next = guard;
    condition.last_other = NULL;
    condition.length = guard_length(guard) + 1;
    return arena_copy(arena, &condition, sizeof condition);
}

const Guard *guard_add_check(Arena *arena, const Guard *guard, Guard condition)
{
    condition.is_check = true;
    while (guard_length(guard) >= MOST_CHECKS && guard->is_check && (guard->assumed || !condition.assumed))
        guard = guard->next;
    return guard_add(arena, guard, condition);
}

/* See unknown_result() for the places that stand for terms. The operator has two characters. */
static bool is_made_by(const Place *term, const char *name)
{
    const char *own = term->parent->key;
    return own[0] == name[0] && own[1] == name[1];
}

Guard guard_simplest_form(Guard condition)
{
    for (;;) {
        const Place *term = condition.subject;
        if (condition.number != 0 || term->kind != PLACE_TERM || term->key || term->parent->kind != PLACE_TERM)
            return condition;
        bool is_equality = is_made_by(term, "==");
        if (!is_equality && !is_made_by(term, "!="))
            return condition;
        condition = (Guard){term->parent->parent, term->index, .equal = is_equality != condition.equal};
    }
}

static bool implies_within(const Guard *guard, const Guard *condition, unsigned flags);
static bool conflict_within(const Guard *a, const Guard *b, unsigned flags);

/* Takes `(x || y) == 0` or `(x && y) != 0` apart into conditions on `x` and `y`, and so their opposites. False for any
 * other. `needs_both` says whether the whole means both of those, or either. */
static bool split_term(const Guard *condition, Guard parts[2], bool *needs_both)
{
    const Place *term = condition->subject;
    if (condition->number != 0 || term->kind != PLACE_TERM || !term->key || term->parent->kind != PLACE_TERM)
        return false;
    if (!is_made_by(term, "||") && !is_made_by(term, "&&"))
        return false;
    parts[0] = guard_simplest_form((Guard){.subject = term->parent->parent, .equal = condition->equal});
    parts[1] = guard_simplest_form((Guard){.subject = term->key, .equal = condition->equal});
    *needs_both = is_made_by(term, "||") == condition->equal;
    return true;
}

/* Whether `x == 7` decides a condition such as `x >= 4` as it stands. */
static bool implies_comparison(const Guard *known, const Guard *condition)
{
    const Place *term = condition->subject;
    if (!known->equal || term->kind != PLACE_TERM || term->key || term->parent->parent != known->subject)
        return false;
    bool is_left = term->parent->index;
    int64_t result = 0;
    return calculate(term->parent->key, is_left ? known->number : term->index, is_left ? term->index : known->number,
                     &result) &&
           (result == condition->number) == condition->equal;
}

/* `x == 1` implies `x != 2`, and `x && y` implies `x`. */
static bool one_implies(const Guard *known, const Guard *condition)
{
    if (known->subject == condition->subject)
        return known->number == condition->number ? known->equal == condition->equal
                                                  : known->equal && !condition->equal;
    if (implies_comparison(known, condition))
        return true;
    Guard parts[2];
    bool needs_both = false;
    return (known->subject->operands & place_bit(condition->subject)) && split_term(known, parts, &needs_both) &&
           needs_both && (one_implies(&parts[0], condition) || one_implies(&parts[1], condition));
}

/* Whether each value that the flag can have under the guard meets the condition. */
static bool implies_flag(const Guard *guard, const Guard *condition, unsigned flags)
{
    FOR_EACH_ALTERNATIVE (one, condition->subject->choices) {
        bool holds = one->kind == VALUE_NUMBER && (one->number == condition->number) == condition->equal;
        if (one->kind == VALUE_UNKNOWN && one->place) {
            Guard own = guard_simplest_form((Guard){one->place, condition->number, .equal = condition->equal});
            holds = implies_within(guard, &own, flags);
        }
        if (!holds && !conflict_within(one->guard, guard, flags))
            return false;
    }
    return true;
}

/* `flags` is how many of those it may look into, one inside another. */
static bool implies_within(const Guard *guard, const Guard *condition, unsigned flags)
{
    if (!guard)
        return false;
    for (const Guard *known = guard; known; known = known->next)
        if (one_implies(known, condition))
            return true;
    if (condition->subject->choices)
        return flags && implies_flag(guard, condition, flags - 1);
    Guard parts[2];
    bool needs_both = false;
    if (!split_term(condition, parts, &needs_both))
        return false;
    if (needs_both)
        return implies_within(guard, &parts[0], flags) && implies_within(guard, &parts[1], flags);
    return implies_within(guard, &parts[0], flags) || implies_within(guard, &parts[1], flags);
}

static bool implies_condition(const Guard *guard, const Guard *condition)
{
    return implies_within(guard, condition, MOST_NESTED_FLAGS);
}

static bool has_tail(const Guard *guard, const Guard *tail)
{
    while (guard && guard != tail)
        guard = guard->next;
    return guard == tail;
}

const Guard *guard_join(Arena *arena, const Guard *guard, const Guard *more, const Guard *end)
{
    if (more == end)
        return guard;
    if (has_tail(more, guard))
        return more;
    if (guard_length(guard) >= MOST_CONDITIONS)
        return guard;
    for (unsigned joined = 0; more && more != end && joined < MOST_JOINED; more = more->next) {
        if (more->assumed || implies_condition(guard, more))
            continue;
        guard = guard_add(arena, guard, *more);
        joined++;
    }
    return guard;
}

const Guard *guard_common_tail(const Guard *a, const Guard *b)
{
    unsigned first = guard_length(a), second = guard_length(b);
    for (; first > second; first--)
        a = a->next;
    for (; second > first; second--)
        b = b->next;
    while (a != b) {
        a = a->next;
        b = b->next;
    }
    return a;
}

static bool refutes(const Guard *guard, const Guard *conditions, const Guard *end, unsigned flags)
{
    for (; conditions != end; conditions = conditions->next) {
        Guard opposite = *conditions;
        opposite.equal = !opposite.equal;
        if (implies_within(guard, &opposite, flags))
            return true;
    }
    return false;
}

static bool conflict_within(const Guard *a, const Guard *b, unsigned flags)
{
    const Guard *shared = guard_common_tail(a, b);
    return shared != a && shared != b && (refutes(a, b, shared, flags) || refutes(b, a, shared, flags));
}

bool guards_conflict(const Guard *a, const Guard *b)
{
    if (!a || !b)
        return false;
    /* A value is held against one path again and again, as its function goes on. */
    Guard *asked = (Guard *)a;
    if (asked->last_other != b) {
        asked->last_conflicts = conflict_within(a, b, MOST_NESTED_FLAGS);
        asked->last_other = b;
    }
    return asked->last_conflicts;
}

static bool implies_up_to(const Guard *guard, const Guard *other, const Guard *end)
{
    for (; other != end; other = other->next)
        if (!other->assumed && !implies_condition(guard, other))
            return false;
    return true;
}

bool guard_implies(const Guard *guard, const Guard *other)
{
    return implies_up_to(guard, other, NULL);
}

bool guard_leaves_flag_open(const Guard *guard, const Guard *other)
{
    for (; other; other = other->next)
        if (!other->assumed && other->subject->choices && !implies_condition(guard, other))
            return true;
    return false;
}

bool guard_implies_any(const Guard *guard, const Guard *other)
{
    for (; other; other = other->next)
        if (!other->assumed && implies_condition(guard, other))
            return true;
    return false;
}

const Guard *guard_meet(Arena *arena, const Guard *a, const Guard *b)
{
    const Guard *tail = guard_common_tail(a, b), *both = tail;
    if (implies_up_to(b, a, tail))
        return a;
    if (implies_up_to(a, b, tail))
        return b;
    for (; a != tail; a = a->next)
        if (implies_condition(b, a))
            both = guard_add(arena, both, *a);
    return both;
}
