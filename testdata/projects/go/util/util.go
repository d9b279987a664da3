package util

func Twice(x int) int { return 2 * x }
