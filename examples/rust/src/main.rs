//! A control loop for an MPS2 with a Cortex-M3. See docs/rust.md.

#![no_std]
#![no_main]

mod startup;

use core::hint::black_box;
use core::ops::{Add, Mul, Sub};

#[cfg(feature = "bareprof")]
extern "C" {
    fn bareprof_start();
    fn _mcleanup();
}

struct Pid<T> {
    gain: T,
    sum: T,
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T>> Pid<T> {
    #[inline(never)]
    fn step(&mut self, wanted: T, measured: T) -> T {
        let error = wanted - measured;
        self.sum = self.sum + error;
        self.gain * (error + self.sum)
    }
}

#[inline(never)]
fn filter(history: &mut [i32; 32], reading: i32) -> i32 {
    history.copy_within(1.., 0);
    history[31] = reading;
    history.iter().sum::<i32>() / 32
}

#[inline(never)]
fn main() {
    #[cfg(feature = "bareprof")]
    unsafe {
        bareprof_start();
    }

    let mut history = [0; 32];
    let mut pid = Pid {
        gain: 0.5f32,
        sum: 0.0,
    };
    for pass in 0..20_000 {
        let speed = filter(&mut history, black_box(pass % 100));
        black_box(pid.step(50.0, speed as f32));
    }

    #[cfg(feature = "bareprof")]
    unsafe {
        _mcleanup();
    }
}
