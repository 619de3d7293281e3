#include "project/shader_names.h"

#include "base/path.h"
#include "side/shader/texts.h"
#include "side/windows_includes.h"

#define BINARIES "spv|spirv|cso|dxil|dxbc|fxo"
/* What builds put after a shader's name, when they compile or embed it. */
#define ADDED_ENDING "\\.(?:" BINARIES "|h|hpp|inc|inl|gen|u32|bin)"
#define BUILD_FILE \
    "(?i)\\A(CMakeLists\\.txt|(GNU)?Makefile|meson\\.build|.*\\.(cmake|mk|sh|bat|cmd|ps1|py|lua|ninja))\\z"

struct ShaderIndex {
    const Tree *tree;
    GHashTable *by_name;     /* in small letters -> the files that are no C or C++ */
    GHashTable *by_stem;     /* "haze" and "haze_frag" -> haze.frag and haze.frag.glsl */
    GHashTable *by_stage;    /* "frag" -> the same */
    GHashTable *by_output;   /* the name of what a Visual Studio project compiles them to -> the same */
    GHashTable *first_words; /* the set of the keys of `by_name`, up to their first dot */
    GPtrArray *sources;      /* those of them that are shaders, and no binaries */
    GPtrArray *build_files;  /* which may say what a shader is called once it is built */
    bool adds_extensions;    /* some source has a string such as ".frag", so a bare "haze" may be a name */
};

static void add_under(GHashTable *table, const char *key, const char *path)
{
    table_add_under(table, windows_path_key(key), path);
}

static const GPtrArray *files_under(GHashTable *table, const char *key)
{
    return g_hash_table_lookup(table, windows_path_key(key));
}

/* "haze" for "haze.frag.glsl". */
static const char *stem_of(const char *name)
{
    while (path_is_shader(name) && strrchr(name, '.') > name)
        name = intern_span(name, (size_t)(strrchr(name, '.') - name));
    return name;
}

static void index_file(ShaderIndex *index, const char *path)
{
    const char *name = path_name(path);
    add_under(index->by_name, name, path);
    g_hash_table_add(index->first_words, (void *)windows_path_key(path_stem(name)));
    if (text_matches(name, BUILD_FILE))
        strings_add(index->build_files, path, NULL);
    if (!path_is_shader(name) || path_has_extension(name, BINARIES))
        return;
    const char *stage = text_capture(name, "\\.(" SHADER_STAGES ")(?:\\.\\w+)?\\z");
    strings_add(index->sources, path, NULL);
    add_under(index->by_stem, stem_of(name), path);
    if (!stage)
        return;
    g_autofree char *identifier = g_strdelimit(g_strdup_printf("%s_%s", stem_of(name), stage), ".-", '_');
    add_under(index->by_stem, identifier, path);
    add_under(index->by_stage, stage, path);
}

/* <FxCompile Include="Blur.hlsl"><HeaderFileOutput>BlurCode.h</HeaderFileOutput></FxCompile> */
static void index_outputs(ShaderIndex *index, const Source *project)
{
    g_autoptr(GPtrArray) elements = g_ptr_array_new();
    text_capture_all(project->text, "(?s)(<FxCompile Include=\"[^\"]+\"\\s*>.*?)</FxCompile>", elements);
    FOR_EACH (const char, element, elements) {
        const char *shader = text_capture(element, "([^\"\\\\/]+)\"\\s*>");
        g_autoptr(GPtrArray) outputs = g_ptr_array_new();
        text_capture_all(element, "([^<>\\\\/)]+)</(?:Header|Object)FileOutput>", outputs);
        FOR_EACH (const char, output, outputs)
            FOR_EACH (const char, path, files_under(index->by_name, shader))
                add_under(index->by_output, output, path);
    }
}

ShaderIndex *shader_index_new(const Tree *tree)
{
    ShaderIndex *index = g_new(ShaderIndex, 1);
    *index = (ShaderIndex){.tree = tree,
                           .by_name = table_of_lists(),
                           .by_stem = table_of_lists(),
                           .by_stage = table_of_lists(),
                           .by_output = table_of_lists(),
                           .first_words = g_hash_table_new(NULL, NULL),
                           .sources = g_ptr_array_new(),
                           .build_files = g_ptr_array_new()};
    FOR_EACH (const char, path, tree->others)
        index_file(index, path);
    FOR_EACH (const char, path, tree->others)
        if (path_has_extension(path, "vcxproj") && source_get(path))
            index_outputs(index, source_get(path));
    FOR_EACH (const char, file, g_hash_table_size(index->by_stem) ? tree->files : NULL)
        index->adds_extensions =
            index->adds_extensions ||
            (source_get(file) &&
             text_matches(source_get(file)->code,
                          "(\"|%l?s|\\})([._]\\w+)?\\.(spv|vert|frag|comp|glsl|[vf]sh?|hlsl|cso)\""));
    return index;
}

