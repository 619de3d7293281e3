/* The byte table. Sides that agree share a column.
 *
 *     Probe          host      amdgcn, nvptx
 *       channel      0..4      0..4
 *       (padding)    4..8      4..16
 *     > field        8..24     16..32
 *       size, align  24, 8     32, 16 */
#include "report/writer.h"

#include "model/block.h"

#include <inttypes.h>

enum { LONGEST_TITLE = 40, LONGEST_HEADING = 64, MOST_ROWS = 24, CONTEXT_ROWS = 2 };

/* Only a member's row is marked where it differs. */
typedef enum { CELL_MEMBER, CELL_PADDING, CELL_OTHER } CellKind;

typedef struct {
    const char *key; /* tells apart rows with one label */
    const char *label;
    const char *value;
    CellKind kind;
} TableCell;

typedef struct {
    GPtrArray *sides;
    GArray *cells;
    const char *content;
} Column;

typedef struct {
    const char *title;
    GPtrArray *columns;
    bool whole;       /* no rows are left out */
    bool loose_names; /* `base_colour` and `baseColour` are one row, as in a shader's block */
} Table;

static void column_free(void *data)
{
    Column *column = data;
    g_ptr_array_unref(column->sides);
    g_array_unref(column->cells);
    g_free(column);
}

static const char *span(uint64_t start, uint64_t end, bool in_bits)
{
    if (in_bits || start % 8 || end % 8)
        return intern_format("bits %" PRIu64 "..%" PRIu64, start, end);
    return intern_format("%" PRIu64 "..%" PRIu64, start / 8, end / 8);
}

static void add_cell(GArray *cells, GHashTable *keys, const char *key, TableCell cell)
{
    for (cell.key = intern(key); !g_hash_table_add(keys, (void *)cell.key);)
        cell.key = intern_format("%s'", cell.key);
    g_array_append_val(cells, cell);
}

static GArray *fields_of(const Type *type, bool parameters)
{
    if (!parameters)
        return type_is_record(type) ? type_fields(type, NULL) : g_array_new(false, false, sizeof(Field));
    GArray *fields = g_array_new(false, false, sizeof(Field));
    FOR_EACH_VALUE (const Member, member, type->members) {
        Field field = {.name = member->name,
                       .member = member,
                       .bit_offset = member->bit_offset,
                       .bit_size = 8 * member->type->size};
        g_array_append_val(fields, field);
    }
    return fields;
}

static const char *label_of(const Field *field)
{
    if (field->name)
        return field->name;
    if (field->member->kind == MEMBER_VTABLE)
        return "(virtual table)";
    return intern_format("(%s)", type_spelling(field->member->type));
}

static GArray *cells_of(const Table *table, const Type *type, uint64_t align, bool parameters)
{
    GArray *cells = g_array_new(false, false, sizeof(TableCell));
    g_autoptr(GHashTable) keys = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) fields = fields_of(type, parameters);
    uint64_t end = 0;
    FOR_EACH_VALUE (const Field, field, fields) {
        const char *label = label_of(field);
        if (field->member->bit_offset == OFFSET_UNKNOWN) {
            add_cell(cells, keys, label, (TableCell){.label = label, .value = "not measured", .kind = CELL_OTHER});
            continue;
        }
        const char *key = table->loose_names ? name_key(label) : label;
        if (field->bit_offset > end)
            add_cell(
                cells, keys, intern_format("before %s", key),
                (TableCell){.label = "(padding)", .value = span(end, field->bit_offset, false), .kind = CELL_PADDING});
        add_cell(cells, keys, key,
                 (TableCell){
                     .label = label,
                     .value = span(field->bit_offset, field->bit_offset + field->bit_size, field->member->bit_size)});
        end = MAX(end, field->bit_offset + field->bit_size);
    }
    if (fields->len && 8 * type->size > end)
        add_cell(cells, keys, " tail",
                 (TableCell){.label = "(padding)", .value = span(end, 8 * type->size, false), .kind = CELL_PADDING});
    const char *total =
        align ? intern_format("%" PRIu64 ", %" PRIu64, type->size, align) : intern_format("%" PRIu64, type->size);
    add_cell(cells, keys, " total",
             (TableCell){.label = align ? "size, align" : "size", .value = total, .kind = CELL_OTHER});
    return cells;
}

