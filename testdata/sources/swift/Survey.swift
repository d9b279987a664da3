import Geometry

struct Plot: Shape {
    var owner: String
    var corners: [Point]
}

func report(_ plots: [Plot]) -> [String] {
    plots.sorted { $0.area > $1.area }.map { "\($0.owner): \($0.area)" }
}
