type change = Add of string * int | Remove of string

val total : change list -> int
