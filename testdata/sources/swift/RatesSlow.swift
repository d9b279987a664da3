// Rates.swift after a change: literals and conversions that are slow to type-check.
func rate(_ area: Double, years: Int) -> Double {
    let first = area * 2 + Double(years) * 3 - 1 + 4 * 5 - area / 2
    let second = first * 3 + Double(years) * 5 - 2 + 6 * 7 - area / 4
    let third = second * 5 + Double(years) * 7 - 3 + 8 * 9 - first / 8
    return [first, second, third].map { $0 * 2 + 1 - $0 / 3 }.reduce(0, +)
}
