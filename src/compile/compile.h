/* One run of a compiler. */
#ifndef COMPILE_COMPILE_H
#define COMPILE_COMPILE_H

#include "base/files.h"
#include "base/map.h"
#include "model/stored.h"
#include "store/secrets.h"

/* A list of what the compiler read, as a makefile's rule, beside the manifest. */
#define DEPENDENCIES_FILE "dependencies" KEPT_INPUT_SUFFIX

typedef enum {
    /* A query, a probe of configure's, preprocessing or assembly. */
    ROLE_UNTOUCHED,
    /* It only starts other programs, which are caught in their turn. */
    ROLE_DRIVER,
    ROLE_COMPILE,
    ROLE_LINK,
} Role;

typedef struct Compiler Compiler;

typedef struct {
    const Compiler *compiler;
    /* Of its stats, where that is not the compiler's first; otherwise NULL. */
    const char *producer;
    /* "clang 19.1.7", the first number of that, and all that the compiler said of itself. */
    const char *version, *banner;
    unsigned major;

    const char *program, *directory;
    Words arguments, environment;
    /* As a manifest has it. */
    Words interpreter;
    Secrets *secrets;
    /* The arguments, with the contents of response files in their place. */
    Words words;

    /* What the words mean. Paths are absolute. */
    Role role;
    Words sources, outputs;
    /* Objects and libraries that it reads, and directories where it finds interface files. */
    Words objects, interface_directories;
    /* As a manifest has them. */
    const char *module, *file, *variant;
    /* Modules that the build finishes before this, though no file that they wrote is an input. */
    Words earlier_modules;
    bool links_too;
    /* What it writes runs during the build, and is not delivered. */
    bool makes_tool;
    /* An unknown compiler has a source in no language of C's family. */
    bool is_foreign;
    /* For cc_line.h: the options, where their paths start from, and the bits of all sources. */
    struct {
        const struct CcOptions *options;
        const char *directory;
        unsigned kinds;
    } cc;
    /* Whatever else its compiler's `parse` found, in the arena. */
    const void *own;

    /* The compile's own directory, and a trace's granularity in microseconds or NULL. */
    const char *place, *granularity;
    /* The directory of VARIABLE_SHARED; NULL in a replay. */
    const char *shared;
    /* Its outputs are thrown away, so they may show that a report was asked for. */
    bool is_replay;
    /* Once redirected, it writes code of another size, as it has its output's path in it. */
    bool may_build_otherwise;
    /* The user asked for its report in a way that --jobs-only does not undo. */
    bool must_report;
    /* As a manifest has them. */
    const char *instrumentation, *clock, *race, *note;
    bool owes_stats;
    /* If set, the lines that `take_line` takes from the output go into this file of the place. */
    const char *report_name;
    bool reports_on_standard_output, shows_report;
    /* Reports that the build has the compiler write elsewhere. */
    Words strays;
    /* How the outputs and strays were before it ran, by path. */
    Map earlier;

    /* All that it may have read, each once, by absolute path. */
    Words inputs;
    Map known_inputs;
    /* Nothing else that it read could differ between two checkouts. */
    bool knows_all_inputs;
    /* One of those that it writes itself, and that only a replay reads; or NULL. */
    const char *input_for_replay;

    Arena arena;
} Compile;

void compile_release(Compile *compile);
/* Parses the arguments, afresh if they have changed. */
void compile_parse(Compile *compile);
/* Begins a compile that is the same as a recorded one, parsed. The manifest has had its secrets put
 * back. Both must outlive the compile. */
void compile_from_manifest(Compile *compile, const Manifest *manifest, const char *place,
                           Secrets *secrets);
/* Gives the file to execute, and adds its arguments, for running the compiler with `arguments`. */
const char *compile_command(const Compile *compile, const char *program, const Words *arguments,
                            Words *command);
/* How many of its sources and objects are there. */
unsigned compile_count_inputs(const Compile *compile);

/* The compiler's `redirect`, or the reason that it has none. */
const char *compile_redirect(Compile *compile, const char *scratch);

/* It changes whenever its file does. All zero where there is no regular file. */
typedef struct {
    intmax_t device, inode, size;
    /* In nanoseconds since 1970: when anything about it last changed, and when its bytes did. */
    intmax_t changed, written;
} FileStamp;

FileStamp file_stamp(const char *path);
/* `start` is as a manifest has it. */
bool file_is_written_since(const char *path, int64_t start);
/* Notes how the outputs and strays are now, so that one that is left over is not taken for new. */
void compile_note_files(Compile *compile);
bool compile_wrote(const Compile *compile, const char *path);

/* The rest is for the compilers' own files. */

const char *compile_path(Compile *compile, const char *path);
const char *compile_in_place(Compile *compile, const char *name);
/* For a file that the compiles of a repetition share, and that goes when the build ends. */
const char *compile_shared_path(Compile *compile, const char *name);
/* Waits for such a file, and gives its descriptor; or -1. Closing that lets the next one have it.
 */
int compile_lock(Compile *compile, const char *name);
/* The word after the last `option`, or what follows "option=" in it; NULL if there is none. */
const char *compile_value(const Compile *compile, const char *option);
/* Adds the value of every such option, whether it is joined on or is the next word. */
void compile_values(const Compile *compile, const char *option, Words *values);
void compile_add_input(Compile *compile, const char *path);
/* The same for a path that may be relative, if a file is there. */
void compile_add_file(Compile *compile, const char *path);
/* The last word that matches, as for word_matches; NULL if none does. */
const char *compile_find(const Compile *compile, const char *patterns);
/* Adds arguments from a list that ends in NULL: first, or last so that they win. */
void compile_prepend(Compile *compile, const char *const *arguments);
void compile_append(Compile *compile, const char *const *arguments);
/* Removes the arguments that match `alone`, and those that match `with_value` with the next.
 * One that is handed on, as by -Xclang, takes that word with it. */
void compile_drop(Compile *compile, const char *alone, const char *with_value);
/* The same for any command line. */
void arguments_drop(Words *arguments, const char *alone, const char *with_value);
/* Fills `words`. A response file has an argument on each line, or else is quoted. */
void compile_expand(Compile *compile, bool has_lines);
/* Whether a build system is trying the compiler out, by where it does so. */
bool compile_is_probe(const Compile *compile);
/* `path` with another ending in place of its own. */
const char *compile_with_extension(Compile *compile, const char *path, const char *extension);

#endif
