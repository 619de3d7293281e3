/* What the parts of a walk share. */
#pragma once

#include "follow/follow.h"
#include "follow/value.h"

typedef struct Cell Cell;

/* What is known at one point of the program. A copy is cheap, and does not change with the original. */
typedef struct {
    bool reached;
    const Cell *cells; /* the places that were stored to on the way here */
    const Guard *path; /* the conditions that lead here */
} State;

/* What any function stored in members, elements and globals, in one round. */
typedef struct {
    GHashTable *values;    /* Place -> Value */
    GHashTable *by_member; /* the key of a path's last member, or its variable -> GPtrArray of Place */
} Stores;

typedef struct {
    const Node *node;
    const HostSource *source;
    GPtrArray *callers;     /* Function */
    GPtrArray *sites;       /* Node: its crossings, launch comments and calls of the project's functions */
    GPtrArray *lookups;     /* Node: its calls that ask a runtime for a kernel */
    bool matters;           /* it leads to a call of a runtime */
    bool stores_for_others; /* it leads to a store in a member or a global that a function which matters names */
    unsigned size;          /* in nodes */
    unsigned steps;         /* that were spent in it in this round */
    unsigned round;         /* in which it was last walked */
    unsigned turn_taken;    /* the last round in which it was considered for a walk of its own */
    unsigned longest_visit; /* in steps, in any round */
    unsigned idle_visits;   /* the long ones in this round that changed nothing outside it, and gave nothing known */
    bool was_of_use;        /* some other visit in this round did */
    bool is_wrapper;
    bool was_cut_short;   /* a limit ended the walk that began at it */
    bool was_passed_over; /* by some caller in this round */
} Function;

/* One call of a function. */
struct Frame {
    Function *function; /* NULL for the initializers of globals */
    const HostSource *source;
    Place *place;
    const Frame *caller;   /* or NULL */
    const Node *call;      /* in the caller */
    const Frame *captured; /* whose variables a lambda sees; or NULL */
    unsigned depth;
    const Value *self;
    const Value *returned;
    const Guard *path; /* that led to the call */
    State at_return;
};

/* A launch comment that is in force. */
typedef struct {
    const Node *node;    /* or NULL */
    const Value *handle; /* of the first call below it; the comment holds for no other */
} Comment;

typedef struct {
    Arena *arena;   /* the values, guards and states of the walk at hand, which starts at one function */
    Arena *lasting; /* places, frames, and the values in `earlier` and `current` */
    Place *globals;
    GHashTable *functions;    /* key -> GPtrArray of Function: several programs may have one name */
    GHashTable *overrides;    /* key of a virtual function -> GPtrArray of the Function that override it */
    GHashTable *name_members; /* key of a member with a handle -> GPtrArray of Place: those that may hold its name */
    GHashTable *variables;    /* key of a global -> GPtrArray of the HostSource that define it */
    GHashTable
        *bounds;      /* "key definer" -> the NODE_NUMBER that a global starts with; its key -> NULL if it may change */
    GHashTable *made; /* Place -> Program, and a handle's identity -> Handle */
    GHashTable *commented; /* the Place of an array -> its NODE_COMMENT */
    Stores earlier, current;
    GPtrArray *flags;     /* Place: those that have `choices` */
    GHashTable *recalled; /* Place -> Value: what `earlier` has for it, as far as the walk at hand has asked */
    /* The Place of a buffer -> GArray of Argument: the host memory that it meets, in the last round and in this one */
    GHashTable *earlier_contents, *contents;
    FollowOptions options;
    unsigned round;
    unsigned walks; /* how many have begun, each with nothing stored */

    /* Of this round: */
    Followed result;
    GHashTable *calls;   /* a call's identity -> Call */
    GHashTable *visited; /* the crossings, handles and launch comments that were met */
    unsigned progress;   /* grows whenever one of those is new, or a string or handle is stored in an array */
    GHashTable *escaped; /* the names of kernels whose handles went to code that was not read */
    unsigned steps;
    unsigned useful_step;     /* the last at which there was progress, or at which the outermost loop began */
    unsigned useful_progress; /* what `progress` was then */
    unsigned first_step;      /* of the walk at hand */
    bool is_aside;            /* the walk at hand began at a function that leads to no runtime */
    bool revisiting;          /* the walk takes every branch, to reach the crossings that constants kept it from */
    bool counts_turns;        /* the walk is in a loop's condition */
    bool keeps_numbers;       /* the walk is in the initializer of a constant or a table */

    /* Of the point at hand: */
    Frame *frame;
    State state;
    State *at_break, *at_continue;
    const struct Switch *within; /* or NULL */
    GHashTable *labels;          /* name -> State; NULL until there is a goto */
    unsigned exits;              /* grows with each jump */
    unsigned breaks;             /* those of them that are breaks */
    unsigned loops;              /* how many stand around it, in all frames */
    unsigned turn;               /* a digest of the kernels, arguments and texts of the innermost loop's turn */
    unsigned outermost_store;    /* the least depth of a place that the call at hand has stored to */
    Comment comment;
} Walker;

