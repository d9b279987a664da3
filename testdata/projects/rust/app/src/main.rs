fn main() {
    let unused = env!("CARGO_PKG_NAME");
    println!("{}", shapes::area(3));
}
