/* What a source's functions do with numbers, strings, pointers and handles: its syntax tree, made small and plain.
 * A reference is a pointer here, and `a[i]` is `*(a + i)`. The reader makes it, and follow/ walks it.
 *
 *     clSetKernelArg(k, 2, sizeof n, &n)   is   CALL(LOCAL k, NUMBER 2, NUMBER 4, TYPED int (ADDRESS (LOCAL n))) */
#pragma once

#include "model/layout.h"

/* A variable whose name starts so, and that holds a kernel's address, lists that kernel under its own name as key. */
#define INSTANCE_PREFIX "kabicheck_instance"

typedef enum {
    NODE_UNKNOWN,   /* a value that is not followed; its children have effects */
    NODE_NUMBER,    /* `type` is what a sizeof or an offsetof measured, if that is a record; `text` an enumerator */
    NODE_TEXT,      /* a string literal */
    NODE_LOCAL,     /* `number` tells it from the source's others */
    NODE_GLOBAL,    /* or a static local. It has a `type` if it may be a device's. */
    NODE_THIS,      /* the pointer */
    NODE_MEMBER,    /* of its child. `key` is set if the project declares it. */
    NODE_DEREF,     /* *child */
    NODE_ADDRESS,   /* &child */
    NODE_DECAY,     /* the address of an array's first element */
    NODE_TYPED,     /* a pointer loses its type here: `type` is what it points to, and `text` that thing's name */
    NODE_CAST,      /* in a shader's host, a pointer to bytes becomes one to the record `type` */
    NODE_OPERATOR,  /* `text` is "+", "!", ... */
    NODE_ASSIGN,    /* `text` is the operator before the "=", or NULL */
    NODE_STEP,      /* child++ or child--, by `number`; it gives the value from before */
    NODE_LIST,      /* an initializer, of items */
    NODE_ITEM,      /* its child is for the member `text` and `key`, or else for the element `number` */
    NODE_CALL,      /* of `text`. `key` is set if the project declares it. */
    NODE_NEW,       /* the address of a new object, with its child as the value */
    NODE_CALLABLE,  /* the address of the function `key`, or a lambda */
    NODE_KERNEL,    /* `type` is a struct of its parameters, `key` its symbol, and its children those parameters */
    NODE_PARAMETER, /* `number` is a ParameterKind. Its children tell of its type, and of what it points to: */
    NODE_MACROS,    /* `text` lists the words that a type depends on, and `key` the macros that are tested on the way */
    NODE_HIDDEN, /* a kernel `text` that the preprocessor left out; with no text, any that a macro names or an #include
                  * brings. `key` lists definitions that would bring it in, and its child the macros that decide on
                  * that. */

    NODE_BLOCK,   /* statements, or the comma operator */
    NODE_DECLARE, /* a variable, and its value if it has one */
    NODE_CHOICE,  /* condition, then, else */
    NODE_LOOP,    /* condition, body, step */
    NODE_EACH,    /* variable, address of the range, body */
    NODE_SWITCH,  /* value, body */
    NODE_CASE,    /* with no child, it is the default */
    NODE_LABEL,
    NODE_GOTO,
    NODE_BREAK,
    NODE_CONTINUE,
    NODE_RETURN,
    NODE_STOP,    /* a throw, or a call that does not return */
    NODE_CLASS,   /* begins a method of the class `key`. Its children are all that class's bases. */
    NODE_COMMENT, /* a launch comment that names the kernel `text`; its child is the array that it stands above */

    NODE_FUNCTION, /* its parameters, and then its body. Locals below `number` are those that it captures. */
    NODE_OVERRIDE, /* the function whose key is `text` overrides the virtual one `key` */
    NODE_VARIABLE, /* a device variable */
    NODE_RECORD,   /* a struct of a source that holds kernels in strings */
    NODE_LOST,     /* a call of the function `text` that did not compile */
    NODE_FILE,     /* a file of the project that the source includes, or the source itself; its children are: */
    NODE_SKIPPED,  /* the lines that the preprocessor left out, from its location to the line `number` */
} NodeKind;

