// Each function allocates in one way.
use std::hint::black_box;

pub struct Order(pub u64, pub u64);

#[no_mangle]
#[inline(never)]
fn vector() {
    let mut numbers = Vec::new();
    for number in 0..black_box(100u64) {
        numbers.push(number);
    }
    black_box(numbers);
}

#[no_mangle]
#[inline(never)]
fn string() {
    black_box(String::with_capacity(black_box(100)));
}

#[no_mangle]
#[inline(never)]
fn boxed() {
    black_box(Box::new(Order(1, 2)));
}

fn main() {
    vector();
    string();
    boxed();
}
