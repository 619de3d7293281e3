/* Structs that a launch comment names as a kernel's argument buffer. */
#include "reader/scan/scanner.h"

#include "model/runtime.h"
#include "text/source.h"

bool named_buffers_need_bodies(const char *path)
{
    const Source *source = source_get(path);
    return source && strstr(source->text, "kabicheck:") && text_matches(source->text, LAUNCH_COMMENT);
}

void scan_marked_struct(Scanner *scanner, CXCursor declaration, CXType type)
{
    Location location = cursor_location(scanner, declaration);
    unsigned first_line = 0;
    clang_getExpansionLocation(clang_getRangeStart(clang_getCursorExtent(declaration)), NULL, &first_line, NULL, NULL);
    unsigned line = launch_comment_find(location.file, first_line);
    /* `typedef struct Args {...} Args;` is two declarations below one comment. */
    if (!line || !g_hash_table_add(scanner->listed, (void *)intern_format("comment %s:%u", location.file, line)))
        return;
    Entity *launch = model_add_entity(scanner->inventory->model, ENTITY_BUFFER, cursor_name(declaration));
    launch->location = location;
    launch->type = scan_layout(scanner, type);
    launch->kernel = launch_comment_kernel(location.file, line);
}

static enum CXChildVisitResult visit_body(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData scanner)
{
    if (cursor_is_record(cursor) && clang_isCursorDefinition(cursor))
        scan_marked_struct(scanner, cursor, clang_getCursorType(cursor));
    return CXChildVisit_Recurse;
}

void scan_local_marked_structs(Scanner *scanner, CXCursor function)
{
    clang_visitChildren(function, visit_body, scanner);
}
