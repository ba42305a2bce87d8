// Rust's default allocator, or with `--cfg own` one that never calls malloc.
use std::alloc::{alloc, alloc_zeroed, dealloc, realloc, Layout};

#[cfg(own)]
mod own {
    use std::alloc::{GlobalAlloc, Layout};
    use std::sync::atomic::{AtomicUsize, Ordering};

    static mut ARENA: [u64; 1 << 17] = [0; 1 << 17];
    struct Bump(AtomicUsize);

    unsafe impl GlobalAlloc for Bump {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            let offset = self.0.fetch_add(layout.size() / 8 + 1, Ordering::SeqCst);
            (std::ptr::addr_of_mut!(ARENA) as *mut u64).add(offset) as *mut u8
        }
        unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
    }

    #[global_allocator]
    static BUMP: Bump = Bump(AtomicUsize::new(0));
}

fn opaque<T: Copy>(value: T) -> T {
    unsafe { std::ptr::read_volatile(&value) }
}

#[inline(never)]
#[no_mangle]
unsafe fn work() {
    let layout = |size| Layout::from_size_align_unchecked(opaque(size), 8);
    let block = opaque(realloc(opaque(alloc(layout(1000))), layout(1000), opaque(5000)));
    dealloc(block, layout(5000));
    opaque(alloc_zeroed(layout(200)));
}

fn main() {
    unsafe { work() }
}
