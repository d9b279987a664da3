#include "cli/program.h"

#include <signal.h>

#include "base/json.h"
#include "base/output.h"
#include "compilers/list.h"

enum { ABOUT_HELP, ABOUT_VERSION, ABOUT_COUNT };

static const Option about_options[ABOUT_COUNT] = {
    [ABOUT_HELP] = {.name = "help", .letter = 'h', .help = "show this help"},
    [ABOUT_VERSION] = {.name = "version", .help = "show the version"},
};

static bool print_about(const Program *program, const OptionGroup groups[2], bool is_help,
                        Error *error)
{
    Output output;
    if (!output_open(&output, NULL, error))
        return false;
    FILE *out = output.stream;
    if (is_help) {
        fputs(program->synopsis, out);
        for (int i = 0; i < 2; i++) {
            fputc('\n', out);
            options_print(out, &groups[i]);
        }
        fprintf(out, "\n%sSee %s(1) and " PACKAGE "(5).\n", program->statuses, program->name);
    } else {
        fprintf(out, "%s (" PACKAGE ") " PACKAGE_VERSION "\n" LEFT_OUT, program->name);
    }
    return output_commit(&output, error);
}

static int run_program(const Program *program, CommandLine *line, const OptionGroup groups[2],
                       int argc, char **argv)
{
    int first_operand;
    line->only_checks = program->can_only_check && options_take_only_check(&argc, &argv);
    line->command = program->takes_command ? options_take_command(&argc, argv) : NULL;
    if (program->survives_failed_writes && !line->command) {
        signal(SIGPIPE, SIG_IGN);
        signal(SIGXFSZ, SIG_IGN);
    }
    bool is_parsed = options_parse(groups, 2, argc, argv, &first_operand, &line->error);
    line->operands = (const char *const *)argv + first_operand;
    line->operand_count = (size_t)(argc - first_operand);
    if (!is_parsed) {
        if (program->refuse)
            program->refuse(line);
        return STATUS_TROUBLE;
    }
    const Given *about = line->common + program->common.count;
    bool is_help = option_text(&about[ABOUT_HELP]);
    if (!is_help && !option_text(&about[ABOUT_VERSION]))
        return program->run(line);
    return print_about(program, groups, is_help, &line->error) ? STATUS_OK : STATUS_TROUBLE;
}

static OptionGroup group_of(OptionTable first, OptionTable second, Arena *arena)
{
    size_t count = first.count + second.count;
    Option *options = arena_alloc(arena, count * sizeof *options);
    for (size_t i = 0; i < count; i++)
        options[i] = i < first.count ? first.options[i] : second.options[i - first.count];
    return (OptionGroup){options, count, arena_alloc(arena, count * sizeof(Given))};
}

int program_main(const Program *program, int argc, char **argv)
{
    message_set_tool(program->name);
    compilers_init();
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    json_object_seed(0);
    Arena arena = {0};
    const OptionGroup groups[2] = {
        group_of((OptionTable){program->options, program->option_count},
                 program->shared ? *program->shared : (OptionTable){0}, &arena),
        group_of(program->common, (OptionTable){about_options, ABOUT_COUNT}, &arena)};
    CommandLine line = {.given = groups[0].given,
                        .shared = groups[0].given + program->option_count,
                        .common = groups[1].given,
                        .context = program->context};
    int status = run_program(program, &line, groups, argc, argv);
    if (status == STATUS_TROUBLE && *line.error.text)
        message_print("%s", line.error.text);
    options_release(&groups[0]);
    options_release(&groups[1]);
    arena_release(&arena);
    return status;
}
