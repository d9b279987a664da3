// swift-tools-version:5.5
import PackageDescription

let package = Package(
    name: "Project",
    targets: [.target(name: "Shapes"), .executableTarget(name: "App", dependencies: ["Shapes"])]
)
