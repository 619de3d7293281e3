#include "reader/read/llvm_support.hpp"

#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Object/OffloadBinary.h>
#include <llvm/Support/Compression.h>
#include <lz4.h>

using namespace llvm;

namespace
{

// No GPU image comes near this, and a damaged header may ask for any size.
const uint64_t LARGEST_IMAGE = uint64_t{1} << 30;
// The type of a variable's symbol in a relocatable cubin.
const unsigned STT_CUDA_OBJECT = 13;

// LLVM reads ELF's structures in place, so a part that is not aligned is copied.
GBytes *part_of(GBytes *whole, StringRef part)
{
    StringRef all = buffer_of(whole).getBuffer();
    bool shared = part.begin() >= all.begin() && part.end() <= all.end() && isAddrAligned(Align(8), part.data());
    return shared ? g_bytes_new_from_bytes(whole, part.begin() - all.begin(), part.size())
                  : g_bytes_new(part.data(), part.size());
}

Error add_member(GBytes *archive, const object::Archive::Child &child, GArray *parts)
{
    auto name = child.getName();
    if (!name)
        return name.takeError();
    auto contents = child.getBuffer();
    if (!contents)
        return contents.takeError();
    StringRef all = buffer_of(archive).getBuffer();
    if (!child.getParent()->isThin() && contents->size() > size_t(all.end() - contents->begin()))
        return createStringError("the archive ends in the middle of '" + *name + "'");
    parts_add(parts, interned(*name), part_of(archive, *contents));
    return Error::success();
}

Error unpack(ArrayRef<uint8_t> packed, Compression method, uint8_t *raw, size_t &size)
{
    if (method == COMPRESSION_LZ4) {
        int length = LZ4_decompress_safe(reinterpret_cast<const char *>(packed.data()), reinterpret_cast<char *>(raw),
                                         static_cast<int>(packed.size()), static_cast<int>(size));
        size = std::max(length, 0);
        return Error::success();
    }
    bool zlib = method == COMPRESSION_ZLIB;
    if (const char *reason =
            compression::getReasonIfUnsupported(zlib ? compression::Format::Zlib : compression::Format::Zstd))
        return createStringError(reason);
    return zlib ? compression::zlib::decompress(packed, raw, size) : compression::zstd::decompress(packed, raw, size);
}

} // namespace

GArray *parts_new(void)
{
    GArray *parts = g_array_new(false, false, sizeof(Part));
    g_array_set_clear_func(parts, [](void *part) { g_bytes_unref(static_cast<Part *>(part)->bytes); });
    return parts;
}

void parts_add(GArray *parts, const char *name, GBytes *taken)
{
    Part part = {name, taken};
    g_array_append_val(parts, part);
}

FileKind file_kind(GBytes *bytes)
{
    StringRef data = buffer_of(bytes).getBuffer();
    file_magic magic = identify_magic(data);
    if (magic == file_magic::archive)
        return FILE_ARCHIVE;
    if (magic == file_magic::offload_binary)
        return FILE_OFFLOAD;
    // COFF has no magic number but its machine's, and LLVM takes even zeros for one.
    bool windows = magic == file_magic::pecoff_executable ||
                   (magic == file_magic::coff_object && (data.starts_with("\x64\x86") || data.starts_with("\x64\xAA")));
    return windows || data.starts_with(ELF::ElfMagic) ? FILE_OBJECT : FILE_OTHER;
}

bool archive_members(GBytes *bytes, const char *path, GArray *parts, GError **error)
{
    auto archive = object::Archive::create(MemoryBufferRef(buffer_of(bytes).getBuffer(), path));
    if (!archive)
        return fail(error, archive.takeError());
    Error damage = Error::success();
    for (const auto &child : (*archive)->children(damage))
        if (Error unread = add_member(bytes, child, parts))
            return fail(error, joinErrors(std::move(unread), std::move(damage)));
    return damage ? fail(error, std::move(damage)) : true;
}

