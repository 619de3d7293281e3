/* What an expression may be, where things are kept, and under which conditions. Nothing here changes once it is made,
 * but for the marks on a place or a guard, and all of it lives as long as its arena. */
#pragma once

#include "model/call.h"

typedef struct Arena Arena;
typedef struct Frame Frame;

Arena *arena_new(void);
void arena_free(Arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)
/* For one that holds no places. */
void arena_empty(Arena *arena);
unsigned arena_megabytes(const Arena *arena);
/* The work on long lists of alternatives since the last call, so that a limit on steps bounds time. */
unsigned arena_take_steps(Arena *arena);
void *arena_copy(Arena *arena, const void *data, size_t size);

typedef enum {
    PLACE_SCOPE,    /* one call of a function, or all globals */
    PLACE_VARIABLE, /* or a temporary, or what `new` made */
    PLACE_UNKNOWN,  /* some object that comes from outside */
    PLACE_MEMBER,
    PLACE_ELEMENT,     /* by its index, or by a string */
    PLACE_ANY_ELEMENT, /* by an index that is not a constant */
    PLACE_POINTEE,     /* the array that an unknown pointer points into */
    PLACE_TERM,        /* no storage: it stands for what an operator makes of an unknown */
} PlaceKind;

/* A path such as `engine`, `.kernels`, `[2]`. Equal paths are one object. */
typedef struct Place {
    PlaceKind kind;
    struct Place *parent;
    const void *key;
    int64_t index;

    const char *name;        /* of a variable or member, or NULL */
    const Node *declaration; /* of a variable: the NODE_GLOBAL or NODE_LOCAL that named it last */
    const Node *of_class;    /* the NODE_CLASS of the object here, or of one of its bases; NULL if it is not known */
    /* Of an unknown that stands for a flag which branches have set: what each left in it, for the walk at hand. */
    const struct Value *choices;
    const struct Place *picked_by; /* of any element: the unknown that is its index, or NULL */
    uint64_t operands;             /* of a term: the place_bit() of all that it is made of */
    unsigned number;               /* from 1 */
    struct Place *first_child, *sibling;
    /* The children that the walk at hand has stored to or through, which are far fewer. They hold if `walk` is its. */
    struct Place *first_written, *next_written;
    unsigned walk;
    unsigned depth;   /* how many scopes it lies in */
    bool is_projects; /* a member that the project declares */
    bool is_parameter;
    bool is_constructed; /* `of_class` is its own class, and no base */
    bool is_entry;       /* of a map, under a key that is not a constant */
    bool is_allocated;   /* by `new` */
    bool is_cleared;     /* an array that has been filled with zeros */
    bool has_parts;      /* something was stored in a member or element of it */
    bool has_contents;   /* the same, or in what it points to */
    bool leads_on;       /* some of those contents are worth carrying from one function to another */
    unsigned visits;     /* how many objects were made in its name in this round */
    unsigned round;
} Place;

/* The parent is NULL for the scope of the globals. */
Place *place_get(Arena *arena, Place *parent, PlaceKind kind, const void *key, int64_t index);
/* The same step from another parent. */
Place *place_like(Arena *arena, Place *parent, const Place *step);

/* A quick way to tell that a term has nothing to do with a place. */
static inline uint64_t place_bit(const Place *place)
{
    return UINT64_C(1) << place->number % 64;
}

static inline bool place_is_element(const Place *place)
{
    return place->kind == PLACE_ELEMENT || place->kind == PLACE_ANY_ELEMENT;
}

static inline bool place_is_part(const Place *place)
{
    return place->kind == PLACE_MEMBER || place_is_element(place);
}

/* A list of conditions, the latest first. Each is `subject == number` or `subject != number`. */
typedef struct Guard {
    const Place *subject;
    int64_t number;
    bool equal;
    bool assumed;        /* the program would have stopped otherwise */
    bool is_check;       /* it stands for a check that has been passed, and for no branch that the walk is in */
    bool last_conflicts; /* what guards_conflict() gave for `last_other` */
    unsigned length;     /* of the list from here on */
    const struct Guard *next, *last_other;
} Guard;