/* follow.c */
/* Whether the walk at hand has met a limit on time or memory. */
bool walker_is_exhausted(const Walker *walker);
/* Whether it has spent so much that it should leave out what can be walked by itself. */
bool walker_should_hurry(const Walker *walker);
unsigned walker_nearness(const Walker *walker, const HostSource *a, const HostSource *b);

/* functions.c */
/* Function */
GPtrArray *functions_index(Walker *walker, const GPtrArray *sources);
/* Whether a call must end in a verdict. */
bool is_crossing(const Walker *walker, const Node *node);

/* recall.c */
Stores stores_new(void);
void stores_clear(Stores *stores);
bool stores_equal(const Stores *a, const Stores *b);

/* memory.c */
/* NULL if nothing is known to be there. */
const Value *memory_find(Walker *walker, Place *place);
/* The same, of what was stored there on the way here. */
const Value *memory_stored(const Walker *walker, const Place *place);
void memory_store(Walker *walker, Place *place, const Value *value);
/* It stays the same object, whose parts then have whatever any function stores in them. */
void memory_forget_object(Walker *walker, Place *place);
/* Code that is given an object may change the numbers to which its members point. */
void memory_forget_numbers_behind(Walker *walker, const Place *object);
/* These take a set of addresses. */
const Value *load(Walker *walker, const Value *addresses);
void store(Walker *walker, const Value *addresses, const Value *value);

/* merge.c */
/* Most values are numbers, or unknowns that lead to nothing. */
bool value_is_plain(const Value *value);
/* What holds after either. */
State states_merge(Walker *walker, State a, State b);
/* The same, for before and after one turn of a loop: numbers that differ become unknown. */
State states_widen(Walker *walker, State a, State b);

/* addresses.c */
const Value *one_value(Walker *walker, Value one);
const Value *number_value(Walker *walker, int64_t number);
const Value *address_value(Walker *walker, Place *place);
/* One that equals no other, and comes from outside. */
Value new_unknown(Walker *walker, const void *origin);
const Value *unknown_value(Walker *walker, const void *origin);
/* The same, where it is one of these alternatives, so that a test of it goes with their conditions. */
Value new_flag(Walker *walker, const Value *choices);
/* A place that equals no other of this round, and is the same in the next. */
Place *new_place(Walker *walker, PlaceKind kind, const void *origin);
/* Of a NODE_LOCAL or NODE_GLOBAL. */
Place *variable_place(Walker *walker, const Node *variable);
/* What pointers point to, as addresses. */
const Value *targets_of(Walker *walker, const Value *pointers);
/* `key` is NULL for a member of a library's struct. */
const Value *member_of(Walker *walker, const Value *addresses, const char *name, const char *key);
const Value *element_of(Walker *walker, const Value *addresses, const Value *index);
const Value *advance(Walker *walker, const Value *pointers, const Value *distance);
/* The addresses of how many elements containers or arrays have. */
const Value *length_of(Walker *walker, const Value *addresses);
bool place_is_length(const Place *place);
/* The innermost call that both are part of; NULL if either is. */
const Frame *frames_meet(const Frame *a, const Frame *b);

