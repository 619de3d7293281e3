/* Copies between host and device. A project often wraps the runtime's call, so a function that leads to one is read
 * again for each of its callers, with their arguments in place of its parameters:
 *
 *     void set(const char *name, const void *value, size_t size) {
 *         cuModuleGetGlobal(&address, NULL, module, name);
 *         cuMemcpyHtoD(address, value, size);
 *     }
 *     set("gain", &gain, sizeof gain);      // the copy is reported here */
#include "reader/scan/copy_calls.h"
#include "reader/scan/scanner.h"

enum { DEEPEST_WRAPPER = 4, MOST_STEPS = 32 };

/* What a variable of the host says about a device variable. */
typedef struct {
    bool known; /* it holds the address of one, or its size */
    bool is_size;
    CopyKind kind;
    const char *name; /* or NULL if it could not be followed */
    CXType type;      /* for COPY_BY_SYMBOL */
    int64_t offset;   /* or COPY_UNKNOWN */
    unsigned depth;   /* of the frame that named it */
} Address;

typedef struct {
    Scanner *scanner;
    GHashTable *wrappers;   /* USR of a function -> whether it leads to a runtime's call */
    GHashTable *everywhere; /* a member's or a global's key -> Address, if all that is stored in it agrees */
    GHashTable *followed;   /* the places of the runtime's calls whose variable some caller named */
    GArray *lost;           /* Copy: those whose variable is not known where they stand */
    bool reporting;         /* the first round only fills `everywhere` */
    unsigned open_sums;     /* how many sums lie around the expression at hand */
} Search;

/* A function, as one chain of callers calls it. */
typedef struct Frame {
    Search *search;
    CXCursor function;
    CXCursor call;              /* a null cursor at the top */
    const struct Frame *caller; /* or NULL */
    unsigned depth;
    GHashTable *stored; /* a variable's key -> Address; shared by the chain */
    Address returned;
} Frame;

typedef struct {
    CXCursor cursor;
    const Frame *frame;
} Expression;

static Expression argument_of(const Frame *frame, CXCursor call, unsigned number)
{
    bool given = number && (int)number <= clang_Cursor_getNumArguments(call);
    return (Expression){given ? clang_Cursor_getArgument(call, number - 1) : clang_getNullCursor(), frame};
}

static CXType canonical_type(CXCursor cursor)
{
    return clang_getCanonicalType(clang_getCursorType(cursor));
}

typedef struct {
    CXCursor variable;
    bool changed;
} ChangeSearch;

static enum CXChildVisitResult find_change(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData data)
{
    ChangeSearch *search = data;
    bool writes = cursor.kind == CXCursor_UnaryOperator || cursor.kind == CXCursor_CompoundAssignOperator ||
                  clang_getCursorBinaryOperatorKind(cursor) == CXBinaryOperator_Assign;
    if (!writes)
        return CXChildVisit_Recurse;
    g_autoptr(GArray) operands = cursor_children(cursor);
    CXCursor first = g_array_index(operands, CXCursor, 0);
    search->changed =
        first.kind == CXCursor_DeclRefExpr && clang_equalCursors(clang_getCursorReferenced(first), search->variable);
    return search->changed ? CXChildVisit_Break : CXChildVisit_Recurse;
}

static bool is_changed_in(CXCursor function, CXCursor variable)
{
    ChangeSearch search = {variable, false};
    clang_visitChildren(function, find_change, &search);
    return search.changed;
}

/* The caller's argument for a parameter, or the first value of a local pointer, size or constant; or a null cursor. */
static Expression origin_of(const Frame *frame, CXCursor variable)
{
    Expression none = {clang_getNullCursor(), frame};
    CXType type = canonical_type(variable);
    if (variable.kind == CXCursor_ParmDecl && frame->caller && !is_changed_in(frame->function, variable)) {
        for (unsigned i = 0; (int)i < clang_Cursor_getNumArguments(frame->function); i++)
            if (clang_equalCursors(clang_Cursor_getArgument(frame->function, i), variable))
                return argument_of(frame->caller, frame->call, i + 1);
    }
    CXType pointee = type_pointee(type);
    bool is_plain = (type.kind == CXType_Pointer && clang_Type_getSizeOf(pointee) <= 1) ||
                    (type.kind >= CXType_UInt && type.kind <= CXType_LongLong);
    if (variable.kind != CXCursor_VarDecl || !is_plain || variable_is_on_device(frame->search->scanner, variable))
        return none;
    bool is_local = clang_Cursor_hasVarDeclGlobalStorage(variable) != 1;
    if (clang_isConstQualifiedType(type) || (is_local && !is_changed_in(frame->function, variable)))
        return (Expression){clang_Cursor_getVarDeclInitializer(variable), frame};
    return none;
}

