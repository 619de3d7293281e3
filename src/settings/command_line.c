#include "settings/command_line.h"

#include "settings/config.h"
#include "settings/options.h"

#include <stddef.h>

#define FIELD(name) offsetof(CommandLine, name)

static const Option options[] = {
    {"The report", .kind = OPTION_TITLE},
    {"--format", OPTION_TEXT, FIELD(format), "FORMAT", "text, json, sarif, github or gitlab"},
    {"--json", OPTION_FLAG, FIELD(json), NULL, "the same as --format json"},
    {"-o", OPTION_TEXT, FIELD(output), "FILE", "write the report there; the text still goes to the terminal"},
    {"--show", OPTION_FLAG, FIELD(show), NULL, "print matching layouts too"},
    {"--strict", OPTION_FLAG, FIELD(strict), NULL, "warnings fail too"},
    {"--color", OPTION_TEXT, FIELD(color), "WHEN", "auto, always or never"},

    {"Rules", .kind = OPTION_TITLE},
    {"--explain", OPTION_TEXT, FIELD(explain), "RULE", "say what a rule means, and the usual remedy"},

    {"Sides and types", .kind = OPTION_TITLE},
    {"--sides", OPTION_LIST, FIELD(sides), "A,B,...", "exactly these sides; NAME:ARCH picks an architecture"},
    {"--side-flag", OPTION_LIST, FIELD(side_flags), "SIDE=FLAG", "one more flag for one side"},
    {"--side-compiler", OPTION_LIST, FIELD(side_compilers), "SIDE=PROGRAM", "that side's compiler"},
    {"--host-target", OPTION_TEXT, FIELD(host_target), "TRIPLE", "the host that the whole build is for"},
    {"--builtin-headers", OPTION_FLAG, FIELD(builtin_headers), NULL, "use the stand-ins, not an installed SDK"},
    {"--list-sides", OPTION_FLAG, FIELD(list_sides), NULL, "show what each side would use here"},
    {"--device-file", OPTION_TEXT, FIELD(device_file), "FILE", "device sides read this file instead"},
    {"--shader", OPTION_LIST, FIELD(shaders), "FILE", "compare the FILEs with this GLSL or SPIR-V shader"},
    {"--launch", OPTION_LIST, FIELD(launches), "KERNEL=STRUCT", "this struct is the kernel's argument buffer"},
    {"--pair", OPTION_LIST, FIELD(pairs), "HOST=DEVICE", "these two are one type, whatever their names"},
    {"--type", OPTION_LIST, FIELD(types), "GLOB", "check only these types, system types included"},
    {"--ignore-type", OPTION_LIST, FIELD(ignored_types), "GLOB", "leave these types out"},

    {"Projects", .kind = OPTION_TITLE},
    {"--build", OPTION_TEXT, FIELD(build), "COMMAND", "learn the flags from make, cmake, meson, ninja or setup.py"},
    {"-p", OPTION_TEXT, FIELD(database), "DIR", "take compilers and flags from its compile_commands.json"},
    {"--config", OPTION_TEXT, FIELD(config), "FILE", "the configuration; by default the nearest " CONFIG_NAME},
    {"--init", OPTION_FLAG, FIELD(init), NULL, "write a commented " CONFIG_NAME " from what is found"},
    {"--plan", OPTION_FLAG, FIELD(plan), NULL, "print what would be compiled, why, and an estimate of the time"},
    {"--alone", OPTION_FLAG, FIELD(alone), NULL, "check each FILE by itself, not as the project's sources include it"},
    {"--changed", OPTION_FLAG, FIELD(changed), NULL, "the FILEs were edited: check what they affect"},
    {"--staged", OPTION_FLAG, FIELD(staged), NULL, "check what the commit in git's index affects; for a hook"},
    {"--hook-work-tree", OPTION_TEXT, FIELD(hook_work_tree), "DIR", NULL},
    {"--hook-copy", OPTION_TEXT, FIELD(hook_copy), "DIR", NULL},
    {"--hook-exclude", OPTION_LIST, FIELD(hook_excluded), "GLOB", NULL},
    {"--hook-if-reached", OPTION_FLAG, FIELD(hook_if_reached), NULL, NULL},
    {"--shard", OPTION_TEXT, FIELD(shard), "I/N", "check only the Ith of N parts of the files"},
    {"--trust-compiler", OPTION_LIST, FIELD(trusted_compilers), "GLOB", "let the compile database name this compiler"},

    {"The probe", .kind = OPTION_TITLE},
    {"--probe", OPTION_FLAG, FIELD(probe), NULL, "confirm the layouts on the device"},
    {"--probe-via", OPTION_TEXT, FIELD(probe_via), "COMMAND", "on another machine, as with 'ssh gpu-node'"},
    {"--probe-bundle", OPTION_TEXT, FIELD(probe_bundle), "FILE", "save the probe, for kabicheck-probe to run later"},
    {"--generated", OPTION_TEXT, FIELD(generated), "WHEN",
     "read the compiler's code: auto (nvcc, nvrtc), always, never"},

    {"Known differences and binaries", .kind = OPTION_TITLE},
    {"--baseline", OPTION_TEXT, FIELD(baseline), "FILE", "accept the findings that this file records"},
    {"--write-baseline", OPTION_TEXT, FIELD(write_baseline), "FILE", "record today's findings there"},
    {"--against", OPTION_LIST, FIELD(against), "FILE",
     "also compare with a binary, a folder of them, or a JSON report"},

    {"Fixes", .kind = OPTION_TITLE},
    {"--diff", OPTION_FLAG, FIELD(diff), NULL, "check the proposed fixes, and print them as a patch"},
    {"--fix", OPTION_FLAG, FIELD(fix), NULL, "check the proposed fixes, and apply them"},
    {"--emit-asserts", OPTION_FLAG, FIELD(asserts), NULL, "print a header that asserts the agreed layouts"},

    {"The run", .kind = OPTION_TITLE},
    {"-j", OPTION_TEXT, FIELD(jobs), "N", "run this many compilers at a time"},
    {"--timeout", OPTION_TEXT, FIELD(timeout), "SECONDS", "the time that one compiler may take (300)"},
    {"--no-cache", OPTION_FLAG, FIELD(no_cache), NULL, "neither read nor write the cache"},
    {"-v", OPTION_FLAG, FIELD(verbose), NULL, "print each command, as a shell would take it"},
    {"--keep-temps", OPTION_TEXT, FIELD(keep_temps), "DIR", "work in this folder, and leave the files there"},
    {"--help", OPTION_FLAG, FIELD(help), NULL, "print this"},
    {"-h", OPTION_FLAG, FIELD(help), NULL, NULL},
    {"--version", OPTION_FLAG, FIELD(version), NULL, "print the version"},
    {0},
};

static const char usage[] = "Usage: kabicheck [OPTIONS] [FILE...] [-- COMPILER-FLAGS]\n"
                            "\n"
                            "Compiles each FILE for the host and for GPUs, and reports what they lay out differently.\n"
                            "With no FILE, checks the project that it is run in.\n"
                            "-I, -D, -U, -isystem, -include and -std= are as for a compiler, and go to every side.\n";

static const char epilogue[] =
    "\nExit status: 0 checked and equal, 1 a mismatch, 2 could not check. See kabicheck(1).\n";

bool command_line_read(CommandLine *given, char **words, GError **error)
{
    *given = (CommandLine){.files = g_ptr_array_new(), .flags = g_ptr_array_new()};
    return options_parse(words, options, given, given->flags, given->files, error);
}

void command_line_describe(GString *help)
{
    g_string_append(help, usage);
    options_describe(help, options);
    g_string_append(help, epilogue);
}
