/* tests/support/option_tables.py checks these lists against the installed compilers. */
#include "compilers/cc/spelling.h"

#include "base/words.h"

/* Options whose value is the next word. */
static const char with_value[] =
    "-A -B -D -F -G -Hd -Hf -I -J -L -MF -MJ -MQ -MT -R -T -Tbss -Tdata -Ttext -U -V -b -e -h -l "
    "-o -u -x -z "
    /* Headers and modules. */
    "-cxx-isystem -iapinotes-modules -idirafter -iframework -iframeworkwithsysroot -imacros "
    "-imultiarch -imultilib -include -include-pch -iprefix -iquote -isysroot -isystem "
    "-isystem-after -ivfsoverlay -iwithprefix -iwithprefixbefore -iwithsysroot -stdlib++-isystem "
    "-vfsoverlay --vfsoverlay --system-header-prefix --no-system-header-prefix "
    "-fmodule-implementation-of -fmodules-skip-header-search-paths -fmodules-user-build-path "
    /* Files to write. */
    "-arcmt-migrate-report-output -aux-info -dependency-dot -dependency-file -dsym-dir -dumpbase "
    "-dumpbase-ext -dumpdir -gen-cdb-fragment-path -index-store-path -index-unit-output-path "
    "-module-dependency-dir -object-file-name -serialize-diagnostics -truncate "
    /* The toolchain and the target. */
    "-arch -ccc-arcmt-migrate -ccc-gcc-name -ccc-install-dir -ccc-objcmt-migrate "
    "-darwin-target-variant -darwin-target-variant-triple -gcc-toolchain -meabi -mllvm -mmlir "
    "-mthread-model -resource-dir -specs -target -working-directory -wrapper --analyzer-output "
    "--config --dyld-prefix --mhwdiv --rtlib --stdlib -fdebug-compilation-dir "
    "-fdepscan-share-identifier -fexperimental-openacc-macro-override -fnew-alignment "
    "-ftrapv-handler -fxray-instruction-threshold "
    /* Apple's linker. */
    "-Zlinker-input -alias_list -allowable_client -arch_only -bundle_loader -client_name "
    "-compatibility_version -current_version -dylib_file -dylinker_install_name "
    "-exported_symbols_list -filelist -force_load -framework -image_base -init -install_name "
    "-lazy_framework -lazy_library -multiply_defined -multiply_defined_unused -pagezero_size "
    "-read_only_relocs -reexport_framework -reexport_library -rpath -seg1addr -seg_addr_table "
    "-seg_addr_table_filename -segs_read_only_addr -segs_read_write_addr -sub_library "
    "-sub_umbrella -umbrella -undefined -unexported_symbols_list -weak_framework -weak_library "
    "-weak_reference_mismatches "
    /* Other languages. */
    "--CLASSPATH --bootclasspath --classpath --encoding --extdirs --output-class-directory "
    "--resource -copyext -dialect -fcobol-exceptions -fdefaultbyte -findicator-column "
    "-fintrinsic-modules-path -fmodules-map -fmodules-map-file -gnatO -hlsl-entry "
    "-validator-version";
static const char with_two_values[] = "-fdepscan-prefix-map -sectobjectsymbols -segaddr";
static const char with_three_values[] = "-sectalign -sectcreate -sectorder -segcreate -segprot";

static const char frontend_with_value[] =
    "-add-plugin -analyze-function -analyzer-checker -analyzer-config "
    "-analyzer-config-compatibility-mode -analyzer-constraints -analyzer-disable-checker "
    "-analyzer-dump-egraph -analyzer-inline-max-stack-depth -analyzer-inlining-mode "
    "-analyzer-max-loop -analyzer-output -analyzer-purge -analyzer-store -as-secure-log-file "
    "-ast-dump-filter -ast-merge -aux-target-cpu -aux-target-feature -aux-triple -c-isystem "
    "-chain-include -code-completion-at -coverage-data-file -coverage-notes-file "
    "-default-function-attr -diagnostic-log-file -dwarf-debug-flags -dwarf-debug-producer "
    "-error-on-deserialized-decl -exception-model -fbracket-depth -fcaret-diagnostics-max-lines "
    "-fcas-fs -fcas-fs-working-directory -fcas-include-tree -fcas-path -fcas-plugin-option "
    "-fcas-plugin-path -fcompilation-caching-service-path -fconstant-string-class "
    "-fconstexpr-backtrace-limit -fconstexpr-depth -fconstexpr-steps -fcuda-include-gpubinary "
    "-fdiagnostics-format -fdiagnostics-show-category -ferror-limit -fmacro-backtrace-limit "
    "-fmessage-length -fmodule-feature -fopenmp-host-ir-file-path -foperator-arrow-depth "
    "-fspell-checking-limit -ftabstop -ftemplate-backtrace-limit -ftemplate-depth "
    "-ftype-visibility -function-alignment -fvisibility -header-include-file "
    "-internal-externc-isystem -internal-iframework -internal-isystem -load -main-file-name "
    "-mcode-model -mdebug-pass -mfloat-abi -mfpmath -mlimit-float-precision -mlink-bitcode-file "
    "-mlink-builtin-bitcode -mregparm -mrelocation-model -msmall-data-limit -mt-migrate-directory "
    "-mtp -objc-isystem -objcxx-isystem -opt-record-file -opt-record-format -opt-record-passes "
    "-pic-level -plugin -record-command-line -remap-file -serialize-diagnostic-file "
    "-source-date-epoch -split-dwarf-file -split-dwarf-output -stack-protector "
    "-stack-protector-buffer-size -stack-usage-file -target-abi -target-cpu -target-feature "
    "-target-linker-version -triple -tune-cpu";

