#include "reader/read/ptx.h"

typedef struct {
    Ptx *ptx;
    GPtrArray *tables;
    unsigned architecture;
    KernelTable *kernel; /* whose parameters are being read */
    uint64_t offset;
    GByteArray *section; /* whose data is being read */
    GHashTable *labels;  /* name -> offset in its section */
    long depth;          /* of braces */
    bool declaring;      /* a kernel has not yet come to its body */
} PtxParser;

static uint64_t captured_number(const char *line, const char *expression, uint64_t fallback)
{
    const char *digits = text_capture(line, expression);
    return digits ? g_ascii_strtoull(digits, NULL, 10) : fallback;
}

/* Parameters are aligned by their address in a constant bank, and start at a place that depends on the generation.
 * It shows only for alignments over 16. */
static uint64_t parameter_base(unsigned architecture)
{
    if (architecture >= 100)
        return 0x380;
    return architecture >= 90 ? 0x210 : 0x160;
}

/* .param .align 16 .b8 k_param_1[40]    or    .param .u64 .ptr .align 1 k_param_0 */
static void read_parameter(PtxParser *parser, const char *text)
{
    uint64_t element = captured_number(text, "\\.[bsuf](\\d+)\\b", 64) / 8;
    uint64_t align = captured_number(text, "\\.param\\s+\\.align\\s+(\\d+)", element);
    uint64_t size = element * captured_number(text, "\\[(\\d+)\\]", 1);
    uint64_t base = parameter_base(parser->architecture);
    parser->offset = round_up(base + parser->offset, align) - base;
    kernel_table_add_slot(parser->kernel, parser->offset, size);
    parser->offset += size;
}

static void read_signature(PtxParser *parser, const char *line)
{
    g_autoptr(GPtrArray) parameters = g_ptr_array_new();
    text_capture_all(line, "(\\.param\\b[^,)]*)", parameters);
    FOR_EACH (const char, parameter, parameters)
        read_parameter(parser, parameter);
    if (strpbrk(line, "){"))
        parser->kernel = NULL;
}

/* .b8 108,103,0    or    .b32 $L__info_string3. Addresses of code and variables mean nothing here, and read as 0. */
static void read_data(PtxParser *parser, char *line)
{
    char *rest = NULL;
    uint64_t width = MIN(g_ascii_strtoull(line + 2, &rest, 10) / 8, 8);
    char *state = NULL;
    for (char *word = strtok_r(rest, ", \t", &state); word; word = strtok_r(NULL, ", \t", &state)) {
        uint64_t value = g_ascii_isdigit(*word) || *word == '-' ? (uint64_t)g_ascii_strtoll(word, NULL, 0) : 0;
        if (*word == '$')
            value = GPOINTER_TO_SIZE(g_hash_table_lookup(parser->labels, word));
        value = GUINT64_TO_LE(value);
        g_byte_array_append(parser->section, (const uint8_t *)&value, (unsigned)width);
    }
}

static void read_section_line(PtxParser *parser, char *line)
{
    char *comment = strstr(line, "//");
    if (comment)
        *comment = '\0';
    char *colon = strchr(line, ':');
    if (g_str_has_prefix(line, ".b"))
        read_data(parser, line);
    else if (colon)
        g_hash_table_insert(parser->labels, g_strndup(line, (size_t)(colon - line)),
                            GSIZE_TO_POINTER(parser->section->len));
    else if (*line == '}')
        parser->section = NULL;
}

/* .const .align 4 .b8 origin[8] = {...};    An external one has no size here. */
static uint64_t variable_size(const char *line)
{
    if (strstr(line, ".extern"))
        return 0;
    return captured_number(line, "\\.[bsuf](\\d+)\\s", 0) / 8 * captured_number(line, "^[^=]*\\[(\\d+)\\]", 1) *
           captured_number(line, "^[^=]*\\.v(\\d)\\s", 1);
}

