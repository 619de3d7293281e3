/* The stand-in for driver_types.h holds these types too. */
#include "driver_types.h"
