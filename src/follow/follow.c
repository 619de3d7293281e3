#include "follow/walker.h"

/* Each round carries a handle through one more member or global. */
enum { FEWEST_ROUNDS = 3, MOST_ROUNDS = 6 };
/* Of the walk that begins at one function, which then takes a few seconds. One that leads to no runtime is only read
 * for what it stores, and gets less. */
enum { MOST_STEPS = 5000000, MOST_MEGABYTES = 256, ASIDE_MOST_STEPS = 20000, ASIDE_MOST_MEGABYTES = 2 };
/* A walk hurries once it has spent a quarter of that. */
enum { HURRYING_DIVISOR = 4 };
/* What lasts for a whole program. */
enum { MOST_LASTING_MEGABYTES = 768 };

static void handle_free(void *data)
{
    Handle *handle = data;
    FOR_EACH_VALUE (Definition, definition, handle->definitions) {
        g_clear_pointer(&definition->open_types, g_ptr_array_unref);
        g_clear_pointer(&definition->open_elements, g_ptr_array_unref);
    }
    g_array_unref(handle->definitions);
    g_free(handle);
}

static void fact_free(void *data)
{
    g_free((void *)((Fact *)data)->data);
    g_free(data);
}

static Followed followed_new(const GPtrArray *sources)
{
    Followed followed = {.calls = g_ptr_array_new_with_free_func((GDestroyNotify)call_free),
                         .facts = g_ptr_array_new_with_free_func(fact_free),
                         .handles = g_ptr_array_new_with_free_func(handle_free),
                         .programs = g_ptr_array_new_with_free_func(g_free),
                         .wrappers = g_ptr_array_new(),
                         .lacking = g_ptr_array_new(),
                         .kept = g_ptr_array_new(),
                         .flows = g_ptr_array_new()};
    FOR_EACH (const HostSource, source, sources)
        g_ptr_array_add(followed.flows, (void *)source->flow);
    return followed;
}

void followed_clear(Followed *followed)
{
    g_ptr_array_unref(followed->calls);
    g_ptr_array_unref(followed->facts);
    g_ptr_array_unref(followed->handles);
    g_ptr_array_unref(followed->programs);
    g_ptr_array_unref(followed->wrappers);
    g_ptr_array_unref(followed->lacking);
    g_ptr_array_unref(followed->kept);
    g_ptr_array_unref(followed->flows);
}

/* Whether the walk at hand has used up that part of its time or of its memory. */
static bool has_spent(const Walker *walker, unsigned divisor)
{
    return arena_megabytes(walker->arena) > (walker->is_aside ? ASIDE_MOST_MEGABYTES : MOST_MEGABYTES) / divisor ||
           walker->steps - walker->first_step > (walker->is_aside ? ASIDE_MOST_STEPS : MOST_STEPS) / divisor;
}

bool walker_is_exhausted(const Walker *walker)
{
    return has_spent(walker, 1) || arena_megabytes(walker->lasting) > MOST_LASTING_MEGABYTES;
}

bool walker_should_hurry(const Walker *walker)
{
    return !walker->is_aside && has_spent(walker, HURRYING_DIVISOR);
}

unsigned walker_nearness(const Walker *walker, const HostSource *a, const HostSource *b)
{
    if (a == b)
        return UINT_MAX;
    return walker->options.nearness ? walker->options.nearness(a, b) : 0;
}

static GHashTable *table_of_arrays(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
}

static void enter_source(Walker *walker, const HostSource *source)
{
    Frame frame = {.source = source, .place = place_get(walker->lasting, walker->globals, PLACE_SCOPE, source, 0)};
    walker->frame = arena_copy(walker->lasting, &frame, sizeof frame);
    walker->state = (State){.reached = true};
    g_hash_table_remove_all(walker->recalled);
    FOR_EACH (Place, flag, walker->flags)
        flag->choices = NULL;
    g_ptr_array_set_size(walker->flags, 0);
    arena_empty(walker->arena);
    walker->walks++;
    walker->first_step = walker->steps;
    walker->is_aside = false;
}

/* The number in a variable that is not constant is only its first. */
static void walk_globals(Walker *walker, const HostSource *source)
{
    enter_source(walker, source);
    FOR_EACH (const Node, node, source->flow->top->children) {
        bool is_set = node->kind == NODE_DECLARE && node_count(node) > 1;
        walker->keeps_numbers = is_set && ((node->traits & TRAIT_READ_ONLY) || node_last(node)->kind == NODE_LIST);
        if (is_set || (node->kind == NODE_COMMENT && node_count(node)))
            walk(walker, node);
        walker->state.reached = true;
    }
    walker->keeps_numbers = false;
}

/* The call of a function is a crossing if that is a wrapper. */
static bool site_counts(const Walker *walker, const Function *function, const Node *site)
{
    if (site->kind == NODE_COMMENT || is_runtime_call(walker, site))
        return true;
    return function_find(walker, site->key, function->source)->is_wrapper;
}