typedef enum {
    TRAIT_METHOD = 1 << 0,          /* a call whose first child is its object's address; a function of a class */
    TRAIT_CONSTRUCTOR = 1 << 1,     /* a call */
    TRAIT_INDIRECT = 1 << 2,        /* a call whose last child is the pointer that it goes through */
    TRAIT_READ_ONLY = 1 << 3,       /* an argument that the callee cannot write through; a global that is constant */
    TRAIT_POINTERS = 1 << 4,        /* an argument of type `void **`; the sizeof of a pointer */
    TRAIT_WHOLE = 1 << 5,           /* a typed pointer to one whole object, not into an array of them */
    TRAIT_INSTANCE = 1 << 6,        /* a function that a template made */
    TRAIT_LAMBDA = 1 << 7,          /* a function */
    TRAIT_BODY_FIRST = 1 << 8,      /* a loop */
    TRAIT_BY_REFERENCE = 1 << 9,    /* a loop over a range */
    TRAIT_BROKEN = 1 << 10,         /* a kernel, a parameter or a type whose declaration did not compile */
    TRAIT_GIVES_ADDRESS = 1 << 11,  /* a call that returns a reference or a pointer to an object */
    TRAIT_INTERNAL = 1 << 12,       /* a function that no other source can call */
    TRAIT_KERNEL_HANDLE = 1 << 13,  /* an argument of a type such as cl_kernel */
    TRAIT_GIVES_TEXT = 1 << 14,     /* a call that returns a string; a global that is one */
    TRAIT_SHARED_POINTER = 1 << 15, /* a typed value that the C++ bindings pass as a pointer to shared virtual memory */
    TRAIT_TEXT_ARGUMENT = 1 << 16,  /* an argument that is a string, or a list of them */
    TRAIT_BUFFER_HANDLE = 1 << 17,  /* an argument that is a cl_mem or a cl::Buffer */
    TRAIT_SIZE = 1 << 18,           /* a number that is written with a sizeof */
    TRAIT_TEMPLATE = 1 << 19,       /* an instance that has template parameters of its own, and not only its class */
    TRAIT_CHARACTER = 1 << 20,      /* an argument of type `char` */
    TRAIT_OPENCL_3_1 = 1 << 21,     /* a call in a source that is written for that version, or a later one */
    TRAIT_STREAM = 1 << 22,         /* an argument that is a C++ stream to write to */
    TRAIT_VIRTUAL = 1 << 23,        /* a call that goes by its object's class */
} Trait;

/* How OpenCL wants a parameter to be set. In CUDA and HIP, each is a value. */
typedef enum { PARAMETER_VALUE, PARAMETER_BUFFER, PARAMETER_LOCAL, PARAMETER_IMAGE, PARAMETER_SAMPLER } ParameterKind;

typedef struct {
    NodeKind kind;
    unsigned traits;
    int64_t number;
    const char *text;
    const char *key; /* the same in every source that declares the thing */
    const Type *type;
    Location location;   /* only where a report may point */
    GPtrArray *children; /* or NULL */
} Node;

/* Owns its nodes, and their types through the model. */
typedef struct {
    Model *model;
    GPtrArray *nodes;
    Node *top; /* a block of its functions, globals, kernels, launch comments and lost calls */
} Flow;

/* Takes the model. */
Flow *flow_new(Model *model);
void flow_free(Flow *flow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Flow, flow_free)
Node *flow_add_node(Flow *flow, NodeKind kind);
/* It has the same children. */
Node *flow_add_copy(Flow *flow, const Node *node);
/* Gives the parent. */
Node *node_add(Node *parent, Node *child);

/* Whether the source includes the file, and its preprocessor does not leave the line out. */
bool flow_compiles_line(const Flow *flow, const char *file, unsigned line);

/* The nodes alone. The model travels beside them. */
char *flow_to_line(const Flow *flow);
/* Takes the model. */
Flow *flow_from_line(const char *line, Model *model);

static inline unsigned node_count(const Node *node)
{
    return node->children ? node->children->len : 0;
}

/* NULL past the last. */
static inline Node *node_child(const Node *node, unsigned index)
{
    return index < node_count(node) ? node->children->pdata[index] : NULL;
}

static inline Node *node_last(const Node *node)
{
    return node_child(node, node_count(node) - 1);
}
