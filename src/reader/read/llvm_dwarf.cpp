#include "reader/read/llvm_support.hpp"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/LEB128.h>

#include <map>

using namespace llvm;

struct Dwarf {
    std::unique_ptr<object::ObjectFile> object;
    StringMap<std::unique_ptr<MemoryBuffer>> sections;
    std::unique_ptr<DWARFContext> context;
    std::map<std::pair<void *, uint64_t>, const char *> files;
    std::string damage;

    std::function<void(Error)> complaints()
    {
        return [this](Error error) {
            std::string message = toString(std::move(error));
            if (damage.empty())
                damage = message;
        };
    }
};

namespace
{

DWARFDie unwrap(Die die)
{
    return {static_cast<DWARFUnit *>(die.unit), static_cast<const DWARFDebugInfoEntry *>(die.entry)};
}

Die wrap(DWARFDie die)
{
    return die && !die.isNULL() ? Die{die.getDwarfUnit(), die.getDebugInfoEntry()} : Die{};
}

std::optional<DWARFFormValue> find(Die die, unsigned attribute)
{
    if (!die.entry)
        return std::nullopt;
    auto name = static_cast<dwarf::Attribute>(attribute);
    dwarf::Tag tag = unwrap(die).getTag();
    bool refers =
        tag == dwarf::DW_TAG_subprogram || tag == dwarf::DW_TAG_variable || tag == dwarf::DW_TAG_formal_parameter;
    return refers ? unwrap(die).findRecursively(name) : unwrap(die).find(name);
}

} // namespace

Dwarf *dwarf_open_object(GBytes *bytes, GError **error)
{
    auto object = object::ObjectFile::createObjectFile(buffer_of(bytes));
    if (!object) {
        fail(error, object.takeError());
        return nullptr;
    }
    auto *dwarf = new Dwarf;
    dwarf->object = std::move(*object);
    dwarf->context = DWARFContext::create(*dwarf->object, DWARFContext::ProcessDebugRelocations::Process, nullptr, "",
                                          dwarf->complaints(), consumeError);
    return dwarf;
}

Dwarf *dwarf_open_sections(GHashTable *sections)
{
    auto *dwarf = new Dwarf;
    GHashTableIter each;
    g_hash_table_iter_init(&each, sections);
    for (void *name, *value; g_hash_table_iter_next(&each, &name, &value);) {
        const auto *bytes = static_cast<GByteArray *>(value);
        dwarf->sections[static_cast<const char *>(name)] =
            MemoryBuffer::getMemBufferCopy(StringRef(reinterpret_cast<const char *>(bytes->data), bytes->len));
    }
    dwarf->context = DWARFContext::create(dwarf->sections, 8, true, dwarf->complaints(), consumeError);
    return dwarf;
}

void dwarf_close(Dwarf *dwarf)
{
    delete dwarf;
}

Die dwarf_unit(Dwarf *dwarf, unsigned index)
{
    if (index >= dwarf->context->getNumCompileUnits())
        return {};
    return wrap(dwarf->context->getUnitAtIndex(index)->getUnitDIE(false));
}

const char *dwarf_damage(const Dwarf *dwarf)
{
    return dwarf->damage.empty() ? nullptr : dwarf->damage.c_str();
}

unsigned die_tag(Die die)
{
    return die.entry ? unwrap(die).getTag() : 0;
}

Die die_child(Die die)
{
    return die.entry ? wrap(unwrap(die).getFirstChild()) : Die{};
}

Die die_sibling(Die die)
{
    return die.entry ? wrap(unwrap(die).getSibling()) : Die{};
}

Die die_parent(Die die)
{
    return die.entry ? wrap(unwrap(die).getParent()) : Die{};
}

unsigned die_address_size(Die die)
{
    return die.entry ? unwrap(die).getDwarfUnit()->getAddressByteSize() : 0;
}

bool die_number(Die die, unsigned attribute, uint64_t *value)
{
    auto found = find(die, attribute);
    if (!found || !(found->isFormClass(DWARFFormValue::FC_Constant) || found->isFormClass(DWARFFormValue::FC_Flag)))
        return false;
    *value = found->getRawUValue();
    return true;
}

bool die_has(Die die, unsigned attribute)
{
    return find(die, attribute).has_value();
}

const char *die_string(Die die, unsigned attribute)
{
    return dwarf::toString(find(die, attribute), nullptr);
}

Die die_reference(Die die, unsigned attribute)
{
    auto found = find(die, attribute);
    return found ? wrap(unwrap(die).getAttributeValueAsReferencedDie(*found).resolveTypeUnitReference()) : Die{};
}

bool die_added_constant(Die die, unsigned attribute, uint64_t *value)
{
    auto block = dwarf::toBlock(find(die, attribute));
    if (!block || block->size() < 2 || block->front() != dwarf::DW_OP_plus_uconst)
        return false;
    unsigned length = 0;
    *value = decodeULEB128(block->data() + 1, &length, block->end());
    return length + 1 == block->size();
}

const char *die_file(Dwarf *dwarf, Die die)
{
    uint64_t index = 0;
    if (!die_number(die, dwarf::DW_AT_decl_file, &index))
        return nullptr;
    auto [known, added] = dwarf->files.try_emplace({die.unit, index}, nullptr);
    if (added) {
        // getDeclFile() has no answer for an implicit constant, which g++ uses.
        DWARFUnit *unit = unwrap(die).getDwarfUnit();
        std::string path;
        if (const auto *lines = unit->getContext().getLineTableForUnit(unit))
            lines->getFileNameByIndex(index, unit->getCompilationDir(),
                                      DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, path);
        known->second = path.empty() ? nullptr : interned(path);
    }
    return known->second;
}
