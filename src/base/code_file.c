#include "base/code_file.h"

#ifdef HAVE_LIBELF
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/path.h"

typedef struct {
    int descriptor;
    Elf *elf;
} CodeFile;

static CodeFile open_file(const char *path)
{
    elf_version(EV_CURRENT);
    int descriptor = file_is_regular(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    return (CodeFile){descriptor, descriptor < 0 ? NULL : elf_begin(descriptor, ELF_C_READ, NULL)};
}

static void close_file(CodeFile file)
{
    elf_end(file.elf);
    if (file.descriptor >= 0)
        close(file.descriptor);
}

/* Ends `member`, and gives the one after it; the first for NULL. */
static Elf *next_member(CodeFile archive, Elf *member)
{
    Elf_Cmd command = member ? elf_next(member) : ELF_C_READ;
    elf_end(member);
    return elf_kind(archive.elf) == ELF_K_AR ? elf_begin(archive.descriptor, command, archive.elf)
                                             : NULL;
}

static bool is_loaded(Elf_Scn *section, GElf_Shdr *header)
{
    return gelf_getshdr(section, header) && header->sh_flags & SHF_ALLOC &&
           header->sh_type != SHT_NOBITS;
}

static intmax_t loaded_bytes(Elf *elf)
{
    intmax_t bytes = elf_kind(elf) == ELF_K_ELF ? 0 : -1;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; bytes >= 0 && (section = elf_nextscn(elf, section));)
        if (is_loaded(section, &header))
            bytes += (intmax_t)header.sh_size;
    return bytes;
}

intmax_t code_file_loaded_bytes(const char *path)
{
    CodeFile file = open_file(path);
    intmax_t bytes = loaded_bytes(file.elf);
    for (Elf *member = NULL; (member = next_member(file, member));) {
        intmax_t own = loaded_bytes(member);
        bytes = own < 0 ? bytes : own + (bytes < 0 ? 0 : bytes);
    }
    close_file(file);
    return bytes;
}

/* libelf never frees the bytes of a member that it read apart from its archive. */
static Text bytes_of(Elf *elf, Elf *file)
{
    size_t size = 0;
    const char *bytes = elf_rawfile(file, &size);
    const Elf_Arhdr *member = elf == file ? NULL : elf_getarhdr(elf);
    size_t start = member ? (size_t)elf_getbase(elf) : 0;
    size_t length = member ? (size_t)member->ar_size : size;
    return bytes && start <= size && length <= size - start ? (Text){bytes + start, length}
                                                            : text_of("");
}

/* A member that is not ELF is one piece. */
static void visit_sections(Elf *elf, Elf *file, SectionVisitor *visit, void *context)
{
    size_t names = 0;
    GElf_Shdr header;
    if (elf_kind(elf) != ELF_K_ELF || elf_getshdrstrndx(elf, &names) != 0) {
        Text bytes = bytes_of(elf, file);
        visit(context, bytes.length, bytes);
        return;
    }
    for (Elf_Scn *section = NULL;
         (section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header);) {
        const char *name = elf_strptr(elf, names, header.sh_name);
        bool is_kept = name && !strstr(name, ".debug_") && header.sh_type != SHT_NOTE;
        const Elf_Data *data = is_kept ? elf_rawdata(section, NULL) : NULL;
        visit(context, header.sh_size,
              data && data->d_buf ? (Text){data->d_buf, data->d_size} : text_of(""));
    }
}

bool code_file_visit_sections(const char *path, SectionVisitor *visit, void *context)
{
    CodeFile file = open_file(path);
    Elf_Kind kind = elf_kind(file.elf);
    if (kind == ELF_K_ELF)
        visit_sections(file.elf, file.elf, visit, context);
    for (Elf *member = NULL; (member = next_member(file, member));)
        visit_sections(member, file.elf, visit, context);
    close_file(file);
    return kind == ELF_K_ELF || kind == ELF_K_AR;
}

/* An object with very many sections has their numbers in a table of its own. */
static void visit_symbols(Elf *elf, Elf_Scn *table, Elf_Scn *numbers, SizeVisitor *visit,
                          void *context)
{
    GElf_Shdr own;
    GElf_Shdr header;
    GElf_Sym symbol;
    Elf32_Word number = 0;
    Map seen = {0};
    Elf_Data *symbols = gelf_getshdr(table, &own) ? elf_getdata(table, NULL) : NULL;
    Elf_Data *extended = numbers ? elf_getdata(numbers, NULL) : NULL;
    for (int i = 0; symbols && gelf_getsymshndx(symbols, extended, i, &symbol, &number); i++) {
        if (symbol.st_shndx != SHN_XINDEX)
            number = symbol.st_shndx < SHN_LORESERVE ? symbol.st_shndx : SHN_UNDEF;
        const char *name = elf_strptr(elf, own.sh_link, symbol.st_name);
        const uint64_t place[] = {number, symbol.st_value, GELF_ST_TYPE(symbol.st_info) == STT_TLS};
        if (!symbol.st_size || !name || !*name || !is_loaded(elf_getscn(elf, number), &header) ||
            map_find(&seen, MAP_KEY(place)))
            continue;
        map_get(&seen, MAP_KEY(place), 1);
        visit(context, NULL, name, symbol.st_size);
    }
    map_release(&seen);
}

