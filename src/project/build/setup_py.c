/* setuptools can run a setup.py up to the point where its extensions are known. The flags that are added to theirs are
 * those of torch.utils.cpp_extension.BuildExtension. */
#include "project/build/tool.h"

#include "base/path.h"
#include "project/build/database.h"

static const char script[] =
    "import json, os, re, shlex, sys, sysconfig\n"
    "import setuptools, distutils.core\n"
    "setup_py, database = sys.argv[1:]\n"
    "sys.path[0] = os.path.dirname(os.path.abspath(setup_py))\n"
    "extensions = distutils.core.run_setup(setup_py, ['build_ext'], stop_after='init').ext_modules or []\n"
    "helper = sys.modules.get('torch.utils.cpp_extension')\n"
    "\n"
    "def device_compiler(given):\n"
    "    if helper and helper.IS_HIP_EXTENSION:\n"
    "        names = re.findall(r'gfx\\w+', os.environ.get('PYTORCH_ROCM_ARCH', ''))\n"
    "        return ['hipcc', *helper.COMMON_HIP_FLAGS, *helper.COMMON_HIPCC_FLAGS, *['--offload-arch=' + n for n in "
    "names]]\n"
    "    found = re.findall(r'(\\d+)\\.(\\da?)', os.environ.get('TORCH_CUDA_ARCH_LIST', ''))\n"
    "    architectures = ['-gencode=arch=compute_%s%s' % each for each in found] or ['-arch=native']\n"
    "    chosen = any('arch' in flag for flag in given)\n"
    "    nvcc = os.path.join(helper.CUDA_HOME, 'bin', 'nvcc') if helper and helper.CUDA_HOME else 'nvcc'\n"
    "    return [nvcc, *(helper.COMMON_NVCC_FLAGS if helper else []), *([] if chosen else architectures)]\n"
    "\n"
    "def command(extension, source):\n"
    "    on_device = source.endswith(('.cu', '.hip'))\n"
    "    given = extension.extra_compile_args\n"
    "    if isinstance(given, dict):\n"
    "        given = given.get('nvcc' if on_device else 'cxx', [])\n"
    "    host = os.environ.get('CC', 'cc') if source.endswith('.c') else os.environ.get('CXX', 'c++')\n"
    "    words = device_compiler(given) if on_device else shlex.split(host) + "
    "shlex.split(sysconfig.get_config_var('OPT') or '')\n"
    "    for folder in map(os.path.abspath, [*extension.include_dirs, sysconfig.get_path('include')]):\n"
    "        words += ['-I' if (folder + '/').startswith(sys.path[0] + '/') else '-isystem', folder]\n"
    "    words += ['-D' + name + ('' if value is None else '=%s' % value) for name, value in extension.define_macros]\n"
    "    words += ['-U' + name for name in extension.undef_macros]\n"
    "    if helper:\n"
    "        words += ['-DTORCH_API_INCLUDE_EXTENSION_H', '-DTORCH_EXTENSION_NAME=' + extension.name.split('.')[-1],\n"
    "                  '-D_GLIBCXX_USE_CXX11_ABI=%d' % helper.torch.compiled_with_cxx11_abi()]\n"
    "        words += [] if any('-std' in flag for flag in given) else ['-std=c++17']\n"
    "    return [*words, *given, '-c', source]\n"
    "\n"
    "with open(database, 'w') as file:\n"
    "    json.dump([{'directory': os.getcwd(), 'file': source, 'targets': [extension.name],\n"
    "                'arguments': command(extension, source)}\n"
    "               for extension in extensions for source in map(str, extension.sources)], file)\n";

bool setup_py_list_commands(DryRun *run, GError **error)
{
    if (run->words->len < 2 || !path_has_extension(run->words->pdata[1], "py"))
        return FAIL(error, "name the script, as in '%s setup.py'", (const char *)run->words->pdata[0]);
    g_autoptr(GPtrArray) call = g_ptr_array_new();
    strings_add(call, run->words->pdata[0], "-B", "-c", script, run->words->pdata[1],
                path_join(run->build_folder, DATABASE_NAME), NULL);
    run->lists_all = true;
    return dry_run_configure(run, call, error);
}