/* statements.c */
/* Whether the walk is in a function that it revisits. Those that this calls go by their arguments, as always. */
bool takes_every_branch(const Walker *walker);
const Value *walk_statement(Walker *walker, const Node *node);

/* loops.c */
/* Tells the loop at hand what its turn works on. It goes on while its turns differ in that. */
void note_in_turn(Walker *walker, const void *thing, int64_t index);

/* expressions.c */
const Value *walk(Walker *walker, const Node *node);
const Value *walk_address(Walker *walker, const Node *node);
/* Makes an initializer's object in these places. */
void walk_into(Walker *walker, const Value *addresses, const Node *node);
const Value *apply_operator(Walker *walker, const char *name, const Value *left, const Value *right);

/* calls.c */
/* The definition that is nearest to the source, or NULL. */
Function *function_find(const Walker *walker, const char *key, const HostSource *source);
/* `object` is where a constructor is to make its object; NULL for any other call. */
const Value *walk_call(Walker *walker, const Node *node, const Value *object);
/* The address of an array of what the function at hand was given after its named parameters. */
const Value *variadic_arguments(Walker *walker);
/* With parameters that are not known. */
void walk_function(Walker *walker, Function *function);

/* A call whose arguments have been walked. A method's object is the first. */
typedef struct {
    const Node *node;
    GPtrArray *values; /* Value, or NULL */
} Invoked;

/* They count from 1. NULL past the last. */
static inline const Value *given(const Invoked *call, int number)
{
    return number > 0 && (unsigned)number <= call->values->len ? call->values->pdata[number - 1] : NULL;
}

/* It steps into the function if that is worth a visit. */
const Value *call_function(Walker *walker, const Invoked *call, Function *function);
const Value *call_through(Walker *walker, const Invoked *call, const Value *callables);
/* A lambda that goes to a library, such as to a thread, is run there. */
void run_lambda(Walker *walker, const Invoked *call, const Value *value);
/* For an argument that is passed by reference, what was stored there. Otherwise the argument itself. */
const Value *passed_value(const Walker *walker, const Value *argument);

/* named_objects.c */
void named_objects_learn(Walker *walker, const Place *place, const Value *value);
/* Takes what was found in a place, and gives the handle that its object names if that is more to the point. */
const Value *named_objects_correct(Walker *walker, const Place *place, const Value *found);

/* classes.c */
void walk_class(Walker *walker, const Node *node);
/* Sibling classes, and two instances of a template, have the same members and never the same object. */
bool classes_differ(const Place *a, const Place *b);
/* `named` is the function that the call's text names, which some others override. */
const Value *call_virtual(Walker *walker, const Invoked *call, Function *named);

/* graphics.c: a memcpy, and a call of a function whose body is not known, may send a struct to a shader */
void uploads_see_copy(Walker *walker, const Invoked *call);
void uploads_see_outside(Walker *walker, const Invoked *call);
/* So may a NODE_CAST of a mapped buffer. It gives the pointer. */
const Value *uploads_see_cast(Walker *walker, const Node *cast, const Value *pointer);

/* copies.c */
/* Code that is not being read may get the value. */
void copies_see_shared(Walker *walker, const Value *value);

/* outside.c */
/* The result and effects of a function whose body is not known. */
const Value *call_outside(Walker *walker, const Invoked *call);
/* Stores in what a pointer points to, and in the whole array if it points into one. */
void store_through(Walker *walker, const Value *pointers, const Value *value);

