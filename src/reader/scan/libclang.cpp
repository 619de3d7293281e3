// libclang 19 shows neither the bases nor the methods of a template's instance, so they are taken from clang's own
// syntax tree. A cursor's first pointer is its node in that tree, and its last is its translation unit. That is
// private to libclang, but these versions no longer change.
#include "reader/scan/libclang.h"

#if KABICHECK_LLVM_MAJOR < 21

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/RecordLayout.h>

using namespace clang;

namespace
{

// Null unless the cursor is a C++ class that is defined and has no errors.
const CXXRecordDecl *class_of(CXCursor cursor)
{
    if (!clang_isDeclaration(cursor.kind))
        return nullptr;
    const auto *declared = llvm::dyn_cast_or_null<CXXRecordDecl>(static_cast<const Decl *>(cursor.data[0]));
    const CXXRecordDecl *defined = declared ? declared->getDefinition() : nullptr;
    return defined && !defined->isInvalidDecl() ? defined : nullptr;
}

CXCursorKind kind_of(const CXXMethodDecl *method)
{
    if (isa<CXXConstructorDecl>(method))
        return CXCursor_Constructor;
    if (isa<CXXDestructorDecl>(method))
        return CXCursor_Destructor;
    return isa<CXXConversionDecl>(method) ? CXCursor_ConversionFunction : CXCursor_CXXMethod;
}

} // namespace

unsigned clang_visitCXXBaseClasses(CXType record, CXFieldVisitor visit, CXClientData data)
{
    CXCursor declaration = clang_getTypeDeclaration(record);
    const CXXRecordDecl *definition = class_of(declaration);
    if (!definition)
        return false;
    for (const CXXBaseSpecifier &base : definition->bases())
        if (visit({CXCursor_CXXBaseSpecifier, 0, {&base, nullptr, declaration.data[2]}}, data) == CXVisit_Break)
            break;
    return true;
}

unsigned clang_visitCXXMethods(CXType record, CXFieldVisitor visit, CXClientData data)
{
    CXCursor declaration = clang_getTypeDeclaration(record);
    const CXXRecordDecl *definition = class_of(declaration);
    if (!definition)
        return false;
    for (const CXXMethodDecl *method : definition->methods()) {
        const Decl *node = method;
        if (visit({kind_of(method), 0, {node, declaration.data[1], declaration.data[2]}}, data) == CXVisit_Break)
            break;
    }
    return true;
}

long long clang_getOffsetOfBase(CXCursor record, CXCursor base)
{
    const CXXRecordDecl *definition = class_of(record);
    if (!definition || definition->isDependentType() || base.kind != CXCursor_CXXBaseSpecifier)
        return CXTypeLayoutError_Invalid;
    const auto *specifier = static_cast<const CXXBaseSpecifier *>(base.data[0]);
    const CXXRecordDecl *base_class = specifier->getType()->getAsCXXRecordDecl();
    const ASTContext &context = definition->getASTContext();
    const ASTRecordLayout &layout = context.getASTRecordLayout(definition);
    return context.toBits(specifier->isVirtual() ? layout.getVBaseClassOffset(base_class)
                                                 : layout.getBaseClassOffset(base_class));
}

#endif