static bool has_unvisited_site(const Walker *walker, const Function *function)
{
    FOR_EACH (const Node, site, function->sites) {
        const void *identity = site->kind == NODE_COMMENT ? (const void *)comment_identity(site) : site;
        if (site_counts(walker, function, site) && !g_hash_table_contains(walker->visited, identity))
            return true;
    }
    FOR_EACH (const Node, lookup, function->lookups)
        if (!g_hash_table_contains(walker->visited, lookup))
            return true;
    return false;
}

static void walk_alone(Walker *walker, Function *function)
{
    enter_source(walker, function->source);
    walker->is_aside = !function->matters;
    /* Any function may send a struct to a shader, with a memcpy or through a library. */
    bool may_bear = function->matters || function->stores_for_others || walker->options.is_shader;
    if (function->was_cut_short || !may_bear)
        return;
    walk_function(walker, function);
    function->was_cut_short = function->matters && walker_is_exhausted(walker);
}

/* A caller that is still to be walked may step into the function, and knows more than the function does by itself. */
static void walk_after_callers(Walker *walker, Function *function)
{
    if (function->turn_taken == walker->round)
        return;
    function->turn_taken = walker->round;
    if (function->round != walker->round)
        FOR_EACH (Function, caller, function->callers)
            walk_after_callers(walker, caller);
    if (function->round != walker->round || (function->was_passed_over && function->is_wrapper))
        walk_alone(walker, function);
}

static void walk_round(Walker *walker, const GPtrArray *sources, const GPtrArray *functions)
{
    walker->round++;
    g_ptr_array_set_size(walker->result.calls, 0);
    g_ptr_array_set_size(walker->result.facts, 0);
    g_ptr_array_set_size(walker->result.lacking, 0);
    g_hash_table_remove_all(walker->escaped);
    g_hash_table_unref(walker->earlier_contents);
    walker->earlier_contents = walker->contents;
    walker->contents = table_of_arrays();
    g_hash_table_remove_all(walker->calls);
    g_hash_table_remove_all(walker->visited);
    FOR_EACH (Function, function, functions) {
        function->steps = function->idle_visits = 0;
        function->was_of_use = false;
        function->was_passed_over = false;
    }
    FOR_EACH (const HostSource, source, sources)
        walk_globals(walker, source);
    FOR_EACH (Function, function, functions)
        if (!function->callers->len)
            walk_alone(walker, function);
    /* Those that were too large to step into, that call each other, or that are called only through pointers. A
     * wrapper that a caller had to pass over says so here, as its calls cannot be followed. */
    FOR_EACH (Function, function, functions)
        walk_after_callers(walker, function);
}

static void add_lost_call(Walker *walker, const HostSource *source, const Node *node, Problem problem)
{
    const RuntimeFunction *function = kernel_function(walker, node->text);
    for (Api api = API_KERNELS + 1; api < API_COUNT; api++) {
        const RuntimeFunction *other = runtime_function(api, node->text);
        Fact fact = {api, node, node->location, .source = source, .problem = problem_text(problem)};
        if (other && other->crosses)
            g_ptr_array_add(walker->result.facts, g_memdup2(&fact, sizeof fact));
    }
    if (runtime_has_function(node->text) && !(function && function->crosses))
        return;
    Call *call = call_new(node->location, NULL, source->file);
    call->comment = node->kind == NODE_COMMENT ? node : NULL;
    call->flow = source->flow;
    call_add_recipient(call, call_kind_of(function), source->side)->problem = problem;
    g_ptr_array_add(walker->result.calls, call);
}

/* What a walk that was cut short has found stands, but it may have missed kernels at any of its function's calls. */
static void add_cut_calls(Walker *walker, const Function *function)
{
    Problem problem = {"its function has too many paths to follow", .help = "move the call into a smaller function"};
    FOR_EACH (const Node, site, function->sites)
        if (site->kind == NODE_CALL && site_counts(walker, function, site))
            add_lost_call(walker, function->source, site, problem);
}

/* The names of the functions whose callers have a say in what crosses. A template's caller chooses its types. */
static GHashTable *names_of_wrappers(const GPtrArray *functions)
{
    GHashTable *names = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Function, function, functions)
        if (function->is_wrapper || (function->matters && (function->node->traits & TRAIT_INSTANCE)))
            g_hash_table_add(names, (void *)function->node->text);
    return names;
}

static const char *line_identity(const Node *node)
{
    return intern_format("%s:%u %s", node->location.file, node->location.line, node->text ? node->text : "");
}

static GHashTable *lines_of_sites(const GPtrArray *functions)
{
    GHashTable *lines = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Function, function, functions)
        FOR_EACH (const Node, site, function->sites)
            g_hash_table_add(lines, (void *)line_identity(site));
    return lines;
}

