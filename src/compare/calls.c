#include "compare/calls.h"

#include "compare/comparison.h"
#include "compare/copy_findings.h"
#include "compare/trials.h"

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
    finding_add_value(finding, judgement->recipient->side, fault->host);
    finding_add_value(finding, judgement->definition->side, fault->device);
    finding_add_digest(finding, fault->host, fault->device, 0);
    return finding;
}

/* Nothing relates a call to its kernel but the user's intent, so the kernel's declaration is all there is to show. */
static Cause *cause_of(const Judgement *judgement, const ArgumentFault *fault, const Call *call)
{
    const Node *kernel = judgement->definition->kernel;
    const Member *parameter = fault->parameter;
    Cause cause = {.kind = CAUSE_LAUNCH, .location = kernel->location};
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

/* A struct that a comment or --launch ties to its kernel is compared as that. */
static bool has_named_buffer(const Recipient *recipient, const Selection *selection)
{
    const Type *type = recipient->holder.type;
    if (!type || recipient->handle)
        return false;
    FOR_EACH_VALUE (const LaunchPair, pair, selection->launches)
        if (name_last_word(pair->buffer) == type_bare_name(type))
            return true;
    Location declared = type_resolve(type)->location;
    return launch_comment_find(declared.file, declared.line) != 0;
}

static bool is_ignored(const Recipient *recipient, const Selection *selection)
{
    if (!recipient->handle || !recipient->handle->name)
        return has_named_buffer(recipient, selection);
    FOR_EACH (const char, glob, selection->ignored_types)
        if (name_matches(recipient->handle->name, glob))
            return true;
    FOR_EACH (const char, glob, selection->types)
        if (name_matches(recipient->handle->name, glob))
            return false;
    return selection->types && selection->types->len;
}

static bool sets_one_argument(const Call *call)
{
    return g_array_index(call->recipients, Recipient, 0).kind <= CALL_BYTES;
}

static Crossing crossing_of(const Trial *trial, CrossingStatus status)
{
    const Judgement *judgement = trial->deciding;
    const Recipient *recipient = judgement->recipient;
    Crossing crossing = {.kind = sets_one_argument(trial->call) ? CROSSING_ARGUMENT : CROSSING_LAUNCH,
                         .status = status,
                         .location = trial->call->location,
                         .kernel = judgement->definition ? judgement->definition->kernel->text : trial->kernel,
                         .reason = trial->problem.reason};
    int64_t index = trial->buffer;
    /* A wrapper may set several arguments at one place. */
    if (recipient->kind == CALL_ARGUMENT && recipient->arguments->len == 1)
        index = g_array_index(recipient->arguments, Argument, 0).index;
    if (recipient->kind == CALL_ARGUMENT || trial->buffer != NOT_CONSTANT)
        crossing.symbol = index == NOT_CONSTANT ? NULL : intern_format("%d", (int)index);
    if (trial->buffer != NOT_CONSTANT) {
        crossing.kind = CROSSING_BUFFER;
        crossing.variable = judged_parameter(judgement, trial->buffer)->name;
    }
    if (recipient->handle && recipient->handle->is_variable)
        crossing.variable = g_steal_pointer(&crossing.kernel);
    return crossing;
}

static const char *describe(const Trial *trial, const Crossing *crossing)
{
    const char *function = trial->call->function;
    bool has_name = function && g_ascii_isalpha(*function) && !g_str_has_prefix(function, "operator");
    Crossing named = *crossing;
    if (!trial->deciding->definition && !trial->call->comment)
        named.kernel = named.variable = NULL;
    return has_name && !trial->call->comment ? intern_format("%s in '%s'", crossing_describe(&named), function)
                                             : crossing_describe(&named);
}

/* A call has one finding, however many of its kernels were not checked. */
static Finding *report_gap(FileResult *file, const Trial *trial, Finding *known)
{
    const Call *call = trial->call;
    bool is_buffer = trial->buffer != NOT_CONSTANT;
    Crossing crossing = crossing_of(trial, call->comment ? CROSSING_UNCHECKED : CROSSING_NOT_FOLLOWED);
    if (known && !is_buffer) {
        file_add_crossing(file, crossing);
        finding_concerns(known, &crossing);
        return known;
    }
    Rule rule = call->comment ? RULE_UNCHECKED : RULE_NOT_FOLLOWED;
    Finding *finding = file_add_gap(file, crossing, is_buffer ? RULE_NOT_PAIRED : rule, trial->problem.help);
    finding->message =
        intern_format("%s was not checked: %s", describe(trial, &crossing), problem_text(trial->problem));
    if (is_buffer)
        return known;
    finding->member = NULL;
    finding->name = call->comment ? call->comment->text : call->function;
    if (call->comment)
        finding->location = call->comment->location;
    return finding;
}

/* `own` are the findings of this call. One wrong argument is one finding, however many kernels get it. */
static Finding *report_fault(FileResult *file, const Trial *trial, const ArgumentFault *fault, GPtrArray *own)
{
    const char *kernel = trial->deciding->definition->kernel->text;
    FOR_EACH (Finding, known, own) {
        if (known->member != fault->member || known->name == kernel)
            continue;
        strings_add_once(known->holders, kernel);
        return known;
    }
    unsigned count = file->findings->len;
    Finding *finding = report_argument_fault(file, trial->deciding, fault, trial->call->location);
    if (file->findings->len > count)
        g_ptr_array_add(own, finding);
    if (!finding->cause)
        finding->cause = cause_of(trial->deciding, fault, trial->call);
    return finding;
}

static void name_other_kernels(Finding *finding)
{
    if (!finding->holders->len)
        return;
    finding->message =
        intern_format("%s; it is also wrong for '%s'", finding->message, strings_join(finding->holders, "', '"));
    g_ptr_array_set_size(finding->holders, 0);
}

/* `gaps` has the keys of the crossings that have one already. */
static void report_call(FileResult *file, const GPtrArray *trials, GHashTable *gaps)
{
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    Finding *gap = NULL;
    FOR_EACH (const Trial, trial, trials) {
        if (trial->outcome == OUTCOME_UNKNOWN) {
            Crossing open = crossing_of(trial, CROSSING_UNCHECKED);
            if ((!trial->call->is_guess || call_has_kernel(trial->call)) &&
                g_hash_table_add(gaps, (void *)crossing_key(&open)))
                gap = report_gap(file, trial, gap);
            continue;
        }
        Crossing crossing = crossing_of(trial, trial->outcome == OUTCOME_AGREES ? CROSSING_MATCH : CROSSING_MISMATCH);
        file_add_crossing(file, crossing);
        FOR_EACH_VALUE (const ArgumentFault, fault, trial->deciding->faults)
            finding_concerns(report_fault(file, trial, fault, own), &crossing);
    }
    FOR_EACH (Finding, finding, own)
        name_other_kernels(finding);
}

static void count_launch(FileResult *file, const GPtrArray *trials, GHashTable *counted)
{
    const Call *call = trials->len ? ((const Trial *)trials->pdata[0])->call : NULL;
    if (!call || g_array_index(call->recipients, Recipient, 0).kind <= CALL_ENQUEUE ||
        !g_hash_table_add(counted, (void *)crossing_key(&(Crossing){.location = call->location})))
        return;
    bool is_followed = false;
    FOR_EACH (const Trial, trial, trials)
        is_followed |= trial->outcome != OUTCOME_UNKNOWN;
    file->launches += is_followed;
    file->unpaired_launches += !is_followed && !call->comment;
}

void compare_calls(FileResult *file, const GPtrArray *calls, const Selection *selection)
{
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) gaps = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Call, call, calls) {
        if (g_array_index(call->recipients, Recipient, 0).kind == CALL_COPY) {
            compare_variable_copy(file, call, selection);
            continue;
        }
        g_autoptr(GPtrArray) recipients = g_ptr_array_new();
        FOR_EACH_VALUE (Recipient, recipient, call->recipients)
            if (!is_ignored(recipient, selection))
                g_ptr_array_add(recipients, recipient);
        g_ptr_array_add(lists, trials_of(call, recipients));
    }
    trials_weigh(lists);
    FOR_EACH (const GPtrArray, trials, lists) {
        count_launch(file, trials, counted);
        report_call(file, trials, gaps);
    }
}

void calls_settle_kernels(FileResult *file)
{
    g_autoptr(GHashTable) matching = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) differing = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (const Crossing, crossing, file->crossings)
        if (crossing->status == CROSSING_MATCH || crossing->status == CROSSING_MISMATCH)
            g_hash_table_add(crossing->status == CROSSING_MATCH ? matching : differing, (void *)crossing->kernel);
    FOR_EACH (Subject, kernel, file->subjects) {
        if (kernel->kind != SUBJECT_KERNEL)
            continue;
        const char *template = intern_span(kernel->name, strcspn(kernel->name, "<"));
        if (g_hash_table_contains(differing, kernel->name) || g_hash_table_contains(differing, template))
            kernel->status = STATUS_MISMATCH;
        else if (kernel->status == STATUS_ONE_SIDED &&
                 (g_hash_table_contains(matching, kernel->name) || g_hash_table_contains(matching, template)))
            kernel->status = STATUS_MATCH;
    }
}
