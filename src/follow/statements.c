/* Branches and jumps. A branch that constants rule out is not taken. */
#include "follow/branches.h"

struct Switch {
    const Value *value;
    State before;
    GArray *numbers; /* int64_t: of all its cases */
};

/* Stands for a condition that nothing else tests. */
Guard unrelated_condition(Walker *walker, const Node *node)
{
    return (Guard){.subject = new_place(walker, PLACE_TERM, node)};
}

static bool is_constant(const Node *node)
{
    if (node->kind != NODE_OPERATOR)
        return node->kind == NODE_NUMBER;
    FOR_EACH (const Node, operand, node->children)
        if (!is_constant(operand))
            return false;
    return true;
}

bool takes_every_branch(const Walker *walker)
{
    return walker->revisiting && !walker->frame->caller;
}

Truth truth_of(const Walker *walker, const Node *node, const Value *value)
{
    if (!value || (takes_every_branch(walker) && !is_constant(node)))
        return TRUTH_OPEN;
    bool may_be_true = false, may_be_false = false;
    FOR_EACH_ALTERNATIVE (one, value) {
        may_be_true |= !value_is_null(one);
        may_be_false |= value_is_null(one) || (one->kind != VALUE_NUMBER && one->kind != VALUE_TEXT);
    }
    if (may_be_true && may_be_false)
        return TRUTH_OPEN;
    return may_be_true ? TRUTH_TRUE : TRUTH_FALSE;
}

void forget_number(Walker *walker, const Node *variable)
{
    Place *place = variable_place(walker, variable);
    if (value_has(memory_stored(walker, place), VALUE_NUMBER))
        memory_store(walker, place, unknown_value(walker, variable));
}

static void forget_tested(Walker *walker, const Node *node)
{
    if (node->kind == NODE_LOCAL || node->kind == NODE_GLOBAL)
        forget_number(walker, node);
    FOR_EACH (const Node, operand, node->kind == NODE_OPERATOR ? node->children : NULL)
        forget_tested(walker, operand);
}

/* A branch that is taken though its variables rule it out must not go on with their values. */
static const Value *walk_condition(Walker *walker, const Node *node)
{
    if (takes_every_branch(walker))
        forget_tested(walker, node);
    return walk(walker, node);
}

Condition test_condition(Walker *walker, const Node *node)
{
    const Value *value = walk_condition(walker, node);
    Truth truth = truth_of(walker, node, value);
    if (truth != TRUTH_OPEN)
        return (Condition){.truth = truth};
    if (value && value->next && !takes_every_branch(walker))
        value = one_value(walker, new_flag(walker, value));
    if (!value || !value_is_one(value, VALUE_UNKNOWN) || !value->place)
        return (Condition){truth, unrelated_condition(walker, node)};
    Guard holds = guard_simplest_form((Guard){.subject = value->place});
    Guard fails = {holds.subject, holds.number, .equal = !holds.equal};
    if (holds.subject->choices && !takes_every_branch(walker)) {
        if (guard_implies(walker->state.path, &holds))
            truth = TRUTH_TRUE;
        else if (guard_implies(walker->state.path, &fails))
            truth = TRUTH_FALSE;
    }
    return (Condition){truth, holds};
}

State state_if(Walker *walker, State state, Guard condition)
{
    state.path = guard_add(walker->arena, state.path, condition);
    return state;
}

/* Where some paths have left, what follows is no longer reached whatever was chosen before. */
void note_exits(Walker *walker, const Node *node, unsigned exits_before)
{
    if (walker->exits != exits_before)
        walker->state.path = guard_add_check(walker->arena, walker->state.path, unrelated_condition(walker, node));
}

/* A break leaves nothing that is outside its loop or switch. */
void forget_breaks(Walker *walker, unsigned breaks_before)
{
    walker->exits -= walker->breaks - breaks_before;
    walker->breaks = breaks_before;
}

