/* Known differences and built binaries. */
#pragma once

/* The baseline to use if the command line names none. The path is absolute, or from the current folder. */
void gate_default_baseline(const char *path);
