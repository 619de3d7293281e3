/* Rules, and what they find. */
#pragma once

#include "model/layout.h"

typedef struct Subject Subject;
typedef struct FileResult FileResult;

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } Severity;

/* Of several findings with one cause, the earliest rule leads in the text report. */
typedef enum {
    RULE_OFFSET,
    RULE_MEMBER_SIZE,
    RULE_SIZE,
    RULE_ALIGNMENT,
    RULE_KERNEL_PARAMETER,
    RULE_KERNEL_NAME,
    RULE_GLOBAL,
    RULE_LAUNCH_ARGUMENT,
    RULE_COPY,
    RULE_DECLARATION,
    RULE_ENUMERATOR,
    RULE_STRIDE,
    RULE_UPLOAD_SIZE,
    RULE_VERTEX_INPUT,
    RULE_GENERATED_CODE,
    RULE_PROBE,
    RULE_STALE_BINARY,
    RULE_UNCHECKED,
    RULE_MEMBER_MISSING,
    RULE_REPRESENTATION,
    RULE_PARAMETER_LIMIT,
    RULE_NOT_COPYABLE,
    RULE_PARTLY_CHECKED,
    RULE_NOT_FOLLOWED,
    RULE_NOT_PAIRED,
    RULE_NOT_READ,
    RULE_NOTHING_CHECKED,
    RULE_ONE_SIDED,
    RULE_COUNT
} Rule;

typedef struct {
    const char *name;
    Severity severity;
    /* It says that something was not checked. As an error it is about a crossing, and gives exit status 2. A step that
     * leaves out what is no crossing, such as a side that was only our guess, makes it a warning. */
    bool is_gap;
} RuleInfo;

extern const RuleInfo rules[RULE_COUNT];
extern const char *const severity_names[3];

/* Replaces `length` bytes at `offset` of a file. */
typedef struct {
    const char *file;
    size_t offset;
    size_t length;
    const char *text;
} Splice;

typedef enum {
    CAUSE_UNKNOWN,
    CAUSE_BRANCH,
    CAUSE_MACRO,
    CAUSE_FLAG,
    CAUSE_CONSTANT,
    CAUSE_SCALAR,
    CAUSE_PACKING,
    CAUSE_CLASS_RULE,
    CAUSE_LIBRARY,
    CAUSE_DEFINITION,
    CAUSE_CAPTURES,
    CAUSE_LAUNCH,
    CAUSE_COPY,
    CAUSE_DECLARATION,
    CAUSE_SHADER_LAYOUT,
    CAUSE_STALE,
    CAUSE_COMPILER,
} CauseKind;

/* As reports give them. */
extern const char *const cause_kind_names[];

/* Why sides differ. Findings with the same key have the same cause. */
typedef struct {
    const char *key;
    CauseKind kind;
    const char *message;
    Location location;
    const char *help; /* what to change, or NULL */
    Location help_location;
    GArray *edits; /* Splice: the help as a change that loses nothing, or NULL if it is only a suggestion */
    bool checked;  /* the change has been tried */
} Cause;

/* NULL is accepted. */
void cause_free(Cause *cause);

typedef struct {
    const char *side;
    uint64_t value;
} SideValue;

/* What is wrong, where one rule covers several things. */
typedef enum {
    SYMPTOM_LAYOUT,          /* what the rule's name says: a size, an offset or a kind */
    SYMPTOM_ALIGNMENT,       /* the bytes agree, and the alignment does not */
    SYMPTOM_ARGUMENT_OFFSET, /* an argument of the right type lies at another offset of a launch's buffer */
    SYMPTOM_OTHER_LAMBDA,    /* a kernel's name means one lambda to the host and another to the device */
    SYMPTOM_OTHER_SYMBOL,    /* the device compiles the kernel under another symbol */
    SYMPTOM_NO_CODE,         /* the device does not compile the kernel */
} Symptom;

typedef struct {
    Rule rule;
    Symptom symptom;
    Severity severity;
    const char *message;
    const char *name;   /* of the type, kernel or variable; NULL for a whole file */
    const char *member; /* a path such as "hit.uv", or NULL */
    Location location;
    Location other_location; /* of a crossing: where the other side declares it, if that is known */
    GArray *values;          /* SideValue */
    bool in_bits;
    bool was_error;  /* until the user accepted it */
    bool turned_off; /* by the configuration, a comment or the baseline, for one of its files */
    /* Stands for every number in which the layouts differ, of which `values` is the first. NULL if it has none.
     * Baselines store it, so how it is made must not change. */
    const char *digest;
    GPtrArray *files;     /* the checked files that reach it */
    GPtrArray *holders;   /* names of the types that hold this one, and differ only through it */
    GPtrArray *crossings; /* the keys of those that it is about; see finding_concerns() */
    Cause *cause;         /* or NULL */
    const char *help;     /* of a gap: what would settle it; or NULL */
    /* Findings of one rule with one topic say the same of several places, and are one entry of the text report: the
     * launches that one function makes, the types that fail for one reason. NULL if only equal messages do. */
    const char *topic;

    const FileResult *file;
    const Subject *subject; /* or NULL */
    /* Two sides that show it, and what was compared on each. The types are NULL if it is not about two layouts. */
    unsigned host, device;
    const Type *host_type, *device_type;
} Finding;

Finding *finding_new(Rule rule, const char *message);
void finding_free(Finding *finding);

static inline bool finding_is_mismatch(const Finding *finding)
{
    return finding->severity == SEVERITY_ERROR && !rules[finding->rule].is_gap;
}

static inline bool finding_is_gap(const Finding *finding)
{
    return finding->severity == SEVERITY_ERROR && rules[finding->rule].is_gap;
}

/* Does nothing if the side has a value already. */
void finding_add_value(Finding *finding, const char *side, uint64_t value);
/* Stays the same when lines move or the numbers change. */
const char *finding_fingerprint(const Finding *finding);
/* For g_ptr_array_sort(): by place, then by rule. */
int finding_order(const void *a, const void *b);
