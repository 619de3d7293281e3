#include "reader/read/llvm_support.hpp"

#include <llvm/BinaryFormat/MsgPackDocument.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Object/ELFObjectFile.h>

using namespace llvm;

namespace
{

msgpack::DocNode member(msgpack::DocNode map, StringRef key)
{
    if (map.isEmpty() || !map.isMap())
        return {};
    auto found = map.getMap().find(key);
    return found == map.getMap().end() ? msgpack::DocNode() : found->second;
}

bool holds(msgpack::DocNode node, msgpack::Type kind)
{
    return !node.isEmpty() && node.getKind() == kind;
}

void visit_parameters(msgpack::DocNode arguments, ParameterVisitor visit, void *context)
{
    if (!holds(arguments, msgpack::Type::Array))
        return;
    for (msgpack::DocNode argument : arguments.getArray()) {
        msgpack::DocNode kind = member(argument, ".value_kind");
        msgpack::DocNode offset = member(argument, ".offset"), size = member(argument, ".size");
        bool hidden = holds(kind, msgpack::Type::String) && kind.getString().starts_with("hidden_");
        if (!hidden && holds(offset, msgpack::Type::UInt) && holds(size, msgpack::Type::UInt))
            visit(offset.getUInt(), size.getUInt(), context);
    }
}

bool visit_metadata(StringRef blob, KernelVisitor kernel, ParameterVisitor parameter, void *context)
{
    msgpack::Document document;
    if (!document.readFromBlob(blob, false))
        return false;
    msgpack::DocNode kernels = member(document.getRoot(), "amdhsa.kernels");
    if (!holds(kernels, msgpack::Type::Array))
        return false;
    for (msgpack::DocNode entry : kernels.getArray()) {
        if (!holds(member(entry, ".name"), msgpack::Type::String))
            return false;
        kernel(interned(member(entry, ".name").getString()), context);
        visit_parameters(member(entry, ".args"), parameter, context);
    }
    return true;
}

} // namespace

bool amdgpu_visit_kernels(GBytes *bytes, KernelVisitor kernel, ParameterVisitor parameter, void *context,
                          GError **error)
{
    auto object = object::ObjectFile::createObjectFile(buffer_of(bytes));
    if (!object)
        return fail(error, object.takeError());
    const auto *elf = dyn_cast<object::ELF64LEObjectFile>(object->get());
    if (!elf || elf->getELFFile().getHeader().e_machine != ELF::EM_AMDGPU)
        return true;
    auto sections = elf->getELFFile().sections();
    if (!sections)
        return fail(error, sections.takeError());
    for (const auto &section : *sections) {
        if (section.sh_type != ELF::SHT_NOTE)
            continue;
        Error damage = Error::success();
        bool readable = true;
        for (const auto note : elf->getELFFile().notes(section, damage))
            if (note.getName() == "AMDGPU" && note.getType() == ELF::NT_AMDGPU_METADATA)
                readable &= visit_metadata(note.getDescAsStringRef(4), kernel, parameter, context);
        if (damage)
            return fail(error, std::move(damage));
        if (!readable)
            return fail(error, "the code object's table of kernels is damaged");
    }
    return true;
}

bool object_list_functions(GBytes *bytes, GPtrArray *symbols, GError **error)
{
    auto object = object::ObjectFile::createObjectFile(buffer_of(bytes));
    if (!object)
        return fail(error, object.takeError());
    for (const object::SymbolRef &symbol : (*object)->symbols()) {
        auto type = expectedToOptional(symbol.getType());
        auto flags = expectedToOptional(symbol.getFlags());
        auto name = expectedToOptional(symbol.getName());
        if (type == object::SymbolRef::ST_Function && flags && !(*flags & object::SymbolRef::SF_Undefined) && name)
            g_ptr_array_add(symbols, const_cast<char *>(interned(*name)));
    }
    return true;
}

const char *symbol_name(const char *symbol)
{
    ItaniumPartialDemangler demangler;
    if (!StringRef(symbol).starts_with("_Z") || demangler.partialDemangle(symbol))
        return intern(symbol);
    char *name = demangler.isFunction() ? demangler.getFunctionName(nullptr, nullptr)
                                        : demangler.finishDemangle(nullptr, nullptr);
    g_autoptr(GString) plain = g_string_new(name ? name : symbol);
    std::free(name);
    g_string_replace(plain, "(anonymous namespace)::", "", 0);
    return intern(plain->str);
}

const char *symbol_parameters(const char *symbol)
{
    ItaniumPartialDemangler demangler;
    if (!StringRef(symbol).starts_with("_Z") || demangler.partialDemangle(symbol))
        return nullptr;
    char *list = demangler.getFunctionParameters(nullptr, nullptr);
    const char *result = intern(list);
    std::free(list);
    return result;
}
