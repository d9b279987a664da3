#include "compilers/cc/options.h"

#include "base/files.h"
#include "base/path.h"

#define LIST_CARRIER "-Wp,"
#define CL_CARRIER "/clang:"

typedef struct {
    CcOptions *options;
    Arena *arena;
    size_t word;
    /* For each reader, its last option and how many words that still takes. */
    struct {
        size_t option;
        unsigned following;
    } open[CC_READER_COUNT];
} Reading;

static CcReader reader_of(const Words *words)
{
    if (words->count > 1 && string_is(words->items[1], "-cc1"))
        return CC_FRONTEND;
    for (size_t i = words->count; i-- > 1;)
        if (string_starts_with(words->items[i], "--driver-mode="))
            return string_is(words->items[i], "--driver-mode=cl") ? CC_CL : CC_DRIVER;
    return word_matches(path_base_name(words->items[0]), "*clang-cl *clang-cl[-.0-9]*") ? CC_CL
                                                                                        : CC_DRIVER;
}

static void add_piece(Reading *reading, const char *text, const char *carrier, size_t option)
{
    CcOptions *options = reading->options;
    options->pieces[options->piece_count++] = (CcPiece){text, carrier, reading->word, option};
}

static void add_option(Reading *reading, const char *text, const char *carrier, CcOption option)
{
    CcOptions *options = reading->options;
    add_piece(reading, text, carrier, options->count);
    options->items[options->count++] = option;
}

/* To clang-cl an absolute path looks like an option. */
static bool is_option(const char *text, CcReader reader)
{
    return (*text == '-' && text[1]) || (reader == CC_CL && *text == '/' && !file_is_regular(text));
}

static void take(Reading *reading, const char *text, CcReader reader, const char *carrier)
{
    CcOptions *options = reading->options;
    /* clang takes -Wp,-MD without a file. */
    if (reading->open[reader].following &&
        !(*text == '-' &&
          word_matches(options->items[reading->open[reader].option].name, "-MD -MMD"))) {
        reading->open[reader].following--;
        options->items[reading->open[reader].option].value = text;
        add_piece(reading, text, carrier, reading->open[reader].option);
        return;
    }
    CcSpelling spelling = is_option(text, reader) ? cc_spelling(text, reader, reading->arena)
                                                  : (CcSpelling){"", text, 0};
    if (!carrier && string_is(spelling.name, "-Xclang=")) {
        take(reading, spelling.value, CC_FRONTEND, "-Xclang");
    } else if (!carrier && string_is(spelling.name, CL_CARRIER)) {
        take(reading, spelling.value, CC_DRIVER, CL_CARRIER);
    } else {
        reading->open[reader].option = options->count;
        reading->open[reader].following = spelling.following;
        add_option(reading, text, carrier,
                   (CcOption){.name = spelling.name,
                              .value = spelling.value,
                              .is_handed_on = carrier && reader != CC_DRIVER});
    }
}

static void take_list(Reading *reading, const char *list)
{
    for (const char *at = list + strlen(LIST_CARRIER);; at++) {
        size_t length = strcspn(at, ",");
        take(reading, arena_copy(reading->arena, at, length), CC_PREPROCESSOR, LIST_CARRIER);
        at += length;
        if (!*at)
            return;
    }
}

/* Takes a word of the command, and the next if that is handed on. */
static void take_word(Reading *reading, const Words *words)
{
    CcReader reader = reading->options->reader;
    const char *word = words->items[reading->word];
    bool is_value = reading->open[reader].following;
    bool may_carry = !is_value && reading->word + 1 < words->count;
    if (!is_value && string_starts_with(word, LIST_CARRIER))
        take_list(reading, word);
    else if (may_carry && string_is(word, "-Xclang"))
        take(reading, words->items[++reading->word], CC_FRONTEND, word);
    else if (may_carry && string_is(word, "-Xpreprocessor"))
        take(reading, words->items[++reading->word], CC_PREPROCESSOR, word);
    else
        take(reading, word, reader, NULL);
}

static size_t most_pieces(const Words *words)
{
    size_t count = words->count;
    for (size_t i = 1; i < words->count; i++)
        if (string_starts_with(words->items[i], LIST_CARRIER))
            for (const char *at = words->items[i]; *at; at++)
                count += *at == ',';
    return count;
}

CcOptions *cc_options_read(const Words *words, Arena *arena)
{
    size_t most = most_pieces(words);
    CcOptions *options = arena_alloc(arena, sizeof *options);
    *options = (CcOptions){.reader = reader_of(words),
                           .items = arena_alloc(arena, most * sizeof(CcOption)),
                           .pieces = arena_alloc(arena, most * sizeof(CcPiece))};
    Reading reading = {.options = options, .arena = arena};
    /* The name of all that follows "--" or /link. */
    const char *rest = NULL;
    for (reading.word = 1; reading.word < words->count; reading.word++) {
        const char *word = words->items[reading.word];
        if (rest) {
            add_option(&reading, word, NULL, (CcOption){.name = rest, .value = word});
            continue;
        }
        take_word(&reading, words);
        const CcOption *last = &options->items[options->count - 1];
        if (!last->is_handed_on && string_is(last->name, "--"))
            rest = "";
        else if (string_is(last->name, "/link"))
            rest = last->name;
    }
    return options;
}

void cc_options_write(const CcOptions *options, Words *words, Arena *arena)
{
    size_t last_word = 0;
    for (size_t i = 0; i < options->piece_count; i++) {
        const CcPiece *piece = &options->pieces[i];
        const CcOption *option = &options->items[piece->option];
        const char *text = option->replacement ? option->replacement : piece->text;
        if (option->is_dropped)
            continue;
        if (piece->word == last_word) {
            const char **list = &words->items[words->count - 1];
            *list = arena_format(arena, "%s,%s", *list, text);
        } else if (piece->carrier && !string_starts_with(piece->carrier, "-X")) {
            VECTOR_PUSH(*words, arena_format(arena, "%s%s", piece->carrier, text));
        } else {
            if (piece->carrier)
                VECTOR_PUSH(*words, piece->carrier);
            VECTOR_PUSH(*words, text);
        }
        last_word = piece->word;
    }
}

static bool matches(const CcOption *option, const char *patterns)
{
    return *option->name && word_matches(option->name, patterns);
}

const CcOption *cc_options_find(const CcOptions *options, const char *patterns)
{
    for (size_t i = options->count; i--;)
        if (matches(&options->items[i], patterns))
            return &options->items[i];
    return NULL;
}

size_t cc_options_count(const CcOptions *options, const char *patterns)
{
    size_t count = 0;
    for (size_t i = 0; i < options->count; i++)
        count += matches(&options->items[i], patterns);
    return count;
}

void cc_options_values(const CcOptions *options, const char *patterns, Words *values)
{
    for (size_t i = 0; i < options->count; i++)
        if (options->items[i].value && matches(&options->items[i], patterns))
            VECTOR_PUSH(*values, options->items[i].value);
}
