bin_PROGRAMS = program
program_SOURCES = a/u.c b/u.c b/twice.cpp app/main.c
