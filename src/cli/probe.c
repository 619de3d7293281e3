#include "cli/feature.h"

static const Option options[] = {{0}};

const Feature probe_feature = {"The probe", options, NULL, NULL};
