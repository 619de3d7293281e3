/* Follows a difference down through typedefs, arrays and libraries, to the first thing that differs. */
#include "explain/descent.h"

#include "compare/difference.h"

const Use *own_use(const Use *use)
{
    while (use->outer && use->location[ROLE_HOST].system && use->location[ROLE_DEVICE].system)
        use = use->outer;
    return use;
}

Location own_place(const Use *use)
{
    use = own_use(use);
    Location place = use->location[use->location[ROLE_HOST].system ? ROLE_DEVICE : ROLE_HOST];
    const Source *source = source_get(place.file);
    if (!place.column && source && use->name)
        place.column = source_find_word(source, place.line, use->name);
    return place;
}

bool types_differ(const Type *const types[2], Aspect aspect)
{
    if (aspect == ASPECT_ALIGNMENT)
        return type_likely_align(types[0]) != type_likely_align(types[1]);
    g_autoptr(Differ) differ = differ_new(NULL);
    return differ_compare(differ, types[0], types[1])->broken;
}

const char *effect_on(const CauseContext *context, const char *name, const Type *const types[2], Aspect aspect)
{
    if (aspect == ASPECT_ALIGNMENT || (!types_differ(types, aspect) && types_differ(types, ASPECT_ALIGNMENT)))
        return intern_format("'%s' is aligned to %s", name,
                             context_values(context, type_likely_align(types[0]), type_likely_align(types[1])));
    if (types[0]->size != types[1]->size)
        return intern_format("'%s' has size %s", name, context_values(context, types[0]->size, types[1]->size));
    return intern_format("'%s' is defined in two ways", name);
}

/* A library's type as the user wrote it: "glm::vec3", and not "glm::vec<3, float, (glm::qualifier)0>". */
static const char *library_name(const Type *type, const Use *use)
{
    const char *name = type_spelling(type);
    for (; use && use->alias && use->location[ROLE_HOST].system; use = use->outer)
        name = use->alias;
    return intern_span(name, strcspn(name, "<"));
}

/* A library's settings start with its name, as EIGEN_MAX_ALIGN_BYTES does. No more than that speaks for such a flag. */
static const char *hint_at_flag(const CauseContext *context, const Type *type)
{
    const char *library = text_capture(type->name, "\\A(\\w+)::");
    for (Role role = ROLE_HOST; role <= ROLE_DEVICE && library; role++)
        FOR_EACH (const char, flag, context->sides[role]->flags)
            if (text_matches(flag, intern_format("(?i)\\A-D_*%s_", library)) &&
                !strings_contain(context->sides[!role]->flags, flag))
                return intern_format(", perhaps because only %s has the flag %s", context_side(context, role), flag);
    return "";
}

static Cause *library_type(const CauseContext *context, const Type *const types[2], Aspect aspect, const Use *use)
{
    const char *name = library_name(types[ROLE_DEVICE], use);
    const char *effect = effect_on(context, name, types, aspect);
    Location host = types[0]->location, device = types[1]->location;
    const char *message = intern_format("the library does not give each side the same type: %s", effect);
    if (host.file && device.file && !location_same_line(host, device))
        message = intern_format("'%s' is defined twice, for %s at %s:%u and for %s at %s:%u; so %s", name,
                                context_side(context, ROLE_HOST), location_path(host), host.line,
                                context_side(context, ROLE_DEVICE), location_path(device), device.line, effect);
    return cause_new(CAUSE_LIBRARY, name_last_word(type_spelling(types[0])), own_place(use),
                     intern_format("%s%s", message, hint_at_flag(context, types[0])));
}

static Cause *two_definitions(const CauseContext *context, const Location places[2], const char *effect)
{
    Role own = places[ROLE_HOST].system ? ROLE_DEVICE : ROLE_HOST;
    if (!places[!own].file || location_same_line(places[0], places[1]))
        return NULL;
    return cause_new(CAUSE_DEFINITION, NULL, places[own],
                     intern_format("%s reads this definition, and %s the one at %s:%u; so %s",
                                   context_side(context, own), context_side(context, !own), location_path(places[!own]),
                                   places[!own].line, effect));
}