/* Those whose value is needed apart when it is joined on, and what only looks like them. */
static const char *const joinable[] = {"-I",         "-l",       "-o",       "-x",       "-MF",
                                       "-MJ",        "-MQ",      "-MT",      "-include", "-iquote",
                                       "-idirafter", "-imacros", "-isystem", "-Xclang="};
#define LOOKALIKES \
    "-objc-* -objcmt-* -object -object-file-name=* -opaque-pointers -openmp* -opt-record-*"

typedef struct {
    const char *spelling, *name;
    bool has_value;
} Alias;

static const Alias long_options[] = {
    {"--assemble", "-S", false},
    {"--assert", "-A", true},
    {"--compile", "-c", false},
    {"--define-macro", "-D", true},
    {"--dependencies", "-M", false},
    {"--dump", "-d", true},
    {"--dumpbase", "-dumpbase", true},
    {"--dumpbase-ext", "-dumpbase-ext", true},
    {"--dumpdir", "-dumpdir", true},
    {"--embed-directory", "--embed-dir", true},
    {"--entry", "-e", true},
    {"--for-assembler", "-Xassembler", true},
    {"--for-linker", "-Xlinker", true},
    {"--force-link", "-u", true},
    {"--help", "--help", false},
    {"--imacros", "-imacros", true},
    {"--include", "-include", true},
    {"--include-directory", "-I", true},
    {"--include-directory-after", "-idirafter", true},
    {"--include-prefix", "-iprefix", true},
    {"--include-with-prefix", "-iwithprefix", true},
    {"--include-with-prefix-after", "-iwithprefix", true},
    {"--include-with-prefix-before", "-iwithprefixbefore", true},
    {"--language", "-x", true},
    {"--library-directory", "-L", true},
    {"--machine", "-m", true},
    {"--output", "-o", true},
    {"--output-pch", "--output-pch", true},
    {"--param", "--param", true},
    {"--prefix", "-B", true},
    {"--preprocess", "-E", false},
    {"--print-missing-file-dependencies", "-MG", false},
    {"--save-stats", "-save-stats", false},
    {"--save-temps", "-save-temps", false},
    {"--serialize-diagnostics", "-serialize-diagnostics", true},
    {"--specs", "-specs", true},
    {"--std", "-std", true},
    {"--sysroot", "--sysroot", true},
    {"--target-help", "--help", false},
    {"--trace-includes", "-H", false},
    {"--undefine-macro", "-U", true},
    {"--user-dependencies", "-MM", false},
    {"--version", "--version", false},
    {"--write-dependencies", "-MD", false},
    {"--write-user-dependencies", "-MMD", false},
};

/* gcc reads any --NAME as -fNAME. These are the ones that matter here. */
#define LONG_FEATURES                                                                           \
    "--syntax-only --lto --lto=* --no-lto --verbose-asm --record-gcc-switches --diagnostics-* " \
    "--time-report* --module* --dump-* --deps-* --opt-info* --profile-note=*"

