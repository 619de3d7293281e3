/* Causes, from a header and what each side's preprocessor would make of it. */
#include "explain/explain.h"
#include "base/path.h"
#include "compare/compare.h"

#include <glib/gstdio.h>

typedef struct {
    char *folder;
    const char *path;
    FileResult *file;
    const char *outputs[2];
    Preprocessed *texts[2];
    unsigned asked; /* how often a preprocessor's output was */
} Scene;

static void scene_set_up(Scene *scene, G_GNUC_UNUSED const void *data)
{
    scene->folder = g_dir_make_tmp(NULL, NULL);
    scene->path = path_join(path_real(scene->folder), "a.h");
    scene->file = file_result_new("a.h");
    file_add_side(scene->file, "host", ROLE_HOST);
    file_add_side(scene->file, "gpu", ROLE_DEVICE);
    FOR_EACH (SideResult, side, scene->file->sides) {
        side->model = model_new();
        side->file = scene->path;
        strings_add(side->sources, scene->path, NULL);
    }
}

static void scene_tear_down(Scene *scene, G_GNUC_UNUSED const void *data)
{
    file_result_free(scene->file);
    for (size_t i = 0; i < G_N_ELEMENTS(scene->texts); i++)
        preprocessed_free(scene->texts[i]);
    (void)g_remove(scene->path);
    (void)g_remove(scene->folder);
    g_free(scene->folder);
}

static void write_header(const Scene *scene, const char *text)
{
    g_assert_true(g_file_set_contents(scene->path, text, -1, NULL));
}

/* `definitions` are the compiler's and the flags', and `text` is what is left of the header, line for line. */
static void set_output(Scene *scene, Role role, const char *definitions, const char *text)
{
    scene->outputs[role] = intern_format("# 1 \"<built-in>\"\n%s# 1 \"%s\" 1\n%s", definitions, scene->path, text);
}

static Type *define_record(const Scene *scene, Role role, Location location)
{
    Model *model = file_side(scene->file, role)->model;
    Type *record = model_add_type(model, TYPE_STRUCT);
    record->name = intern("S");
    record->location = location;
    Entity *entity = model_add_entity(model, ENTITY_RECORD, record->name);
    entity->type = record;
    entity->location = location;
    return record;
}

/* An array of `count` ints, or one int for 0. */
static void add_member(const Scene *scene, Role role, Type *record, const char *name, uint64_t count, unsigned line)
{
    Model *model = file_side(scene->file, role)->model;
    Type *type = model_add_type(model, TYPE_SCALAR);
    *type = (Type){TYPE_SCALAR, ENCODING_SIGNED, intern("int"), .size = 4, .align = 4};
    if (count) {
        Type *element = type;
        type = model_add_type(model, TYPE_ARRAY);
        *type = (Type){TYPE_ARRAY, .size = 4 * count, .count = count, .target = element};
    }
    type_add_member(
        record,
        (Member){.name = intern(name), .type = type, .location = {.file = record->location.file, .line = line}});
    type_pack_in_order(record);
}

static const Preprocessed *preprocess(unsigned side, void *data)
{
    Scene *scene = data;
    scene->asked++;
    if (!scene->texts[side] && scene->outputs[side])
        scene->texts[side] = preprocessed_parse(scene->outputs[side], file_side(scene->file, side)->sources);
    return scene->texts[side];
}

static const Cause *first_cause(Scene *scene)
{
    compare_file(scene->file, &(Selection){0});
    explain_file(scene->file, preprocess, scene);
    g_assert_cmpuint(scene->file->findings->len, >, 0);
    const Finding *finding = scene->file->findings->pdata[0];
    g_assert_nonnull(finding->cause);
    return finding->cause;
}

static void lay_out_with_a_branch(Scene *scene)
{
    write_header(scene, "struct S {\n#ifdef ON_GPU\n    int lane;\n#endif\n    int last;\n};\n");
    for (Role role = ROLE_HOST; role <= ROLE_DEVICE; role++) {
        Type *record = define_record(scene, role, (Location){.file = scene->path, .line = 1});
        if (role == ROLE_DEVICE)
            add_member(scene, role, record, "lane", 0, 3);
        add_member(scene, role, record, "last", 0, 5);
    }
}

