// A plugin for our own clang, if that is 19 or 20. Loading it does what -skip-function-bodies does since 21: those
// versions' parser can skip bodies too, but no option asks for it.
#if KABICHECK_LLVM_MAJOR < 21

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

using namespace clang;

namespace
{

struct SkipBodies : PluginASTAction {
    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override
    {
        compiler.getFrontendOpts().SkipFunctionBodies = true;
        return std::make_unique<ASTConsumer>();
    }

    bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override
    {
        return true;
    }

    ActionType getActionType() override
    {
        return AddBeforeMainAction;
    }
};

FrontendPluginRegistry::Add<SkipBodies> registration("kabicheck-skip-bodies", "Skips the bodies of functions");

} // namespace

#endif
