# What the tests of OpenCL's hosts share.
# shellcheck disable=SC2034
load project

OPENCL=('#define CL_TARGET_OPENCL_VERSION 300' '#include <CL/cl.h>')
BINDINGS=('#define CL_HPP_TARGET_OPENCL_VERSION 120' '#define CL_HPP_MINIMUM_OPENCL_VERSION 120' '#include <CL/opencl.hpp>')
REAL=('#ifdef WIDE' 'typedef double real;' '#else' 'typedef float real;' '#endif')

# verdicts JSON: the rule and the line of each error.
verdicts() {
    reports '[.findings[] | select(.severity == "error") | [.rule, .location.line]] | sort' "$1"
}
