#include "compare/calls.h"

#include "compare/comparison.h"
#include "compare/copy_findings.h"
#include "compare/mismatch.h"
#include "text/source.h"

Finding *report_argument_fault(FileResult *file, const Judgement *judgement, const ArgumentFault *fault, Location call)
{
    const Node *kernel = judgement->definition->kernel;
    Location location = fault->location.file ? fault->location : call;
    Finding *finding = NULL;
    FOR_EACH (Finding, known, file->findings)
        if (known->rule == RULE_LAUNCH_ARGUMENT && known->name == kernel->text && known->member == fault->member &&
            location_same_line(known->location, location))
            finding = known;
    if (!finding) {
        finding = file_add_finding(file, RULE_LAUNCH_ARGUMENT, NULL, fault->message);
        finding->name = kernel->text;
        finding->member = fault->member;
        finding->location = location;
        finding->symptom = fault->symptom;
        finding->host_type = fault->host_type;
        finding->device_type = fault->device_type;
    }
    finding_add_value(finding, judgement->attempt->side, fault->host);
    finding_add_value(finding, judgement->definition->side, fault->device);
    finding_add_digest(finding, fault->host, fault->device, 0);
    return finding;
}

/* Nothing relates a call to its kernel but the user's intent, so the kernel's declaration is all there is to show. */
static Cause *cause_of(const Judgement *judgement, const ArgumentFault *fault, const Call *call)
{
    const Node *kernel = judgement->definition->kernel;
    const Member *parameter = fault->parameter;
    Cause cause = {.kind = "launch", .location = kernel->location};
    cause.message = intern_format("'%s' is declared here, and no compiler holds a launch to that", kernel->text);
    if (parameter && parameter->name && parameter->location.file) {
        cause.location = parameter->location;
        cause.message =
            intern_format("the kernel declares '%s' here, and no compiler holds a launch to that", parameter->name);
    }
    /* The kernels that one wrong line may reach are one entry of the report. */
    Location place = fault->location.file ? fault->location : call->location;
    cause.key = intern_format("launch %s:%u %s", place.file, place.line, fault->member ? fault->member : "");
    return g_memdup2(&cause, sizeof cause);
}

/* Whether a definition that the host passes at run time might give the parameter another type. */
static bool depends_on_macros(const Type *type, Location location)
{
    const Source *source = location.system ? NULL : source_get(location.file);
    if (source && source_branch_at(source, location.line))
        return true;
    const char *word = type_element(type) == type || type->kind == TYPE_TYPEDEF ? type_bare_name(type) : NULL;
    if (source && word && type->kind != TYPE_STRUCT &&
        !strstr(source_code_line(source, location.line), text_capture(word, "(\\w*)\\z")))
        return true;
    if (type->kind == TYPE_TYPEDEF || type->kind == TYPE_ARRAY)
        return depends_on_macros(type->target, type->location);
    FOR_EACH_VALUE (const Member, member, type->members)
        if (depends_on_macros(member->type, member->location))
            return true;
    return false;
}

static bool has_conditional_parameters(const Node *kernel)
{
    const Source *source = source_get(kernel->location.file);
    if (!source)
        return false;
    const char *start = source->code + source_offset(source, kernel->location.line);
    return memchr(start, '#', strcspn(start, "{;")) != NULL;
}

static void excuse_open_options(Judgement *judgement)
{
    bool has_optional_parameter = has_conditional_parameters(judgement->definition->kernel);
    for (unsigned i = judgement->faults->len; i-- > 0;) {
        const Member *parameter = g_array_index(judgement->faults, ArgumentFault, i).parameter;
        if (has_optional_parameter || (parameter && depends_on_macros(parameter->type, parameter->location))) {
            g_array_remove_index(judgement->faults, i);
            judgement->problem = "its kernel's parameters depend on build options that are not constant";
        }
    }
}

static const Type *hosts_record(const Call *call, const char *name)
{
    FOR_EACH (const Node, node, call->flow->top->children)
        if (node->kind == NODE_RECORD && node->text == name)
            return node->type;
    return NULL;
}

/* A string has no unit in which its structs would be compared with the host's. Those that a buffer holds are here. */
static void judge_buffer_elements(Judgement *judgement, const Call *call)
{
    FOR_EACH_VALUE (const Argument, argument, judgement->attempt->arguments) {
        const Member *parameter = judged_parameter(judgement, argument->index);
        const Type *pointer = parameter ? type_resolve(parameter->type) : NULL;
        if (!pointer || pointer->kind != TYPE_POINTER || !type_is_record(pointer->target) ||
            type_resolve(pointer->target)->location.system)
            continue;
        const Type *theirs = pointer->target, *ours = hosts_record(call, type_bare_name(theirs));
        Mismatch mismatch = {0};
        if (ours)
            mismatch = mismatch_find(ours, theirs, judgement->attempt->side, judgement->definition->side);
        if (!mismatch.text)
            continue;
        const char *what =
            intern_format("points to '%s', which the host defines otherwise: %s", type_spelling(theirs), mismatch.text);
        ArgumentFault *fault =
            judge_fault(judgement, argument, what, mismatch.difference.host, mismatch.difference.device);
        fault->host_type = ours;
        fault->device_type = theirs;
    }
}

