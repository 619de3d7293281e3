// Layouts are fixed in a module's debug metadata, whatever code is made from it. So the metadata is moved to an
// empty x86-64 module and emitted from there: that works for targets that LLVM writes no object for (nvptx, spir),
// needs no device library, and compiles none of the user's functions.
#include "reader/read/llvm_support.hpp"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace
{

// Where a type's metadata keeps its name.
const unsigned name_operand = 2;

// What a module keeps its target in: a string before LLVM 21, and a Triple since.
using ModuleTriple = std::decay_t<decltype(std::declval<Module>().getTargetTriple())>;

Triple triple_of(const Module &module)
{
    return Triple(module.getTargetTriple());
}

bool is_kernel(const Function &function)
{
    CallingConv::ID convention = function.getCallingConv();
    return !function.isDeclaration() &&
           (convention == CallingConv::AMDGPU_KERNEL || convention == CallingConv::PTX_Kernel ||
            convention == CallingConv::SPIR_KERNEL);
}

// clang 19 lists nvptx kernels in annotations: !{ptr @run, !"kernel", i32 1}. A later LLVM's bitcode reader turns
// them into a calling convention by itself.
void mark_annotated_kernels(Module &module)
{
    const NamedMDNode *annotations = module.getNamedMetadata("nvvm.annotations");
    if (!annotations)
        return;
    for (const MDNode *annotation : annotations->operands()) {
        if (annotation->getNumOperands() < 2 || !annotation->getOperand(1).get() ||
            !annotation->getOperand(1).equalsStr("kernel"))
            continue;
        if (auto *kernel = mdconst::dyn_extract_or_null<Function>(annotation->getOperand(0)))
            kernel->setCallingConv(CallingConv::PTX_Kernel);
    }
}

std::vector<Function *> kernels_of(Module &module)
{
    std::vector<Function *> kernels;
    for (Function &function : module)
        if (is_kernel(function))
            kernels.push_back(&function);
    return kernels;
}

GBytes *emit(Module &module, StringRef processor, CodeGenFileType kind, GError **error)
{
    std::string problem;
    const Target *target = TargetRegistry::lookupTarget(module.getTargetTriple(), problem);
    if (!target) {
        fail(error, problem);
        return nullptr;
    }
    std::unique_ptr<TargetMachine> machine(target->createTargetMachine(
        module.getTargetTriple(), processor, "", TargetOptions(), Reloc::PIC_, std::nullopt, CodeGenOptLevel::None));
    module.setDataLayout(machine->createDataLayout());
    SmallString<0> code;
    raw_svector_ostream stream(code);
    legacy::PassManager passes;
    if (machine->addPassesToEmitFile(passes, stream, nullptr, kind)) {
        fail(error, "LLVM cannot write code for " + triple_of(module).str());
        return nullptr;
    }
    passes.run(module);
    return g_bytes_new(code.data(), code.size());
}

// __cudaRegisterFunction(module, stub, "device symbol", ...), and the same for HIP.
void find_registrations(Module &module, GHashTable *registered)
{
    for (const char *name : {"__cudaRegisterFunction", "__hipRegisterFunction"}) {
        const Function *registrar = module.getFunction(name);
        if (!registrar)
            continue;
        for (const User *user : registrar->users()) {
            const auto *call = dyn_cast<CallBase>(user);
            if (!call || call->arg_size() < 3)
                continue;
            const auto *text = dyn_cast<GlobalVariable>(call->getArgOperand(2)->stripPointerCasts());
            const auto *symbol =
                text && text->hasInitializer() ? dyn_cast<ConstantDataArray>(text->getInitializer()) : nullptr;
            const Value *stub = call->getArgOperand(1)->stripPointerCasts();
            if (const auto *handle = dyn_cast<GlobalVariable>(stub); handle && handle->hasInitializer())
                stub = handle->getInitializer()->stripPointerCasts();
            if (symbol && symbol->isCString())
                g_hash_table_insert(registered, const_cast<char *>(interned(stub->getName())),
                                    const_cast<char *>(interned(symbol->getAsCString())));
        }
    }
}

void name_pointers_by_size(Module &module)
{
    DebugInfoFinder finder;
    finder.processModule(module);
    std::vector<TrackingMDNodeRef> pointers;
    for (DIType *type : finder.types()) {
        dwarf::Tag tag = type->getTag();
        if (type->getSizeInBits() &&
            (tag == dwarf::DW_TAG_pointer_type || tag == dwarf::DW_TAG_ptr_to_member_type ||
             tag == dwarf::DW_TAG_reference_type || tag == dwarf::DW_TAG_rvalue_reference_type))
            pointers.emplace_back(type);
    }
    for (TrackingMDNodeRef &pointer : pointers) {
        std::string name = POINTER_SIZE_PREFIX + std::to_string(cast<DIType>(pointer.get())->getSizeInBits() / 8);
        pointer->replaceOperandWith(name_operand, MDString::get(module.getContext(), name));
    }
}

// DPC++ builds the object in a variable that has the name of its class or, for a lambda, a fixed one.
bool is_function_object(const Function &kernel, const DILocalVariable *variable)
{
    if (kernel.getCallingConv() != CallingConv::SPIR_KERNEL || variable->isParameter() || !variable->getType())
        return false;
    return variable->getName() == "__SYCLKernel" ||
           variable->getName() == variable->getType()->getName().split('<').first;
}

// A kernel's parameters, and the function object of a SYCL kernel.
std::vector<Metadata *> variables_of(Function &kernel, DISubprogram *subprogram)
{
    SetVector<DILocalVariable *> found;
    for (Instruction &instruction : instructions(kernel))
        for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange()))
            found.insert(record.getVariable());
    std::vector<Metadata *> variables;
    bool has_object = false;
    for (DILocalVariable *variable : found) {
        bool object = !has_object && is_function_object(kernel, variable);
        has_object |= object;
        if (object)
            variable = DILocalVariable::get(kernel.getContext(), subprogram, "__SYCLKernel", nullptr, 0,
                                            variable->getType(), 0, DINode::FlagZero, 0, nullptr);
        if (object || (variable->isParameter() && variable->getScope() == subprogram))
            variables.push_back(variable);
    }
    return variables;
}