static const Value *walk_choice(Walker *walker, const Node *node)
{
    Condition condition = test_condition(walker, node_child(node, 0));
    if (node_count(node) < 3)
        return unknown_value(walker, node);
    if (condition.truth != TRUTH_OPEN)
        return walk(walker, node_child(node, condition.truth == TRUTH_TRUE ? 1 : 2));
    State before = walker->state, after[2];
    const Value *value = NULL;
    unsigned exits = walker->exits;
    Guard holds[] = {condition.holds, condition.holds};
    holds[1].equal = !holds[0].equal;
    for (unsigned i = 0; i < 2; i++) {
        walker->state = state_if(walker, before, holds[i]);
        const Node *branch = node_child(node, i + 1);
        const Value *result = walk(walker, branch);
        after[i] = walker->state;
        if (after[i].reached)
            value = value_union(walker->arena, value_guarded(walker->arena, result, after[i].path, before.path), value);
    }
    walker->state = states_merge(walker, after[0], after[1]);
    if (after[0].reached && after[1].reached) {
        note_exits(walker, node, exits);
    } else if (walker->exits == exits) {
        Guard assumed = holds[after[1].reached];
        assumed.assumed = true;
        walker->state.path = guard_add_check(walker->arena, before.path, assumed);
    } else if (walker->state.path && walker->state.path->next == before.path) {
        walker->state.path = guard_add_check(walker->arena, before.path, *walker->state.path);
    }
    return value;
}

static void jump(Walker *walker, State *target)
{
    if (target)
        *target = states_merge(walker, *target, walker->state);
    walker->state.reached = false;
    walker->exits++;
}

static void collect_cases(const Node *node, GArray *numbers)
{
    if (node->kind == NODE_CASE && node_count(node) && node_child(node, 0)->kind == NODE_NUMBER)
        g_array_append_val(numbers, node_child(node, 0)->number);
    if (node->kind != NODE_BLOCK)
        return;
    FOR_EACH (const Node, child, node->children)
        collect_cases(child, numbers);
}

static bool has_default(const Node *node)
{
    if (node->kind != NODE_BLOCK)
        return node->kind == NODE_CASE && !node_count(node);
    FOR_EACH (const Node, child, node->children)
        if (has_default(child))
            return true;
    return false;
}

static bool has_case(const struct Switch *within, int64_t number)
{
    FOR_EACH_VALUE (const int64_t, known, within->numbers)
        if (*known == number)
            return true;
    return false;
}

/* The state in which the switch comes to the case of this value, or with NULL to its default. */
static State state_at_case(Walker *walker, const Node *node, const Node *value)
{
    const struct Switch *within = walker->within;
    bool is_known = !value || value->kind == NODE_NUMBER;
    if (is_known && value_is_one(within->value, VALUE_NUMBER) && !takes_every_branch(walker)) {
        int64_t number = within->value->number;
        return (value ? value->number == number : !has_case(within, number)) ? within->before : (State){0};
    }
    if (!is_known || !value_is_one(within->value, VALUE_UNKNOWN) || !within->value->place)
        return state_if(walker, within->before, unrelated_condition(walker, node));
    if (value)
        return state_if(walker, within->before, (Guard){within->value->place, value->number, .equal = true});
    State state = within->before;
    FOR_EACH_VALUE (const int64_t, number, within->numbers)
        state = state_if(walker, state, (Guard){within->value->place, .number = *number});
    return state;
}

static void walk_case(Walker *walker, const Node *node)
{
    State entered = state_at_case(walker, node, node_child(node, 0));
    bool falls_through = walker->state.reached && entered.reached;
    walker->state = states_merge(walker, walker->state, entered);
    if (falls_through)
        walker->state = state_if(walker, walker->state, unrelated_condition(walker, node));
}

