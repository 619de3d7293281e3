/* The flows here are written by hand, as the reader would make them. */
#include "follow/follow.h"

enum { KERNEL, FIRST, SECOND, COUNTER };

typedef struct {
    Flow *flow;
    HostSource source;
    Followed followed;
    unsigned lines;
} Sample;

/* The children end with NULL. */
static Node *make(Sample *sample, Node like, ...)
{
    Node *node = flow_add_copy(sample->flow, &like);
    node->text = intern(like.text);
    node->key = intern(like.key);
    node->location = (Location){.file = sample->source.file, .line = ++sample->lines, .column = 1};
    va_list children;
    va_start(children, like);
    for (Node *child; (child = va_arg(children, Node *));)
        node_add(node, child);
    va_end(children);
    return node;
}

#define NUMBER(value) make(sample, (Node){NODE_NUMBER, .number = (value)}, NULL)
#define TEXT(value) make(sample, (Node){NODE_TEXT, .text = (value)}, NULL)
#define LOCAL(which) make(sample, (Node){NODE_LOCAL, .number = (which)}, NULL)
#define OPERATOR(name, ...) make(sample, (Node){NODE_OPERATOR, .text = (name)}, __VA_ARGS__, NULL)
#define CALL(name, ...) make(sample, (Node){NODE_CALL, .text = (name), .key = (name)}, __VA_ARGS__, NULL)
#define NOTHING make(sample, (Node){.kind = NODE_BLOCK}, NULL)
#define NODE(which, ...) make(sample, (Node){.kind = (which)}, __VA_ARGS__, NULL)

static Node *get_kernel(Sample *sample, Node *name)
{
    return NODE(NODE_DECLARE, LOCAL(KERNEL), CALL("clCreateKernel", NUMBER(0), name, NUMBER(0)));
}

static Node *set_argument(Sample *sample, Node *index)
{
    return CALL("clSetKernelArg", LOCAL(KERNEL), index, NUMBER(4), NUMBER(0));
}

static void add_function(Sample *sample, const char *name, Node *body)
{
    node_add(sample->flow->top,
             make(sample, (Node){NODE_FUNCTION, .text = name, .key = name}, LOCAL(FIRST), LOCAL(SECOND), body, NULL));
}

/* for (counter = 0; counter < turns; counter++) */
static Node *loop(Sample *sample, int counter, int turns, Node *body)
{
    Node *step = make(sample, (Node){NODE_STEP, .number = 1}, LOCAL(counter), NULL);
    return NODE(NODE_BLOCK, NODE(NODE_DECLARE, LOCAL(counter), NUMBER(0)),
                NODE(NODE_LOOP, OPERATOR("<", LOCAL(counter), NUMBER(turns)), body, step));
}

/* "fill:0" for each kernel that gets an argument, with a "?" if it may not, and "gap" for each problem. */
static const char *follow(Sample *sample)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_ptr_array_add(sources, &sample->source);
    sample->followed = follow_calls(sources, NULL);
    FOR_EACH (const Call, call, sample->followed.calls) {
        FOR_EACH_VALUE (const Recipient, recipient, call->recipients) {
            if (recipient->problem.reason)
                strings_add_once(found, "gap");
            else
                strings_add_once(found, intern_format("%s:%d%s", recipient->handle->name,
                                                      (int)g_array_index(recipient->arguments, Argument, 0).index,
                                                      recipient->arrival == ARRIVES_SURELY ? "" : "?"));
        }
    }
    strings_sort(found);
    return strings_join(found, " ");
}

static void a_loop_over_constants_sets_each_index(Sample *sample, G_GNUC_UNUSED const void *data)
{
    add_function(sample, "run",
                 NODE(NODE_BLOCK, get_kernel(sample, TEXT("fill")),
                      loop(sample, COUNTER, 3, set_argument(sample, LOCAL(COUNTER)))));
    g_assert_cmpstr(follow(sample), ==, "fill:0 fill:1 fill:2");
}

