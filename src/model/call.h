/* The calls by which a host gives a kernel its arguments, as far as they could be followed. It is plain data. */
#pragma once

#include "model/copy.h"
#include "model/flow.h"
#include "model/runtime/kernels.h"

/* Stands in a string for a part that is not a constant. */
#define HOLE "\x01"

enum { NOT_CONSTANT = -1 };

/* A program of OpenCL, NVRTC or hipRTC, or a module. */
typedef struct {
    const char *file;   /* the end of the path from which the host reads it, or NULL */
    const char *text;   /* its source, if the host has that in a string; else NULL */
    Location location;  /* of that string */
    const char *source; /* the host source that makes a program of that string */
    Runtime runtime;
    GPtrArray *headers; /* the name and then the text of each that is given with it */
    GPtrArray *options; /* a string for each way in which it may be built */
} Program;

/* A kernel as one compiler declares it. */
typedef struct {
    const Node *kernel; /* a NODE_KERNEL, or for OptiX a NODE_VARIABLE */
    const char *source; /* the device source, or the host source that holds its text */
    const char *side;
    bool in_string;
    bool has_open_options; /* it is built with definitions that are not constant, and that this one lacks */
} Definition;

/* What a host knows of a kernel, or of a device variable. */
typedef struct Handle {
    const char *name;        /* of the kernel, or of OptiX's variable of launch parameters; NULL if not a constant */
    const Node *declaration; /* if the host takes the kernel's address; else NULL */
    const Program *program;  /* or NULL */
    const char *source;      /* the host source that names it */
    const char *side;        /* that read that source */
    Runtime runtime;
    bool is_pipeline;
    bool is_guess; /* the name only went into a function whose body is not known */

    /* Set by the planner: */
    GArray *definitions; /* Definition: any one of them may be what the handle holds */
    const char *problem; /* why there is none */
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
} Argument;

typedef enum {
    CALL_ARGUMENT, /* sets one */
    CALL_ARRAY,    /* launches with an array of pointers, or with values */
    CALL_BUFFER,   /* launches with a packed buffer */
    CALL_PIPELINE, /* launches with OptiX's launch parameters */
    CALL_COPY,     /* copies to or from a device variable */
} CallKind;

/* One kernel that may reach a call, with what the call then gives it. */
typedef struct {
    CallKind kind;
    Handle *handle;      /* NULL if the kernel is not known */
    bool certain;        /* whenever the handle has this kernel, the call is made */
    const char *problem; /* why the kernel or the arguments are not known, or NULL */
    const char *side;    /* of the host */
    Runtime runtime;
    GArray *arguments; /* Argument. Of those that one parameter may get, one is given. */
    unsigned fewest;   /* of an array's elements: how many it surely has */
    unsigned most;     /* and how many it may have */
    unsigned array;    /* tells the array from others; 0 if there is none */
    Argument holder;   /* the array or the buffer */
    Argument size;     /* the variable that holds a buffer's size, with that size */
    const Copy *copy;  /* of a CALL_COPY that was followed */
} Attempt;

typedef struct {
    Location location;    /* of the runtime's call, or of the call of the project's wrapper that says what is passed */
    const char *function; /* in which that stands */
    const char *source;   /* the host source */
    const Node *comment;  /* the launch comment that names its kernel, or NULL */
    bool is_guess;        /* an array of pointers goes to a function whose body is not known, and may be no launch */
    GArray *attempts;     /* Attempt */
    const Flow *flow;     /* of the host source */
} Call;

/* With no attempts. */
Call *call_new(Location location, const char *function, const char *source);
void call_free(Call *call);
/* The result is valid until the next is added. */
Attempt *call_add_attempt(Call *call, CallKind kind, const char *side);
/* Whether the definition of any of its kernels was found. */
bool call_has_kernel(const Call *call);
