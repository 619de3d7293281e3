#include "project/build/torch.h"

#include "base/path.h"
#include "base/process.h"
#include "project/build/words.h"

/* It runs without `site`, through which an editable install could import from the checkout. */
static const char question[] =
    "import os, sys, sysconfig\n"
    "own, version = os.path.dirname(os.path.dirname(sys.executable)), 'python%d.%d' % sys.version_info[:2]\n"
    "print(sysconfig.get_path('include'), *os.environ.get('PYTHONPATH', '').split(':'), sep='\\n')\n"
    "for prefix in own, os.path.expanduser('~/.local'), own + '/local', sys.base_prefix:\n"
    "    for place in 'lib/%s/site-packages', 'lib/%s/dist-packages', 'lib64/%s/site-packages':\n"
    "        print(os.path.join(prefix, place % version))\n"
    "    print(prefix)\n";

static void add_system_folder(TorchFlags flags, const char *folder)
{
    const char *flag = intern_format("-isystem%s", path_real(folder));
    if (!path_exists(folder) || g_str_equal(folder, "/usr/include"))
        return;
    strings_add(flags.host, flag, NULL);
    strings_add(flags.device, flag, NULL);
}

/* The folder of Python.h, and then those under which torch may be. */
static void ask_python(const Trust *trust, GPtrArray *folders)
{
    const char *python = trust_installed(trust, "python3", "/");
    g_auto(Command) command = {.arguments = g_ptr_array_new(), .folder = "/"};
    g_auto(Output) output = {0};
    strings_add(command.arguments, python, "-I", "-S", "-c", question, NULL);
    if (python && process_run(&command, &output, NULL)) {
        text_capture_all(output.out->str, "^(/.+)$", folders);
        return;
    }
    /* An environment inside the checkout is not run. */
    const char *inside = path_find_program("python3");
    const char *version = inside ? text_capture(path_name(path_real(inside)), "(python3\\.\\d+)") : NULL;
    if (version)
        strings_add(folders, intern_format("%s/../include/%s", path_folder(path_real(inside)), version),
                    intern_format("%s/../lib/%s/site-packages", path_folder(inside), version), NULL);
}

static void add_installed_folders(TorchFlags flags, const Trust *trust)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    ask_python(trust, folders);
    if (!folders->len)
        return;
    add_system_folder(flags, folders->pdata[0]);
    /* pip's torch has its headers in its package. conda's and Debian's are under the prefix. */
    FOR_EACH (const char, folder, folders) {
        const char *include =
            path_join(folder, path_exists(path_join(folder, "torch/include")) ? "torch/include" : "include");
        if (path_exists(path_join(include, "torch/extension.h"))) {
            add_system_folder(flags, include);
            add_system_folder(flags, path_join(include, "torch/csrc/api/include"));
            return;
        }
    }
}

/* From `extra_compile_args={"cxx": ["-DA", "-O3"], ...}`. */
static void add_spelt_out(GPtrArray *flags, const char *script, const char *compiler)
{
    const char *list = text_capture(script, intern_format("[\"']%s[\"']\\s*:\\s*\\[([^]]*)", compiler));
    text_capture_all(list, "[\"'](-D\\w+(?:=\\w+)?|-U\\w+|-std=c\\+\\+\\d+)[\"']", flags);
}

TorchFlags torch_flags_find(const GPtrArray *build_files, const Trust *trust)
{
    TorchFlags flags = {.host = g_ptr_array_new(), .device = g_ptr_array_new()};
    FOR_EACH (const char, file, build_files) {
        const Source *script = g_str_equal(path_name(file), "setup.py") ? source_get(file) : NULL;
        if (!script || !strstr(script->text, "cpp_extension"))
            continue;
        add_installed_folders(flags, trust);
        words_split(flags.host, "-std=c++17 -DTORCH_API_INCLUDE_EXTENSION_H -DTORCH_EXTENSION_NAME=extension", NULL);
        words_split(flags.device,
                    "-std=c++17 -DTORCH_API_INCLUDE_EXTENSION_H -DTORCH_EXTENSION_NAME=extension "
                    "-D__CUDA_NO_HALF_OPERATORS__ -D__CUDA_NO_HALF_CONVERSIONS__ -D__CUDA_NO_BFLOAT16_CONVERSIONS__ "
                    "-D__CUDA_NO_HALF2_OPERATORS__",
                    NULL);
        g_autofree char *code = g_regex_replace_literal(pattern("(^|\\s)#.*"), script->text, -1, 0, "", 0, NULL);
        add_spelt_out(flags.host, code, "cxx");
        add_spelt_out(flags.device, code, "nvcc");
        break;
    }
    return flags;
}