static void add_leftovers(Walker *walker, const HostSource *source, GHashTable *lines_read, GHashTable *wrappers)
{
    enter_source(walker, source);
    const char *error = text_capture(source->errors, "\\A(?:.*/)?(.*?:\\d+:.*)");
    Problem lost = {"its source does not compile", error ? error : source->errors,
                    "give kabicheck the build's flags, with --build or -p"};
    Problem stray = {
        .reason = "neither a struct, an array of 'void *' nor a call that passes arguments stands below the comment"};
    FOR_EACH (const Node, node, source->flow->top->children)
        if (node->kind == NODE_COMMENT && node_count(node))
            record_commented_array(walker, node);
    FOR_EACH (const Node, node, source->flow->top->children) {
        /* Another source may have read a header's call. */
        if (node->kind == NODE_LOST && g_hash_table_contains(lines_read, line_identity(node)))
            continue;
        if (node->kind == NODE_LOST &&
            (!node->text || is_crossing(walker, node) || g_hash_table_contains(wrappers, node->text)))
            add_lost_call(walker, source, node, lost);
        else if (node->kind == NODE_COMMENT && g_hash_table_add(walker->visited, (void *)comment_identity(node)))
            add_lost_call(walker, source, node, stray);
    }
}

/* Strings that grow with each round never settle, so it is enough that a late round has found no more than the last.
 * NULL for an early one, or if a kernel is still unknown. */
static const char *describe_findings(const Walker *walker)
{
    unsigned recipients = 0, contents = 0;
    FOR_EACH (const Call, call, walker->result.calls) {
        FOR_EACH_VALUE (const Recipient, recipient, call->recipients) {
            if (!recipient->handle && !call->is_guess && recipient->kind != CALL_ENQUEUE)
                return NULL;
            recipients += !recipient->problem.reason;
            contents += recipient->contents->len;
        }
    }
    return walker->round < FEWEST_ROUNDS || walker->options.is_shader
               ? NULL
               : intern_format("%u %u %u", recipients, contents, walker->result.facts->len);
}

Followed follow_calls(const GPtrArray *sources, const FollowOptions *options)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Arena) lasting = arena_new();
    g_autoptr(GHashTable) by_key = table_of_lists();
    g_autoptr(GHashTable) overrides = table_of_lists();
    g_autoptr(GHashTable) name_members = table_of_lists();
    g_autoptr(GHashTable) variables = table_of_lists();
    g_autoptr(GHashTable) bounds = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) made = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) commented = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) calls = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) recalled = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) escaped = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    Walker walker = {.arena = arena,
                     .lasting = lasting,
                     .globals = place_get(lasting, NULL, PLACE_SCOPE, NULL, 0),
                     .functions = by_key,
                     .overrides = overrides,
                     .name_members = name_members,
                     .variables = variables,
                     .bounds = bounds,
                     .made = made,
                     .commented = commented,
                     .earlier = stores_new(),
                     .flags = flags,
                     .recalled = recalled,
                     .earlier_contents = table_of_arrays(),
                     .contents = table_of_arrays(),
                     .options = options ? *options : (FollowOptions){0},
                     .result = followed_new(sources),
                     .escaped = escaped,
                     .calls = calls,
                     .visited = visited};
    g_autoptr(GPtrArray) functions = functions_index(&walker, sources);
    const char *found_before = NULL;
    for (bool settled = false; !settled && walker.round < MOST_ROUNDS;) {
        walker.current = stores_new();
        walk_round(&walker, sources, functions);
        settled = stores_equal(&walker.earlier, &walker.current) &&
                  g_hash_table_size(walker.contents) == g_hash_table_size(walker.earlier_contents);
        const char *found = describe_findings(&walker);
        settled |= found && found == found_before;
        found_before = found;
        if (!settled && walker.round > 1 && walker.options.is_outdated)
            settled = walker.options.is_outdated(&walker.result, walker.options.context);
        stores_clear(&walker.earlier);
        walker.earlier = walker.current;
    }
    walker.revisiting = true;
    FOR_EACH (Function, function, functions)
        if (!function->is_wrapper && has_unvisited_site(&walker, function))
            walk_alone(&walker, function);
    FOR_EACH (const Function, function, functions)
        if (function->was_cut_short)
            add_cut_calls(&walker, function);
    g_autoptr(GHashTable) lines_read = lines_of_sites(functions);
    g_autoptr(GHashTable) wrappers = names_of_wrappers(functions);
    bool has_errors = false;
    FOR_EACH (const HostSource, source, sources) {
        add_leftovers(&walker, source, lines_read, wrappers);
        has_errors |= source->errors != NULL;
    }
    calls_complete(&walker, has_errors);
    g_hash_table_unref(walker.earlier_contents);
    g_hash_table_unref(walker.contents);
    stores_clear(&walker.earlier);
    return walker.result;
}
