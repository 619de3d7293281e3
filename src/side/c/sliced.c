#include "side/c/sliced.h"

#include "base/path.h"
#include "side/flags.h"
#include "text/slice.h"

void sliced_clear(Sliced *sliced)
{
    g_clear_pointer(&sliced->side.flags, g_ptr_array_unref);
    g_clear_pointer(&sliced->read, g_ptr_array_unref);
    if (sliced->text)
        g_string_free(sliced->text, true);
}

bool slice_may_serve(const Side *side, Goal goal)
{
    const char *refused = g_getenv("KABICHECK_WHOLE_SOURCES");
    bool is_nvcc = side->kind == side_kind_named("nvcc") || side->kind == side_kind_named("nvcc-host");
    return is_nvcc && (goal == GOAL_LAYOUTS || goal == GOAL_CODE) && !(refused && *refused);
}

static SlicePurpose purpose_of(const Invocation *call)
{
    if (call->goal == GOAL_CODE)
        return SLICE_FOR_CODE;
    return call->skip_bodies ? SLICE_PAST_ERRORS : SLICE_FOR_LAYOUTS;
}

static bool add_pass(Sliced *sliced, const Side *side, const Invocation *request, const char *pass)
{
    Side preprocessor = *side;
    preprocessor.kind = side_kind_named(pass);
    Invocation call = {.goal = GOAL_PREPROCESS,
                       .text = request->text,
                       .nvcc_step = NVCC_BEFORE_SLICE,
                       .extra = request->extra,
                       .folder = request->folder};
    bool ready = side_invoke(&preprocessor, &call, NULL);
    g_auto(Command) command = call.command;
    g_auto(Output) output = {0};
    if (!ready || !process_run(&command, &output, NULL) || output.status != 0)
        return false;
    g_autoptr(Emitted) emitted = emitted_parse(output.out, side, call.folder, call.folder);
    slice_write(sliced->text, output.out, emitted, purpose_of(request));
    FOR_EACH (const EmittedFile, file, emitted->files)
        if (file->path)
            strings_add(sliced->read, emitted_file_as_opened(file, call.folder), NULL);
    return true;
}

bool sliced_prepare(Sliced *sliced, const Side *side, const Invocation *call)
{
    *sliced = (Sliced){.side = *side, .call = *call, .text = g_string_new(""), .read = g_ptr_array_new()};
    sliced->side.flags = g_ptr_array_new();
    FOR_EACH (const char, flag, side->flags)
        if (!flag_is(flag, FLAG_MACRO | FLAG_FILE))
            strings_add(sliced->side.flags, flag, NULL);
    /* nvcc runs its device pass whenever it is asked for the host's. */
    g_string_append(sliced->text, "#ifdef __CUDA_ARCH__\n");
    if (!add_pass(sliced, side, call, "nvcc"))
        return false;
    g_string_append(sliced->text, "\n#else\n");
    if (side->kind->role == ROLE_HOST && !add_pass(sliced, side, call, "nvcc-host"))
        return false;
    sliced->call.text = g_string_append(sliced->text, "\n#endif\n")->str;
    sliced->call.nvcc_step = NVCC_ON_SLICE;
    return true;
}

bool slice_leaves_doubt(const Model *host_pass)
{
    /* Such an instance has no stub, and so no symbol but its name. */
    FOR_EACH (const Entity, entity, host_pass->entities)
        if (entity->kind == ENTITY_KERNEL && entity->symbol == entity->name && strchr(entity->name, '<'))
            return true;
    return false;
}
