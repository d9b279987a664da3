#include "cli/options.h"

#include <getopt.h>
#include <stdlib.h>

#include "model/unit.h"

enum { FIRST_LONG_CODE = 256, HELP_COLUMN = 26 };

static const char *choice_name(const Choices *choices, size_t index)
{
    const char *name;
    memcpy(&name, (const char *)choices->items + index * choices->size, sizeof name);
    return name;
}

static void add_choices(Buffer *out, const Choices *choices)
{
    for (size_t i = 0; i < choices->count; i++)
        buffer_format(out, "%s%s",
                      !i                       ? ""
                      : i + 1 < choices->count ? ", "
                                               : " or ",
                      choice_name(choices, i));
}

const char *option_text(const Given *given)
{
    return given->values.count ? given->values.items[given->values.count - 1] : NULL;
}

const void *option_choice(const Given *given)
{
    const Choices *choices = &given->option->choices;
    const char *name = option_text(given);
    for (size_t i = 0; i < choices->count; i++)
        if (!name || string_is(name, choice_name(choices, i)))
            return (const char *)choices->items + i * choices->size;
    return NULL;
}

bool option_fail(const Given *given, const char *expected, Error *error)
{
    return FAIL(error, "--%s takes %s, not '%s'", given->option->name, expected,
                option_text(given));
}

bool option_number(const Given *given, unsigned least, unsigned most, unsigned *value, Error *error)
{
    const char *text = option_text(given);
    char expected[64];
    snprintf(expected, sizeof expected, "a whole number from %u to %u", least, most);
    return !text || text_to_unsigned(text_of(text), least, most, value) ||
           option_fail(given, expected, error);
}

bool option_duration(const Given *given, Amount *seconds, Error *error)
{
    const char *text = option_text(given);
    return !text || unit_parse_duration(text, seconds) ||
           option_fail(given, "a time with its unit, such as 100ms or 1.5s", error);
}

bool option_percent(const Given *given, const char *expected, Amount *percent, Error *error)
{
    const char *text = option_text(given);
    const char *rest = text ? amount_scan(text, AMOUNT_DECIMALS, percent) : "";
    return (rest && (!*rest || string_is(rest, "%")) && *percent >= 0) ||
           option_fail(given, expected, error);
}

static bool take(Given *given, const char *argument, Error *error)
{
    VECTOR_PUSH(given->values, argument ? argument : "");
    if (!given->option->choices.count || option_choice(given))
        return true;
    Buffer expected = {0};
    add_choices(&expected, &given->option->choices);
    option_fail(given, buffer_string(&expected), error);
    buffer_release(&expected);
    return false;
}

static bool fail_unrecognised(int code, const char *word, Error *error)
{
    if (code == ':')
        return FAIL(error, "%s needs an argument", word);
    if (optopt > 0 && optopt < FIRST_LONG_CODE)
        return FAIL(error, "unknown option -%c; see --help", optopt);
    if (optopt)
        return FAIL(error, "%s: this option takes no argument", word);
    /* Without its value, which may be a secret: --token=... */
    return FAIL(error, "unknown or ambiguous option %.*s; see --help", (int)strcspn(word, "="),
                word);
}

bool options_take_only_check(int *argc, char ***argv)
{
    if (*argc < 2 || !string_is((*argv)[1], ONLY_CHECK_WORD))
        return false;
    (*argv)[1] = (*argv)[0];
    ++*argv;
    --*argc;
    return true;
}

char **options_take_command(int *argc, char **argv)
{
    for (int i = 1; i < *argc; i++) {
        if (string_is(argv[i], "--")) {
            *argc = i;
            return argv + i + 1;
        }
    }
    return NULL;
}

bool options_parse(const OptionGroup *groups, size_t count, int argc, char **argv,
                   int *first_operand, Error *error)
{
    VECTOR(struct option) longs = {0};
    VECTOR(Given *) by_code = {0};
    Buffer letters = {0};
    buffer_add_char(&letters, ':');
    VECTOR_RESERVE(by_code, FIRST_LONG_CODE);
    by_code.count = FIRST_LONG_CODE;
    for (const OptionGroup *group = groups; group < groups + count; group++) {
        for (size_t i = 0; i < group->count; i++) {
            const Option *option = &group->options[i];
            group->given[i].option = option;
            VECTOR_PUSH(longs, (struct option){option->name,
                                               option->argument ? required_argument : no_argument,
                                               NULL, (int)by_code.count});
            VECTOR_PUSH(by_code, &group->given[i]);
            if (option->letter) {
                buffer_format(&letters, "%c%s", option->letter, option->argument ? ":" : "");
                by_code.items[(int)option->letter] = &group->given[i];
            }
        }
    }
    VECTOR_PUSH(longs, (struct option){0});

    bool ok = true;
    Error later;
    for (int code; (code = getopt_long(argc, argv, letters.bytes, longs.items, NULL)) != -1;) {
        Error *mistake = ok ? error : &later;
        ok &= by_code.items[code] ? take(by_code.items[code], optarg, mistake)
                                  : fail_unrecognised(code, argv[optind - 1], mistake);
    }
    *first_operand = optind;
    free(longs.items);
    free(by_code.items);
    buffer_release(&letters);
    return ok;
}

void options_print(FILE *out, const OptionGroup *group)
{
    Buffer line = {0};
    for (const Option *option = group->options; option < group->options + group->count; option++) {
        buffer_truncate(&line, 0);
        buffer_format(&line, option->letter ? "  -%c, " : "      ", option->letter);
        buffer_format(&line, "--%s %s", option->name, option->argument ? option->argument : "");
        buffer_format(&line, "%*s %s",
                      line.length < HELP_COLUMN ? HELP_COLUMN - (int)line.length : 0, "",
                      option->help);
        add_choices(&line, &option->choices);
        fprintf(out, "%s\n", line.bytes);
    }
    buffer_release(&line);
}

void options_release(const OptionGroup *group)
{
    for (size_t i = 0; i < group->count; i++)
        free(group->given[i].values.items);
}