/* Looks through casts and, if `plain_too` is set, through locals and parameters of any type; else only references. */
static Expression resolve_through(Expression expression, bool plain_too)
{
    for (unsigned step = 0; step < MOST_STEPS; step++) {
        expression.cursor = cursor_without_casts(expression.cursor);
        if (expression.cursor.kind != CXCursor_DeclRefExpr)
            break;
        CXCursor variable = clang_getCursorReferenced(expression.cursor);
        if (!plain_too && canonical_type(variable).kind != CXType_LValueReference)
            break;
        Expression origin = origin_of(expression.frame, variable);
        if (clang_Cursor_isNull(origin.cursor))
            break;
        expression = origin;
    }
    return expression;
}

static Expression resolve(Expression expression)
{
    return resolve_through(expression, true);
}

static bool takes_address(Expression expression)
{
    return clang_getCursorUnaryOperatorKind(expression.cursor) == CXUnaryOperator_AddrOf;
}

/* `x` for `&x`, or for a reference to it. */
static Expression operand_of(Expression address)
{
    return resolve_through((Expression){cursor_last_child(address.cursor), address.frame}, false);
}

static int64_t number_of(Expression expression)
{
    return clang_Cursor_isNull(expression.cursor) ? COPY_UNKNOWN
                                                  : MAX(cursor_constant(resolve(expression).cursor), COPY_UNKNOWN);
}

/* Equal for two expressions that mean one variable or member; NULL for any other expression. */
static const char *key_of(Expression expression)
{
    CXCursor cursor = cursor_without_casts(expression.cursor);
    if (cursor.kind != CXCursor_DeclRefExpr && cursor.kind != CXCursor_MemberRefExpr)
        return NULL;
    const char *own = take_string(clang_getCursorUSR(clang_getCursorReferenced(cursor)));
    CXCursor object = cursor_without_casts(cursor_last_child(cursor));
    if (cursor.kind == CXCursor_DeclRefExpr || !clang_isExpression(object.kind) ||
        object.kind == CXCursor_CXXThisExpr || clang_getCursorReferenced(object).kind == CXCursor_ParmDecl)
        return own;
    const char *outer = key_of((Expression){object, expression.frame});
    return outer ? intern_format("%s.%s", outer, own) : NULL;
}

static void store(const Frame *frame, Expression place, Address address)
{
    const char *key = key_of(place);
    if (!key)
        return;
    g_hash_table_insert(frame->stored, (void *)key, g_memdup2(&address, sizeof address));
    if (frame->search->reporting || (address.known && !address.name && !frame->caller))
        return;
    Address *before = g_hash_table_lookup(frame->search->everywhere, key);
    if (!before)
        g_hash_table_insert(frame->search->everywhere, (void *)key, g_memdup2(&address, sizeof address));
    else if (before->name != address.name || before->offset != address.offset)
        *before = (Address){0};
}

static const char *text_of(Expression expression)
{
    CXCursor cursor = expression.cursor;
    if (cursor.kind == CXCursor_DeclRefExpr && clang_isConstQualifiedType(canonical_type(cursor)))
        cursor = cursor_without_casts(clang_Cursor_getVarDeclInitializer(clang_getCursorReferenced(cursor)));
    return cursor.kind == CXCursor_StringLiteral ? text_capture(cursor_name(cursor), "\\A\"(\\w+)\"\\z") : NULL;
}

/* The variable that a symbol or a name means. To a plain host, a device variable looks like any other. */
static Address variable_named(Expression symbol)
{
    symbol = resolve(symbol);
    if (takes_address(symbol))
        symbol = operand_of(symbol);
    Address address = {.known = true, .kind = COPY_BY_NAME, .name = text_of(symbol), .depth = symbol.frame->depth};
    if (address.name)
        return address;
    address.kind = COPY_NOT_FOLLOWED;
    CXCursor variable = clang_getCursorReferenced(symbol.cursor);
    if (symbol.cursor.kind != CXCursor_DeclRefExpr || clang_Cursor_hasVarDeclGlobalStorage(variable) != 1)
        return address;
    if (variable_is_on_device(symbol.frame->search->scanner, variable) ||
        (canonical_type(variable).kind != CXType_Pointer && clang_Cursor_hasVarDeclExternalStorage(variable) == 1)) {
        address.kind = COPY_BY_SYMBOL;
        address.name = cursor_qualified_name(variable);
        address.type = clang_getCursorType(symbol.cursor);
    }
    return address;
}