static void add_column(Table *table, const char *side, const Type *type, uint64_t align, bool parameters)
{
    g_autoptr(GArray) cells = cells_of(table, type, align, parameters);
    g_autoptr(GString) content = g_string_new("");
    FOR_EACH_VALUE (const TableCell, cell, cells)
        g_string_append_printf(content, "%s=%s;", cell->key, cell->value);
    FOR_EACH (Column, column, table->columns) {
        if (g_str_equal(column->content, content->str)) {
            strings_add(column->sides, side, NULL);
            return;
        }
    }
    Column *column = g_new(Column, 1);
    *column = (Column){g_ptr_array_new(), g_steal_pointer(&cells), intern(content->str)};
    strings_add(column->sides, side, NULL);
    g_ptr_array_add(table->columns, column);
}

typedef struct {
    TableCell cell;
    bool differs;
    const char *values[]; /* by column */
} Row;

/* Each column's rows keep their order, as far as they can. */
static GPtrArray *merge_rows(const Table *table)
{
    GPtrArray *rows = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < table->columns->len; i++) {
        const GArray *cells = ((const Column *)table->columns->pdata[i])->cells;
        unsigned place = rows->len;
        for (unsigned j = cells->len; j-- > 0;) {
            const TableCell *cell = &g_array_index(cells, TableCell, j);
            Row *row = g_hash_table_lookup(known, cell->key);
            if (row) {
                g_ptr_array_find(rows, row, &place);
            } else {
                row = g_malloc0(sizeof(Row) + table->columns->len * sizeof(const char *));
                row->cell = *cell;
                g_hash_table_insert(known, (void *)cell->key, row);
                g_ptr_array_insert(rows, (int)place, row);
            }
            row->values[i] = cell->value;
        }
    }
    FOR_EACH (Row, row, rows)
        for (unsigned i = 1; i < table->columns->len; i++)
            row->differs |= row->cell.kind == CELL_MEMBER && row->values[i] != row->values[0];
    return rows;
}

static int width_of(const char *text)
{
    return (int)g_utf8_strlen(text, -1);
}

static void write_line(Writer *writer, Paint paint, const char *first, const char *const *values, const int *widths,
                       unsigned count)
{
    g_autoptr(GString) line = g_string_new("");
    g_string_append_printf(line, "    %s%*s", first, widths[count] - width_of(first), "");
    for (unsigned i = 0; i < count; i++) {
        const char *value = values[i] ? values[i] : "-";
        g_string_append_printf(line, "  %s%*s", value, widths[i] - width_of(value), "");
    }
    write_text(writer, paint, "%s", g_strchomp(line->str));
    write_text(writer, PAINT_NONE, "\n");
}

static Paint paint_of(const Row *row)
{
    if (row->differs)
        return PAINT_ERROR;
    return row->cell.kind == CELL_PADDING ? PAINT_FAINT : PAINT_NONE;
}

