mod square;
pub use square::area;
