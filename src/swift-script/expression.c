#include "swift-script/expression.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_DEPTH = 200 };

/* Wide enough for a 64-bit counter. */
typedef long double Number;

/* Evaluates as it parses. The first error sticks, and ends every loop. */
typedef struct {
    const char *text, *at;
    Lookup *lookup;
    void *context;
    /* Above zero in an operand whose value is not needed, which may then divide by zero. */
    unsigned skipping;
    unsigned depth;
    bool failed;
    Error *error;
} Parser;

static Number fail(Parser *parser, const char *problem)
{
    if (!parser->failed)
        error_format(parser->error, "%s at character %zu", problem,
                     (size_t)(parser->at - parser->text) + 1);
    parser->failed = true;
    return 0;
}

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte == '.';
}

static void skip_spaces(Parser *parser)
{
    parser->at += strspn(parser->at, " \t\r\n");
}

static bool take(Parser *parser, const char *token)
{
    skip_spaces(parser);
    if (parser->failed || !string_starts_with(parser->at, token) ||
        (is_word_byte(*token) && is_word_byte(parser->at[strlen(token)])))
        return false;
    parser->at += strlen(token);
    return true;
}

/* The index of the first of `tokens` that comes next; -1 if none does. */
static int take_any(Parser *parser, const char *const *tokens, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (take(parser, tokens[i]))
            return (int)i;
    return -1;
}

typedef Number Level(Parser *parser);
static Level parse_or, parse_not, parse_signed;

static Number descend(Parser *parser, Level *level)
{
    if (parser->depth == MOST_DEPTH)
        return fail(parser, "nested too deeply");
    parser->depth++;
    Number value = level(parser);
    parser->depth--;
    return value;
}

static Number parse_unless(Parser *parser, bool is_skipped, Level *level)
{
    parser->skipping += is_skipped;
    Number value = level(parser);
    parser->skipping -= is_skipped;
    return value;
}

static Number parse_number(Parser *parser)
{
    Buffer digits = {0};
    const char *at = parser->at;
    for (; is_word_byte(*at) || ((*at == '-' || *at == '+') && strchr("eE", at[-1])); at++)
        if (*at != '_')
            buffer_add_char(&digits, *at);
    const char *text = buffer_string(&digits);
    char *end;
    Number value = strpbrk(text, ".eE") ? strtod(text, &end) : strtold(text, &end);
    if (*end)
        fail(parser, "expected a number");
    parser->at = at;
    buffer_release(&digits);
    return value;
}

static void close_bracket(Parser *parser)
{
    if (!take(parser, ")"))
        fail(parser, "expected ')'");
}

static Number parse_extreme(Parser *parser, bool is_max)
{
    Number value = descend(parser, parse_or);
    if (!take(parser, ","))
        return fail(parser, "expected ','");
    do {
        Number next = descend(parser, parse_or);
        value = is_max ? fmaxl(value, next) : fminl(value, next);
    } while (take(parser, ","));
    return value;
}

static Number parse_arguments(Parser *parser, const char *function)
{
    if (string_is(function, "min") || string_is(function, "max"))
        return parse_extreme(parser, string_is(function, "max"));
    if (string_is(function, "abs"))
        return fabsl(descend(parser, parse_or));
    if (string_is(function, "int"))
        return truncl(descend(parser, parse_or));
    if (string_is(function, "float"))
        return (double)descend(parser, parse_or);
    return fail(parser, "the functions are abs, float, int, min and max; found another");
}

static Number parse_name(Parser *parser)
{
    static const char *const keywords[] = {"and", "or", "not", "if", "else", "in", "is"};
    Buffer name = {0};
    for (const char *at = parser->at; is_word_byte(*at); at++)
        buffer_add_char(&name, *at);
    bool is_keyword = false;
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        is_keyword |= string_is(buffer_string(&name), keywords[i]);
    if (!name.length || is_keyword)
        fail(parser, "expected a name or a number");
    parser->at += name.length;

    Number value = 0;
    if (take(parser, "(")) {
        value = parse_arguments(parser, buffer_string(&name));
        close_bracket(parser);
    } else if (!parser->failed) {
        parser->failed = !parser->lookup(name.bytes, &value, parser->context, parser->error);
    }
    buffer_release(&name);
    return value;
}

static Number parse_atom(Parser *parser)
{
    static const char *const truths[] = {"False", "True"};
    int truth = take_any(parser, truths, COUNT_OF(truths));
    if (truth >= 0)
        return truth;
    if (take(parser, "(")) {
        Number value = descend(parser, parse_or);
        close_bracket(parser);
        return value;
    }
    return isdigit((unsigned char)*parser->at) || *parser->at == '.' ? parse_number(parser)
                                                                     : parse_name(parser);
}

