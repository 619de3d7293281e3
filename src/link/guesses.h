/* What a project's unit owes to flags that were only guessed, or were left out. */
#pragma once

#include "plan/unit.h"
#include "project/project.h"

/* A crossing whose layout depends on a guessed macro becomes unchecked, whether it matched or not. Call it when all is
 * compared, and before the policy. */
void weigh_guesses(FileResult *file, const Unit *unit, const Project *project);