static void a_member_of_one_side_leads_to_its_branch(Scene *scene, G_GNUC_UNUSED const void *data)
{
    lay_out_with_a_branch(scene);
    set_output(scene, ROLE_HOST, "", "struct S {\n\n\n\n    int last;\n};\n");
    set_output(scene, ROLE_DEVICE, "#define ON_GPU 1\n", "struct S {\n\n    int lane;\n\n    int last;\n};\n");
    const Cause *cause = first_cause(scene);
    g_assert_cmpint(cause->kind, ==, CAUSE_BRANCH);
    g_assert_cmpuint(cause->location.line, ==, 2);
    g_assert_nonnull(strstr(cause->message, "ON_GPU"));
    /* The offset and the size are two findings with one cause. */
    FOR_EACH (const Finding, finding, scene->file->findings)
        g_assert_cmpstr(finding->cause->key, ==, cause->key);
}

static void a_bound_leads_to_the_flag_that_sets_it(Scene *scene, G_GNUC_UNUSED const void *data)
{
    write_header(scene, "struct S {\n    int taps[TAPS];\n};\n");
    for (Role role = ROLE_HOST; role <= ROLE_DEVICE; role++) {
        unsigned count = role == ROLE_HOST ? 4 : 8;
        add_member(scene, role, define_record(scene, role, (Location){.file = scene->path, .line = 1}), "taps", count,
                   2);
        strings_add(file_side(scene->file, role)->flags, intern_format("-DTAPS=%u", count), NULL);
        set_output(scene, role, intern_format("#define TAPS %u\n", count),
                   intern_format("struct S {\n    int taps[%u];\n};\n", count));
    }
    const Cause *cause = first_cause(scene);
    g_assert_cmpint(cause->kind, ==, CAUSE_FLAG);
    g_assert_nonnull(strstr(cause->message, "-DTAPS=8"));
}

static void without_a_preprocessor_no_branch_is_blamed(Scene *scene, G_GNUC_UNUSED const void *data)
{
    lay_out_with_a_branch(scene);
    const Cause *cause = first_cause(scene);
    g_assert_cmpint(cause->kind, ==, CAUSE_UNKNOWN);
    g_assert_null(cause->edits);
}

static void a_note_runs_no_preprocessor(Scene *scene, G_GNUC_UNUSED const void *data)
{
    lay_out_with_a_branch(scene);
    compare_file(scene->file, &(Selection){0});
    FOR_EACH (Finding, finding, scene->file->findings)
        finding->severity = SEVERITY_NOTE;
    explain_file(scene->file, preprocess, scene);
    g_assert_cmpuint(scene->asked, ==, 0);
}

static void a_copy_needs_no_sides_for_its_cause(Scene *scene, G_GNUC_UNUSED const void *data)
{
    g_autoptr(FileResult) file = file_result_new("main.cpp");
    Finding *plain = file_add_finding(file, RULE_COPY, NULL, ""),
            *typed_twice = file_add_finding(file, RULE_COPY, NULL, "");
    plain->other_location = (Location){.file = scene->path, .line = 7};
    typed_twice->host_type =
        define_record(scene, ROLE_HOST, (Location){.file = path_join(scene->folder, "main.cpp"), .line = 1});
    typed_twice->device_type = define_record(scene, ROLE_DEVICE, (Location){.file = scene->path, .line = 3});
    explain_file(file, preprocess, scene);
    g_assert_cmpint(plain->cause->kind, ==, CAUSE_COPY);
    g_assert_cmpuint(plain->cause->location.line, ==, 7);
    g_assert_cmpint(typed_twice->cause->kind, ==, CAUSE_DEFINITION);
    g_assert_cmpuint(typed_twice->cause->location.line, ==, 3);
}

static void add_test(const char *name, void (*test)(Scene *, const void *))
{
    g_test_add(name, Scene, NULL, scene_set_up, test, scene_tear_down);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/explain/branch", a_member_of_one_side_leads_to_its_branch);
    add_test("/explain/flag", a_bound_leads_to_the_flag_that_sets_it);
    add_test("/explain/no-preprocessor", without_a_preprocessor_no_branch_is_blamed);
    add_test("/explain/note", a_note_runs_no_preprocessor);
    add_test("/explain/copy", a_copy_needs_no_sides_for_its_cause);
    return g_test_run();
}