/* False if the operator is not known, or the result is not defined. */
bool calculate(const char *name, int64_t a, int64_t b, int64_t *result);
const Guard *guard_add(Arena *arena, const Guard *guard, Guard condition);
/* The same for a check that has been passed. In a long row of those, it takes the place of the last. */
const Guard *guard_add_check(Arena *arena, const Guard *guard, Guard condition);
/* Adds the conditions of `more`, up to its tail `end`. */
const Guard *guard_join(Arena *arena, const Guard *guard, const Guard *more, const Guard *end);
const Guard *guard_common_tail(const Guard *a, const Guard *b);
/* What holds under either. */
const Guard *guard_meet(Arena *arena, const Guard *a, const Guard *b);
/* `!(x == 3)` is `x != 3`. */
Guard guard_simplest_form(Guard condition);
bool guards_conflict(const Guard *a, const Guard *b);
bool guard_implies(const Guard *guard, const Guard *other);
/* Whether the other tests a flag that branches have set, in a way that the guard does not imply. */
bool guard_leaves_flag_open(const Guard *guard, const Guard *other);
/* Whether it implies at least one of the other's conditions. */
bool guard_implies_any(const Guard *guard, const Guard *other);

typedef enum { VALUE_UNKNOWN, VALUE_NUMBER, VALUE_TEXT, VALUE_ADDRESS, VALUE_HANDLE, VALUE_CALLABLE } ValueKind;

/* A list of alternatives. NULL is none at all, as of a variable that was never set. */
typedef struct Value {
    ValueKind kind;
    bool is_foreign;  /* an unknown that code outside made, as opposed to one that was not found */
    bool is_recalled; /* it was not seen being stored on the way here */
    bool is_doubtful; /* it is one of several that were recalled, so it may never get here */
    bool is_picked;   /* of a doubtful one: it is only so because it was taken from a table at an unknown index */
    int64_t number;
    const char *lacking;   /* the names of functions and globals that went into it, and whose source was not read */
    const char *text;      /* of an unknown: the name that went into the call that made it */
    Place *place;          /* of an address, what it points to; of an unknown, where it was found */
    const Node *node;      /* the sizeof, the string literal, or the function */
    const Node *measured;  /* of a size: the sizeof of a record that it is a multiple of */
    const Node *sized_by;  /* the sizeof of a record that it was computed from in any way, such as by rounding */
    const Frame *captured; /* of a lambda */
    Handle *handle;
    const Program *program;   /* of an unknown: what it was made from */
    const Node *typed;        /* of a `void *`: the NODE_TYPED that tells what it points to */
    const Frame *typed_frame; /* where that stands; NULL if it was recalled */
    const Frame *frame;       /* where it was made; NULL for what a caller outside gives */
    const Guard *guard;       /* what held when it was chosen */
    const struct Value *next;
} Value;

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the first argument is a name to declare. */
#define FOR_EACH_ALTERNATIVE(one, value) for (const Value *one = (value); one; one = one->next)

/* A table of kernels may be long. More alternatives than this count as an unknown. */
enum { MOST_ALTERNATIVES = 512 };

/* `one` and then `rest`, which may have it already. */
const Value *value_add(Arena *arena, Value one, const Value *rest);
/* The same, where `rest` is known not to have it. */
const Value *value_prepend(Arena *arena, Value one, const Value *rest);
const Value *value_union(Arena *arena, const Value *a, const Value *b);
/* Those that only one has get the conditions of its path, up to `end`. */
const Value *value_merge(Arena *arena, const Value *a, const Guard *a_path, const Value *b, const Guard *b_path,
                         const Guard *end);
const Value *value_guarded(Arena *arena, const Value *value, const Guard *more, const Guard *end);
/* Guards and frames count in neither of these. */
uint64_t alternative_hash(const Value *one);
bool values_equal(const Value *a, const Value *b);
unsigned value_count(const Value *value);
bool value_has(const Value *value, ValueKind kind);

static inline bool value_is_one(const Value *value, ValueKind kind)
{
    return value && !value->next && value->kind == kind;
}

static inline bool value_is_null(const Value *one)
{
    return one->kind == VALUE_NUMBER && one->number == 0;
}
