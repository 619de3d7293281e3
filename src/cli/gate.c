#include "cli/feature.h"

static const Option options[] = {{0}};

const Feature gate_feature = {"Known differences and binaries", options, NULL, NULL};
