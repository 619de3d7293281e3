# What the tests of OpenCL's hosts share.
# shellcheck disable=SC2034
load project

OPENCL=('#define CL_TARGET_OPENCL_VERSION 300' '#include <CL/cl.h>')
REAL=('#ifdef WIDE' 'typedef double real;' '#else' 'typedef float real;' '#endif')

# verdicts JSON: the rule and the line of each error.
verdicts() {
    reports '[.findings[] | select(.severity == "error") | [.rule, .location.line]] | sort' "$1"
}
