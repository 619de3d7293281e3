/* Follows a difference down through typedefs, arrays and libraries, to the first thing that differs. */
#include "explain/descent.h"

#include "base/path.h"
#include "compare/difference.h"

const char *context_side(const CauseContext *context, Role role)
{
    return context->sides[role]->name;
}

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
    if (aspect == ASPECT_ALIGNMENT ||
        (types[0]->size == types[1]->size && !types_differ(types, aspect) && types_differ(types, ASPECT_ALIGNMENT)))
        return intern_format("'%s' is aligned to %s", name,
                             context_values(context, type_likely_align(types[0]), type_likely_align(types[1])));
    if (types[0]->size != types[1]->size)
        return intern_format("'%s' has size %s", name, context_values(context, types[0]->size, types[1]->size));
    return intern_format("'%s' is defined in two ways", name);
}

Cause *unknown_cause(const Type *type, const Use *use)
{
    Location place = type->location.system || !type->location.file ? own_place(use) : type->location;
    return cause_new(NULL, type_spelling(type), place,
                     intern_format("the cause is not known; the first difference is in '%s'", type_spelling(type)));
}

Cause *cause_in_uses(const CauseContext *context, const Use *use, bool outwards, const char *effect)
{
    for (; use; use = outwards ? use->outer : NULL) {
        Declaration declaration = declaration_at(use->location[ROLE_HOST], use->name);
        const char *code = declaration_text(&declaration, declaration.start, declaration.end);
        Cause *cause = location_same_line(use->location[0], use->location[1])
                           ? cause_in_code(context, code, use->location[0], NULL, effect, NULL)
                           : NULL;
        if (cause)
            return cause;
    }
    return NULL;
}

static Cause *library_type(const CauseContext *context, const Type *const types[2], Aspect aspect, const Use *use)
{
    const char *name = type_spelling(types[0]);
    const char *effect = effect_on(context, name, types, aspect);
    if (location_same_line(types[0]->location, types[1]->location) || !types[0]->location.file ||
        !types[1]->location.file)
        return cause_new("library", name_last_word(name), own_place(use),
                         intern_format("the library does not give each side the same '%s': %s", name, effect));
    return cause_new("library", name_last_word(name), own_place(use),
                     intern_format("'%s' is defined twice, for %s at %s:%u and for %s at %s:%u; so %s", name,
                                   context_side(context, ROLE_HOST), location_path(types[0]->location),
                                   types[0]->location.line, context_side(context, ROLE_DEVICE),
                                   location_path(types[1]->location), types[1]->location.line, effect));
}

/* The sides mean different definitions, whether or not by one name. */
static Cause *explain_two_types(const CauseContext *context, const Type *const types[2], Aspect aspect, const Use *use)
{
    const Location places[2] = {types[0]->location, types[1]->location};
    bool one_name = type_bare_name(types[0]) == type_bare_name(types[1]);
    const char *effect =
        effect_on(context, types[0]->name || !use->name ? type_spelling(types[0]) : use->name, types, aspect);
    if (!one_name && use->name != type_bare_name(types[0]))
        effect = intern_format("'%s' is '%s' on %s, '%s' on %s", use->name ? use->name : "it", type_spelling(types[0]),
                               context_side(context, ROLE_HOST), type_spelling(types[1]),
                               context_side(context, ROLE_DEVICE));
    Cause *cause = location_same_line(use->location[0], use->location[1])
                       ? NULL
                       : cause_of_two_places(context, use->location, effect);
    if (!cause && !one_name)
        cause = cause_in_uses(context, use, false, effect);
    if (!cause)
        cause = cause_of_two_places(context, places, effect);
    if (!cause && !one_name)
        cause = cause_in_uses(context, use->outer, true, effect);
    if (!cause && one_name && places[0].system && places[1].system)
        cause = library_type(context, types, aspect, use);
    if (!cause && (one_name || !location_same_line(use->location[0], use->location[1]))) {
        const Location *both = one_name ? places : use->location;
        Role own = both[ROLE_HOST].system ? ROLE_DEVICE : ROLE_HOST;
        if (both[!own].file)
            cause = cause_new("definition", NULL, both[own],
                              intern_format("%s reads this definition, and %s the one at %s:%u; so %s",
                                            context_side(context, own), context_side(context, !own),
                                            location_path(both[!own]), both[!own].line, effect));
    }
    if (cause && types_differ(types, ASPECT_ALIGNMENT) &&
        (aspect == ASPECT_ALIGNMENT || type_is_record(types[0]) || type_is_record(types[1])))
        return propose_alignment(cause, context, types, own_use(use), NULL);
    return cause ? propose(cause, cause->location, "let every side use one definition") : NULL;
}

