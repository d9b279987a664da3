use std::collections::BTreeMap;

fn main() {
    let unused = "for a warning among the passes";
    let mut counts = BTreeMap::new();
    for word in std::env::args() {
        *counts.entry(word).or_insert(0) += 1;
    }
    println!("{counts:?}");
}
