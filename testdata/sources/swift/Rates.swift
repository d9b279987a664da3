func rate(_ area: Double, years: Int) -> Double {
    let base: Double = area * 2
    return base + Double(years)
}
