// Each function allocates in one way.
use std::collections::VecDeque;
use std::hint::black_box;
use std::rc::Rc;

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

// rustc makes one function to grow this, the vector above and the queue.
#[no_mangle]
#[inline(never)]
fn fractions() {
    let mut numbers = Vec::new();
    for number in 0..black_box(100) {
        numbers.push(f64::from(number));
    }
    black_box(numbers);
}

#[no_mangle]
#[inline(never)]
fn queue() {
    let mut numbers = VecDeque::new();
    for number in 0..black_box(100i64) {
        numbers.push_back(number);
    }
    black_box(numbers);
}

#[no_mangle]
#[inline(never)]
fn nested() {
    black_box(vec![vec![1u16; black_box(10)]; black_box(10)]);
}

#[no_mangle]
#[inline(never)]
fn copied() {
    black_box(black_box("text").to_string());
    black_box(format!("{}", black_box(1)));
}

#[no_mangle]
#[inline(never)]
fn counted() {
    black_box(Rc::new(Order(1, 2)));
}

#[no_mangle]
#[inline(never)]
fn listed() {
    black_box(vec![1, 2, black_box(3)]);
}

#[no_mangle]
#[inline(never)]
fn arrays() {
    black_box(Vec::<[[u8; 4]; 2]>::with_capacity(black_box(10)));
}

fn main() {
    listed();
    arrays();
    fractions();
    queue();
    nested();
    copied();
    counted();
    vector();
    string();
    boxed();
}