static void write_table(Writer *writer, const Table *table)
{
    unsigned count = table->columns->len;
    g_autoptr(GPtrArray) rows = merge_rows(table);
    g_autofree const char **headings = g_new0(const char *, count + 1);
    g_autofree int *widths = g_new0(int, count + 1);
    const char *title =
        strlen(table->title) > LONGEST_TITLE ? intern_format("%s<...>", name_last_word(table->title)) : table->title;
    widths[count] = width_of(title);
    for (unsigned i = 0; i < count; i++) {
        const GPtrArray *sides = ((const Column *)table->columns->pdata[i])->sides;
        headings[i] = strings_join(sides, ", ");
        if (sides->len > 2 && strlen(headings[i]) > LONGEST_HEADING)
            headings[i] = intern_format("%s and %u more", (const char *)sides->pdata[0], sides->len - 1);
        widths[i] = MAX(width_of(headings[i]), 8);
    }
    unsigned first_difference = rows->len;
    for (unsigned j = rows->len; j-- > 0;) {
        const Row *row = rows->pdata[j];
        first_difference = row->differs ? j : first_difference;
        widths[count] = MAX(widths[count], 2 + width_of(row->cell.label));
        for (unsigned i = 0; i < count; i++)
            widths[i] = MAX(widths[i], row->values[i] ? width_of(row->values[i]) : 0);
    }
    write_line(writer, PAINT_BOLD, title, headings, widths, count);
    /* A long struct is shown around its first difference. */
    bool cut = !table->whole && rows->len > MOST_ROWS;
    unsigned start = cut ? MIN(first_difference, rows->len - 1) : 0;
    start -= MIN(start, CONTEXT_ROWS);
    unsigned end = cut ? start + MOST_ROWS / 2 : rows->len;
    for (unsigned j = 0; j < rows->len; j++) {
        const Row *row = rows->pdata[j];
        if ((j >= start && j < end) || j + 1 == rows->len)
            write_line(writer, paint_of(row), intern_format("%c %s", row->differs ? '>' : ' ', row->cell.label),
                       row->values, widths, count);
        else if (j == 0 || j == end)
            write_text(writer, PAINT_NONE, "      ...\n");
    }
}

/* `measured` may be NULL. */
static bool departs_from(const Type *measured, const Type *declared)
{
    if (!measured)
        return false;
    Field field;
    FOR_EACH_VALUE (const Member, member, measured->members)
        if (member->bit_offset != OFFSET_UNKNOWN && type_find_field(declared, member->name, &field) &&
            field.bit_offset != member->bit_offset)
            return true;
    return measured->size != declared->size;
}

/* A stage's push constants may start above 0, and the host's struct is then shown there. */
static void add_pushed_column(Table *table, const char *side, const Type *type, uint64_t start)
{
    Type range = {.kind = TYPE_STRUCT, .size = start + type->size};
    type_add_member(&range, (Member){.type = (Type *)type, .bit_offset = 8 * start});
    add_column(table, side, &range, 0, false);
    g_array_unref(range.members);
}

void write_subject_table(Writer *writer, const FileResult *file, const Subject *subject, const char *path)
{
    g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func(column_free);
    Table table = {path ? intern_format("%s::%s", subject->name, path) : subject->name, columns,
                   subject->status != STATUS_MISMATCH, subject->block != NULL};
    for (unsigned i = 0; i < file->sides->len; i++) {
        const Layout *layout = &subject->layouts[i];
        const char *side = file_side(file, i)->name;
        Field field;
        if (layout->type && path && type_find_field(layout->type, path, &field))
            add_column(&table, side, type_element(field.member->type), 0, false);
        if (!layout->type || path)
            continue;
        if (subject->host_start && file_side(file, i)->role == ROLE_HOST)
            add_pushed_column(&table, side, layout->type, subject->host_start);
        else
            add_column(&table, side, layout->type, layout->align, subject->kind == SUBJECT_KERNEL);
        if (departs_from(layout->generated, layout->type))
            add_column(&table, intern_format("%s's code", side), layout->generated, layout->align, false);
        if (departs_from(layout->probed, layout->type))
            add_column(&table, intern_format("%s on the GPU", side), layout->probed, layout->align, false);
    }
    if (columns->len)
        write_table(writer, &table);
}

/* A call is read by sides that its file need not have. */
static const char *side_of(const Finding *finding, Role role)
{
    if (finding->rule == RULE_LAUNCH_ARGUMENT && finding->values->len > role)
        return g_array_index(finding->values, SideValue, role).side;
    return file_side(finding->file, role == ROLE_HOST ? finding->host : finding->device)->name;
}

void write_pair_table(Writer *writer, const Finding *finding)
{
    g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func(column_free);
    const Type *host = type_element(finding->host_type), *device = type_element(finding->device_type);
    Table table = {type_spelling(device->name || device->closure ? device : finding->device_type), columns, false,
                   finding->subject && finding->subject->block};
    bool aligned = host->align && device->align;
    add_column(&table, side_of(finding, ROLE_HOST), host, aligned ? host->align : 0, false);
    add_column(&table, side_of(finding, ROLE_DEVICE), device, aligned ? device->align : 0, false);
    write_table(writer, &table);
}