/* PTX has no length or end mark, so this is all that shows a file to be cut short. */
static void follow_statements(PtxParser *parser, const char *line)
{
    bool whole_line = g_str_has_prefix(line, ".file") || g_str_has_prefix(line, ".loc");
    for (const char *at = line; !whole_line && *at && !g_str_has_prefix(at, "//"); at++) {
        parser->depth += (*at == '{') - (*at == '}');
        if (*at == ';' || *at == '}')
            parser->declaring = false;
    }
}

static void read_directive(PtxParser *parser, const char *line)
{
    const char *name;
    if (g_str_has_prefix(line, ".target")) {
        parser->architecture = (unsigned)captured_number(line, "sm_(\\d+)", 0);
        parser->ptx->architecture = text_capture(line, "(sm_\\d+)");
    } else if (g_str_has_prefix(line, ".file") && (name = text_capture(line, "\"((?:[^\"\\\\]|\\\\.)*)\""))) {
        g_autofree char *path = g_strcompress(name);
        g_hash_table_insert(parser->ptx->files, GSIZE_TO_POINTER(captured_number(line, "(\\d+)", 0)),
                            (void *)intern(path));
    } else if (g_str_has_prefix(line, ".section") && (name = text_capture(line, "\\.(debug_\\w+)"))) {
        GByteArray *section = g_byte_array_new();
        g_hash_table_insert(parser->ptx->sections, (void *)name, section);
        parser->section = strchr(line, '}') ? NULL : section;
    } else if (strstr(line, ".entry") && (name = text_capture(line, "\\.entry\\s+([\\w$]+)"))) {
        parser->kernel = kernel_tables_add(parser->tables, name);
        parser->offset = 0;
        parser->declaring = true;
        read_signature(parser, line);
    } else if ((strstr(line, ".global") || strstr(line, ".const")) &&
               (name = text_capture(line, "^[^=]*\\.[bsuf]\\d+\\s+([\\w$]+)"))) {
        g_hash_table_insert(parser->ptx->variables, (void *)name, GSIZE_TO_POINTER(variable_size(line)));
    }
}

static void read_lines(PtxParser *parser, const char *data, size_t size)
{
    g_autofree char *text = g_strndup(data, size);
    char *state = NULL;
    for (char *line = strtok_r(text, "\r\n", &state); line; line = strtok_r(NULL, "\r\n", &state)) {
        line += strspn(line, " \t");
        if (parser->section)
            read_section_line(parser, line);
        else if (parser->kernel)
            read_signature(parser, line);
        else if (*line == '.')
            read_directive(parser, line);
        follow_statements(parser, line);
    }
}

bool ptx_matches(GBytes *bytes)
{
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    g_autofree char *start = g_strndup(data, MIN(size, 4096));
    return text_matches(start, "^\\s*\\.version\\s+\\d");
}

bool ptx_parse(GBytes *bytes, Ptx *ptx, GPtrArray *tables, GError **error)
{
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    *ptx = (Ptx){g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_byte_array_unref),
                 g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL), NULL};
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    PtxParser parser = {.ptx = ptx, .tables = tables, .labels = labels};
    read_lines(&parser, data, size);
    if (parser.kernel || parser.section || parser.declaring || parser.depth > 0)
        return FAIL(error, "the PTX ends in the middle of a %s", parser.section ? "section" : "function");
    if (g_hash_table_size(labels)) {
        /* Labels are used before they are defined, so their values are known only on a second reading. */
        g_autoptr(GPtrArray) repeated = kernel_tables_new();
        read_lines(&(PtxParser){.ptx = ptx, .tables = repeated, .labels = labels}, data, size);
    }
    return true;
}

void ptx_clear(Ptx *ptx)
{
    g_clear_pointer(&ptx->sections, g_hash_table_unref);
    g_clear_pointer(&ptx->files, g_hash_table_unref);
    g_clear_pointer(&ptx->variables, g_hash_table_unref);
}
