/* The linker joins a declaration to a definition by symbol, and no compiler sees both. */
#include "compare/peers.h"

#include "compare/comparison.h"
#include "compare/mismatch.h"

enum { REGISTER_PARAMETERS = 6 };

typedef struct {
    const char *text;   /* NULL if the two agree */
    const char *member; /* the parameter, or NULL */
    Location declared, defined;
    Mismatch mismatch;
    bool mostly_works; /* see is_widened_in_a_register() */
    bool unchecked;    /* a type is not known */
} DeclarationFault;

static bool is_unknown(const Type *type)
{
    type = type_element(type);
    if (type->kind == TYPE_OPAQUE)
        return true;
    FOR_EACH_VALUE (const Member, member, type->members)
        if (type_element(member->type)->kind == TYPE_OPAQUE)
            return true;
    return false;
}

static bool is_address(const Type *type)
{
    return type_resolve(type)->kind == TYPE_POINTER || type_resolve(type)->kind == TYPE_REFERENCE;
}

/* `int *` for `float *`. A launch may pass any address, and two declarations of one function have no reason to. */
static bool point_to_unlike_numbers(const Type *declared, const Type *defined)
{
    if (!is_address(declared) || !is_address(defined))
        return false;
    const Type *ours = type_element(type_resolve(declared)->target),
               *theirs = type_element(type_resolve(defined)->target);
    return ours->kind == TYPE_SCALAR && theirs->kind == TYPE_SCALAR && MIN(ours->size, theirs->size) > 1 &&
           type_is_floating(ours) != type_is_floating(theirs);
}

static DeclarationFault type_fault(const char *what, const Type *declared, const Type *defined,
                                   const char *const names[2])
{
    if (is_unknown(declared) || is_unknown(defined))
        return (DeclarationFault){.unchecked = true};
    Mismatch mismatch = mismatch_find(declared, defined, names[0], names[1]);
    if (!mismatch.text && !point_to_unlike_numbers(declared, defined))
        return (DeclarationFault){0};
    const char *spellings[] = {type_spelling(declared), type_spelling(defined)};
    bool is_plain =
        mismatch.text && !type_is_record(type_element(mismatch.host_type)) && mismatch.rule != RULE_ENUMERATOR;
    if (!mismatch.text || (is_plain && spellings[0] != spellings[1]))
        return (DeclarationFault){
            intern_format("%s is '%s' in %s, '%s' in %s", what, spellings[0], names[0], spellings[1], names[1]),
            .mismatch = mismatch};
    return (DeclarationFault){intern_format("in %s, %s", what, mismatch.text), .mismatch = mismatch};
}

/* `extern __constant__ float taps[];` leaves the length open. */
static DeclarationFault variable_fault(const Type *declared, const Type *defined, const char *const names[2])
{
    if (type_resolve(declared)->kind == TYPE_ARRAY && type_resolve(defined)->kind == TYPE_ARRAY && !declared->size)
        return type_fault("an element", type_resolve(declared)->target, type_resolve(defined)->target, names);
    return type_fault("its type", declared, defined, names);
}

/* A caller may ignore a result that comes back in a register. */
static DeclarationFault result_fault(const Type *declared, const Type *defined, const char *const names[2])
{
    bool expects = type_resolve(declared)->kind != TYPE_OPAQUE, gives = type_resolve(defined)->kind != TYPE_OPAQUE;
    if (expects && gives)
        return type_fault("the result", declared, defined, names);
    if (expects && type_resolve(defined)->name == intern("void"))
        return (DeclarationFault){
            .text = intern_format("it returns '%s' in %s, nothing in %s", type_spelling(declared), names[0], names[1])};
    return (DeclarationFault){0};
}

/* An `int` for a `size_t`. The host's compilers mostly leave the upper half of the register zero, and no size is
 * negative. A kernel's parameters lie in memory, and so do a function's later ones. */
static bool is_widened_in_a_register(const Declared *function, unsigned index, const Type *declared)
{
    const Type *ours = type_resolve(declared), *theirs = type_resolve(type_member_at(function->type, index)->type);
    return function->kind == DECLARED_FUNCTION && index < REGISTER_PARAMETERS && ours->kind == TYPE_SCALAR &&
           !type_is_floating(ours) && ours->size == 4 && theirs->kind == TYPE_SCALAR && theirs->size == 8 &&
           theirs->encoding == ENCODING_UNSIGNED;
}

