# For the tests of --changed and --staged.

# opencl_host FILE TYPE: a host that gives the kernel 'fill' one argument of that type.
opencl_host() {
    write "$1" 'void *clCreateKernel(void *, const char *, int *);' \
        'int clSetKernelArg(void *, unsigned, unsigned long, const void *);' \
        "void run(void *program) { $2 n = 1; clSetKernelArg(clCreateKernel(program, \"fill\", 0), 0, sizeof n, &n); }"
}

save() {
    git add -A
    git -c user.name=test -c user.email=test@example.invalid commit -qnm saved
}