void shader_index_free(ShaderIndex *index)
{
    g_hash_table_unref(index->by_name);
    g_hash_table_unref(index->by_stem);
    g_hash_table_unref(index->by_stage);
    g_hash_table_unref(index->by_output);
    g_hash_table_unref(index->first_words);
    g_ptr_array_unref(index->build_files);
    g_ptr_array_unref(index->sources);
    g_free(index);
}

/* The search of one host's file. */
typedef struct {
    ShaderIndex *index;
    const Source *source;
    GPtrArray *statement; /* the strings of the statement at hand */
    GHashTable *folders;  /* the parts of the paths in all of the file's strings */
    const char *start;    /* of that statement */
    bool takes_stems;     /* it speaks of shaders, so that a bare "haze" in it may name one */
    bool pastes_endings;  /* the file has `name##_spv` */
    GArray *shaders;
} NameSearch;

static bool has_folder(const char *path, const char *folder)
{
    return *folder && strstr(path, intern_format("/%s%s", folder, g_str_has_suffix(folder, "/") ? "" : "/"));
}

/* Why one of several files of a name is the host's: a project of samples has a mesh.vert in each. The first decides. */
typedef struct {
    unsigned in_statement; /* its folder is another string of the statement */
    unsigned shared_folders;
    unsigned under_hosts_name;
    unsigned in_file; /* how many of its folders the file's other strings have */
} FolderNearness;

static FolderNearness nearness_of(const NameSearch *search, const char *shader)
{
    const char *host = search->source->path;
    FolderNearness nearness = {0};
    FOR_EACH (const char, text, search->statement)
        nearness.in_statement |= !strchr(text, '.') && has_folder(shader, text + (*text == '/'));
    size_t common = 0;
    for (size_t i = 0; host[i] && host[i] == shader[i]; i++)
        if (host[i] == '/')
            nearness.shared_folders++, common = i;
    nearness.under_hosts_name =
        has_folder(shader + common, path_stem(host)) || has_folder(shader + common, path_name(path_folder(host)));
    for (const char *folder = path_folder(shader); strlen(folder) > MAX(common, 1); folder = path_folder(folder))
        nearness.in_file += g_hash_table_contains(search->folders, path_name(folder));
    return nearness;
}

static int nearness_order(FolderNearness a, FolderNearness b)
{
    if (a.in_statement != b.in_statement)
        return (int)a.in_statement - (int)b.in_statement;
    if (a.shared_folders != b.shared_folders)
        return (int)a.shared_folders - (int)b.shared_folders;
    if (a.under_hosts_name != b.under_hosts_name)
        return (int)a.under_hosts_name - (int)b.under_hosts_name;
    return (int)a.in_file - (int)b.in_file;
}

/* Samples that have each shader in several languages keep those in folders of the languages' names. */
static const char *folder_in_any_language(const char *path)
{
    g_autofree char *folder = g_regex_replace_literal(pattern("(?i)/(glsl|hlsl|slang|spv|spirv)(?=/|\\z)"),
                                                      path_folder(path), -1, 0, "", 0, NULL);
    return intern(folder);
}

static void keep_nearest(const NameSearch *search, GPtrArray *files)
{
    FolderNearness best = {0};
    FOR_EACH (const char, path, files)
        if (nearness_order(nearness_of(search, path), best) > 0)
            best = nearness_of(search, path);
    for (unsigned i = files->len; i-- > 0;)
        if (nearness_order(nearness_of(search, files->pdata[i]), best) < 0)
            g_ptr_array_remove_index(files, i);
}