bool object_sections(GBytes *bytes, GArray *parts, GError **error)
{
    auto object = object::ObjectFile::createObjectFile(buffer_of(bytes));
    if (!object)
        return fail(error, object.takeError());
    for (const object::SectionRef &section : (*object)->sections()) {
        auto name = section.getName();
        if (!name)
            return fail(error, name.takeError());
        // In a relocatable cubin, global and shared memory have types of their own, and no bytes in the file.
        if (section.isVirtual() || name->starts_with(".nv.shared") || name->starts_with(".nv.local") ||
            name->ends_with(".nv.global") || name->starts_with(".nv.merc"))
            continue;
        auto contents = section.getContents();
        if (!contents)
            return fail(error, contents.takeError());
        parts_add(parts, interned(*name), part_of(bytes, *contents));
    }
    return true;
}

bool offload_images(GBytes *section, GArray *parts, GError **error)
{
    SmallVector<object::OffloadFile> files;
    if (Error damage = object::extractOffloadBinaries(buffer_of(section), files))
        return fail(error, std::move(damage));
    for (const object::OffloadFile &file : files) {
        StringRef image = file.getBinary()->getImage(), all = file.getBinary()->getData();
        if (image.begin() > all.end() || image.size() > size_t(all.end() - image.begin()))
            return fail(error, "an offloading image is cut short");
        parts_add(parts, nullptr, g_bytes_new(image.data(), image.size()));
    }
    return true;
}

bool object_visit_symbols(GBytes *bytes, SymbolVisitor visit, void *context, GError **error)
{
    auto object = object::ELF64LEFile::create(buffer_of(bytes).getBuffer());
    if (!object)
        return fail(error, object.takeError());
    auto sections = object->sections();
    if (!sections)
        return fail(error, sections.takeError());
    for (const auto &section : *sections) {
        if (section.sh_type != ELF::SHT_SYMTAB && section.sh_type != ELF::SHT_DYNSYM)
            continue;
        auto names = object->getStringTableForSymtab(section);
        if (!names)
            return fail(error, names.takeError());
        auto symbols = object->symbols(&section);
        if (!symbols)
            return fail(error, symbols.takeError());
        for (const auto &symbol : *symbols) {
            auto name = symbol.getName(*names);
            if (!name)
                return fail(error, name.takeError());
            unsigned type = symbol.getType();
            if (symbol.isDefined() && (type == ELF::STT_FUNC || type == ELF::STT_OBJECT || type == STT_CUDA_OBJECT))
                visit(interned(*name), type == ELF::STT_FUNC, symbol.st_size, symbol.st_other, context);
        }
    }
    return true;
}

const char *bitcode_triple(GBytes *bitcode, GError **error)
{
    auto triple = getBitcodeTargetTriple(buffer_of(bitcode));
    if (triple)
        return interned(*triple);
    fail(error, "its bitcode cannot be read, as may also happen to that from another build of LLVM: " +
                    toString(triple.takeError()));
    return nullptr;
}

GBytes *decompress(GBytes *packed, Compression method, uint64_t size, GError **error)
{
    ArrayRef<uint8_t> input = arrayRefFromStringRef(buffer_of(packed).getBuffer());
    g_autofree auto *raw =
        static_cast<uint8_t *>(std::max(size, input.size()) <= LARGEST_IMAGE ? g_try_malloc(size) : nullptr);
    if (!raw) {
        fail(error, "a compressed image claims to be " + std::to_string(size) + " bytes long");
        return nullptr;
    }
    size_t actual = size;
    if (Error damage = unpack(input, method, raw, actual))
        fail(error, "a compressed image does not unpack: " + toString(std::move(damage)));
    else if (actual != size)
        fail(error, "a compressed image does not unpack to its stated size");
    else
        return g_bytes_new_take(g_steal_pointer(&raw), size);
    return nullptr;
}
