/* Crossings with an end in a language that is not read. What nothing names is no entry. */
#include "link/census/parts.h"

#include "base/path.h"

#define HELP \
    "check this one yourself, and accept it with --write-baseline; 'exclude' in " CONFIG_NAME " leaves files out"

static void add_gap(Census *census, Crossing crossing, const char *end, const ForeignLanguage *language)
{
    if (!census_covers(census, crossing.location.file))
        return;
    crossing.status = CROSSING_NOT_FOLLOWED;
    crossing.reason = intern_format("the %s is in %s, which kabicheck does not read", end, language->name);
    CensusEntry entry = {.crossing = crossing, .rule = RULE_NOT_READ, .help = HELP};
    g_array_append_val(census->entries, entry);
}

static const Location *first_naming(const HostNames *names, const char *name)
{
    const GArray *places = host_names_find(names, name);
    return places ? &g_array_index(places, Location, 0) : NULL;
}

/* A host may add the extension itself, or ask for a function of a library that the build has made. */
static const Location *naming_of_shader(const HostNames *names, const Source *shader, const ForeignLanguage *language)
{
    g_autoptr(GPtrArray) spellings = g_ptr_array_new();
    strings_add(spellings, path_name(shader->path), NULL);
    if (host_names_find(names, strrchr(shader->path, '.')))
        strings_add(spellings, path_stem(shader->path), NULL);
    if (language->entry)
        text_capture_all(shader->text, language->entry, spellings);
    FOR_EACH (const char, spelling, spellings)
        if (first_naming(names, spelling))
            return first_naming(names, spelling);
    return NULL;
}

static void add_shader(Census *census, const Source *shader, const HostNames *named, const HostNames *named_abroad)
{
    const ForeignLanguage *language = foreign_language_of(shader->path);
    const Location *place = naming_of_shader(named, shader, language);
    if (!place)
        place = naming_of_shader(named_abroad, shader, language);
    if (!place || !census_covers(census, shader->path))
        return;
    const char *name = tree_relative(census->scope->project->tree->root, shader->path);
    add_gap(census, (Crossing){.kind = CROSSING_SOURCE, .location = *place, .kernel = name}, "shader", language);
}

/* Neighbouring literals are one string. */
static void add_quoted_shaders(Census *census, const Source *source)
{
    if (!foreign_language_in(source->code))
        return;
    Tokenizer tokenizer = tokenizer_new(source->text, source->length);
    g_autoptr(GString) text = g_string_new("");
    const char *start = NULL;
    for (Token token; tokenizer_next(&tokenizer, &token);) {
        if (token.kind == TOKEN_LITERAL) {
            start = text->len ? start : token.start;
            g_string_append_len(text, token.start, (gssize)token.length);
        } else if (token.kind != TOKEN_COMMENT && text->len) {
            const ForeignLanguage *language = foreign_language_in(text->str);
            if (language)
                add_gap(census, (Crossing){.kind = CROSSING_SOURCE, .location = census_location(source, start)},
                        "shader", language);
            g_string_truncate(text, 0);
        }
    }
}

static void add_launch(Census *census, Location place, const TextKernel *kernel)
{
    add_gap(census, (Crossing){.kind = CROSSING_LAUNCH, .location = place, .kernel = kernel->name}, "host",
            foreign_language_of(place.file));
}

/* A binding may give the kernels of a file as attributes, so that only the file's name is in a string. */
static void add_launches(Census *census, const GArray *kernels, const HostNames *named_abroad)
{
    FOR_EACH_VALUE (const TextKernel, kernel, kernels) {
        const GArray *places = host_names_find(named_abroad, kernel->name);
        if (!places)
            places = host_names_find(named_abroad, path_name(kernel->location.file));
        FOR_EACH_VALUE (const Location, place, places)
            add_launch(census, *place, kernel);
    }
}

void census_add_foreign(Census *census, const GArray *kernels, const HostNames *named)
{
    g_autoptr(HostNames) named_abroad = host_names_new();
    g_autoptr(GPtrArray) shaders = g_ptr_array_new();
    g_autoptr(GArray) quoted_kernels = g_array_new(false, false, sizeof(TextKernel));
    FOR_EACH (const char, file, census->scope->project->tree->foreign) {
        const ForeignLanguage *language = foreign_language_of(file);
        const Source *source = source_get(file);
        if (!source || !text_matches(source->text, language->sign))
            continue;
        if (language->is_shader) {
            g_ptr_array_add(shaders, (void *)source);
        } else {
            host_names_read(named_abroad, source);
            kernels_in_text(source, quoted_kernels);
        }
    }
    FOR_EACH (const Source, shader, shaders)
        add_shader(census, shader, named, named_abroad);
    FOR_EACH (const char, file, census->host_files)
        add_quoted_shaders(census, source_get(file));
    add_launches(census, kernels, named_abroad);
    FOR_EACH_VALUE (const TextKernel, kernel, quoted_kernels)
        add_launch(census, kernel->location, kernel);
}
