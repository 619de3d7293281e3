#include "cli/sides.h"

#include "base/path.h"
#include "side/flags.h"

static struct {
    GPtrArray *sides, *side_flags, *side_compilers, *launches;
    const char *host_target, *device_file;
    bool builtin_headers, list;
} given;

static Selection selection;

static const Option options[] = {
    {"--sides", OPTION_LIST, &given.sides, "A,B,...", "exactly these sides; NAME:ARCH picks an architecture"},
    {"--side-flag", OPTION_LIST, &given.side_flags, "SIDE=FLAG", "one more flag for one side"},
    {"--side-compiler", OPTION_LIST, &given.side_compilers, "SIDE=PROGRAM", "that side's compiler"},
    {"--host-target", OPTION_TEXT, &given.host_target, "TRIPLE", "the host that the whole build is for"},
    {"--builtin-headers", OPTION_FLAG, &given.builtin_headers, NULL, "use the stand-ins, not an installed SDK"},
    {"--list-sides", OPTION_FLAG, &given.list, NULL, "show what each side would use here"},
    {"--device-file", OPTION_TEXT, &given.device_file, "FILE", "device sides read this file instead"},
    {"--launch", OPTION_LIST, &given.launches, "KERNEL=STRUCT", "this struct is the kernel's argument buffer"},
    {"--type", OPTION_LIST, &selection.types, "GLOB", "check only these types, system types included"},
    {"--ignore-type", OPTION_LIST, &selection.ignored_types, "GLOB", "leave these types out"},
    {0},
};

GPtrArray *sides_named(void)
{
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    text_capture_all(strings_join(given.sides, ","), "([^,\\s]+)", words);
    FOR_EACH (const char, word, words)
        strings_add_once(names, word);
    return names;
}

/* The values of SIDE=VALUE options that are for this side. */
static GPtrArray *values_for(const Side *side, const GPtrArray *settings)
{
    GPtrArray *values = g_ptr_array_new();
    FOR_EACH (const char, setting, settings)
        if (strchr(setting, '=') && side_answers_to(side, intern_span(setting, strcspn(setting, "="))))
            strings_add(values, strchr(setting, '=') + 1, NULL);
    return values;
}

Side *sides_make(const Plan *plan, const char *name)
{
    Side *side = side_new(name, NULL);
    g_autoptr(GPtrArray) flags = values_for(side, given.side_flags);
    g_autoptr(GPtrArray) programs = values_for(side, given.side_compilers);
    side->builtin_headers = given.builtin_headers;
    side->host_target = given.host_target;
    FOR_EACH (const char, program, programs)
        side->program = program;
    strings_extend(side->flags, plan->flags);
    flags_add(side->flags, flags, ".", NULL);
    return side;
}

bool sides_mention(const char *family)
{
    const GPtrArray *const lists[] = {given.side_flags, given.side_compilers};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        FOR_EACH (const char, setting, lists[i]) {
            g_autoptr(Side) side = side_new(intern_span(setting, strcspn(setting, "=")), NULL);
            if (intern(side->kind->family) == intern(family))
                return true;
        }
    }
    return false;
}

const char *sides_device_file(void)
{
    return given.device_file ? path_real(given.device_file) : NULL;
}

const Selection *sides_selection(void)
{
    return &selection;
}

/* A setting for a side that does not run would silently do nothing. */
static bool check_settings(const char *option, const char *form, const GPtrArray *settings, GError **error)
{
    g_autoptr(GPtrArray) names = sides_named();
    FOR_EACH (const char, setting, settings) {
        const char *name = NULL, *value = NULL;
        g_autoptr(Side) meant = option_pair(option, form, setting, &name, &value, error) ? side_new(name, error) : NULL;
        g_autoptr(GPtrArray) words = meant ? values_for(meant, given.side_flags) : NULL;
        g_autoptr(GPtrArray) flags = g_ptr_array_new();
        if (!meant || !flags_add(flags, words, ".", error))
            return false;
        bool runs = !given.sides;
        FOR_EACH (const char, candidate, names) {
            g_autoptr(Side) side = side_new(candidate, NULL);
            runs |= side && side_answers_to(side, name);
        }
        if (!runs)
            return FAIL(error, "%s is for '%s', which is not among --sides", option, name);
    }
    return true;
}

static bool check_sides(GError **error)
{
    g_autoptr(GPtrArray) names = sides_named();
    bool roles[2] = {false, false};
    FOR_EACH (const char, name, names) {
        g_autoptr(Side) side = side_new(name, error);
        if (!side)
            return false;
        roles[side->kind->role] = true;
    }
    if (given.sides && !given.list && !(roles[ROLE_HOST] && roles[ROLE_DEVICE]))
        return FAIL(error, "--sides needs a host and a device to compare, such as 'host,amdgcn'; it has no %s",
                    roles[ROLE_HOST] ? "device" : "host");
    return check_settings("--side-flag", "SIDE=FLAG", given.side_flags, error) &&
           check_settings("--side-compiler", "SIDE=PROGRAM", given.side_compilers, error);
}

static void list_sides(Plan *plan)
{
    g_autoptr(GPtrArray) names = sides_named();
    g_autoptr(GPtrArray) defaults = side_default_names("", given.builtin_headers);
    for (unsigned i = 0; !given.sides && i < side_kind_count; i++)
        strings_add(names, side_kinds[i].name, NULL);
    plan->answered = true;
    plan->product = g_string_new("");
    FOR_EACH (const char, name, names) {
        g_autoptr(Side) side = sides_make(plan, name);
        g_autoptr(GError) missing = NULL;
        g_string_append_printf(plan->product, "%c %-12s %-7s", strings_contain(defaults, name) ? '*' : ' ', name,
                               side->kind->role == ROLE_HOST ? "host" : "device");
        if (side_locate(side, &missing))
            g_string_append_printf(plan->product, "%s for %s (%s)%s\n", side->description, side->target, side->tool,
                                   side->builtin_headers && side->kind->vendor ? ", with stand-in headers" : "");
        else
            g_string_append_printf(plan->product, "not available: %s\n", missing->message);
    }
    g_string_append(plan->product,
                    "\n* runs by default. NAME:ARCH picks an architecture, and host:TRIPLE any target of clang.\n");
}

static bool prepare(Plan *plan, GError **error)
{
    selection.launches = g_array_new(false, false, sizeof(LaunchPair));
    FOR_EACH (const char, text, given.launches) {
        LaunchPair pair;
        if (!option_pair("--launch", "KERNEL=STRUCT", text, &pair.kernel, &pair.buffer, error))
            return false;
        g_array_append_val(selection.launches, pair);
    }
    if (!check_sides(error))
        return false;
    if (given.list)
        list_sides(plan);
    return true;
}

/* A --type that matches nothing would be a pass with nothing checked. */
static void finish(Plan *plan)
{
    FOR_EACH (const char, glob, selection.types) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        bool found = false, compared = false;
        FOR_EACH (const FileResult, file, plan->run->files) {
            compared |= file->pairs->len > 0;
            FOR_EACH (const Subject, subject, file->subjects) {
                strings_add(names, subject->name, NULL);
                strings_extend(names, subject->aliases);
            }
        }
        FOR_EACH (const char, name, names)
            found |= name_matches(name, glob);
        if (compared && !found)
            strings_add(plan->run->errors,
                        intern_format("--type '%s' matches no type%s", glob, text_suggestion(glob, names)), NULL);
    }
}

const Feature sides_feature = {"Sides and types", options, prepare, finish};