static bool visit_sizes(Elf *elf, SizeVisitor *visit, void *context)
{
    size_t names = 0;
    GElf_Shdr header = {0};
    Elf_Scn *table = NULL;
    Elf_Scn *numbers = NULL;
    if (elf_kind(elf) != ELF_K_ELF || elf_getshdrstrndx(elf, &names) != 0)
        return false;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const char *name =
            is_loaded(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (name && header.sh_size)
            visit(context, name, NULL, header.sh_size);
        table = header.sh_type == SHT_SYMTAB ? section : table;
        numbers = header.sh_type == SHT_SYMTAB_SHNDX ? section : numbers;
    }
    if (table)
        visit_symbols(elf, table, numbers, visit, context);
    return table;
}

bool code_file_visit_sizes(const char *path, SizeVisitor *visit, void *context)
{
    CodeFile file = open_file(path);
    bool has_table = visit_sizes(file.elf, visit, context);
    for (Elf *member = NULL; (member = next_member(file, member));)
        has_table |= visit_sizes(member, visit, context);
    close_file(file);
    return has_table;
}

/* The names last as long as `elf`. Any object may have a weak one, so those are not `only_strong`.
 */
static bool list_defined(Elf *elf, bool only_strong, Words *names)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_SYMTAB)
            continue;
        Elf_Data *table = elf_getdata(section, NULL);
        GElf_Sym symbol;
        for (int i = 0; gelf_getsym(table, i, &symbol); i++) {
            const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
            if (name && symbol.st_shndx != SHN_UNDEF &&
                (!only_strong || GELF_ST_BIND(symbol.st_info) == STB_GLOBAL))
                VECTOR_PUSH(*names, name);
        }
        return true;
    }
    return false;
}

bool code_file_list_symbols(const char *path, Map *symbols)
{
    CodeFile file = open_file(path);
    Words names = {0};
    bool has_table = list_defined(file.elf, false, &names);
    for (size_t i = 0; i < names.count; i++)
        map_get(symbols, text_of(names.items[i]), 1);
    free(names.items);
    close_file(file);
    return has_table;
}

static void visit_member(Elf *elf, const char *name, intmax_t size, MemberVisitor *visit,
                         void *context)
{
    Words defined = {0};
    if (elf_kind(elf) == ELF_K_ELF) {
        list_defined(elf, true, &defined);
        visit(context, path_base_name(name), size, &defined);
    }
    free(defined.items);
}

/* libelf does not read these. Their table of long names has each member's path, ended by "/\n". */
static void visit_thin_members(const char *path, MemberVisitor *visit, void *context)
{
    enum { MAGIC_SIZE = 8, HEADER_SIZE = 60, SIZE_FIELD = 48 };
    Arena arena = {0};
    Words names = {0};
    char header[HEADER_SIZE + 1] = "";
    FILE *file = file_is_regular(path) ? fopen(path, "re") : NULL;
    bool is_thin =
        file && fread(header, MAGIC_SIZE, 1, file) == 1 && string_is(header, "!<thin>\n");
    while (is_thin && !names.count && fread(header, HEADER_SIZE, 1, file) == 1) {
        size_t size = strtoul(header + SIZE_FIELD, NULL, 10) & INT32_MAX;
        char *table = arena_alloc(&arena, size + 2);
        is_thin = *header == '/' && fread(table, 1, size + size % 2, file) == size + size % 2;
        if (is_thin && string_starts_with(header, "// "))
            words_split_at(&names, table, '\n', &arena);
    }
    for (size_t i = 0; i < names.count; i++) {
        const char *member =
            path_absolute(path_absolute(path, "..", &arena), names.items[i], &arena);
        CodeFile object = open_file(member);
        visit_member(object.elf, member,
                     object.descriptor < 0 ? 0 : lseek(object.descriptor, 0, SEEK_END), visit,
                     context);
        close_file(object);
    }
    if (file)
        fclose(file);
    free(names.items);
    arena_release(&arena);
}

void code_file_visit_members(const char *path, MemberVisitor *visit, void *context)
{
    CodeFile file = open_file(path);
    for (Elf *member = NULL; (member = next_member(file, member));) {
        const Elf_Arhdr *header = elf_getarhdr(member);
        if (header)
            visit_member(member, header->ar_name, header->ar_size, visit, context);
    }
    if (elf_kind(file.elf) == ELF_K_NONE)
        visit_thin_members(path, visit, context);
    close_file(file);
}
#else
intmax_t code_file_loaded_bytes(const char *path)
{
    (void)path;
    return -1;
}

bool code_file_visit_sections(const char *path, SectionVisitor *visit, void *context)
{
    (void)path, (void)visit, (void)context;
    return false;
}

bool code_file_visit_sizes(const char *path, SizeVisitor *visit, void *context)
{
    (void)path, (void)visit, (void)context;
    return false;
}

bool code_file_list_symbols(const char *path, Map *symbols)
{
    (void)path, (void)symbols;
    return false;
}

void code_file_visit_members(const char *path, MemberVisitor *visit, void *context)
{
    (void)path, (void)visit, (void)context;
}
#endif
