/* The parts of the planner that need no compiler: prefixes, programs, and the choice of views. */
#include "base/hash.h"
#include "base/path.h"
#include "base/scratch.h"
#include "plan/cover.h"
#include "plan/prefix.h"

static const char *root;
static Graph *graph;

static const char *write_file(const char *name, const char *text)
{
    const char *path = path_join(root, name);
    g_assert_cmpint(g_mkdir_with_parents(path_folder(path), 0700), ==, 0);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
    return path;
}

static Compilation *source(const char *name, const char *text)
{
    static GPtrArray *all;
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    strings_add(flags, intern_format("-I%s/include", root), intern("-DCHOSEN"), NULL);
    Compilation *made = compilation_new(write_file(name, text));
    made->search = graph_search(graph, flags, false);
    if (!all)
        all = g_ptr_array_new();
    g_ptr_array_add(all, made);
    return made;
}

static GHashTable *set_of(const char *first, const char *second)
{
    GHashTable *set = g_hash_table_new(NULL, NULL);
    g_hash_table_add(set, (void *)first);
    g_hash_table_add(set, (void *)(second ? second : first));
    return set;
}

static const char *shared(void)
{
    return path_join(root, "include/shared.h");
}

static void a_prefix_ends_with_the_last_include_that_leads_to_a_header(void)
{
    g_autoptr(GHashTable) headers = set_of(shared(), NULL);
    const char *beside = write_file("beside.h", "");
    const Compilation *host =
        source("a.cpp",
               "#define A\n#include \"beside.h\"\n#if B\n#include <outer.h>\n#endif\n#include \"beside.h\"\nint x;\n");
    g_assert_cmpstr(
        prefix_write(host, headers), ==,
        intern_format(
            "#line 1 \"%s\"\n#define A\n#include \"%s\"\n#if B\n#include <outer.h>\n#endif\n#line 1 __BASE_FILE__\n",
            host->file, beside));
    g_assert_null(prefix_write(source("b.cpp", "#include CHOSEN\n"), headers));
    g_assert_null(
        prefix_write(source("c.cpp", "#if __has_include(\"beside.h\")\n#endif\n#include <shared.h>\n"), headers));
}

static void only_the_same_text_before_a_header_is_the_same_lead_in(void)
{
    uint64_t plain = prefix_lead_in(source("d.cpp", "#include <shared.h>\nint d;\n"), shared());
    g_assert_cmpuint(prefix_lead_in(source("e.cpp", "// e\n#include <outer.h>\n#define E\n"), shared()), ==, plain);
    g_assert_cmpuint(prefix_lead_in(source("f.cpp", "#define F\n#include <shared.h>\n"), shared()), !=, plain);
    g_assert_cmpuint(prefix_lead_in(source("g.cpp", "#if G\n#include <shared.h>\n#endif\n"), shared()), !=, plain);
    g_assert_cmpuint(prefix_lead_in(source("h.cpp", "#include <shared.h>\n#define H\n#include <shared.h>\n"), shared()),
                     !=, plain);
}

static void a_source_belongs_with_its_nearest_partners(void)
{
    const char *text = "#include <shared.h>\n";
    static Project project;
    static Programs *programs;
    project = (Project){.devices = g_ptr_array_new(), .hosts = g_ptr_array_new()};
    g_ptr_array_add(project.devices, source("one/run.cu", text));
    g_ptr_array_add(project.devices, source("two/run.cu", text));
    g_ptr_array_add(project.hosts, source("one/main.cpp", text));
    g_ptr_array_add(project.hosts, source("two/main.cpp", text));
    g_ptr_array_add(project.hosts, source("tools/dump.cpp", text));
    g_ptr_array_add(project.hosts, source("one/other.cpp", ""));
    programs = programs_new(&project);
    g_autoptr(GHashTable) headers = set_of(shared(), NULL);
    g_autoptr(GArray) sharers = programs_sharers(programs, project.devices->pdata[0], headers);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH_VALUE (const Sharer, sharer, sharers)
        strings_add(names, tree_relative(root, sharer->source->file), NULL);
    g_assert_cmpstr(strings_join(names, " "), ==, "one/main.cpp tools/dump.cpp");
}

