# Small hosts and shaders for the tests of uploads.

need() {
    command -v glslangValidator >/dev/null || skip "glslang is not installed"
    echo "#include <$1>" | c++ -E -x c++ - >/dev/null 2>&1 || skip "$1 is not installed"
    git init -q
}

# opengl LINE...: main.cpp
opengl() {
    need GL/glcorearb.h
    printf '%s\n' '#define GL_GLEXT_PROTOTYPES' '#include <GL/glcorearb.h>' '#include <stddef.h>' '#include <string.h>' \
        'GLuint load(const char *path);' "$@" >main.cpp
}

vulkan() {
    need vulkan/vulkan.h
    printf '%s\n' '#include <vulkan/vulkan.h>' '#include <stddef.h>' '#include <string.h>' \
        'VkPipelineShaderStageCreateInfo load(const char *path);' "$@" >main.cpp
}

# vertex FILE DECLARATIONS EXPRESSION
vertex() {
    printf '%s\n' '#version 450' "$2" "void main() { gl_Position = vec4($3); }" >"$1"
}