/* A handle that may hold any of several definitions is wrong only if all disagree. */
static Judgement judge(const Call *call, const Attempt *attempt)
{
    Judgement best = {attempt, .problem = attempt->problem};
    if (attempt->handle && !attempt->handle->definitions->len)
        best.problem = attempt->handle->problem;
    if (best.problem || !attempt->handle)
        return best;
    FOR_EACH_VALUE (const Definition, definition, attempt->handle->definitions) {
        g_auto(Judgement) judgement = arguments_judge(attempt, definition);
        if (definition->in_string && !judgement.faults->len && attempt->kind != CALL_BUFFER)
            judge_buffer_elements(&judgement, call);
        if (definition->has_open_options)
            excuse_open_options(&judgement);
        if (!best.faults || (best.faults->len && !judgement.faults->len) || (best.problem && !judgement.faults->len)) {
            judgement_clear(&best);
            best = judgement;
            judgement.faults = NULL;
        }
    }
    /* One of the ways to build the kernel did not compile, and may be the one that agrees. */
    if (best.faults && best.faults->len && attempt->handle->problem) {
        g_array_set_size(best.faults, 0);
        best.problem = attempt->handle->problem;
    }
    return best;
}

static bool disagrees(const Judgement *judgement)
{
    return judgement->faults && judgement->faults->len;
}

static bool is_opencl_argument(const Call *call)
{
    return g_array_index(call->attempts, Attempt, 0).kind == CALL_ARGUMENT;
}

static Finding *report_problem(FileResult *file, const Call *call, const Judgement *judgement)
{
    const Handle *handle = judgement->attempt->handle;
    if (call->comment) {
        Finding *finding = file_add_finding(
            file, RULE_UNCHECKED, NULL,
            intern_format("the launch of '%s' was not checked: %s", call->comment->text, judgement->problem));
        finding->location = call->comment->location;
        finding->name = call->comment->text;
        return finding;
    }
    const char *what = is_opencl_argument(call) ? "an argument" : "a launch";
    if (handle && handle->definitions->len)
        what = intern_format("%s of '%s'", what, handle->name);
    const char *where =
        call->function && g_ascii_isalpha(*call->function) && !g_str_has_prefix(call->function, "operator")
            ? intern_format(" in '%s'", call->function)
            : "";
    const char *advice = "";
    if (!handle && call->function)
        advice = intern_format("; write '// kabicheck: launch KERNEL' above the call%s",
                               is_opencl_argument(call) ? "s" : "");
    Finding *finding =
        file_add_finding(file, RULE_NOT_FOLLOWED, NULL,
                         intern_format("%s%s was not checked: %s%s", what, where, judgement->problem, advice));
    finding->location = call->location;
    finding->name = call->function;
    finding->topic = intern_format("%s %s", call->location.file, call->function ? call->function : "");
    return finding;
}

static bool is_listed(const FileResult *file, Location location)
{
    FOR_EACH_VALUE (const Crossing, crossing, file->crossings)
        if (location_order(crossing->location, location) == 0)
            return true;
    return false;
}

/* A struct that a comment or --launch ties to its kernel is compared as that. */
static bool has_named_buffer(const Attempt *attempt, const Selection *selection)
{
    const Type *type = attempt->holder.type;
    if (!type || attempt->handle)
        return false;
    FOR_EACH_VALUE (const LaunchPair, pair, selection->launches)
        if (name_last_word(pair->buffer) == type_bare_name(type))
            return true;
    Location declared = type_resolve(type)->location;
    return launch_comment_find(declared.file, declared.line) != 0;
}

static bool is_ignored(const Attempt *attempt, const Selection *selection)
{
    if (!attempt->handle)
        return has_named_buffer(attempt, selection);
    FOR_EACH (const char, glob, selection->ignored_types)
        if (name_matches(attempt->handle->name, glob))
            return true;
    FOR_EACH (const char, glob, selection->types)
        if (name_matches(attempt->handle->name, glob))
            return false;
    return selection->types && selection->types->len;
}

static Crossing add_crossing(FileResult *file, const Call *call, const Judgement *judgement, CrossingStatus status)
{
    const Handle *handle = judgement->attempt->handle;
    const char *name = handle ? handle->name : NULL;
    if (judgement->definition)
        name = judgement->definition->kernel->text;
    Crossing crossing = {is_opencl_argument(call) ? CROSSING_ARGUMENT : CROSSING_LAUNCH, status, call->location,
                         .kernel = name};
    if (handle && handle->is_pipeline)
        crossing.variable = g_steal_pointer(&crossing.kernel);
    if (status < CROSSING_MATCH)
        crossing.reason = intern(judgement->problem);
    file_add_crossing(file, crossing);
    return crossing;
}