static void a_condition_keeps_the_kernels_that_it_chose(Sample *sample, G_GNUC_UNUSED const void *data)
{
    Node *name = NODE(NODE_CHOICE, LOCAL(FIRST), TEXT("a"), NODE(NODE_CHOICE, LOCAL(SECOND), TEXT("b"), TEXT("c")));
    Node *calls = NODE(NODE_CHOICE, OPERATOR("||", LOCAL(FIRST), LOCAL(SECOND)), set_argument(sample, NUMBER(0)),
                       set_argument(sample, NUMBER(1)));
    add_function(sample, "run", NODE(NODE_BLOCK, get_kernel(sample, name), calls));
    g_assert_cmpstr(follow(sample), ==, "a:0 b:0 c:1");
}

static void another_condition_may_keep_them_apart(Sample *sample, G_GNUC_UNUSED const void *data)
{
    Node *name = NODE(NODE_CHOICE, LOCAL(FIRST), TEXT("a"), TEXT("b"));
    add_function(sample, "run",
                 NODE(NODE_BLOCK, get_kernel(sample, name),
                      NODE(NODE_CHOICE, LOCAL(SECOND), set_argument(sample, NUMBER(0)), NOTHING)));
    g_assert_cmpstr(follow(sample), ==, "a:0? b:0?");
}

static void deep_loops_are_followed_in_little_time(Sample *sample, G_GNUC_UNUSED const void *data)
{
    Node *body = set_argument(sample, NUMBER(0));
    for (int depth = 0; depth < 30; depth++)
        body = loop(sample, COUNTER + depth, 8, body);
    add_function(sample, "tune", NODE(NODE_BLOCK, get_kernel(sample, TEXT("tune")), body));
    g_assert_true(g_str_has_prefix(follow(sample), "tune:0"));
}

/* Each level is a wrapper that calls the next twice, with other indices. */
static void a_limit_costs_only_its_own_function(Sample *sample, G_GNUC_UNUSED const void *data)
{
    enum { LEVELS = 40 };
    for (int level = 0; level < LEVELS; level++) {
        const char *next = intern_format("level%d", level + 1);
        add_function(sample, intern_format("level%d", level),
                     NODE(NODE_BLOCK, CALL(next, LOCAL(FIRST), NUMBER(0)), CALL(next, LOCAL(FIRST), NUMBER(1))));
    }
    add_function(sample, intern_format("level%d", LEVELS),
                 CALL("clSetKernelArg", LOCAL(FIRST), LOCAL(SECOND), NUMBER(4), NUMBER(0)));
    add_function(sample, "deep",
                 NODE(NODE_BLOCK, get_kernel(sample, TEXT("deep")), CALL("level0", LOCAL(KERNEL), NUMBER(0))));
    add_function(sample, "run", NODE(NODE_BLOCK, get_kernel(sample, TEXT("fill")), set_argument(sample, NUMBER(0))));
    g_assert_true(g_str_has_suffix(follow(sample), "fill:0 gap"));
}

static void set_up(Sample *sample, G_GNUC_UNUSED const void *data)
{
    sample->flow = flow_new(model_new());
    sample->source = (HostSource){.file = intern("/main.c"), .side = intern("host"), .flow = sample->flow};
}

static void tear_down(Sample *sample, G_GNUC_UNUSED const void *data)
{
    followed_clear(&sample->followed);
    flow_free(sample->flow);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add("/follow/a-loop-over-constants-sets-each-index", Sample, NULL, set_up,
               a_loop_over_constants_sets_each_index, tear_down);
    g_test_add("/follow/a-condition-keeps-the-kernels-that-it-chose", Sample, NULL, set_up,
               a_condition_keeps_the_kernels_that_it_chose, tear_down);
    g_test_add("/follow/another-condition-may-keep-them-apart", Sample, NULL, set_up,
               another_condition_may_keep_them_apart, tear_down);
    g_test_add("/follow/deep-loops-are-followed-in-little-time", Sample, NULL, set_up,
               deep_loops_are_followed_in_little_time, tear_down);
    g_test_add("/follow/a-limit-costs-only-its-own-function", Sample, NULL, set_up, a_limit_costs_only_its_own_function,
               tear_down);
    return g_test_run();
}