static Address read_call(const Frame *caller, CXCursor call);

static Address address_in(Expression expression);

/* address + 16 */
static Address address_in_sum(Expression sum)
{
    g_autoptr(GArray) operands = cursor_children(sum.cursor);
    CXCursor base = g_array_index(operands, CXCursor, 0);
    Address address = address_in((Expression){base, sum.frame});
    int64_t steps = number_of((Expression){g_array_index(operands, CXCursor, 1), sum.frame});
    CXType type = canonical_type(base);
    int64_t step = type.kind == CXType_Pointer ? MAX(clang_Type_getSizeOf(type_pointee(type)), 1) : 1;
    if (address.is_size)
        return (Address){0};
    address.offset =
        steps < 0 || steps > INT32_MAX || address.offset < 0 ? COPY_UNKNOWN : address.offset + steps * step;
    return address;
}

static Address address_in(Expression expression)
{
    expression = resolve(expression);
    Search *search = expression.frame->search;
    /* `long n = n + 1;` compiles. */
    if (clang_getCursorBinaryOperatorKind(expression.cursor) == CXBinaryOperator_Add &&
        search->open_sums < MOST_STEPS) {
        search->open_sums++;
        Address address = address_in_sum(expression);
        search->open_sums--;
        return address;
    }
    if (expression.cursor.kind == CXCursor_CallExpr)
        return read_call(expression.frame, expression.cursor);
    const char *key = key_of(expression);
    const Address *found = g_hash_table_lookup(expression.frame->stored, key);
    if (found)
        return *found;
    found = g_hash_table_lookup(expression.frame->search->everywhere, key);
    Address address = found ? *found : (Address){0};
    address.depth = expression.frame->depth;
    return address;
}

/* Gives the depth of the frame whose expression it is. */
static unsigned describe_value(Copy *copy, Expression pointer)
{
    /* A parameter that has a type of its own says more than what a caller cast to it. */
    CXType own = type_pointee(canonical_type(cursor_without_casts(pointer.cursor)));
    if (clang_Type_getSizeOf(own) <= 1)
        pointer = resolve(pointer);
    pointer.cursor = cursor_without_casts(pointer.cursor);
    Expression object = takes_address(pointer) ? operand_of(pointer) : pointer;
    CXType type = clang_getCursorType(takes_address(pointer) ? cursor_last_child(pointer.cursor) : pointer.cursor);
    CXCursor named = clang_getCursorReferenced(object.cursor);
    bool is_array = clang_getArrayElementType(clang_getCanonicalType(type)).kind != CXType_Invalid;
    bool is_object = takes_address(pointer) || (is_array && named.kind != CXCursor_ParmDecl);
    if (!is_object)
        type = is_array ? clang_getArrayElementType(clang_getCanonicalType(type))
                        : type_pointee(type.kind == CXType_Pointer ? type : clang_getCanonicalType(type));
    if (type.kind == CXType_Invalid || clang_Type_getSizeOf(type) <= 0)
        return pointer.frame->depth;
    /* A copy may start at a member and go on into the next. */
    if (is_object && named.kind == CXCursor_FieldDecl && copy->size > clang_Type_getSizeOf(type))
        return pointer.frame->depth;
    copy->value = scan_layout(pointer.frame->search->scanner, type);
    copy->whole =
        is_object && object.cursor.kind == CXCursor_DeclRefExpr && canonical_type(named).kind != CXType_LValueReference;
    if (object.cursor.kind == CXCursor_DeclRefExpr || object.cursor.kind == CXCursor_MemberRefExpr)
        copy->value_name = cursor_name(object.cursor);
    return object.frame->depth;
}

static enum CXChildVisitResult stop_at_sizeof(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                              G_GNUC_UNUSED CXClientData data)
{
    return cursor.kind == CXCursor_UnaryExpr ? CXChildVisit_Break : CXChildVisit_Recurse;
}

static unsigned describe_size(Copy *copy, Expression size)
{
    Address source = address_in(size);
    size = resolve(size);
    copy->size = source.is_size && source.name && source.name == copy->variable ? COPY_ALL : number_of(size);
    CXCursor operand = cursor_without_casts(cursor_last_child(size.cursor));
    copy->size_has_sizeof =
        size.cursor.kind == CXCursor_UnaryExpr || clang_visitChildren(size.cursor, stop_at_sizeof, NULL);
    copy->size_of_pointer = size.cursor.kind == CXCursor_UnaryExpr && operand.kind == CXCursor_DeclRefExpr &&
                            (canonical_type(operand).kind == CXType_Pointer ||
                             (clang_getCursorReferenced(operand).kind == CXCursor_ParmDecl &&
                              clang_getArrayElementType(canonical_type(operand)).kind != CXType_Invalid));
    return copy->size == COPY_UNKNOWN ? DEEPEST_WRAPPER : size.frame->depth;
}

