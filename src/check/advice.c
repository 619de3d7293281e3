#include "check/advice.h"

#include "base/path.h"
#include "project/tree.h"
#include "settings/config.h"

static const char *advice_for(const SideResult *side, const Unit *unit, const char *root)
{
    FOR_EACH_VALUE (const Ambiguity, ambiguity, unit->ambiguities)
        if (ambiguity->name == side->missing_header)
            return ambiguity->advice;
    if (side->missing_header)
        return intern_format("give the folder that holds '%s' in " CONFIG_NAME ", as 'flags: [-IFOLDER]', or the "
                             "build's flags with -p",
                             side->missing_header);
    if (side->diagnostics)
        return intern_format("if the build defines or includes something first, say so in " CONFIG_NAME
                             ", as 'side-flags: {%s: [-DNAME, -include FILE]}'; if '%s' is not built here, "
                             "'exclude: [/%s]'",
                             side->family ? "gpu" : "cpu", path_relative(side->file), tree_relative(root, side->file));
    return side->advice;
}

/* A folder that was found for one header may hold a candidate for another, which a compiler then takes. */
static bool was_guessed(const Ambiguity *ambiguity, const SideResult *side)
{
    return ambiguity->source == side->file && !ambiguity->reached &&
           strings_contain(side->sources, ambiguity->includer) && strings_contain(side->sources, ambiguity->candidate);
}

void advise_in_project(FileResult *file, const Unit *unit, const char *root)
{
    FOR_EACH (SideResult, side, file->sides) {
        if (side->status == SIDE_FAILED)
            side->advice = advice_for(side, unit, root);
        FOR_EACH_VALUE (const Ambiguity, ambiguity, unit->ambiguities)
            if (was_guessed(ambiguity, side))
                file->error = ambiguity->advice;
    }
}