/* Without the slash or dash. A value may be joined on, so a name comes before its prefixes. */
static const Alias cl_options[] = {
    {"c", "-c", false},
    {"E", "-E", false},
    {"EP", "-E", false},
    {"P", "-E", false},
    {"Zs", "-fsyntax-only", false},
    {"?", "--help", false},
    {"help", "--help", false},
    {"link", "/link", false},
    {"openmp", "/openmp", false},
    {"AI", "/AI", true},
    {"D", "-D", true},
    {"FI", "-include", true},
    {"FU", "/FU", true},
    {"Fe:", "/Fe", true},
    {"Fo:", "/Fo", true},
    {"I", "-I", true},
    {"Tc", "/Tc", true},
    {"Tp", "/Tp", true},
    {"U", "-U", true},
    {"diasdkdir", "/diasdkdir", true},
    {"external:I", "-isystem", true},
    {"imsvc", "-isystem", true},
    {"o", "-o", true},
    {"vctoolsdir", "/vctoolsdir", true},
    {"vctoolsversion", "/vctoolsversion", true},
    {"winsdkdir", "/winsdkdir", true},
    {"winsdkversion", "/winsdkversion", true},
    {"winsysroot", "/winsysroot", true},
};
static const char *const cl_joined[] = {"/Fe", "/Fo", "/Fp", "/clang:"};

/* Much faster than word_matches over lists as long as these. */
static bool is_listed(const char *word, const char *list)
{
    size_t length = strlen(word);
    for (const char *at = list; length && (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return !strchr(word, ' ');
    return false;
}

static unsigned count_following(const char *word, CcReader reader)
{
    bool is_behind_driver = reader == CC_PREPROCESSOR || reader == CC_FRONTEND;
    if (word[1] == 'X')
        return word[2] && !word_matches(word, "-Xclang=* -Xcompiler -Xparser -Xbind-* -Xf=*");
    if (is_listed(word, with_value) || (reader == CC_PREPROCESSOR && is_listed(word, "-MD -MMD")) ||
        (is_behind_driver &&
         (is_listed(word, frontend_with_value) || string_starts_with(word, "-plugin-arg-"))))
        return 1;
    if (is_listed(word, with_two_values) || string_is(word, "-fmodule-file-cache-key"))
        return 2;
    return is_listed(word, with_three_values) ? 3 : 0;
}

/* gcc takes any beginning that only one option has. */
static const Alias *find_long(const char *word, size_t length)
{
    const Alias *found = NULL;
    unsigned count = 0;
    for (const Alias *alias = long_options; alias < long_options + COUNT_OF(long_options);
         alias++) {
        if (strncmp(alias->spelling, word, length) != 0)
            continue;
        if (!alias->spelling[length])
            return alias;
        found = alias;
        count++;
    }
    return count == 1 && !word[length] ? found : NULL;
}

static CcSpelling spell_long(const char *word, CcReader reader, Arena *arena)
{
    size_t length = strcspn(word, "=");
    const Alias *alias = find_long(word, length);
    if (alias && word[length])
        return (CcSpelling){alias->name, word + length + 1, 0};
    if (alias)
        return (CcSpelling){alias->name, NULL,
                            alias->has_value ? 1 : count_following(alias->name, reader)};
    if (word_matches(word, LONG_FEATURES))
        return (CcSpelling){arena_format(arena, "-f%s", word + 2), NULL, 0};
    return (CcSpelling){word, NULL, count_following(word, reader)};
}

static CcSpelling split_joined(const char *word, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (word[1] == names[i][1] && string_starts_with(word, names[i]))
            return (CcSpelling){names[i], word + strlen(names[i]), 0};
    return (CcSpelling){word, NULL, 0};
}

static CcSpelling spell_usual(const char *word, CcReader reader, Arena *arena)
{
    if (word[1] == '-')
        return spell_long(word, reader, arena);
    unsigned following = count_following(word, reader);
    if (following || (word[1] == 'o' && word_matches(word, LOOKALIKES)))
        return (CcSpelling){word, NULL, following};
    return split_joined(word, joinable, COUNT_OF(joinable));
}

static CcSpelling spell_cl(const char *word, Arena *arena)
{
    for (const Alias *alias = cl_options; alias < cl_options + COUNT_OF(cl_options); alias++) {
        if (string_is(word + 1, alias->spelling))
            return (CcSpelling){alias->name, NULL, alias->has_value};
        if (alias->has_value && string_starts_with(word + 1, alias->spelling) &&
            !word_matches(word, "?openmp* " LOOKALIKES))
            return (CcSpelling){alias->name, word + 1 + strlen(alias->spelling), 0};
    }
    /* Its -MD, for one, picks a library and lists no headers. */
    if (*word == '/' || word_matches(word, "-[A-VYZ]* -u -clang:* -showIncludes*"))
        return split_joined(arena_format(arena, "/%s", word + 1), cl_joined, COUNT_OF(cl_joined));
    return spell_usual(word, CC_DRIVER, arena);
}

CcSpelling cc_spelling(const char *word, CcReader reader, Arena *arena)
{
    return reader == CC_CL ? spell_cl(word, arena) : spell_usual(word, reader, arena);
}
