//! What the crates cortex-m-rt and cortex-m-semihosting would supply.

use core::arch::asm;
use core::ptr::{addr_of, addr_of_mut};

type Handler = unsafe extern "C" fn();

extern "C" {
    static data_load: u32;
    static mut data_start: u32;
    static mut data_end: u32;
    static mut bss_start: u32;
    static mut bss_end: u32;
    fn TIMER0();
}

/// The vector table from its second word on.
#[link_section = ".vectors"]
#[used]
static VECTORS: [Handler; 15 + 9] = {
    let mut vectors = [DefaultHandler as Handler; 15 + 9];
    vectors[0] = Reset;
    vectors[15 + 8] = TIMER0;
    vectors
};

#[no_mangle]
extern "C" fn DefaultHandler() {
    exit(1);
}

#[no_mangle]
unsafe extern "C" fn Reset() {
    let (mut from, mut to) = (addr_of!(data_load), addr_of_mut!(data_start));
    while to < addr_of_mut!(data_end) {
        to.write_volatile(from.read());
        (from, to) = (from.add(1), to.add(1));
    }
    to = addr_of_mut!(bss_start);
    while to < addr_of_mut!(bss_end) {
        to.write_volatile(0);
        to = to.add(1);
    }
    crate::main();
    exit(0);
}

fn exit(status: u32) -> ! {
    const SYS_EXIT_EXTENDED: u32 = 0x20;
    const APPLICATION_EXIT: u32 = 0x20026;
    let reason = [APPLICATION_EXIT, status];
    unsafe { asm!("bkpt 0xab", in("r0") SYS_EXIT_EXTENDED, in("r1") &reason, options(noreturn)) }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    exit(1)
}
