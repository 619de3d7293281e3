/* Loops. One over constants is unrolled, and any other is walked twice. */
#include "follow/branches.h"

enum { MOST_TURNS = 1024, MOST_IDLE_TURNS = 3, MOST_ATTRIBUTES = 16, MOST_STEPS_IN_LOOP = 200000 };
/* Each level of loops multiplies the work. Past these, with nothing new to show for it, a loop gets one turn. */
enum { MOST_SITES_OF_SETTER = 3, MOST_NESTED_LOOPS = 2, MOST_IDLE_STEPS = 10000 };

typedef struct {
    const Node *node;
    const Value *range; /* the addresses of what a loop over a range goes through */
    const Value *length;
    State after;
} Loop;

static void walk_turn(Walker *walker, Loop *loop)
{
    State *outer_break = walker->at_break, *outer_continue = walker->at_continue, at_continue = {0};
    walker->at_break = &loop->after;
    walker->at_continue = &at_continue;
    walk(walker, node_child(loop->node, loop->range ? 2 : 1));
    walker->at_break = outer_break;
    walker->at_continue = outer_continue;
    walker->state = states_merge(walker, walker->state, at_continue);
    if (!loop->range && walker->state.reached)
        walk(walker, node_child(loop->node, 2));
}

/* `turn` is NULL if it is not known. */
static Truth enter_turn(Walker *walker, const Loop *loop, const Value *turn)
{
    if (!loop->range) {
        const Node *condition = node_child(loop->node, 0);
        walker->counts_turns = turn && condition->kind == NODE_OPERATOR && *condition->text == '<';
        Truth truth = test_condition(walker, condition).truth;
        walker->counts_turns = false;
        return truth;
    }
    const Value *element = element_of(walker, loop->range, turn);
    memory_store(walker, variable_place(walker, node_child(loop->node, 0)),
                 loop->node->traits & TRAIT_BY_REFERENCE ? element : load(walker, element));
    return turn ? truth_of(walker, loop->node, apply_operator(walker, "<", turn, loop->length)) : TRUTH_OPEN;
}

void note_in_turn(Walker *walker, const void *thing, int64_t index)
{
    walker->turn = (walker->turn * 31 + g_direct_hash(thing)) * 31 + (unsigned)index;
}

/* False if the loop may go on. A turn that repeats an earlier one, and meets nothing new, is not worth another. */
static bool unroll(Walker *walker, Loop *loop)
{
    g_autoptr(GHashTable) turns = g_hash_table_new(NULL, NULL);
    unsigned idle = 0, steps = walker->steps;
    g_hash_table_add(turns, GUINT_TO_POINTER(0));
    for (unsigned turn = 0; turn < MOST_TURNS && idle < MOST_IDLE_TURNS; turn++) {
        if (!walker->state.reached)
            return true;
        State before = walker->state;
        Truth truth = enter_turn(walker, loop, number_value(walker, turn));
        if (truth == TRUTH_FALSE)
            return true;
        if (truth == TRUTH_OPEN || walker->steps - steps > MOST_STEPS_IN_LOOP) {
            walker->state = before;
            return false;
        }
        unsigned progress = walker->progress, outer_turn = walker->turn;
        walker->turn = 0;
        walk_turn(walker, loop);
        bool is_new = g_hash_table_add(turns, GUINT_TO_POINTER(walker->turn));
        walker->turn += outer_turn;
        /* A short list may be of a vertex's attributes, whose offsets the loop adds up. */
        is_new |= walker->options.is_shader && loop->range && turn < MOST_ATTRIBUTES;
        idle = is_new || progress != walker->progress ? 0 : idle + 1;
    }
    return false;
}

/* The second turn starts with whatever the first has changed, and so stands for all that follow. */
static void walk_open_turns(Walker *walker, Loop *loop, int turns)
{
    for (int turn = 0; turn < turns && walker->state.reached; turn++) {
        Truth truth = enter_turn(walker, loop, NULL);
        State before = walker->state;
        if (truth == TRUTH_FALSE)
            return;
        walker->state = state_if(walker, before, unrelated_condition(walker, loop->node));
        walk_turn(walker, loop);
        walker->state = states_widen(walker, before, walker->state);
    }
}

static void forget_counters(Walker *walker, const Node *node)
{
    bool assigns = node->kind == NODE_ASSIGN || node->kind == NODE_STEP;
    if (assigns && node_child(node, 0)->kind == NODE_LOCAL)
        forget_number(walker, node_child(node, 0));
    FOR_EACH (const Node, child, node->children)
        forget_counters(walker, child);
}

static bool must_hurry(Walker *walker)
{
    if (!walker->loops || walker->progress != walker->useful_progress) {
        walker->useful_progress = walker->progress;
        walker->useful_step = walker->steps;
    }
    return walker->loops >= MOST_NESTED_LOOPS && walker->steps - walker->useful_step > MOST_IDLE_STEPS;
}

static bool has_crossing(const Walker *walker, const Node *node)
{
    FOR_EACH (const Node, child, node->children)
        if (has_crossing(walker, child))
            return true;
    return node->kind == NODE_CALL && is_crossing(walker, node);
}

static bool holds_loop(const Node *node)
{
    FOR_EACH (const Node, child, node->children)
        if (child->kind == NODE_LOOP || child->kind == NODE_EACH || holds_loop(child))
            return true;
    return false;
}

/* A wrapper's loop over a list of arguments needs each of its turns, and they cost little. */
static bool only_sets_arguments(const Walker *walker, const Node *loop)
{
    const Function *function = walker->frame->function;
    return function && function->sites->len <= MOST_SITES_OF_SETTER && !holds_loop(loop) && has_crossing(walker, loop);
}

void walk_loop(Walker *walker, const Node *node)
{
    Loop loop = {.node = node};
    const Guard *path = walker->state.path;
    unsigned exits = walker->exits, breaks = walker->breaks;
    if (node->kind == NODE_EACH) {
        loop.range = targets_of(walker, walk(walker, node_child(node, 1)));
        loop.length = load(walker, length_of(walker, loop.range));
    }
    bool hurries = must_hurry(walker) && !only_sets_arguments(walker, node);
    walker->loops++;
    if (hurries)
        forget_counters(walker, node);
    if (node->traits & TRAIT_BODY_FIRST)
        walk_turn(walker, &loop);
    if (hurries || !unroll(walker, &loop))
        walk_open_turns(walker, &loop, hurries ? 1 : 2);
    walker->loops--;
    walker->state = states_merge(walker, walker->state, loop.after);
    walker->state.path = path;
    forget_breaks(walker, breaks);
    note_exits(walker, node, exits);
}