static Cause *find_choice(const CauseContext *context, const Type *const types[2], Aspect aspect, const Use *use)
{
    const Location places[2] = {types[0]->location, types[1]->location};
    bool one_name = type_bare_name(types[0]) == type_bare_name(types[1]);
    bool of_library = one_name && places[0].system && places[1].system;
    const char *name = types[0]->name || !use->name ? type_spelling(types[0]) : use->name;
    const char *effect = effect_on(context, of_library ? library_name(types[ROLE_DEVICE], use) : name, types, aspect);
    if (!one_name && use->name != type_bare_name(types[0]))
        effect = intern_format("'%s' is '%s' on %s, '%s' on %s", use->name ? use->name : "it", type_spelling(types[0]),
                               context_side(context, ROLE_HOST), type_spelling(types[1]),
                               context_side(context, ROLE_DEVICE));
    Cause *cause = NULL;
    if (!location_same_line(use->location[0], use->location[1]))
        cause = cause_of_two_places(context, use->location, effect);
    if (!cause && !one_name)
        cause = cause_in_uses(context, use, false, effect);
    if (!cause)
        cause = cause_of_two_places(context, places, effect);
    if (!cause && !one_name)
        cause = cause_in_uses(context, use->outer, true, effect);
    if (cause)
        return cause;
    if (of_library)
        return library_type(context, types, aspect, use);
    return two_definitions(context, one_name ? places : use->location, effect);
}

/* The sides mean different definitions, whether or not by one name. */
static Cause *explain_two_types(const CauseContext *context, const Type *const types[2], Aspect aspect, const Use *use)
{
    Cause *cause = find_choice(context, types, aspect, use);
    if (cause && types_differ(types, ASPECT_ALIGNMENT) &&
        (aspect == ASPECT_ALIGNMENT || type_is_record(types[0]) || type_is_record(types[1])))
        return propose_alignment(cause, context, types, own_use(use), NULL);
    return cause ? propose(cause, cause->location, "let every side use one definition") : NULL;
}

static const char *scalar_effect(const CauseContext *context, const char *name, const Type *const types[2],
                                 Aspect aspect)
{
    if (types[0]->size != types[1]->size)
        return intern_format("%s has size %s", name, context_values(context, types[0]->size, types[1]->size));
    if (aspect == ASPECT_ALIGNMENT)
        return intern_format("%s is aligned in two ways", name);
    return intern_format("%s is %ssigned on %s, and not on %s", name, types[0]->encoding == ENCODING_SIGNED ? "" : "un",
                         context_side(context, ROLE_HOST), context_side(context, ROLE_DEVICE));
}

/* A pattern for the flags that change a scalar. */
static const char *scalar_flags(const Type *const types[2])
{
    if (types[0]->size == 1 && types[1]->size == 1)
        return "signed-char";
    if (types[0]->name == intern("wchar_t") || MIN(types[0]->size, types[1]->size) == 2)
        return "short-wchar";
    if (types[0]->encoding == ENCODING_FLOAT)
        return "mlong-double|align-double|128bit-long|\\A-m32\\z";
    return "\\A-mx?32\\z";
}

/* "long" stands for "long unsigned int" too. */
static const char *scalar_name(const Type *written)
{
    if (type_resolve(written)->kind == TYPE_POINTER)
        return intern("a pointer");
    if (written->kind == TYPE_SCALAR && text_matches(written->name, "\\A(unsigned )?long( unsigned)?( int)?\\z"))
        return intern("'long'");
    return intern_format("'%s'", type_spelling(written));
}

/* The arguments of a template's instance stand in the typedefs that lead to it, or in the user's declaration. */
static Cause *explain_arguments(const CauseContext *context, const Use *use, const char *effect)
{
    Cause *cause = cause_in_uses(context, use, false, effect);
    for (; !cause && use->outer && use != own_use(use); use = use->outer)
        cause = cause_in_uses(context, use->outer, false, effect);
    return cause;
}

