// Swift's trace prints this name between quotes, and does not escape the ones inside it.
func `say "a","b"`(times: Int) -> Int { times }