/* The findings from `first` on are this call's. One wrong argument is one finding, however many kernels get it. */
static void report_fault(FileResult *file, const Call *call, const Judgement *judgement, const ArgumentFault *fault,
                         unsigned first)
{
    const char *kernel = judgement->definition->kernel->text;
    for (unsigned i = first; i < file->findings->len; i++) {
        Finding *known = file->findings->pdata[i];
        if (known->rule != RULE_LAUNCH_ARGUMENT || known->member != fault->member || known->name == kernel)
            continue;
        if (!strings_contain(known->holders, kernel))
            g_ptr_array_add(known->holders, (void *)kernel);
        return;
    }
    Finding *finding = report_argument_fault(file, judgement, fault, call->location);
    if (!finding->cause)
        finding->cause = cause_of(judgement, fault, call);
}

static void name_other_kernels(Finding *finding)
{
    if (!finding->holders->len)
        return;
    finding->message =
        intern_format("%s; it is also wrong for '%s'", finding->message, strings_join(finding->holders, "', '"));
    g_ptr_array_set_size(finding->holders, 0);
}

static int by_kernel(const void *a, const void *b)
{
    const Handle *first = ((const Judgement *)a)->attempt->handle, *second = ((const Judgement *)b)->attempt->handle;
    return g_strcmp0(first ? first->name : NULL, second ? second->name : NULL);
}

/* Where several kernels may reach a call, it is wrong if one that surely does disagrees, or if all do. */
static void compare_call(FileResult *file, const Call *call, const Selection *selection)
{
    g_autoptr(GArray) judgements = g_array_new(false, false, sizeof(Judgement));
    g_array_set_clear_func(judgements, (GDestroyNotify)judgement_clear);
    bool all_disagree = true, is_followed = false, is_new = !is_listed(file, call->location);
    Finding *gap = NULL;
    FOR_EACH_VALUE (const Attempt, attempt, call->attempts) {
        if (is_ignored(attempt, selection))
            continue;
        Judgement judgement = judge(call, attempt);
        all_disagree &= disagrees(&judgement);
        is_followed |= !judgement.problem || disagrees(&judgement);
        g_array_append_val(judgements, judgement);
    }
    if (judgements->len && is_new && !is_opencl_argument(call)) {
        file->launches += is_followed;
        file->unpaired_launches += !is_followed && !call->comment;
    }
    unsigned first_finding = file->findings->len;
    g_array_sort(judgements, by_kernel);
    FOR_EACH_VALUE (const Judgement, judgement, judgements) {
        if (disagrees(judgement) && (all_disagree || judgement->attempt->certain)) {
            FOR_EACH_VALUE (const ArgumentFault, fault, judgement->faults)
                report_fault(file, call, judgement, fault, first_finding);
            Crossing crossing = add_crossing(file, call, judgement, CROSSING_MISMATCH);
            for (unsigned i = first_finding; i < file->findings->len; i++)
                if (file->findings->pdata[i] != gap)
                    finding_concerns(file->findings->pdata[i], &crossing);
        } else if (!judgement->problem && !disagrees(judgement)) {
            add_crossing(file, call, judgement, CROSSING_MATCH);
        } else if (judgement->problem && (!call->is_guess || call_has_kernel(call))) {
            if (!gap)
                gap = report_problem(file, call, judgement);
            Crossing crossing =
                add_crossing(file, call, judgement, call->comment ? CROSSING_UNCHECKED : CROSSING_NOT_FOLLOWED);
            finding_concerns(gap, &crossing);
        }
    }
    for (unsigned i = first_finding; i < file->findings->len; i++)
        name_other_kernels(file->findings->pdata[i]);
}

void compare_calls(FileResult *file, const GPtrArray *calls, const Selection *selection)
{
    FOR_EACH (const Call, call, calls)
        if (g_array_index(call->attempts, Attempt, 0).kind == CALL_COPY)
            compare_variable_copy(file, call, selection);
        else
            compare_call(file, call, selection);
}

void calls_settle_kernels(FileResult *file)
{
    FOR_EACH (Subject, kernel, file->subjects) {
        if (kernel->kind != SUBJECT_KERNEL)
            continue;
        FOR_EACH_VALUE (const Crossing, crossing, file->crossings) {
            if (crossing->kernel != kernel->name && crossing->kernel != text_capture(kernel->name, "\\A([^<]*)"))
                continue;
            if (crossing->status == CROSSING_MISMATCH)
                kernel->status = STATUS_MISMATCH;
            else if (crossing->status == CROSSING_MATCH && kernel->status == STATUS_ONE_SIDED)
                kernel->status = STATUS_MATCH;
        }
    }
}
