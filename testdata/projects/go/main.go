package main

import "example.org/hello/util"

func main() { println(util.Twice(21)) }