static DeclarationFault find_fault(const Declared *declared, const Declared *defined, const char *const names[2])
{
    if (declared->type->kind == TYPE_OPAQUE || defined->type->kind == TYPE_OPAQUE)
        return (DeclarationFault){.unchecked = true};
    if (!declared->result != !defined->result)
        return (DeclarationFault){.text = intern_format("it is a function in %s, a variable in %s",
                                                        names[!declared->result], names[!defined->result])};
    if (!declared->result)
        return variable_fault(declared->type, defined->type, names);
    unsigned count = type_member_count(declared->type);
    if (count != type_member_count(defined->type))
        return (DeclarationFault){.text = intern_format("it has %u parameter%s in %s, %u in %s", count, plural(count),
                                                        names[0], type_member_count(defined->type), names[1])};
    bool unchecked = false;
    DeclarationFault widened = {0};
    for (unsigned i = 0; i < count; i++) {
        const Member *ours = type_member_at(declared->type, i), *theirs = type_member_at(defined->type, i);
        const char *what =
            theirs->name ? intern_format("parameter '%s'", theirs->name) : intern_format("parameter %u", i + 1);
        bool is_handle = is_address(ours->type) != is_address(theirs->type) && ours->type->size == theirs->type->size &&
                         !type_is_floating(ours->type) && !type_is_floating(theirs->type);
        DeclarationFault fault = is_handle ? (DeclarationFault){0} : type_fault(what, ours->type, theirs->type, names);
        unchecked |= fault.unchecked;
        if (!fault.text)
            continue;
        fault.member = theirs->name ? theirs->name : intern_format("%u", i + 1);
        fault.declared = ours->location;
        fault.defined = theirs->location;
        fault.mostly_works = is_widened_in_a_register(defined, i, ours->type);
        if (!fault.mostly_works)
            return fault;
        if (!widened.text)
            widened = fault;
    }
    DeclarationFault fault = result_fault(declared->result, defined->result, names);
    if (!fault.text && widened.text)
        return widened;
    fault.unchecked |= unchecked && !fault.text;
    return fault;
}

static const Declared *definition_in(const Model *model, const char *key)
{
    FOR_EACH_VALUE (const Declared, declared, model->exchange->declared)
        if (declared->key == key && declared->defined)
            return declared;
    return NULL;
}

/* Which of several definitions the linker takes is not known, so one that agrees will do. */
static bool a_rival_agrees(const PeerModels *peer, const Declared *declared)
{
    FOR_EACH (const Model, rival, peer->rivals) {
        const Declared *defined = definition_in(rival, declared->key);
        if (defined && !find_fault(declared, defined, (const char *const[]){"", ""}).text)
            return true;
    }
    return false;
}

/* "Solver::step" is known to the planner by either word. */
static bool is_among(const GPtrArray *names, const char *qualified)
{
    const char *scope = text_capture(qualified, "(\\w+)::[^:]+\\z");
    return strings_contain(names, name_last_word(qualified)) || (scope && strings_contain(names, scope));
}

/* A plain host's view of a shared header has findings of its own, which the user may have accepted. */
static bool is_reported_with_its_header(const PeerModels *peer, const Mismatch *mismatch)
{
    if (!mismatch->host_type || file_side(peer->between, SIDE_OF_PEER)->family)
        return false;
    const Type *ours = type_element(mismatch->host_type), *theirs = type_element(mismatch->device_type);
    return (type_is_record(ours) || ours->kind == TYPE_ENUM) && !ours->location.system &&
           ours->location.file == theirs->location.file;
}

static const char *noun_for(const Declared *defined)
{
    static const char *const nouns[] = {[DECLARED_FUNCTION] = "function",
                                        [DECLARED_KERNEL] = "kernel",
                                        [DECLARED_VARIABLE] = "variable",
                                        [DECLARED_DEVICE_VARIABLE] = "device variable"};
    return nouns[defined->kind];
}

static Finding *report(const PeerModels *peer, const Declared *declared, const Declared *defined,
                       const DeclarationFault *fault)
{
    Finding *finding = report_mismatch(
        peer->between, (SidePair){SIDE_OF_PEER, SIDE_OF_DEVICE_SOURCE}, RULE_DECLARATION, &fault->mismatch,
        intern_format("two sources declare %s '%s' differently: %s", noun_for(defined), defined->name, fault->text));
    finding->name = defined->name;
    finding->member = fault->member;
    finding->location = fault->declared.file ? fault->declared : declared->location;
    finding->other_location = fault->defined.file ? fault->defined : defined->location;
    if (!declared->used) {
        finding->severity = SEVERITY_NOTE;
        finding->message = intern_format("%s; the first does not use it", finding->message);
    } else if (fault->mostly_works) {
        finding->severity = SEVERITY_WARNING;
        finding->message =
            intern_format("%s; this works only while the upper half of a register is zero", finding->message);
    }
    return finding;
}