static const char *place_key(Location location)
{
    return intern_format("%s:%u:%u", location.file, location.line, location.column);
}

/* A copy stands at the outermost call that says something of it. If that is not in the top frame, an inner function
 * gives the same copy by itself. */
static void add_copy(const Frame *frame, CXCursor call, Copy copy, unsigned depth)
{
    Search *search = frame->search;
    if (depth > 0 || !search->reporting)
        return;
    for (; frame->caller; frame = frame->caller) {
        g_hash_table_add(search->followed, (void *)place_key(cursor_location(search->scanner, call)));
        call = frame->call;
    }
    copy.location = cursor_location(search->scanner, call);
    copy.function = cursor_name(frame->function);
    if (copy.kind == COPY_NOT_FOLLOWED)
        g_array_append_val(search->lost, copy);
    else if (copy.kind != COPY_TO_MEMORY || (copy.value && (copy.target || type_is_record(type_element(copy.value)))))
        g_array_append_val(search->scanner->inventory->model->exchange->copies, copy);
}

static void read_copy(const Frame *frame, CXCursor call, const CopyCall *row)
{
    Expression device = argument_of(frame, call, row->device), host = argument_of(frame, call, row->host);
    int64_t direction = number_of(argument_of(frame, call, row->direction));
    Copy copy = {.to_device = row->kind != CALL_FROM_DEVICE};
    if (row->kind == CALL_EITHER_WAY && (direction == DEVICE_TO_HOST || address_in(host).known)) {
        host = argument_of(frame, call, row->device);
        device = argument_of(frame, call, row->host);
        copy.to_device = false;
    }
    Address address = row->symbol ? variable_named(argument_of(frame, call, row->symbol)) : address_in(device);
    copy.kind = address.known ? address.kind : COPY_TO_MEMORY;
    copy.variable = address.name;
    copy.offset = address.offset;
    if (row->offset && (int)row->offset <= clang_Cursor_getNumArguments(call))
        copy.offset = number_of(argument_of(frame, call, row->offset));
    unsigned size_depth = describe_size(&copy, argument_of(frame, call, row->size));
    unsigned depth = describe_value(&copy, host);
    if (address.known)
        depth = MIN(MIN(depth, size_depth), address.depth);
    if (copy.kind == COPY_BY_SYMBOL)
        copy.target = scan_layout(frame->search->scanner, address.type);
    if (copy.kind == COPY_TO_MEMORY) {
        /* Where the runtime finds the direction itself, only a whole variable is surely the host's. */
        bool uploads =
            row->kind == CALL_TO_DEVICE || direction == HOST_TO_DEVICE || (direction != HOST_TO_HOST && copy.whole);
        if (!copy.to_device || !uploads)
            return;
        CXType pointee = type_pointee(canonical_type(cursor_without_casts(device.cursor)));
        if (pointee.kind != CXType_Invalid && clang_Type_getSizeOf(pointee) > 1)
            copy.target = scan_layout(frame->search->scanner, pointee);
    }
    add_copy(frame, call, copy, depth);
}

static void store_through(const Frame *frame, Expression pointer, Address address)
{
    pointer = resolve(pointer);
    if (takes_address(pointer))
        store(frame, operand_of(pointer), address);
}

static void read_runtime_call(const Frame *frame, CXCursor call, const CopyCall *row)
{
    if (row->kind != CALL_GIVES_ADDRESS) {
        read_copy(frame, call, row);
        return;
    }
    Address address = variable_named(argument_of(frame, call, row->symbol));
    store_through(frame, argument_of(frame, call, row->device), address);
    address.is_size = true;
    store_through(frame, argument_of(frame, call, row->size), address);
}

static bool leads_to_copies(Search *search, CXCursor function);

static enum CXChildVisitResult find_copy(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData search)
{
    if (cursor.kind != CXCursor_CallExpr)
        return CXChildVisit_Recurse;
    CXCursor callee = clang_getCursorReferenced(cursor);
    bool found = copy_call_named(cursor_name(callee)) || leads_to_copies(search, clang_getCursorDefinition(callee));
    return found ? CXChildVisit_Break : CXChildVisit_Recurse;
}

