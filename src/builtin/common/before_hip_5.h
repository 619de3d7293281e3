/* HIP 5's hip_fp16.h calls these, and leaves it to the compiler to declare them. clang 22 no longer does. */
#pragma clang system_header

typedef _Float16 __kabicheck_float16_pair __attribute__((ext_vector_type(2)));

extern "C" __attribute__((device)) _Float16 __llvm_amdgcn_rcp_f16(_Float16);
extern "C" __attribute__((device)) __kabicheck_float16_pair __llvm_amdgcn_rcp_2f16(__kabicheck_float16_pair);