/* strings.c */
/* The strings that a value holds or points to. What is not known stays as it is. */
const Value *text_of(Walker *walker, const Value *value);
/* Numbers are printed, and what is not known becomes a HOLE. */
const Value *text_append(Walker *walker, const Value *left, const Value *right);
const Value *text_value(Walker *walker, const char *text);
/* Where the result of some work on two interned texts is kept, as a long text is met again and again. It starts as
 * NULL. */
const char **text_memo(Walker *walker, const char *work, const char *a, const char *b);
/* Whether it may be a part of a program or of its options, as opposed to a name. */
bool text_is_code(const char *text);
/* If there are many, and they are code, one text with a choice among them. Otherwise the value itself. */
const Value *texts_fold(Walker *walker, const Value *texts, unsigned most);
/* The same for what two branches have left in one string, so that no more than a few alternatives stay. */
void texts_fold_branches(Walker *walker, const Value **first, const Value **second);
/* The arrays into which pointers point. */
const Value *arrays_of(Walker *walker, const Value *pointers);
/* The strings of an array, each with the separator after it. A HOLE stands for those that may follow. */
const Value *texts_of_list(Walker *walker, const Value *pointers, const Value *count, const char *separator);
/* Both lists of names, either of which may be NULL. */
const char *lacking_join(const char *a, const char *b);

/* c_library.c */
/* False if it is none of C's functions on strings, files and memory. */
bool call_c_library(Walker *walker, const Invoked *call, const Value **result);

/* cxx_strings.c: each gives NULL for a function that it does not know */
const Value *call_string_method(Walker *walker, const Invoked *call, const Value *object);
const Value *call_string_function(Walker *walker, const Invoked *call);
/* The texts with another in the place of each `old`. */
const Value *texts_replace_all(Walker *walker, const Value *texts, const char *old, const Value *replacement);

/* containers.c */
/* Whether a library's function has one of these names, which spaces divide. */
bool call_is_named(const Node *call, const char *names);
const Value *call_cxx_library(Walker *walker, const Invoked *call);
void construct_in_library(Walker *walker, const Node *call, const Value *object);

/* runtimes.c: what all APIs share */
/* The row of API_KERNELS, or else the project's own, or NULL. */
const RuntimeFunction *kernel_function(const Walker *walker, const char *name);
bool is_runtime_call(const Walker *walker, const Node *node);
const Value *call_runtime(Walker *walker, const Invoked *call);
/* Notes that the walk has come to a crossing. False if it is only passing by, on its way to another. */
bool site_visit(Walker *walker, const Node *site);

/* An API's part of the follower. It is given each call of its rows, once for each way in which the walk comes there,
 * and gives the call's result, or NULL for an unknown. A handle of its own can be the address of a new_place(), in
 * whose members it stores what it knows: the walk then carries it through variables, members and containers. */
typedef const Value *Follower(Walker *walker, const Invoked *call, const RuntimeFunction *function);
Follower follow_kernel_call;
Follower follow_copy_call;
Follower follow_graphics_call;
Follower follow_direct3d_call;

/* What one call passes, while it is being worked out. */
typedef struct {
    Walker *walker;
    const Guard *guard;   /* under which the kernel is chosen, and the call is made */
    const Frame *origin;  /* the outermost function that has a say in what is passed */
    Recipient *recipient; /* of API_KERNELS */
} Passing;

Passing passing_here(Walker *walker);
/* Whether this alternative of a value can get to the call. */
bool is_possible(const Passing *passing, const Value *one);
/* Says that the function in which a value was made has a say. NULL is a caller that has not been read. */
void comes_from(Passing *passing, const Frame *frame);
/* What one alternative of a `void *` points to. The function that chose its type has a say. */
Argument argument_at(Passing *passing, const Value *pointer, int64_t index);
/* NOT_CONSTANT unless it is a number that is not negative. */
int64_t number_of(const Value *one);
/* Adds a Fact with a copy of the data, unless its place has one of that identity. The data must not point to a Value,
 * a Place or a Frame, which end with the walk. */