static void add_nearest(const NameSearch *search, const GPtrArray *found, NamedShader shader)
{
    /* Sources and binaries may lie at different distances. */
    for (int binaries = 0; binaries <= 1; binaries++) {
        g_autoptr(GPtrArray) nearest = g_ptr_array_new();
        FOR_EACH (const char, path, found)
            if (path_has_extension(path, BINARIES) == binaries)
                strings_add(nearest, path, NULL);
        keep_nearest(search, nearest);
        NamedShader named = shader;
        FOR_EACH (const char, path, nearest)
            named.is_guess |= folder_in_any_language(path) != folder_in_any_language(nearest->pdata[0]);
        FOR_EACH (const char, path, nearest) {
            named.path = path_real(path);
            named.language = shader_language_of_file(path);
            /* A bare word that fits several shaders is more likely no name at all. */
            if (named.language && !(named.is_guess && !strchr(shader.mention, '.')))
                g_array_append_val(search->shaders, named);
        }
    }
}

/* Adds those of the files that lie in a folder whose path ends in `folder`, which may be "". */
static void add_within(const GPtrArray *files, const char *folder, GPtrArray *found)
{
    FOR_EACH (const char, path, files) {
        const char *own = path_folder(path), *end = own + strlen(own) - MIN(strlen(folder), strlen(own));
        if (!*folder || (end > own && end[-1] == '/' && g_ascii_strcasecmp(end, folder) == 0))
            strings_add_once(found, path);
    }
}

/* Builds make haze.frag.spv, haze_frag.spv or haze.spv of haze.frag, and haze.frag.spv of haze.frag.glsl. */
static void add_forms(const NameSearch *search, const char *folder, const char *name, GPtrArray *found)
{
    const ShaderIndex *index = search->index;
    const char *source = text_capture(name, "(?s)\\A(.+?)(?:" ADDED_ENDING ")*\\z");
    const char *const names[] = {name, source, intern_format("%s.spv", source), intern_format("%s.glsl", source),
                                 intern_format("%s.hlsl", source)};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (path_is_shader(names[i]) || names[i] == name)
            add_within(files_under(index->by_name, names[i]), folder, found);
    g_autofree char *identifier = g_strdelimit(g_strdup(source), ".-", '_');
    if (source != name || (index->adds_extensions && search->takes_stems)) {
        add_within(files_under(index->by_stem, source), folder, found);
        add_within(files_under(index->by_stem, identifier), folder, found);
    }
}

/* Whether one command of a build's file, such as add_chapter(07_lit SHADER lamp), has both words. */
static bool are_built_together(const ShaderIndex *index, const char *shader, const char *word, const char *other)
{
    FOR_EACH (const char, file, index->build_files) {
        const Source *source = path_is_within(shader, path_folder(file)) ? source_get(file) : NULL;
        g_autoptr(GPtrArray) commands = g_ptr_array_new();
        if (source && strstr(source->text, word) && strstr(source->text, other))
            text_capture_all(source->text, "((?:[^()\\n]++|\\([^()]*\\))+)", commands);
        FOR_EACH (const char, command, commands)
            if (text_matches(command, intern_format("(?s)\\A(?=.*\\b\\Q%s\\E\\b).*\\b\\Q%s\\E\\b", word, other)))
                return true;
    }
    return false;
}

/* A build may call its product anything, and with no -o glslang writes vert.spv. False if that is only a guess. */
static bool add_renamed(const NameSearch *search, const char *name, GPtrArray *found)
{
    const ShaderIndex *index = search->index;
    const char *stage = text_capture(name, "\\A(" SHADER_STAGES ")\\.spv\\z"), *host = path_stem(search->source->path);
    const GPtrArray *shaders = stage ? files_under(index->by_stage, stage) : index->tree->others;
    FOR_EACH (const char, shader, stage ? shaders : NULL)
        if (stem_of(path_name(shader)) == host || are_built_together(index, shader, host, stem_of(path_name(shader))))
            strings_add(found, shader, NULL);
    FOR_EACH (const char, shader, found->len ? NULL : shaders)
        if (path_is_shader(shader) && are_built_together(index, shader, name, path_name(shader)))
            strings_add(found, shader, NULL);
    if (found->len || !stage)
        return true;
    strings_extend(found, shaders);
    keep_nearest(search, found);
    return found->len == 1;
}

