# It insists on its compilers and flags, as many makefiles do.
CC = gcc
CXX = g++
CFLAGS = -O2
OBJECTS = a/u.o b/u.o b/twice.o b/empty.o app/main.o

all: program a/u.pic.o
program: $(OBJECTS)
	$(CC) -o $@ $(OBJECTS)
a/u.pic.o: a/u.c
	$(CC) $(CFLAGS) -fPIC -c a/u.c -o $@
clean:
	rm -f program a/u.pic.o $(OBJECTS)
