/* The calls by which a host gives a kernel its arguments, as far as they could be followed. It is plain data. */
#pragma once

#include "model/copy.h"
#include "model/flow.h"
#include "model/program.h"
#include "model/runtime/kernels.h"

enum { NOT_CONSTANT = -1 };

/* Why something was not checked. */
typedef struct {
    const char *reason; /* in general words, by which gaps are grouped; NULL if there is no problem */
    const char *detail; /* what is particular to this one, or NULL */
    const char *help;   /* or NULL */
} Problem;

/* The reason with its detail; NULL if there is no problem. */
const char *problem_text(Problem problem);

/* A kernel as one compiler declares it. */
typedef struct {
    const Node *kernel; /* a NODE_KERNEL, or for OptiX a NODE_VARIABLE */
    const char *source; /* the device source, or the host source that holds its text */
    const char *side;
    const char *errors; /* of its compile, or NULL */
    bool in_string;
    bool is_unasked; /* it is there only with a macro that no string of the host names */
    /* These are NULL if the host source declares the kernel itself.
     * For each parameter, a macro that the running host may define and on which its type depends, or NULL: */
    GPtrArray *open_types;
    GPtrArray *open_elements; /* the same, for what it points to */
} Definition;

/* Stands in a kernel's name for a part that the host makes as it runs, as in "fft_..._forward". */
#define PART_OF_NAME "..."

/* What a host knows of a kernel, or of a device variable. */
typedef struct Handle {
    const char *name;        /* of the kernel, or of OptiX's variable of launch parameters; NULL if not a constant */
    const Node *declaration; /* if the host takes the kernel's address; else NULL */
    const Program *program;  /* or NULL */
    const char *source;      /* the host source that names it */
    const char *side;        /* that read that source */
    Runtime runtime;
    bool is_variable; /* as the launch parameters of OptiX are */
    bool is_symbol;   /* the runtime looks for the name among the module's symbols, as it stands */
    bool is_only_one; /* it has no name: it is one of all the kernels of its program */
    bool is_guess;    /* the name only went into a function whose body is not known */

    bool has_unused_rival; /* a branch that nothing takes would keep another kernel in the same member or global */

    /* Set by the planner: */
    GArray *definitions; /* Definition: any one of them may be what the handle holds */
    Problem problem;     /* why there is none, or why one is missing */
} Handle;

typedef enum {
    ARGUMENT_UNKNOWN, /* what the pointer points to is not known */
    ARGUMENT_OBJECT,  /* it points to one object of the type */
    ARGUMENT_ELEMENT, /* it points to one of the type, which others may follow */
    ARGUMENT_NULL,
    ARGUMENT_VALUE, /* the C++ bindings are given a value of the type */
    ARGUMENT_SHARED_POINTER,
} ArgumentKind;

typedef struct {
    ArgumentKind kind;
    int64_t index;    /* of the parameter, from 0; in a buffer of bytes, the offset */
    int64_t size;     /* as the call gives it */
    const Type *type; /* or NULL */
    const char *name; /* of the host's variable, or NULL */
    Location location;
    bool is_truth_value; /* it is known to hold 0 or 1 */
} Argument;

typedef enum {
    CALL_ARGUMENT, /* sets one */
    CALL_BYTES,    /* sets what stands at an offset */
    CALL_ENQUEUE,  /* launches with those that have been set, which are its arguments */
    CALL_ARRAY,    /* launches with an array of pointers, or with values */
    CALL_BUFFER,   /* launches with a packed buffer */
    CALL_PIPELINE, /* launches with OptiX's launch parameters */
    CALL_COPY,     /* copies to or from a device variable */
} CallKind;

/* How sure it is that a kernel gets to a call. */
typedef enum {
    ARRIVES_IF_FLAGGED, /* a branch chose it, and the call may well be for the kernel of another branch */
    ARRIVES_PERHAPS,    /* a condition that cannot be evaluated may keep them apart */
    ARRIVES_IF_PICKED,  /* it is an element of a table, and whichever is picked gets to the call */
    ARRIVES_SURELY,     /* whenever the handle has this kernel, the call is made */
} Arrival;

/* One kernel that may reach a call, with what the call then gives it. */
typedef struct {
    CallKind kind;
    Handle *handle; /* NULL if the kernel is not known */
    Arrival arrival;
    bool is_alone;    /* no other handle, not even of a kernel of the same name, came to the call with it */
    bool is_uncalled; /* the call is in a function that nothing calls, and takes its handle from a member or a global */
    const Node *site; /* the runtime's call; NULL if it was not followed */
    const Node *route;  /* the runtime's call, if a wrapper makes it under a condition that is not known; else NULL */
    const char *passed; /* equal for recipients that pass the same */
    Problem problem;    /* why the kernel or the arguments are not known */
    const char *side;   /* of the host */
    Runtime runtime;
    GArray *arguments; /* Argument. Of those that one parameter may get, one is given. */
    /* Argument: the host memory that fills or reads the buffers among them. One of ARGUMENT_UNKNOWN is only a hint: the
     * buffer's size was taken from that type, or the buffer may be another. */
    GArray *contents;
    bool allows_empty_local; /* as OpenCL does from 3.1 on */
    bool lacks_end;          /* the list that gives a packed buffer does not end as the runtime wants */
    unsigned fewest;         /* of an array's elements: how many it surely has */
    unsigned most;           /* and how many it may have */
    unsigned array;          /* tells the array from others; 0 if there is none */
    Argument holder;         /* the array or the buffer */
    Argument size;           /* the variable that holds a buffer's size, with that size */
    const Copy *copy;        /* of a CALL_COPY that was followed */
} Recipient;

typedef struct {
    Location location;    /* of the runtime's call, or of the call of the project's wrapper that says what is passed */
    const char *function; /* in which that stands */
    const char *source;   /* the host source */
    const Node *comment;  /* the launch comment that names its kernel, or NULL */
    bool is_guess;        /* an array of pointers goes to a function whose body is not known, and may be no launch */
    GArray *recipients;   /* Recipient */
    const GPtrArray *flows; /* of its program's sources */
    const Flow *flow;       /* of the host source */
} Call;

/* With no recipients. */
Call *call_new(Location location, const char *function, const char *source);
void call_free(Call *call);
/* The result is valid until the next is added. */
Recipient *call_add_recipient(Call *call, CallKind kind, const char *side);
/* Whether the definition of any of its kernels was found. */
bool call_has_kernel(const Call *call);