// Since LLVM 21, an OpenCL kernel only calls another function, which has the debug information.
Function &body_of(Function &kernel)
{
    Function *body = kernel.getParent()->getFunction(("__clang_ocl_kern_imp_" + kernel.getName()).str());
    return body && body->getSubprogram() ? *body : kernel;
}

void add_stand_in(Module &carrier, Function &kernel)
{
    LLVMContext &context = carrier.getContext();
    DISubprogram *subprogram = body_of(kernel).getSubprogram();
    if (!subprogram)
        return;
    subprogram->replaceRetainedNodes(MDTuple::get(context, variables_of(body_of(kernel), subprogram)));
    subprogram->replaceLinkageName(MDString::get(context, kernel.getName()));
    Function *stand_in = Function::Create(FunctionType::get(Type::getVoidTy(context), false),
                                          GlobalValue::ExternalLinkage, kernel.getName(), carrier);
    stand_in->setSubprogram(subprogram);
    ReturnInst::Create(context, BasicBlock::Create(context, "", stand_in))
        ->setDebugLoc(DILocation::get(context, std::max(subprogram->getLine(), 1U), 1, subprogram));
}

// Types that only function bodies mention, such as closures, would be lost with the bodies.
void retain_closures(Module &module)
{
    DebugInfoFinder finder;
    finder.processModule(module);
    for (DICompileUnit *unit : module.debug_compile_units()) {
        std::vector<Metadata *> types(unit->getRetainedTypes().begin(), unit->getRetainedTypes().end());
        for (DIType *type : finder.types())
            if (isa<DICompositeType>(type) && isa_and_present<DILocalScope>(type->getScope()))
                types.push_back(type);
        unit->replaceRetainedTypes(MDTuple::get(module.getContext(), types));
    }
}

// The body of an OpenMP target region, or a host's entry to one that it may launch: see regions.h.
bool is_part_of_region(const Function &function)
{
    StringRef name = function.getName();
    if (function.isDeclaration() || is_kernel(function) || !name.starts_with("__omp_offloading_"))
        return false;
    return name.ends_with("_debug__") || function.getParent()->getNamedGlobal(("." + name + ".region_id").str());
}

