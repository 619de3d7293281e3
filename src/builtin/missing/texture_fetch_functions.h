/* clang 19 includes this unasked. CUDA 13 no longer has it. */
