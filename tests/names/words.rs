//! Counts words, mostly in code that a release build inlines.
use std::collections::BTreeMap;

mod text {
    #[inline(always)]
    pub fn scramble(word: u64) -> u64 {
        (0..std::hint::black_box(20)).fold(word, |x, i| (x ^ (x >> 29)).wrapping_mul(31 + i))
    }
}

#[inline(never)]
fn count(words: &[String]) -> usize {
    let mut counts = BTreeMap::new();
    for word in words {
        *counts.entry(word.clone()).or_insert(0) += 1;
    }
    counts.len()
}

fn main() {
    let words: Vec<String> = (0..5000).map(|i| format!("w{}", text::scramble(i) % 500)).collect();
    println!("{}", count(&words));
}