typedef enum { ADD, SUBTRACT, MULTIPLY, FLOOR_DIVIDE, DIVIDE, MODULO, POWER } Operation;
static const char *const operators[] = {"+", "-", "*", "//", "/", "%", "**"};

/* Whole numbers stay exact. Others round as Python's floats do, so a condition keeps its truth. */
static Number calculate(Operation operation, Number a, Number b)
{
    bool are_whole = a == truncl(a) && b == truncl(b);
    Number rest = operation == MODULO || operation == FLOOR_DIVIDE ? fmodl(a, b) : 0;
    rest += rest != 0 && (rest < 0) != (b < 0) ? b : 0;
    switch (operation) {
    case ADD:
        return are_whole ? a + b : (double)a + (double)b;
    case SUBTRACT:
        return are_whole ? a - b : (double)a - (double)b;
    case MULTIPLY:
        return are_whole ? a * b : (double)a * (double)b;
    case FLOOR_DIVIDE:
        return roundl((a - rest) / b);
    case DIVIDE:
        return (double)a / (double)b;
    case MODULO:
        return are_whole ? rest : (double)rest;
    default:
        return are_whole && b >= 0 ? powl(a, b) : pow((double)a, (double)b);
    }
}

static Number apply(Parser *parser, Operation operation, Number a, Number b)
{
    if (parser->skipping)
        return 0;
    if (operation >= FLOOR_DIVIDE && operation <= MODULO && b == 0)
        return fail(parser, "division by zero");
    Number value = calculate(operation, a, b);
    return isfinite(value) ? value : fail(parser, "the result is not a finite number");
}

static Number parse_signed(Parser *parser)
{
    if (take(parser, "-"))
        return -descend(parser, parse_signed);
    if (take(parser, "+"))
        return descend(parser, parse_signed);
    Number value = parse_atom(parser);
    return take(parser, operators[POWER])
               ? apply(parser, POWER, value, descend(parser, parse_signed))
               : value;
}

static Number parse_chain(Parser *parser, Operation first, Operation last, Level *operand)
{
    Number value = operand(parser);
    for (int i; (i = take_any(parser, operators + first, last - first + 1)) >= 0;)
        value = apply(parser, first + (Operation)i, value, operand(parser));
    return value;
}

static Number parse_product(Parser *parser)
{
    return parse_chain(parser, MULTIPLY, MODULO, parse_signed);
}

static Number parse_sum(Parser *parser)
{
    return parse_chain(parser, ADD, SUBTRACT, parse_product);
}

/* a < b < c means a < b and b < c. */
static Number parse_comparison(Parser *parser)
{
    static const char *const relations[] = {"==", "!=", "<=", ">=", "<", ">"};
    Number left = parse_sum(parser);
    Number value = left;
    bool holds = true;
    for (int i; (i = take_any(parser, relations, COUNT_OF(relations))) >= 0;) {
        Number right = parse_unless(parser, !holds, parse_sum);
        const char *relation = relations[i];
        bool is_met = strchr(relation, left < right ? '<' : left > right ? '>' : '=');
        holds = holds && (*relation == '!' ? !is_met : is_met);
        value = holds;
        left = right;
    }
    return value;
}

static Number parse_not(Parser *parser)
{
    return take(parser, "not") ? descend(parser, parse_not) == 0 : parse_comparison(parser);
}

/* Gives the first operand whose truth is `decisive`, or else the last. */
static Number parse_logic(Parser *parser, const char *word, bool decisive, Level *operand)
{
    Number value = operand(parser);
    while (take(parser, word)) {
        bool is_decided = (value != 0) == decisive;
        Number next = parse_unless(parser, is_decided, operand);
        value = is_decided ? value : next;
    }
    return value;
}

static Number parse_and(Parser *parser)
{
    return parse_logic(parser, "and", false, parse_not);
}

static Number parse_or(Parser *parser)
{
    return parse_logic(parser, "or", true, parse_and);
}

bool expression_evaluate(const char *text, Lookup *lookup, void *context, long double *value,
                         Error *error)
{
    Parser parser = {
        .text = text, .at = text, .lookup = lookup, .context = context, .error = error};
    *value = parse_or(&parser);
    skip_spaces(&parser);
    if (*parser.at)
        fail(&parser, "expected an operator");
    return !parser.failed;
}
