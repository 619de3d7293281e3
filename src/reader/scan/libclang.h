/* libclang's API as LLVM 21 has it. With an older LLVM, libclang.cpp supplies the calls that it lacks. */
#pragma once

#include <clang-c/Index.h>

#if KABICHECK_LLVM_MAJOR < 21

#define clang_visitCXXBaseClasses backported_visit_bases
#define clang_visitCXXMethods backported_visit_methods
#define clang_getOffsetOfBase backported_offset_of_base

LLVM_CLANG_C_EXTERN_C_BEGIN
unsigned clang_visitCXXBaseClasses(CXType record, CXFieldVisitor visit, CXClientData data);
unsigned clang_visitCXXMethods(CXType record, CXFieldVisitor visit, CXClientData data);
/* In bits, or negative if the record has no layout. */
long long clang_getOffsetOfBase(CXCursor record, CXCursor base);
LLVM_CLANG_C_EXTERN_C_END

#endif
