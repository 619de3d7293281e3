#include "reader/read/image.h"

#include "reader/read/cubin.h"
#include "reader/read/span.h"

#include <elf.h>
#include <stddef.h>

#define AMD_TARGET "amdgcn-amd-amdhsa--"
#define MANAGED_SUFFIX ".managed"

static Vendor elf_vendor(GBytes *bytes)
{
    Span header = span_of(bytes);
    uint64_t machine = span_starts_with(header, ELFMAG) ? span_number(header, offsetof(Elf64_Ehdr, e_machine), 2) : 0;
    if (machine == EM_AMDGPU)
        return VENDOR_AMD;
    return machine == EM_CUDA ? VENDOR_NVIDIA : VENDOR_NONE;
}

/* The name is in the object's metadata. Its header has only a number, which LLVM may be too old to know. */
static const char *amd_architecture(GBytes *object)
{
    Span all = span_of(object);
    const uint8_t *target = memmem(all.data, all.size, AMD_TARGET, strlen(AMD_TARGET));
    if (!target)
        return NULL;
    Span rest = span_from(all, (size_t)(target - all.data));
    g_autofree char *start = g_strndup((const char *)rest.data, MIN(rest.size, 64));
    return text_capture(start, "--(gfx[-a-z0-9]+)");
}

/* The symbol of one of HIP's managed variables is a pointer, and the data has a suffix. */
static void note_variable(const char *symbol, bool function, uint64_t size, G_GNUC_UNUSED unsigned other,
                          void *variables)
{
    bool managed = g_str_has_suffix(symbol, MANAGED_SUFFIX);
    if (managed)
        symbol = intern_span(symbol, strlen(symbol) - strlen(MANAGED_SUFFIX));
    if (!function && (managed || !g_hash_table_contains(variables, symbol)))
        g_hash_table_insert(variables, (void *)symbol, GSIZE_TO_POINTER(size));
}

static bool read_tables(Image *image, GBytes *code, GError **error)
{
    image->vendor = elf_vendor(code);
    if (!image->vendor) {
        image->vendor = VENDOR_NVIDIA;
        bool parsed = ptx_parse(code, &image->ptx, image->tables, error);
        image->architecture = image->ptx.architecture;
        image->variables = g_hash_table_ref(image->ptx.variables);
        return parsed;
    }
    bool amd = image->vendor == VENDOR_AMD;
    image->architecture = amd ? amd_architecture(code) : cubin_architecture(code);
    image->variables = g_hash_table_new(NULL, NULL);
    bool has_tables = amd ? kernel_tables_from_amdgpu(image->tables, code, error)
                          : kernel_tables_from_cubin(image->tables, code, error);
    return has_tables && object_visit_symbols(code, note_variable, image->variables, error);
}

static bool open_bitcode(Image *image, GBytes *bytes, GError **error)
{
    const char *triple = bitcode_triple(bytes, error);
    if (!text_matches(triple, "\\A(amdgcn|nvptx)"))
        return triple != NULL;
    image->vendor = g_str_has_prefix(triple, "amdgcn") ? VENDOR_AMD : VENDOR_NVIDIA;
    if (!bitcode_split(bytes, &image->bitcode, error) ||
        (image->bitcode.kernel_code && !read_tables(image, image->bitcode.kernel_code, error)))
        return false;
    ptx_clear(&image->ptx); /* its numbers for files are not those of the debug object */
    image->dwarf = dwarf_open_object(image->bitcode.debug_object, error);
    return image->dwarf != NULL;
}

bool image_open(Image *image, GBytes *bytes, GError **error)
{
    *image = (Image){.tables = kernel_tables_new()};
    if (bitcode_matches(bytes))
        return open_bitcode(image, bytes, error);
    if (!elf_vendor(bytes) && !ptx_matches(bytes))
        return true;
    if (!read_tables(image, bytes, error))
        return false;
    image->dwarf = image->ptx.sections ? dwarf_open_sections(image->ptx.sections) : dwarf_open_object(bytes, error);
    return image->dwarf != NULL;
}

void image_clear(Image *image)
{
    dwarf_close(image->dwarf);
    bitcode_clear(&image->bitcode);
    ptx_clear(&image->ptx);
    g_clear_pointer(&image->tables, g_ptr_array_unref);
    g_clear_pointer(&image->variables, g_hash_table_unref);
}