static void compare_declared(FileResult *file, const PeerModels *peer, const Declared *declared,
                             const Declared *defined, const Selection *selection)
{
    const char *names[] = {file_side(peer->between, SIDE_OF_PEER)->name,
                           file_side(peer->between, SIDE_OF_DEVICE_SOURCE)->name};
    DeclarationFault fault = find_fault(declared, defined, names);
    if (!selection_takes(selection, defined->name, fault.mismatch.host_type) ||
        (fault.text && a_rival_agrees(peer, declared)))
        return;
    Crossing crossing = {CROSSING_DECLARATION, fault.text ? CROSSING_MISMATCH : CROSSING_MATCH,
                         .location = declared->location};
    if (defined->result)
        crossing.kernel = defined->name;
    else
        crossing.variable = defined->name;
    if (fault.unchecked) {
        crossing.status = CROSSING_UNCHECKED;
        crossing.reason = intern("a type in it is not known in one of them; is a header missing?");
        Finding *finding = file_add_finding(peer->between, RULE_PARTLY_CHECKED, NULL,
                                            intern_format("'%s' was not compared in full between %s and %s: %s",
                                                          defined->name, names[0], names[1], crossing.reason));
        finding->name = defined->name;
        finding->location = declared->location;
        finding_concerns(finding, &crossing);
    }
    file_add_crossing(file, crossing);
    if (fault.text && !is_reported_with_its_header(peer, &fault.mismatch))
        finding_concerns(report(peer, declared, defined, &fault), &crossing);
}

/* Adds the project's structs that a model's kernels take, or point to, by their place and name. */
static GHashTable *records_of_kernels(const Model *model)
{
    GHashTable *records = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Entity, kernel, model->entities) {
        if (kernel->kind != ENTITY_KERNEL || !kernel->type)
            continue;
        FOR_EACH_VALUE (const Member, parameter, kernel->type->members) {
            const Type *type =
                type_element(is_address(parameter->type) ? type_resolve(parameter->type)->target : parameter->type);
            if (type_is_record(type) && type->name && !type->location.system)
                g_hash_table_insert(
                    records, (void *)intern_format("%s:%u %s", type->location.file, type->location.line, type->name),
                    (void *)type);
        }
    }
    return records;
}

static bool takes_untyped_address(const Declared *function)
{
    FOR_EACH_VALUE (const Member, parameter, function->type->members)
        if (function->result && is_address(parameter->type) &&
            type_resolve(type_resolve(parameter->type)->target)->name == intern("void"))
            return true;
    return false;
}

/* One device source hands the other a `void *`, and the kernels of both take one header's struct. */
static void compare_kernels_records(const PeerModels *peer, const Declared *function, const Selection *selection)
{
    const SideResult *side = file_side(peer->between, SIDE_OF_PEER);
    g_autoptr(GHashTable) ours = records_of_kernels(side->model);
    g_autoptr(GHashTable) theirs = records_of_kernels(peer->own);
    g_autoptr(GPtrArray) keys = strings_of_set(ours);
    FOR_EACH (const char, key, keys) {
        const Type *first = g_hash_table_lookup(ours, key), *second = g_hash_table_lookup(theirs, key);
        if (!second || !selection_takes(selection, first->name, first))
            continue;
        Mismatch mismatch =
            mismatch_find(first, second, side->name, file_side(peer->between, SIDE_OF_DEVICE_SOURCE)->name);
        if (!mismatch.text)
            continue;
        Finding *finding =
            report_mismatch(peer->between, (SidePair){SIDE_OF_PEER, SIDE_OF_DEVICE_SOURCE}, RULE_DECLARATION, &mismatch,
                            intern_format("the kernels of two sources, which '%s' joins, see '%s' differently: %s",
                                          function->name, first->name, mismatch.text));
        finding->name = first->name;
        finding->location = finding->other_location = first->location;
    }
}

void compare_declarations(FileResult *file, const PeerModels *peer, const Selection *selection)
{
    const Declared *untyped = NULL;
    unsigned before = peer->between->findings->len;
    if (!peer->own)
        return;
    FOR_EACH_VALUE (const Declared, declared, file_side(peer->between, SIDE_OF_PEER)->model->exchange->declared) {
        const Declared *defined = definition_in(peer->own, declared->key);
        if (declared->defined || !defined || !is_among(peer->names, declared->name))
            continue;
        compare_declared(file, peer, declared, defined, selection);
        if (!untyped && takes_untyped_address(defined))
            untyped = defined;
    }
    if (untyped && peer->between->findings->len == before)
        compare_kernels_records(peer, untyped, selection);
}
