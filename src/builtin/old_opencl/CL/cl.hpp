/* The first C++ bindings of OpenCL, which distributions no longer have. Today's can be asked for the same names. */
#pragma once

#ifndef CL_HPP_TARGET_OPENCL_VERSION
#define CL_HPP_TARGET_OPENCL_VERSION 120
#endif
#ifndef CL_HPP_MINIMUM_OPENCL_VERSION
#define CL_HPP_MINIMUM_OPENCL_VERSION 100
#endif
#define CL_HPP_ENABLE_SIZE_T_COMPATIBILITY
#define CL_HPP_ENABLE_PROGRAM_CONSTRUCTION_FROM_ARRAY_COMPATIBILITY
#ifndef VECTOR_CLASS
#define VECTOR_CLASS std::vector
#endif

#include <CL/opencl.hpp>

namespace cl {
typedef std::string STRING_CLASS;
using compatibility::make_kernel;
} // namespace cl