/* False if no file has the name. The string's first folders may be those of a build or of an installed program. */
static bool add_named(const NameSearch *search, const char *written)
{
    g_autofree char *path = g_regex_replace_literal(pattern("[\\\\/]+"), written, -1, 0, "/", 0, NULL);
    const char *name = strrchr(path, '/') ? intern(strrchr(path, '/') + 1) : intern(path);
    if (!*name || *name == '.')
        return true;
    if (tree_is_code(name) && g_hash_table_contains(search->index->tree->by_name, name) && !strstr(name, ".spv"))
        return true;
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    for (const char *rest = path; !found->len; rest = strchr(rest, '/') + 1) {
        const char *last = strrchr(rest, '/');
        add_forms(search, intern_span(rest, last ? (size_t)(last - rest) : 0), name, found);
        if (!last)
            break;
    }
    if (!found->len)
        add_within(files_under(search->index->by_output, name), "", found);
    /* An HLSL file has several entry points, and a build makes scene_VSMain.cso of one. */
    const char *before_entry = text_capture(name, "(?i)\\A(.+)[_.]\\w+?\\.(?:cso|dxil|dxbc|fxo)\\z");
    if (!found->len && before_entry)
        add_within(files_under(search->index->by_stem, before_entry), "", found);
    NamedShader shader = {.mention = written};
    if (!found->len && path_has_extension(name, BINARIES))
        shader.is_guess = !add_renamed(search, name, found);
    add_nearest(search, found, shader);
    return found->len > 0;
}

/* Every word of a project comes through here. */
static bool may_be_embedded(const NameSearch *search, Token word)
{
    const char *end = word.start + word.length;
    for (const char *at = word.start; (at = memchr(at, '_', (size_t)(end - at))); at++) {
        const char *next = memchr(at + 1, '_', (size_t)(end - at - 1));
        size_t length = (size_t)((next ? next : end) - at - 1);
        if ((next || search->pastes_endings) && (length == strlen("vert") || length == strlen("rmiss")) &&
            files_under(search->index->by_stage, intern_span(at + 1, length)))
            return true;
    }
    return false;
}

/* A build that embeds haze.frag calls the array haze_frag_spv, or the like. */
static void add_embedded(const NameSearch *search, const char *word)
{
    /* `LOAD(haze_frag)`, for a macro that pastes the rest on. */
    const char *whole = search->pastes_endings ? intern_format("%s_spv", word) : word;
    const char *name =
        text_capture(whole, "(?i)\\A(\\w+?_(?:" SHADER_STAGES "))(?:_(?:spv|spirv|glsl|data|code|src|source|bin))+\\z");
    for (; name && strchr(name, '_'); name = strchr(name, '_') + 1) {
        const GPtrArray *found = files_under(search->index->by_stem, name);
        /* A source that holds the array itself may have made it of any file, unless it says which. */
        if (found &&
            text_matches(search->source->code, intern_format("\\b%s\\s*\\[\\w*\\]\\s*=\\s*\\{\\s*\\d", word)) &&
            !strstr(search->source->text, intern_format("/%s", path_name(found->pdata[0]))))
            return;
        if (found) {
            add_nearest(search, found, (NamedShader){.mention = word});
            return;
        }
    }
}

/* NULL unless the token is a string that may be a path. */
static const char *path_in(Token token)
{
    if (token.kind != TOKEN_LITERAL || token.length > PATH_MAX || token.start[token.length - 1] != '"')
        return NULL;
    const char *text = text_capture(token_text(token), "\\A(?|\\w*R\"\\w*\\((.*)\\)\\w*\"|\\w*\"(.*)\")\\z");
    g_autofree char *plain = text ? g_regex_replace_literal(pattern("\\\\\\\\"), text, -1, 0, "\\", 0, NULL) : NULL;
    return intern(plain);
}

static bool speaks_of_shaders(const NameSearch *search, const char *end)
{
    const Source *source = search->source;
    g_autofree char *code = g_strndup(source->code + (search->start - source->text), (size_t)(end - search->start));
    return text_matches(code, "(?i)shader|program|pipeline|effect|sp(ir)?v|[gh]lsl");
}

/* Most strings are messages and labels. */
static bool may_be_name(const NameSearch *search, const char *text)
{
    const char *name = text + strlen(text);
    while (name > text && name[-1] != '/' && name[-1] != '\\')
        name--;
    const char *dot = strrchr(name, '.');
    if (dot)
        return g_ascii_isalpha(dot[1]);
    return search->takes_stems || g_hash_table_contains(search->index->first_words, windows_path_key(name));
}