/* Its underlying type, or else the values that it has to hold. */
static Cause *explain_enums(const CauseContext *context, const Type *const enums[2], const Use *use, const char *effect)
{
    RecordText host = record_text(context_text(context, ROLE_HOST), enums[ROLE_HOST]);
    RecordText device = record_text(context_text(context, ROLE_DEVICE), enums[ROLE_DEVICE]);
    bool is_fixed = code_find(host.head, ":") || code_find(device.head, ":");
    Cause *cause = is_fixed ? NULL : cause_of_flag(context, "short-enums", own_place(use), effect);
    if (!cause)
        cause = cause_in_expression(
            context, is_fixed ? (Code[]){host.head, device.head} : (Code[]){host.body, device.body}, use, effect);
    /* "enum Id : long" */
    if (!cause && is_fixed && text_matches(code_text(host.head), "\\b(long|s?size_t|u?intptr_t|ptrdiff_t|wchar_t)\\b"))
        cause = cause_new(CAUSE_SCALAR, NULL, enums[ROLE_HOST]->location,
                          intern_format("%s: its underlying type depends on the target", effect));
    return propose(cause, enums[ROLE_HOST]->location, "give the enum one underlying type of fixed width");
}

Cause *explain_scalars(const CauseContext *context, const Type *const types[2], Aspect aspect, const Use *use)
{
    const Type *written = types[0];
    while (written->kind == TYPE_ARRAY)
        written = written->target;
    const Type *scalars[2] = {type_element(types[0]), type_element(types[1])};
    const char *name = scalar_name(written), *effect = scalar_effect(context, name, scalars, aspect);
    if (scalars[0]->kind == TYPE_ENUM)
        return explain_enums(context, scalars, use, effect);
    /* std::conditional_t is a system header's name for a scalar too. */
    Cause *cause = written->kind == TYPE_TYPEDEF ? explain_arguments(context, use, effect) : NULL;
    if (cause)
        return propose(cause, cause->location, "let every side use one definition");
    cause = cause_of_flag(context, scalar_flags(scalars), own_place(use), effect);
    /* off_t has two definitions, between which a flag may choose. */
    if (!cause && written->kind == TYPE_TYPEDEF && types[1]->kind == TYPE_TYPEDEF &&
        written->location.file == types[1]->location.file && written->location.line != types[1]->location.line)
        cause = cause_of_two_places(context, (Location[]){written->location, types[1]->location}, effect);
    if (cause && cause->help)
        return cause;
    if (!cause)
        cause = cause_new(CAUSE_SCALAR, name, own_place(use), intern_format("%s: it depends on the target", effect));
    return propose_fixed_width(cause, context, scalars, own_use(use));
}

/* What stands in the brackets of the declaration that belong to the array of this depth. */
static Code bound_of(DeclarationText declaration, unsigned depth)
{
    if (!declaration.name)
        return declaration.whole;
    const Token *bracket = declaration.suffix.start;
    for (; depth && code_has_at(declaration.suffix, bracket, "["); depth--)
        bracket = code_inside(declaration.suffix, bracket).end + 1;
    return code_has_at(declaration.suffix, bracket, "[") ? code_inside(declaration.suffix, bracket)
                                                         : declaration.suffix;
}

static Cause *explain_arrays(const CauseContext *context, const Type *const arrays[2], Aspect aspect, const Use *use)
{
    const Type *types[2] = {arrays[0], arrays[1]};
    unsigned depth = 0;
    for (; aspect == ASPECT_ALIGNMENT || types[0]->count == types[1]->count; depth++) {
        types[0] = types[0]->target;
        types[1] = types[1]->target;
        if (types[0]->kind != TYPE_ARRAY || types[1]->kind != TYPE_ARRAY)
            return explain_types(context, types[0], types[1], aspect, use);
    }
    const char *effect = intern_format("the length of '%s' is %s", use->name ? use->name : "an array",
                                       context_values(context, types[0]->count, types[1]->count));
    Code bounds[2] = {0};
    Cause *cause = NULL;
    if (location_same_line(use->location[0], use->location[1])) {
        for (Role role = ROLE_HOST; role <= ROLE_DEVICE; role++)
            bounds[role] = bound_of(use_declaration(context, use, role), depth);
        cause = cause_in_expression(context, bounds, use, effect);
    } else {
        cause = cause_of_two_places(context, use->location, effect);
    }
    if (!cause)
        cause = cause_in_uses(context, use->outer, true, effect);
    if (!cause)
        cause = cause_new(CAUSE_CONSTANT, NULL, own_place(use), intern_format("a constant has two values: %s", effect));
    return propose_bound(cause, context, use, bounds[ROLE_HOST], MAX(types[0]->count, types[1]->count));
}