static Cause *explain_scalars(const CauseContext *context, const Type *const written[2], Aspect aspect, const Use *use)
{
    const Type *types[2] = {type_resolve(written[0]), type_resolve(written[1])};
    const char *name = types[0]->kind == TYPE_POINTER ? "a pointer" : intern_format("'%s'", type_spelling(written[0]));
    bool same_size = types[0]->size == types[1]->size;
    const char *effect =
        !same_size ? intern_format("%s has size %s", name, context_values(context, types[0]->size, types[1]->size))
        : aspect == ASPECT_ALIGNMENT
            ? intern_format("%s is aligned in two ways", name)
            : intern_format("%s is %ssigned on %s, and not on %s", name,
                            types[0]->encoding == ENCODING_SIGNED ? "" : "un", context_side(context, ROLE_HOST),
                            context_side(context, ROLE_DEVICE));
    const char *flags = types[0]->kind == TYPE_ENUM        ? "short-enums"
                        : types[0]->size == 1 && same_size ? "signed-char"
                        : strstr(name, "wchar")            ? "short-wchar"
                        : strstr(name, "double")           ? "mlong-double|align-double|^-m32|128bit-long"
                                                           : "^-mx?32$";
    Cause *cause = cause_of_flag(context, flags, own_place(use), effect);
    if (!cause && types[0]->kind == TYPE_ENUM)
        cause = cause_in_uses(context, &(Use){.location = {types[0]->location, types[1]->location}}, false, effect);
    if (cause || types[0]->kind == TYPE_ENUM)
        return cause;
    cause = cause_new("scalar", name, own_place(use), intern_format("%s: it depends on the target", effect));
    return propose_fixed_width(cause, context, written, own_use(use));
}

static Cause *explain_arrays(const CauseContext *context, const Type *const types[2], Aspect aspect, const Use *use)
{
    if (aspect == ASPECT_ALIGNMENT || types[0]->count == types[1]->count)
        return explain_types(context, types[0]->target, types[1]->target, aspect, use);
    const char *effect = intern_format("the length of '%s' is %s", use->name ? use->name : "an array",
                                       context_values(context, types[0]->count, types[1]->count));
    Declaration declaration = declaration_at(use->location[ROLE_HOST], use->name);
    Cause *cause = location_same_line(use->location[0], use->location[1])
                       ? cause_in_code(context, declaration_text(&declaration, declaration.name_end, declaration.end),
                                       use->location[0], NULL, effect, NULL)
                       : cause_of_two_places(context, use->location, effect);
    if (!cause)
        cause = cause_in_uses(context, use->outer, true, effect);
    if (!cause)
        cause = cause_new("constant", NULL, own_place(use), intern_format("a constant has two values: %s", effect));
    return propose_bound(cause, use, MAX(types[0]->count, types[1]->count), false);
}

static Cause *explain_library_record(const CauseContext *context, const Type *const types[2], Aspect aspect,
                                     const Use *use)
{
    /* A container differs because what it holds does. */
    Cause *cause = aspect == ASPECT_ALIGNMENT ? explain_record_alignment(context, types, use)
                                              : explain_record_layout(context, types, use);
    if (cause && cause->kind && !g_str_equal(cause->kind, "constant") && !g_str_equal(cause->kind, "library") &&
        !g_str_has_prefix(cause->key, "flag -m"))
        return cause;
    cause_free(cause);
    const char *effect = effect_on(context, type_spelling(types[0]), types, aspect);
    cause = cause_in_uses(context, own_use(use), false, effect);
    if (!cause && types_differ(types, ASPECT_ALIGNMENT))
        cause = cause_of_flag(context, "^-m(avx|sse|arch=)", own_place(use), effect);
    if (!cause)
        cause = library_type(context, types, aspect, use);
    return types_differ(types, ASPECT_ALIGNMENT) ? propose_alignment(cause, context, types, own_use(use), NULL) : cause;
}