static void end_statement(NameSearch *search, Token last, const char *end, GArray *missing)
{
    search->takes_stems = search->statement->len && search->index->adds_extensions && speaks_of_shaders(search, end);
    FOR_EACH (const char, text, search->statement) {
        if (!may_be_name(search, text) || add_named(search, text) ||
            !text_matches(text, "(\\A|[/\\\\])[A-Za-z\\d][-\\w.]*\\.(spv|vert|frag|glsl|hlsl|cso)\\z"))
            continue;
        const Source *source = search->source;
        const char *at = g_strrstr_len(source->text, last.start - source->text + (gssize)last.length, path_name(text));
        MissingShader name = {text,
                              {.file = source->path,
                               .line = source_line_of(source, (size_t)((at ? at : last.start) - source->text)),
                               .column = 1}};
        g_array_append_val(missing, name);
    }
    g_ptr_array_set_size(search->statement, 0);
    search->takes_stems = false;
    search->start = end;
}

static bool is_made_of(const char *name, GHashTable *pieces)
{
    size_t length = strlen(name);
    g_autofree bool *ends_piece = g_new0(bool, length + 1);
    ends_piece[0] = true;
    for (size_t start = 0; start < length; start++)
        for (size_t end = start + 1; ends_piece[start] && end <= length; end++)
            ends_piece[end] |= g_hash_table_contains(pieces, intern_span(name + start, end - start));
    return length && ends_piece[length];
}

/* `name = "lit"; name += "Bump"; load(name + "_PS.cso")` names each shader that the file's strings can spell. */
static void add_composed(const NameSearch *search)
{
    g_autoptr(GPtrArray) endings = g_ptr_array_new();
    text_capture_all(search->source->code, "\"(_\\w+(?:\\.\\w+)+|(?:\\.\\w+){1,3})\"", endings);
    FOR_EACH (const char, ending, endings) {
        const char *kept = text_capture(ending, "\\A(.*?)(?:" ADDED_ENDING "|\\.[gh]lsl)*\\z");
        bool is_shaders = path_is_shader(ending) || path_has_extension(ending, BINARIES);
        FOR_EACH (const char, path, is_shaders ? search->index->sources : NULL) {
            const char *start =
                text_capture(path_name(path), intern_format("\\A(.+?)\\Q%s\\E(?:\\.[gh]lsl)?\\z", kept ? kept : ""));
            if (start && is_made_of(start, search->folders))
                add_named(search, intern_format("%s%s", start, ending));
        }
    }
}

/* Most projects have no shader, and their sources need not be read for names. */
static bool may_name_shaders(const ShaderIndex *index, const Source *source)
{
    return g_hash_table_size(index->by_stem) || strstr(source->code, ".spv") || strstr(source->code, "hader") ||
           strstr(source->code, "glsl");
}

static void add_all_named(ShaderIndex *index, const Source *source, GArray *shaders, GArray *missing)
{
    g_autoptr(GPtrArray) statement = g_ptr_array_new();
    g_autoptr(GHashTable) folders = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    text_capture_all(source->code, "[\"/]([-\\w.]++)(?=[\"/])", words);
    FOR_EACH (char, word, words)
        g_hash_table_add(folders, word);
    NameSearch search = {.index = index,
                         .source = source,
                         .statement = statement,
                         .start = source->text,
                         .folders = folders,
                         .pastes_endings = text_matches(source->code, "##\\s*_(spv|spirv)\\b"),
                         .shaders = shaders};
    Tokenizer tokenizer = tokenizer_new(source->text, source->length);
    Token last = {0};
    for (Token token; tokenizer_next(&tokenizer, &token);) {
        const char *text = path_in(token);
        if (text && !strpbrk(text, "\n;")) {
            strings_add(statement, text, NULL);
            last = token;
        } else if (token.kind == TOKEN_WORD && may_be_embedded(&search, token)) {
            add_embedded(&search, token_text(token));
        } else if (token.kind == TOKEN_DIRECTIVE || token_is(token, ";") || token_is(token, "}")) {
            end_statement(&search, last, token.start, missing);
        }
    }
    end_statement(&search, last, source->text + source->length, missing);
    add_composed(&search);
}

void shaders_named_in(ShaderIndex *index, const char *file, GArray *shaders, GArray *missing)
{
    const Source *source = source_get(file);
    if (!source)
        return;
    if (may_name_shaders(index, source))
        add_all_named(index, source, shaders, missing);
    g_autoptr(GArray) parts = shader_parts_in_host(source);
    FOR_EACH_VALUE (const ShaderPart, part, parts) {
        FOR_EACH (const char, mention, part->mentions) {
            NamedShader shader = {.path = file, .span = part->span, .language = part->language, .mention = mention};
            g_array_append_val(shaders, shader);
        }
    }
}