void fact_add(const Passing *passing, const Invoked *call, Api api, const char *identity, const void *data,
              size_t size);
/* Where the call that leads from `outer` to `inner` stands; `own` if they are the same. */
Location location_in(const Frame *outer, const Frame *inner, Location own);
/* The function at which the walk began, or NULL. */
const Function *walk_start(const Walker *walker);
/* Whether the walk began at a function that nothing calls and that is no part of the program: it is a header's, or
 * a plain function beside a `main`. */
bool walk_is_unused(const Walker *walker);

/* programs.c */
/* The one object that equals it. */
const Program *program_get(Walker *walker, Program program);
/* The program whose file a string names, or that a string or an unknown was made from; or NULL. */
const Program *program_named_by(Walker *walker, const Value *one);
/* Whether it is one string, which names a file of device code. */
bool is_file_name(Walker *walker, const Value *value);
/* What is read from the files of these names. */
const Value *file_contents(Walker *walker, const Node *origin, const Value *names);
const Value *create_program(Walker *walker, const Invoked *call, const RuntimeFunction *function);
void build_program(Walker *walker, const Invoked *call, const RuntimeFunction *function, const Value *programs);
/* An alternative for each program and each set of options with which it has been built. */
const Value *programs_as_built(Walker *walker, const Value *programs);
/* Notes that a program or a name would be better known if the sources of what it lacks were read. */
void note_lacking(Walker *walker, const Value *value);

/* buffers.c */
const Value *create_buffer(Walker *walker, const Invoked *call, const RuntimeFunction *function);
void copy_buffer(Walker *walker, const Invoked *call, const RuntimeFunction *function);
/* Adds what the buffers hold to the recipient's contents, for the parameter of that index. */
void pass_contents(Passing *passing, const Value *buffers, int64_t index);

/* handles.c */
/* A method's object is given by its address, and this gives the object. */
const Value *handle_given(Walker *walker, const Invoked *call, int number);
/* Takes `handle` but for its source, and gives the one object that equals it. */
Handle *handle_get(Walker *walker, Handle handle);
/* Marks the functions from here out to the one that a value comes from. */
void note_wrappers(Walker *walker, const Frame *origin);

/* crossings.c */
/* `function` may be NULL. */
CallKind call_kind_of(const RuntimeFunction *function);
void record_crossing(Walker *walker, const Invoked *call, const RuntimeFunction *function, const Value *handles);
/* The call gives an array of pointers, its argument `number`, to a function whose body is not known. */
void record_guess(Walker *walker, const Invoked *call, int number);
/* The call gives a kernel's handle and an untyped pointer to a function whose body is not known. */
void record_unknown_setter(Walker *walker, const Invoked *call, const Value *handles);
/* For a launch comment above an array, if no call has taken the array. */
void record_commented_array(Walker *walker, const Node *comment);
/* The same comment may be in several sources' flows. */
const char *comment_identity(const Node *comment);

/* arguments.c */
void pass_argument(Passing *passing, const Invoked *call, const RuntimeFunction *function);
void pass_values(Passing *passing, const Invoked *call, const RuntimeFunction *function);
/* Either may be NULL. */
void pass_array_or_buffer(Passing *passing, const Value *array, const Value *extra);
void pass_bytes_at_offset(Passing *passing, const Invoked *call, const RuntimeFunction *function);
void push_argument(Walker *walker, const Invoked *call, const RuntimeFunction *function);
void pass_pushed(Passing *passing);
void forget_pushed(Walker *walker);
void pass_launch_parameters(Passing *passing, const Value *size);

/* completion.c: what is known only once all calls of a program have been met */
void calls_complete(Walker *walker, bool has_errors);
