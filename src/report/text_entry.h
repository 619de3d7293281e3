/* The entries of the text report. An entry stands for a group: findings with one cause, or that say the same. */
#pragma once

#include "report/writer.h"

/* The finding that speaks for a group: the gravest, in the user's own file, of the earliest rule. */
const Finding *group_lead(const GPtrArray *group);

/* The lead with its source line and byte table, the others in brief, and the cause. With `all`, no list is cut. */
void write_entry(Writer *writer, const GPtrArray *group, bool all);
/* More findings of a cause whose entry was written earlier. */
void write_sequel(Writer *writer, const GPtrArray *group, bool all);
/* Notes get one line, however many they are. */
void write_note(Writer *writer, const GPtrArray *group);
/* For --show: a table for every subject of the run. */
void write_layouts(Writer *writer, const Run *run);