GBytes *emit_debug_object(Module &module, GError **error)
{
    name_pointers_by_size(module);
    retain_closures(module);
    Module carrier("debug", module.getContext());
    carrier.setTargetTriple(ModuleTriple("x86_64-unknown-linux-gnu"));
    carrier.addModuleFlag(Module::Max, "Dwarf Version", 5);
    carrier.addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
    for (DICompileUnit *unit : module.debug_compile_units()) {
        unit->replaceImportedEntities(nullptr);
        carrier.getOrInsertNamedMetadata("llvm.dbg.cu")->addOperand(unit);
    }
    for (Function *kernel : kernels_of(module))
        add_stand_in(carrier, *kernel);
    for (Function &function : module)
        if (is_part_of_region(function))
            add_stand_in(carrier, function);
    return emit(carrier, "", CodeGenFileType::ObjectFile, error);
}

// The same signatures with empty bodies, so that the back end writes its tables of parameters.
GBytes *emit_empty_kernels(Module &module, const std::vector<Function *> &kernels, GError **error)
{
    LLVMContext &context = module.getContext();
    Module carrier("kernels", context);
    carrier.setTargetTriple(module.getTargetTriple());
    for (const Function *kernel : kernels) {
        Function *empty =
            Function::Create(kernel->getFunctionType(), GlobalValue::ExternalLinkage, kernel->getName(), carrier);
        empty->setCallingConv(kernel->getCallingConv());
        empty->setAttributes(kernel->getAttributes().removeFnAttributes(context));
        ReturnInst::Create(context, BasicBlock::Create(context, "", empty));
    }
    return emit(carrier, kernels.front()->getFnAttribute("target-cpu").getValueAsString(),
                triple_of(module).isNVPTX() ? CodeGenFileType::AssemblyFile : CodeGenFileType::ObjectFile, error);
}

} // namespace

bool bitcode_matches(GBytes *bytes)
{
    StringRef data = buffer_of(bytes).getBuffer();
    return data.size() >= 4 && isBitcode(data.bytes_begin(), data.bytes_end());
}

const char *bitcode_foreign_form(GBytes *bytes)
{
    // Every build of LLVM frames its blocks alike, so a file in which they do not add up is simply damaged.
    if (errorToBool(getBitcodeModuleList(buffer_of(bytes)).takeError()))
        return nullptr;
    LLVMContext context;
    auto parsed = parseBitcodeFile(buffer_of(bytes), context);
    if (parsed)
        return nullptr;
    consumeError(parsed.takeError());
    std::string producer = expectedToOptional(getBitcodeProducerString(buffer_of(bytes))).value_or("");
    return interned("bitcode that is damaged or from another build of LLVM than kabicheck's " LLVM_VERSION_STRING
                    ", such as ROCm's (" +
                    (producer.empty() ? "" : "it says " + producer + "; ") + "a linked program has none)");
}

bool bitcode_split(GBytes *bytes, Bitcode *parts, GError **error)
{
    InitializeAllTargetInfos();
    InitializeAllTargets();
    InitializeAllTargetMCs();
    InitializeAllAsmPrinters();
    LLVMContext context;
    auto parsed = parseBitcodeFile(buffer_of(bytes), context);
    if (!parsed)
        return fail(error, "the compiler wrote bitcode that kabicheck's LLVM " LLVM_VERSION_STRING " cannot read: " +
                               toString(parsed.takeError()));
    Module &module = **parsed;
    parts->kernels = g_ptr_array_new();
    parts->registered = g_hash_table_new(nullptr, nullptr);
    find_registrations(module, parts->registered);
    mark_annotated_kernels(module);
    std::vector<Function *> kernels = kernels_of(module);
    for (const Function *kernel : kernels)
        g_ptr_array_add(parts->kernels, const_cast<char *>(interned(kernel->getName())));
    if (!kernels.empty() && (triple_of(module).isNVPTX() || triple_of(module).isAMDGCN())) {
        parts->kernel_code = emit_empty_kernels(module, kernels, error);
        if (!parts->kernel_code)
            return false;
    }
    parts->debug_object = emit_debug_object(module, error);
    return parts->debug_object != nullptr;
}

void bitcode_clear(Bitcode *parts)
{
    g_bytes_unref(parts->debug_object);
    g_bytes_unref(parts->kernel_code);
    g_clear_pointer(&parts->kernels, g_ptr_array_unref);
    g_clear_pointer(&parts->registered, g_hash_table_unref);
}
