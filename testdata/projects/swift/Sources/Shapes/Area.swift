public func area(_ side: Int) -> Int { square(side) }
