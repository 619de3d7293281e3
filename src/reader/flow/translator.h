/* Turns clang's syntax tree into a flow. This is what its parts share. */
#pragma once

#include "model/flow.h"
#include "reader/scan/scanner.h"
#include "text/source.h"

typedef struct {
    Scanner *scanner;
    Flow *flow;
    GHashTable *locals;     /* CXCursor -> its number */
    GHashTable *bindings;   /* CXCursor of a structured binding -> the NODE_MEMBER that it stands for */
    GHashTable *queued;     /* cursors: the functions that were met */
    GArray *functions;      /* CXCursor: those whose bodies are to be translated */
    GHashTable *lines;      /* those that are accounted for */
    GHashTable *commented;  /* the files that may have a launch comment */
    GArray *lambda_calls;   /* CXCursor: the call operators of lambdas that templates call; NULL until needed */
    GHashTable *macros;     /* without bodies, or after an error: a name -> its definitions */
    GHashTable *declared;   /* the name of each of the project's functions -> whether a template has it */
    GHashTable *body_lines; /* after an error: those inside the functions that were translated */
    const char *own_file;   /* the generated source */
    CXCursor function;      /* at hand */
    CXType result;          /* of the function at hand */
    unsigned depth;         /* of the node at hand */
    bool is_for_opencl_3_1;
    bool holds_programs; /* the source may give buffers to a program that is built at run time */
} Translator;

static inline Node *new_node(Translator *translator, NodeKind kind)
{
    return flow_add_node(translator->flow, kind);
}

static inline Node *wrap(Translator *translator, NodeKind kind, Node *child)
{
    return node_add(new_node(translator, kind), child);
}

static inline CXType canonical_type_of(CXCursor cursor)
{
    return clang_getCanonicalType(clang_getCursorType(cursor));
}

static inline bool type_is_reference(CXType type)
{
    enum CXTypeKind kind = clang_getCanonicalType(type).kind;
    return kind == CXType_LValueReference || kind == CXType_RValueReference;
}

static inline bool type_is_array(CXType type)
{
    return clang_getArrayElementType(clang_getCanonicalType(type)).kind != CXType_Invalid;
}

static inline CXCursor cursor_at(const GArray *cursors, unsigned index)
{
    return index < cursors->len ? g_array_index(cursors, CXCursor, index) : clang_getNullCursor();
}

/* declarations.c */
/* Of a macro's argument, this is where that is written. */
Location written_location(Translator *translator, CXCursor cursor);
/* NULL if its declaration did not compile. */
const Type *valid_layout(Translator *translator, CXType type);
/* Has the function translated, if the project defines it. Gives its key, or NULL if it is a library's. */
const char *queue_function(Translator *translator, CXCursor function);
/* NULL unless the function is a kernel of CUDA or HIP. */
Node *translate_kernel(Translator *translator, CXCursor function);
Node *translate_variable(Translator *translator, CXCursor variable);
Node *translate_declaration(Translator *translator, CXCursor variable);
/* Names a NODE_MEMBER or a NODE_ITEM. */
void name_member(Translator *translator, Node *node, CXCursor field);
/* NULL if no launch comment stands above the statement. */
Node *translate_comment(Translator *translator, CXCursor statement);
/* A comment above a struct is none of the flow's. */
void pass_over_comment(Translator *translator, CXCursor declaration);

/* lost_calls.c */
/* Notes that the flow has the call of a runtime on this line, or needs no launch comment there. */
void account_for(Translator *translator, Location location);
/* The same for a call of the project's function of that name. */
void account_for_call(Translator *translator, Location location, const char *name);
bool is_unaccounted(Translator *translator, Location location);
/* Notes the lines of the body of the function at that place. */
void note_body(Translator *translator, Location location, CXCursor body);
/* `sources` are Source. */
void list_lost_calls(Translator *translator, const GPtrArray *sources);