/* A source that sees the headers a.h and b.h in these ways; 0 if it does not read one. */
static void offer(Cover *cover, const char *name, unsigned a, unsigned b)
{
    static GPtrArray *all;
    Includer *includer = g_new(Includer, 1);
    *includer =
        (Includer){source(name, ""), .prefix = "", .attempts = g_ptr_array_new(), .keys = g_hash_table_new(NULL, NULL)};
    if (!all)
        all = g_ptr_array_new();
    g_ptr_array_add(all, includer);
    g_hash_table_insert(includer->keys, (void *)intern("a.h"), hash_key(a ? hash_join(1, a) : 0));
    g_hash_table_insert(includer->keys, (void *)intern("b.h"), hash_key(b ? hash_join(2, b) : 0));
    Candidate candidate = {includer, .headers = set_of(intern("a.h"), intern("b.h"))};
    g_array_append_val(cover->candidates, candidate);
}

/* A source whose name starts with "bad" compiles in no way, and one with "part" only as an excerpt. */
static const char *settle(Cover *cover)
{
    for (bool settled = false; !settled;) {
        g_autoptr(GPtrArray) untried = g_ptr_array_new();
        cover_choose(cover, untried);
        settled = !untried->len;
        FOR_EACH (TextTry, attempt, untried) {
            const char *name = path_name(attempt->includer->source->file);
            attempt->tried = true;
            if (g_str_has_prefix(name, "bad") || (g_str_has_prefix(name, "part") && attempt->kind != TEXT_EXCERPT))
                attempt->errors = "error";
        }
    }
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    FOR_EACH (const Candidate, chosen, cover->chosen)
        strings_add(words, path_name(chosen->includer->source->file), NULL);
    FOR_EACH_VALUE (const Warning, warning, cover->warnings)
        strings_add(words, intern_format("(%s)", path_name(warning->file)), NULL);
    cover_free(cover);
    return strings_join(words, " ");
}

static void each_way_of_seeing_a_header_is_chosen_once(void)
{
    Cover *cover = cover_new(NULL);
    offer(cover, "only-a", 1, 0);
    offer(cover, "both", 1, 1);
    offer(cover, "same", 1, 1);
    offer(cover, "part-other-b", 1, 2);
    g_assert_cmpstr(settle(cover), ==, "both part-other-b");
}

static void a_source_that_does_not_compile_is_replaced_or_reported(void)
{
    Cover *cover = cover_new(NULL);
    offer(cover, "bad-but-alike", 1, 0);
    offer(cover, "good", 1, 0);
    offer(cover, "bad-other-a", 2, 0);
    offer(cover, "bad-sole-b", 0, 1);
    g_assert_cmpstr(settle(cover), ==, "good bad-sole-b (bad-other-a)");
}

static void what_is_past_the_limit_is_reported(void)
{
    Cover *cover = cover_new(NULL);
    for (unsigned i = 1; i <= 17; i++)
        offer(cover, intern_format("%u", i), i, 0);
    g_assert_true(g_str_has_suffix(settle(cover), " 15 16 (17)"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    process_start(1, 60, NULL);
    root = path_real(scratch_folder(NULL));
    write_file("include/shared.h", "struct Shared {};\n");
    write_file("include/outer.h", "#pragma once\n#include \"shared.h\"\nstruct Outer {};\n");
    g_autoptr(GPtrArray) excluded = g_ptr_array_new();
    graph = graph_new(tree_read(root, excluded));
    g_test_add_func("/planner/a prefix ends with the last include that leads to a header",
                    a_prefix_ends_with_the_last_include_that_leads_to_a_header);
    g_test_add_func("/planner/only the same text before a header is the same lead-in",
                    only_the_same_text_before_a_header_is_the_same_lead_in);
    g_test_add_func("/planner/a source belongs with its nearest partners", a_source_belongs_with_its_nearest_partners);
    g_test_add_func("/planner/each way of seeing a header is chosen once", each_way_of_seeing_a_header_is_chosen_once);
    g_test_add_func("/planner/a source that does not compile is replaced or reported",
                    a_source_that_does_not_compile_is_replaced_or_reported);
    g_test_add_func("/planner/what is past the limit is reported", what_is_past_the_limit_is_reported);
    int status = g_test_run();
    scratch_remove();
    return status;
}