static bool leads_to_copies(Search *search, CXCursor function)
{
    if (!cursor_is_function(function) || cursor_location(search->scanner, function).system)
        return false;
    void *key = (void *)take_string(clang_getCursorUSR(function));
    if (!g_hash_table_contains(search->wrappers, key)) {
        g_hash_table_insert(search->wrappers, key, NULL); /* in case it calls itself */
        bool leads = !cursor_is_device_only(function) && clang_visitChildren(function, find_copy, search);
        g_hash_table_insert(search->wrappers, key, GINT_TO_POINTER(leads));
    }
    return g_hash_table_lookup(search->wrappers, key) != NULL;
}

/* Any other function may store anything through a pointer, as cuMemAlloc does. */
static void forget_what_is_passed(const Frame *frame, CXCursor call)
{
    for (unsigned i = 1; (int)i <= clang_Cursor_getNumArguments(call); i++) {
        Expression argument = {cursor_without_casts(argument_of(frame, call, i).cursor), frame};
        if (takes_address(argument))
            store(frame, operand_of(argument), (Address){0});
    }
}

static void read_assignment(const Frame *frame, CXCursor assignment)
{
    g_autoptr(GArray) sides = cursor_children(assignment);
    Expression value = {g_array_index(sides, CXCursor, 1), frame};
    if (cursor_constant(value.cursor) != 0)
        store(frame, (Expression){g_array_index(sides, CXCursor, 0), frame}, address_in(value));
}

static enum CXChildVisitResult visit_statement(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData data)
{
    Frame *frame = data;
    if (cursor.kind == CXCursor_CallExpr) {
        const CopyCall *row = copy_call_named(cursor_name(clang_getCursorReferenced(cursor)));
        if (row)
            read_runtime_call(frame, cursor, row);
        else
            read_call(frame, cursor);
    } else if (clang_getCursorBinaryOperatorKind(cursor) == CXBinaryOperator_Assign) {
        read_assignment(frame, cursor);
    } else if (cursor.kind == CXCursor_ReturnStmt && frame->caller && !frame->returned.known) {
        frame->returned = address_in((Expression){cursor_last_child(cursor), frame});
    }
    return CXChildVisit_Recurse;
}

/* Gives what the call returns. */
static Address read_call(const Frame *caller, CXCursor call)
{
    CXCursor callee = clang_getCursorDefinition(clang_getCursorReferenced(call));
    /* An operator's call counts its object among the arguments. */
    bool fits = clang_Cursor_getNumArguments(call) == clang_Cursor_getNumArguments(callee);
    if (!fits || caller->depth == DEEPEST_WRAPPER || !leads_to_copies(caller->search, callee)) {
        if (!copy_call_named(cursor_name(clang_getCursorReferenced(call))))
            forget_what_is_passed(caller, call);
        return (Address){0};
    }
    Frame frame = {caller->search, callee, call, caller, caller->depth + 1, caller->stored, {0}};
    clang_visitChildren(callee, visit_statement, &frame);
    return frame.returned;
}

static void read_functions(Search *search, const GArray *functions)
{
    FOR_EACH_VALUE (const CXCursor, function, functions) {
        if (!leads_to_copies(search, *function))
            continue;
        g_autoptr(GHashTable) stored = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        Frame top = {search, *function, clang_getNullCursor(), .stored = stored};
        clang_visitChildren(*function, visit_statement, &top);
    }
}

static bool takes_memory(CXCursor function)
{
    for (unsigned i = 0; (int)i < clang_Cursor_getNumArguments(function); i++)
        if (type_pointee(canonical_type(clang_Cursor_getArgument(function, i))).kind != CXType_Invalid)
            return true;
    return false;
}

static void list_lost(Search *search, const GArray *functions)
{
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (const CXCursor, function, functions)
        if (function->kind != CXCursor_Constructor && leads_to_copies(search, *function) && takes_memory(*function))
            g_hash_table_add(names, (void *)cursor_name(*function));
    scan_lost_copies(search->scanner, functions, names);
}

void scan_copies(Scanner *scanner, const GArray *functions)
{
    g_autoptr(GHashTable) wrappers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) everywhere = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) followed = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) lost = g_array_new(false, false, sizeof(Copy));
    Search search = {scanner, wrappers, everywhere, followed, lost, false, 0};
    read_functions(&search, functions);
    search.reporting = true;
    read_functions(&search, functions);
    FOR_EACH_VALUE (const Copy, copy, lost)
        if (!g_hash_table_contains(followed, place_key(copy->location)))
            g_array_append_val(scanner->inventory->model->exchange->copies, *copy);
    if (scanner->inventory->errors)
        list_lost(&search, functions);
}
