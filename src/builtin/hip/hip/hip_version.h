/* The release of HIP that the stand-ins model, unless they serve beside an installed one. */
#pragma once

#ifndef KABICHECK_HIP_VERSION
#define KABICHECK_HIP_VERSION 70253211
#endif

#define HIP_VERSION KABICHECK_HIP_VERSION
#define HIP_VERSION_MAJOR (HIP_VERSION / 10000000)
#define HIP_VERSION_MINOR (HIP_VERSION / 100000 % 100)
#define HIP_VERSION_PATCH (HIP_VERSION % 100000)