static Cause *explain_record(const Records *records, Aspect aspect)
{
    return aspect == ASPECT_ALIGNMENT ? explain_record_alignment(records) : explain_record_layout(records);
}

static Cause *explain_library_record(const Records *records, Aspect aspect)
{
    const CauseContext *context = records->context;
    const Use *use = records->outer;
    const char *effect = effect_on(context, library_name(records->types[ROLE_DEVICE], use), records->types, aspect);
    bool realigned = types_differ(records->types, ASPECT_ALIGNMENT);
    CauseContext inside = *context;
    if (!inside.library_effect)
        inside.library_effect = effect;
    /* A container differs because what it holds does. */
    Cause *inner = explain_record(&(Records){&inside, {records->types[0], records->types[1]}, use}, aspect);
    bool says_little =
        !inner || inner->kind == CAUSE_UNKNOWN || inner->kind == CAUSE_CONSTANT || inner->kind == CAUSE_LIBRARY;
    if (!says_little && inner->kind != CAUSE_FLAG)
        return inner;
    /* A flag may change the inside of a template, and another choose the instance. */
    Cause *cause = explain_arguments(context, use, effect);
    if (!cause && !says_little)
        cause = g_steal_pointer(&inner);
    cause_free(inner);
    if (!cause && realigned)
        cause = cause_of_flag(context, "\\A-m(avx|sse|arch=)", own_place(use), effect);
    if (!cause)
        cause = library_type(context, records->types, aspect, use);
    return realigned ? propose_alignment(cause, context, records->types, own_use(use), NULL) : cause;
}

/* nvcc gives a base a type of its own, without the tail padding and under a mangled name. */
void find_whole_classes(const CauseContext *context, const Type *const types[2], const Type *whole[2])
{
    for (Role role = ROLE_HOST; role <= ROLE_DEVICE; role++) {
        whole[role] = types[role];
        const Model *model = context->sides[role]->model;
        if (!model || !types[role]->name || !types[!role]->name ||
            !g_str_has_prefix(type_bare_name(types[role]), "__SO__"))
            continue;
        FOR_EACH (const Entity, entity, model->entities)
            if (entity_is_type(entity) && entity->type && entity->type->name == types[!role]->name)
                whole[role] = entity->type;
    }
}

/* Its head may stand in each arm of an #if, or its end may. */
static bool share_a_brace(const CauseContext *context, const Type *const records[2])
{
    Code host = record_text(context_text(context, ROLE_HOST), records[ROLE_HOST]).body;
    Code device = record_text(context_text(context, ROLE_DEVICE), records[ROLE_DEVICE]).body;
    if (code_is_empty(host) || code_is_empty(device))
        return false;
    return host.start[-1].start == device.start[-1].start || host.end[-1].start == device.end[-1].start;
}

bool is_one_definition(const CauseContext *context, const Type *const types[2])
{
    const Location *a = &types[0]->location, *b = &types[1]->location;
    if (types[0]->kind != types[1]->kind)
        return false;
    if (types[0]->closure && types[1]->closure)
        return true;
    bool one_name = type_bare_name(types[0]) == type_bare_name(types[1]) || !types[0]->name || !types[1]->name;
    if (a->file != b->file || (a->file && !one_name))
        return false;
    return a->line == b->line ||
           (types[0]->kind != TYPE_TYPEDEF && type_is_record(types[0]) && share_a_brace(context, types));
}

static Cause *explain_typedefs(const CauseContext *context, const Type *const types[2], Aspect aspect, const Use *outer)
{
    Use use = {
        {types[0]->location, types[1]->location}, type_bare_name(types[0]), .alias = types[0]->name, .outer = outer};
    const Type *targets[2] = {types[0]->target, types[1]->target};
    if (aspect == ASPECT_ALIGNMENT && types[0]->declared_align != types[1]->declared_align &&
        !types_differ(targets, aspect))
        return explain_typedef_alignment(context, types, &use);
    return explain_types(context, targets[0], targets[1], aspect, &use);
}