/* kernels.c */
Node *describe_kernel(Translator *translator, CXCursor function);
void list_hidden_kernels(Translator *translator, const Source *source);

/* macros.c */
/* `sources` are Source. */
GHashTable *macros_index(const GPtrArray *sources);
/* The crossing of a runtime that a word is, or that it holds as a macro; or NULL. */
const char *macro_crossing(Translator *translator, const char *word);
/* A NODE_MACROS for the parameter's type, or for what it points to. */
Node *macros_of_parameter(Translator *translator, CXCursor function, unsigned index, bool of_target);

/* statements.c */
Node *translate_statement(Translator *translator, CXCursor statement);

/* expressions.c */
Node *translate_expression(Translator *translator, CXCursor expression);
/* As the value of something of that type: its address, if that is a reference. */
Node *translate_as(Translator *translator, CXCursor expression, CXType type);
/* A node of that kind, with each expression and statement among the cursors below it. */
Node *translate_children(Translator *translator, NodeKind kind, const GArray *children);
/* NULL if the compiler cannot work it out. */
Node *translate_constant(Translator *translator, CXCursor expression);
/* The address of the object that `expression.member` or `expression->member` is part of. */
Node *translate_object(Translator *translator, CXCursor member);
/* Without parentheses, casts and the like. */
CXCursor expression_core(CXCursor expression);

/* pointers.c */
/* Says that the node points to this expression, which has this type. */
Node *with_type(Translator *translator, Node *node, CXCursor expression, CXType type);
/* The same for a pointer, which says what it points to. Anything else stays as it is. */
Node *without_type(Translator *translator, Node *node, CXCursor pointer);
/* Gives the node of `core` as a pointer of the type `to`. */
Node *convert_pointer(Translator *translator, Node *node, CXCursor core, CXType to);
CXType pointee_of(CXType type);
bool points_to_bytes(CXType type);

/* lists.c */
/* CXCursor; none if it is no struct. */
GArray *fields_of(CXType type);
Node *translate_list(Translator *translator, CXCursor list, CXType type);

/* functions.c */
void translate_function(Translator *translator, CXCursor function);

/* scan/as_written.c */
unsigned constant_traits(CXCursor expression);
/* What a runtime's copy is told that the host's pointer points to, by a cast too; or NULL. */
const Type *copied_as_written(Translator *translator, const Node *node, CXCursor call);

/* bindings.c */
/* A string of C or C++. */
bool type_is_text(CXType type);
/* The traits of an argument that its type gives it. */
unsigned traits_of_type(CXType type);
/* Gives the arguments of a runtime's function the types that it takes from them. */
void add_runtime_types(Translator *translator, Node *node, CXCursor call, CXCursor function);
bool are_same_type(CXType a, CXType b);

/* vulkan_bindings.c */
/* Has the follower see the NODE_LIST of a vertex's attribute where it is made. Any other stays as it is. */
Node *note_attribute(Translator *translator, Node *list, CXCursor expression, CXType type);
/* For a function of the namespace vk. `callee` names a method, or is null. NULL if it is a call like any other. */
Node *translate_vulkan_call(Translator *translator, CXCursor call, CXCursor function, CXCursor callee);

/* calls.c */
/* A library's function goes by its outermost namespace, its class and its name: "std::vector::push_back". */
const char *library_name(CXCursor function);
/* libclang shows `{kind, "name"}` inside a list as it was written. NULL unless a constructor of the project takes it.
 */
Node *translate_braced_construction(Translator *translator, CXCursor list, const GArray *values, CXType type);
Node *translate_call(Translator *translator, CXCursor call);

/* structured_bindings.c */
bool declares_bindings(CXCursor declaration);
void note_bindings(Translator *translator, CXCursor declaration);

/* lambdas.c */
/* Whether it is a method of a lambda's class. */
bool is_lambda(CXCursor function);
Node *translate_lambda(Translator *translator, CXCursor lambda, const GArray *children);
