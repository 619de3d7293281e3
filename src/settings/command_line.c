#include "settings/command_line.h"

#include "settings/config.h"
#include "settings/options.h"

static CommandLine given;

static const Option options[] = {
    {"The report", .kind = OPTION_TITLE},
    {"--format", OPTION_TEXT, &given.format, "FORMAT", "text, json, sarif, github or gitlab"},
    {"--json", OPTION_FLAG, &given.json, NULL, "the same as --format json"},
    {"-o", OPTION_TEXT, &given.output, "FILE", "write the report there; the text still goes to the terminal"},
    {"--show", OPTION_FLAG, &given.show, NULL, "print matching layouts too"},
    {"--strict", OPTION_FLAG, &given.strict, NULL, "warnings fail too"},
    {"--color", OPTION_TEXT, &given.color, "WHEN", "auto, always or never"},

    {"Rules", .kind = OPTION_TITLE},
    {"--explain", OPTION_TEXT, &given.explain, "RULE", "say what a rule means, and the usual remedy"},

    {"Sides and types", .kind = OPTION_TITLE},
    {"--sides", OPTION_LIST, &given.sides, "A,B,...", "exactly these sides; NAME:ARCH picks an architecture"},
    {"--side-flag", OPTION_LIST, &given.side_flags, "SIDE=FLAG", "one more flag for one side"},
    {"--side-compiler", OPTION_LIST, &given.side_compilers, "SIDE=PROGRAM", "that side's compiler"},
    {"--host-target", OPTION_TEXT, &given.host_target, "TRIPLE", "the host that the whole build is for"},
    {"--builtin-headers", OPTION_FLAG, &given.builtin_headers, NULL, "use the stand-ins, not an installed SDK"},
    {"--list-sides", OPTION_FLAG, &given.list_sides, NULL, "show what each side would use here"},
    {"--device-file", OPTION_TEXT, &given.device_file, "FILE", "device sides read this file instead"},
    {"--shader", OPTION_LIST, &given.shaders, "FILE", "compare the FILEs with this GLSL or SPIR-V shader"},
    {"--launch", OPTION_LIST, &given.launches, "KERNEL=STRUCT", "this struct is the kernel's argument buffer"},
    {"--pair", OPTION_LIST, &given.pairs, "HOST=DEVICE", "these two are one type, whatever their names"},
    {"--type", OPTION_LIST, &given.types, "GLOB", "check only these types, system types included"},
    {"--ignore-type", OPTION_LIST, &given.ignored_types, "GLOB", "leave these types out"},

    {"Projects", .kind = OPTION_TITLE},
    {"-p", OPTION_TEXT, &given.database, "DIR", "take compilers and flags from its compile_commands.json"},
    {"--config", OPTION_TEXT, &given.config, "FILE", "the configuration; by default the nearest " CONFIG_NAME},
    {"--init", OPTION_FLAG, &given.init, NULL, "write a commented " CONFIG_NAME " from what is found"},
    {"--plan", OPTION_FLAG, &given.plan, NULL, "print what would be compiled, why, and an estimate of the time"},
    {"--alone", OPTION_FLAG, &given.alone, NULL, "check each FILE by itself, not as the project's sources include it"},
    {"--changed", OPTION_FLAG, &given.changed, NULL, "the FILEs were edited: check what they affect"},
    {"--shard", OPTION_TEXT, &given.shard, "I/N", "check only the Ith of N parts of the files"},
    {"--trust-compiler", OPTION_LIST, &given.trusted_compilers, "GLOB", "let the compile database name this compiler"},

    {"The probe", .kind = OPTION_TITLE},
    {"--probe", OPTION_FLAG, &given.probe, NULL, "confirm the layouts on the device"},
    {"--probe-via", OPTION_TEXT, &given.probe_via, "COMMAND", "on another machine, as with 'ssh gpu-node'"},
    {"--probe-bundle", OPTION_TEXT, &given.probe_bundle, "FILE", "save the probe, for kabicheck-probe to run later"},
    {"--generated", OPTION_TEXT, &given.generated, "WHEN",
     "read the compiler's code: auto (nvcc, nvrtc), always, never"},

    {"Known differences and binaries", .kind = OPTION_TITLE},
    {"--baseline", OPTION_TEXT, &given.baseline, "FILE", "accept the findings that this file records"},
    {"--write-baseline", OPTION_TEXT, &given.write_baseline, "FILE", "record today's findings there"},
    {"--against", OPTION_LIST, &given.against, "FILE",
     "also compare with a binary, a folder of them, or a JSON report"},

    {"Fixes", .kind = OPTION_TITLE},
    {"--diff", OPTION_FLAG, &given.diff, NULL, "check the proposed fixes, and print them as a patch"},
    {"--fix", OPTION_FLAG, &given.fix, NULL, "check the proposed fixes, and apply them"},
    {"--emit-asserts", OPTION_FLAG, &given.asserts, NULL, "print a header that asserts the agreed layouts"},

    {"The run", .kind = OPTION_TITLE},
    {"-j", OPTION_TEXT, &given.jobs, "N", "run this many compilers at a time"},
    {"--timeout", OPTION_TEXT, &given.timeout, "SECONDS", "the time that one compiler may take (300)"},
    {"--no-cache", OPTION_FLAG, &given.no_cache, NULL, "neither read nor write the cache"},
    {"-v", OPTION_FLAG, &given.verbose, NULL, "print each command, as a shell would take it"},
    {"--keep-temps", OPTION_TEXT, &given.keep_temps, "DIR", "work in this folder, and leave the files there"},
    {"--help", OPTION_FLAG, &given.help, NULL, "print this"},
    {"-h", OPTION_FLAG, &given.help, NULL, NULL},
    {"--version", OPTION_FLAG, &given.version, NULL, "print the version"},
    {0},
};

static const char usage[] = "Usage: kabicheck [OPTIONS] [FILE...] [-- COMPILER-FLAGS]\n"
                            "\n"
                            "Compiles each FILE for the host and for GPUs, and reports what they lay out differently.\n"
                            "With no FILE, checks the project that it is run in.\n"
                            "-I, -D, -U, -isystem, -include and -std= are as for a compiler, and go to every side.\n";

static const char epilogue[] =
    "\nExit status: 0 checked and equal, 1 a mismatch, 2 could not check. See kabicheck(1).\n";

const CommandLine *command_line_read(char **words, GError **error)
{
    given = (CommandLine){.files = g_ptr_array_new(), .flags = g_ptr_array_new()};
    return options_parse(words, options, given.flags, given.files, error) ? &given : NULL;
}

void command_line_describe(GString *help)
{
    g_string_append(help, usage);
    options_describe(help, options);
    g_string_append(help, epilogue);
}
