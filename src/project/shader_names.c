#include "project/shader_names.h"

#include "base/path.h"
#include "side/shader/files.h"
#include "text/source.h"

static void add_ending_in(const Tree *tree, const char *name, GPtrArray *found)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    tree_files_ending_in(tree, name, files);
    FOR_EACH (const char, file, files)
        if (!path_is_within_any(path_real(file), tree->borrowed))
            strings_add_once(found, file);
}

/* Builds make haze.frag.spv, haze_frag.spv or haze.spv of haze.frag, and haze.frag.spv of haze.frag.glsl. */
static void add_forms(const Tree *tree, const char *name, GPtrArray *found)
{
    const char *stem = text_capture(name, "(?s)\\A(.+)\\.(?:spv|spirv)\\z");
    add_ending_in(tree, name, found);
    if (!stem) {
        add_ending_in(tree, intern_format("%s.spv", name), found);
        stem = name;
    }
    add_ending_in(tree, intern_format("%s.glsl", stem), found);
    const char *stage = text_capture(stem, "[._-](" SHADER_STAGES ")\\z");
    if (stage) {
        add_ending_in(tree, intern_format("%.*s.%s", (int)(strlen(stem) - strlen(stage) - 1), stem, stage), found);
    } else if (stem != name) {
        g_autoptr(GPtrArray) stages = g_ptr_array_new();
        text_capture_all(SHADER_STAGES, "(\\w+)", stages);
        if (path_is_shader(stem))
            add_ending_in(tree, stem, found);
        FOR_EACH (const char, each, stages)
            add_ending_in(tree, intern_format("%s.%s", stem, each), found);
    }
}

/* A project of samples has a mesh.vert in each. It is the host's if it lies near it, or under its name. */
static unsigned nearness(const char *host, const char *shader)
{
    unsigned folders = 0;
    for (size_t i = 0; host[i] && host[i] == shader[i]; i++)
        folders += host[i] == '/';
    const char *folder = path_name(path_folder(shader));
    bool under_its_name = folder == path_name(path_folder(host)) || folder == path_stem(host);
    return 2 * folders + under_its_name;
}

static void add_nearest(const char *host, const GPtrArray *found, bool has_folder, GArray *shaders)
{
    /* Sources and binaries may lie at different distances. */
    for (int binaries = 0; binaries <= 1; binaries++) {
        g_autoptr(GPtrArray) nearest = g_ptr_array_new();
        unsigned best = 0;
        FOR_EACH (const char, path, found) {
            if (path_has_extension(path, "spv|spirv") != binaries || nearness(host, path) < best)
                continue;
            if (nearness(host, path) > best)
                g_ptr_array_set_size(nearest, 0);
            best = nearness(host, path);
            strings_add(nearest, path, NULL);
        }
        bool one_folder = true;
        FOR_EACH (const char, path, nearest)
            one_folder &= path_folder(path) == path_folder(nearest->pdata[0]);
        FOR_EACH (const char, path, nearest) {
            NamedShader shader = {path_real(path), !one_folder && !has_folder};
            bool known = false;
            FOR_EACH_VALUE (const NamedShader, other, shaders)
                known |= other->path == shader.path;
            if (!known)
                g_array_append_val(shaders, shader);
        }
    }
}

/* The string's first folders may be those of a build or of an installed program. */
static void add_named(const Tree *tree, const char *host, const char *written, GArray *shaders)
{
    g_autofree char *name = g_regex_replace_literal(pattern("[\\\\/]+"), written, -1, 0, "/", 0, NULL);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    const char *rest = name;
    for (;;) {
        add_forms(tree, intern(rest), found);
        if (found->len || !strchr(rest, '/'))
            break;
        rest = strchr(rest, '/') + 1;
    }
    add_nearest(host, found, strchr(rest, '/') != NULL, shaders);
}

void shaders_named_in(const Tree *tree, const char *file, GArray *shaders)
{
    const Source *source = source_get(file);
    if (!source || !text_matches(source->code, "\\.(" SHADER_EXTENSIONS ")(\\.(h|hpp|inc))?\\)?\\w*\""))
        return;
    Tokenizer tokenizer = tokenizer_new(source->text, source->length);
    for (Token token; tokenizer_next(&tokenizer, &token);) {
        if (token.kind != TOKEN_LITERAL || token.length > PATH_MAX)
            continue;
        const char *text = text_capture(token_text(token), "\\A(?|\\w*R\"\\w*\\((.*)\\)\\w*\"|\\w*\"(.*)\")\\z");
        /* A build may embed the binary, as in #include "haze.frag.spv.h". */
        if (text && path_has_extension(text, "h|hpp|inc"))
            text = intern_span(text, (size_t)(strrchr(text, '.') - text));
        if (text && path_is_shader(text) && *path_name(text) != '.')
            add_named(tree, file, text, shaders);
    }
}
