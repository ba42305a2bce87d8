// Rust: demangled names without hashes, inlining, trait objects, the heap, and a panic that unwinds.
// build: rustc -g --edition=2021 --crate-name=demo $VARIANT -o "$OUT" "$SRC"
// needs: rustc
// only: amd64 gcc
// variant release: -O
// variant debug: -Copt-level=0
// variant v0: -O -Csymbol-mangling-version=v0
// expect cpu: demo::main;demo::host;demo::spliced_[i];burn 201
// expect cpu: demo::main;demo::draw;<demo::Circle as demo::Shape>::area;burn 401
// expect cpu: demo::main;demo::draw;<[u8: 4] as demo::Shape>::area;burn 601
// expect cpu: demo::catcher;...;demo::middle;demo::thrower;burn 42
// expect cpu: demo::catcher;...;demo::middle;...;<demo::Guard as core::ops::drop::Drop>::drop;burn 1602
// expect cpu: demo::thrower;...;<demo::Guard as core::ops::drop::Drop>::drop;... 0
// expect cpu: demo::main;demo::catcher;burn 2002
// expect cpu: demo::main;burn 11
// expect cpu: burn 4860
// expect alloc: demo::main;demo::heap;...;*__rust_alloc 1001
// expect alloc: demo::main;demo::heap;...;*__rust_realloc 5005
// expect alloc: demo::main;demo::heap;...;*__rust_alloc_zeroed 2002
// expect live: demo::main;demo::heap;... 2002
use std::arch::{asm, global_asm};

global_asm!(
    ".globl burn; .hidden burn; .type burn, @function",
    "burn: dec rdi; jz 3f; 2: dec rdi; jnz 2b; 3: ret",
    ".size burn, . - burn"
);

extern "C" {
    fn burn(n: i64);
}

// The empty assembly stops the call from becoming a tail call.
macro_rules! burn {
    ($n:expr) => {
        unsafe {
            burn($n);
            asm!("")
        }
    };
}

fn opaque<T: Copy>(value: T) -> T {
    unsafe { std::ptr::read_volatile(&value) }
}

#[inline(always)]
fn spliced() {
    burn!(100)
}

#[inline(never)]
fn host() {
    spliced()
}

trait Shape {
    fn area(&self);
}

struct Circle;

impl Shape for Circle {
    fn area(&self) {
        burn!(200)
    }
}

impl Shape for [u8; 4] {
    fn area(&self) {
        burn!(300)
    }
}

#[inline(never)]
fn draw(shape: &dyn Shape) {
    opaque(shape).area()
}

struct Guard;

impl Drop for Guard {
    #[inline(never)]
    fn drop(&mut self) {
        burn!(400)
    }
}

#[inline(never)]
fn thrower() {
    burn!(10);
    if opaque(true) {
        panic!("on purpose");
    }
}

#[inline(never)]
fn middle() {
    let _guard = Guard;
    thrower();
}

#[inline(never)]
fn catcher() {
    assert!(std::panic::catch_unwind(middle).is_err());
    burn!(500)
}

#[inline(never)]
fn heap() {
    let mut grown = Vec::<u8>::with_capacity(1001);
    opaque(grown.as_ptr());
    grown.reserve_exact(5005);
    opaque(grown.as_ptr());
    opaque(vec![0u8; 2002].leak().as_ptr());
}

fn main() {
    host();
    draw(&Circle);
    draw(&[0u8; 4]);
    catcher();
    catcher();
    heap();
    burn!(5)
}