bool is_one_definition(const Type *const types[2])
{
    const Location *a = &types[0]->location, *b = &types[1]->location;
    if (types[0]->kind != types[1]->kind)
        return false;
    if (types[0]->closure && types[1]->closure)
        return true;
    /* Compilers give a record the line of its name, of its keyword or of its brace. */
    bool near = a->file == b->file &&
                (a->line == b->line || (type_is_record(types[0]) && types[0]->kind != TYPE_TYPEDEF && a->file &&
                                        record_head(*a).source && record_head(*a).end == record_head(*b).end));
    return near &&
           (type_bare_name(types[0]) == type_bare_name(types[1]) || !types[0]->name || !types[1]->name || !a->file);
}

static Cause *explain_typedefs(const CauseContext *context, const Type *const types[2], Aspect aspect, const Use *outer)
{
    Use use = {.location = {types[0]->location, types[1]->location}, .name = type_bare_name(types[0]), .outer = outer};
    if (aspect == ASPECT_ALIGNMENT && types[0]->declared_align != types[1]->declared_align &&
        !types_differ((const Type *[]){types[0]->target, types[1]->target}, aspect))
        return explain_member_alignment(
            context,
            (const Member *[]){
                &(Member){.name = use.name, .type = types[0]->target, .declared_align = types[0]->declared_align},
                &(Member){.name = use.name, .type = types[1]->target, .declared_align = types[1]->declared_align}},
            &use);
    return explain_types(context, types[0]->target, types[1]->target, aspect, &use);
}

static bool is_scalar(const Type *type)
{
    TypeKind kind = type_resolve(type)->kind;
    return kind == TYPE_SCALAR || kind == TYPE_ENUM || kind == TYPE_POINTER;
}

/* One name, of the language or of a system header. nvcc calls `long double` "double". */
static bool is_one_scalar(const Type *const types[2])
{
    if (!is_scalar(types[0]) || !is_scalar(types[1]))
        return false;
    if (types[0]->kind == TYPE_ENUM || types[0]->kind == TYPE_POINTER)
        return is_one_definition(types);
    return types[0]->location.system && types[1]->location.system &&
           type_bare_name(types[0]) == type_bare_name(types[1]);
}

static Cause *find_cause(const CauseContext *context, const Type *const types[2], Aspect aspect, const Use *use)
{
    if (types[0]->kind == TYPE_POINTER && types[1]->kind == TYPE_POINTER && types[0]->size == types[1]->size)
        return explain_types(context, types[0]->target, types[1]->target, aspect, use);
    if (types[ROLE_HOST]->rebuilt)
        return propose(cause_new("captures", NULL, types[ROLE_DEVICE]->location,
                                 "captures are laid out in the order of their first use, and the passes do not use the "
                                 "same variables in the same order"),
                       types[ROLE_DEVICE]->location, "name each capture in the lambda's brackets");
    if (is_one_scalar(types))
        return explain_scalars(context, types, aspect, use);
    if (types[0]->kind == TYPE_ARRAY && types[1]->kind == TYPE_ARRAY)
        return explain_arrays(context, types, aspect, use);
    if (types[0]->kind == TYPE_TYPEDEF && is_one_definition(types))
        return explain_typedefs(context, types, aspect, use);
    if (type_is_record(types[0]) && is_one_definition(types)) {
        if (types[0]->location.system && !types[0]->closure)
            return explain_library_record(context, types, aspect, use);
        return aspect == ASPECT_ALIGNMENT ? explain_record_alignment(context, types, use)
                                          : explain_record_layout(context, types, use);
    }
    /* One compiler may keep a typedef that another looks through. */
    const Type *resolved[2] = {type_resolve(types[0]), type_resolve(types[1])};
    if ((resolved[0] != types[0] || resolved[1] != types[1]) &&
        (is_one_scalar(resolved) ||
         (type_is_record(resolved[0]) && is_one_definition(resolved) && resolved[0]->name == resolved[1]->name)))
        return find_cause(context, resolved, aspect, use);
    return explain_two_types(context, types, aspect, use);
}

Cause *explain_types(const CauseContext *context, const Type *host, const Type *device, Aspect aspect, const Use *use)
{
    Cause *cause = find_cause(context, (const Type *[]){host, device}, aspect, use);
    return cause ? cause : unknown_cause(host, use);
}
