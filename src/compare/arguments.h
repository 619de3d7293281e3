/* What one call gives one kernel, against its parameters. */
#pragma once

#include "model/call.h"
#include "model/finding.h"

typedef struct {
    const char *message;
    Location location; /* with no file if it is the call's own */
    Symptom symptom;
    const Member *parameter; /* NULL if it is about the call as a whole */
    const char *member;      /* the parameter's name, or its number if it has none */
    uint64_t host, device;
    bool is_other_object;                /* an image for a buffer, or a buffer for an image */
    const Type *host_type, *device_type; /* or NULL */
} ArgumentFault;

typedef struct {
    const Recipient *recipient;
    const Definition *definition;
    GArray *faults;  /* ArgumentFault */
    Problem problem; /* why not all could be compared */
} Judgement;

Judgement arguments_judge(const Recipient *recipient, const Definition *definition);
void judgement_clear(Judgement *judgement);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Judgement, judgement_clear)

/* For the parts of the judgement: */
static inline const Member *judged_parameter(const Judgement *judgement, int64_t index)
{
    return index >= 0 && index < UINT_MAX ? type_member_at(judgement->definition->kernel->type, (unsigned)index) : NULL;
}

/* Adds a fault whose message is "argument 2 of kernel 'fill', 'count', " and then `what`. */
ArgumentFault *judge_fault(Judgement *judgement, const Argument *argument, const char *what, uint64_t host,
                           uint64_t device);
/* Whether the bytes of this type serve as the argument's parameter. If not, a fault is added. */
bool judge_type(Judgement *judgement, const Argument *argument, const Type *type);
/* Whether the parameter's type is known, or with `of_target` what it points to. If not, that is the problem. */
bool judge_knows_parameter(Judgement *judgement, int64_t index, bool of_target);
/* opencl_arguments.c */
void judge_opencl_argument(Judgement *judgement, const Argument *argument);
