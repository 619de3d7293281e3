#include "cli/feature.h"

static const Option options[] = {{0}};

const Feature fix_feature = {"Causes and fixes", options, NULL, NULL};
