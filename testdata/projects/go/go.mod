module example.org/hello

go 1.16