static void walk_switch(Walker *walker, const Node *node)
{
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(int64_t));
    const Node *body = node_child(node, 1);
    collect_cases(body, numbers);
    const Value *value = walk_condition(walker, node_child(node, 0));
    if (value && value->next)
        value = one_value(walker, new_flag(walker, value));
    const struct Switch within = {value, walker->state, numbers}, *outer = walker->within;
    State *outer_break = walker->at_break, after = {0};
    unsigned exits = walker->exits, breaks = walker->breaks;
    walker->within = &within;
    walker->at_break = &after;
    walker->state.reached = false;
    walk(walker, body);
    walker->state = states_merge(walker, walker->state, after);
    if (!has_default(body))
        walker->state = states_merge(walker, walker->state, state_at_case(walker, node, NULL));
    walker->within = outer;
    walker->at_break = outer_break;
    forget_breaks(walker, breaks);
    note_exits(walker, node, exits);
}

static State *state_at_label(Walker *walker, const char *name)
{
    if (!walker->labels)
        walker->labels = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    if (!g_hash_table_contains(walker->labels, name))
        g_hash_table_insert(walker->labels, (void *)name, g_new0(State, 1));
    return g_hash_table_lookup(walker->labels, name);
}

static bool may_be_jumped_to(const Node *node)
{
    return node->kind == NODE_BLOCK || node->kind == NODE_CASE || node->kind == NODE_LABEL;
}

/* A launch comment holds to the end of its block. A label and its statement are no block to the user. */
static const Value *walk_block(Walker *walker, const Node *block)
{
    const Node *first = node_child(block, 0);
    Comment outer = walker->comment;
    const Value *value = NULL;
    FOR_EACH (const Node, statement, block->children)
        if ((walker->state.reached || may_be_jumped_to(statement)) && !walker_is_exhausted(walker))
            value = walk(walker, statement);
    FOR_EACH (const Node, statement, block->children)
        if (statement->kind == NODE_COMMENT && node_count(statement) && walker->state.cells)
            record_commented_array(walker, statement);
    if (walker->comment.node != outer.node && first->kind != NODE_CASE && first->kind != NODE_LABEL)
        walker->comment = outer;
    return value;
}

static void walk_comment(Walker *walker, const Node *comment)
{
    if (node_count(comment))
        g_hash_table_insert(walker->commented, variable_place(walker, node_child(comment, 0)), (void *)comment);
    else
        walker->comment = (Comment){.node = comment};
}

static void walk_declaration(Walker *walker, const Node *node)
{
    const Value *variable = walk_address(walker, node_child(node, 0));
    if (node_count(node) > 1)
        walk_into(walker, variable, node_child(node, 1));
    else if (variable->place->has_contents || memory_stored(walker, variable->place))
        store(walker, variable, NULL);
}

static void walk_return(Walker *walker, const Node *node)
{
    Frame *frame = walker->frame;
    const Value *value = node_count(node) ? walk(walker, node_child(node, 0)) : NULL;
    if (walker->state.reached)
        frame->returned =
            value_union(walker->arena, value_guarded(walker->arena, value, walker->state.path, NULL), frame->returned);
    jump(walker, &frame->at_return);
}

const Value *walk_statement(Walker *walker, const Node *node)
{
    switch (node->kind) {
    case NODE_BLOCK:
        return walk_block(walker, node);
    case NODE_CHOICE:
        return walk_choice(walker, node);
    case NODE_DECLARE:
        walk_declaration(walker, node);
        break;
    case NODE_LOOP:
    case NODE_EACH:
        walk_loop(walker, node);
        break;
    case NODE_SWITCH:
        walk_switch(walker, node);
        break;
    case NODE_CASE:
        if (walker->within)
            walk_case(walker, node);
        break;
    case NODE_LABEL:
        walker->state = states_merge(walker, walker->state, *state_at_label(walker, node->text));
        break;
    case NODE_GOTO:
        jump(walker, state_at_label(walker, node->text));
        break;
    case NODE_BREAK:
        walker->breaks++;
        jump(walker, walker->at_break);
        break;
    case NODE_CONTINUE:
        jump(walker, walker->at_continue);
        break;
    case NODE_RETURN:
        walk_return(walker, node);
        break;
    case NODE_CLASS:
        walk_class(walker, node);
        break;
    case NODE_COMMENT:
        walk_comment(walker, node);
        break;
    default:
        walker->state.reached = false;
    }
    return NULL;
}