static bool is_scalar(const Type *type)
{
    TypeKind kind = type_resolve(type)->kind;
    return kind == TYPE_SCALAR || kind == TYPE_ENUM || kind == TYPE_POINTER;
}

/* One name, of the language or of a system header. nvcc calls `long double` "double". */
static bool is_one_scalar(const CauseContext *context, const Type *const types[2])
{
    if (!is_scalar(types[0]) || !is_scalar(types[1]))
        return false;
    if (types[0]->kind == TYPE_ENUM || types[0]->kind == TYPE_POINTER)
        return is_one_definition(context, types);
    if (types[0]->kind == TYPE_SCALAR && types[1]->kind == TYPE_SCALAR)
        return scalar_name(types[0]) == scalar_name(types[1]);
    return types[0]->location.system && types[1]->location.system &&
           type_bare_name(types[0]) == type_bare_name(types[1]);
}

static Cause *find_cause(const CauseContext *context, const Type *const types[2], Aspect aspect, const Use *use)
{
    if (types[0]->kind == TYPE_POINTER && types[1]->kind == TYPE_POINTER && types[0]->size == types[1]->size)
        return explain_types(context, types[0]->target, types[1]->target, aspect, use);
    if (types[ROLE_HOST]->rebuilt || types[ROLE_HOST]->captures)
        return propose(cause_new(CAUSE_CAPTURES, NULL, types[ROLE_DEVICE]->location,
                                 "captures are laid out in the order of their first use, and the passes do not use the "
                                 "same variables in the same order"),
                       types[ROLE_DEVICE]->location, "name each capture in the lambda's brackets");
    if (is_one_scalar(context, types))
        return explain_scalars(context, types, aspect, use);
    if (types[0]->kind == TYPE_ARRAY && types[1]->kind == TYPE_ARRAY)
        return explain_arrays(context, types, aspect, use);
    if (types[0]->kind == TYPE_VECTOR && types[1]->kind == TYPE_VECTOR &&
        location_same_line(use->location[0], use->location[1])) {
        Code codes[2] = {use_declaration(context, use, ROLE_HOST).whole,
                         use_declaration(context, use, ROLE_DEVICE).whole};
        return cause_in_expression(context, codes, use,
                                   effect_on(context, use->name ? use->name : "it", types, aspect));
    }
    if (types[0]->kind == TYPE_TYPEDEF && is_one_definition(context, types))
        return explain_typedefs(context, types, aspect, use);
    if (type_is_record(types[0]) && is_one_definition(context, types)) {
        Records records = {context, {types[0], types[1]}, use};
        if (types[0]->location.system && !types[0]->closure)
            return explain_library_record(&records, aspect);
        return explain_record(&records, aspect);
    }
    /* One compiler may keep a typedef that another looks through. */
    const Type *resolved[2] = {type_resolve(types[0]), type_resolve(types[1])};
    bool one_record =
        type_is_record(resolved[0]) && resolved[0]->name == resolved[1]->name && is_one_definition(context, resolved);
    if ((resolved[0] != types[0] || resolved[1] != types[1]) && (one_record || is_one_scalar(context, resolved)))
        return find_cause(context, resolved, aspect, use);
    return explain_two_types(context, types, aspect, use);
}

Cause *explain_types(const CauseContext *context, const Type *host, const Type *device, Aspect aspect, const Use *use)
{
    const Type *types[2];
    find_whole_classes(context, (const Type *[]){host, device}, types);
    Cause *cause = find_cause(context, types, aspect, use);
    if (!cause)
        cause =
            cause_new(CAUSE_UNKNOWN, type_spelling(host), host->location,
                      intern_format("the cause is not known; the first difference is in '%s'", type_spelling(host)));
    /* The user's own line is the one to point to. */
    if (cause->location.system || !cause->location.file)
        cause->location = own_place(use);
    if (cause->help_location.system)
        cause->help_location = own_place(use);
    return cause;
}
