//! Weights that all threads update without locks ("Hogwild"), as word2vec's are.

use std::cell::UnsafeCell;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

pub(super) const LANES: usize = 16;

/// One cache line of numbers.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Block(pub [f32; LANES]);

impl Block {
    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub(super) fn store<S: Simd>(&mut self, numbers: f32x16<S>) {
        numbers.store_array(&mut self.0);
    }
}

/// Rows are padded with zeros to whole blocks.
pub(super) struct Matrix {
    blocks: Vec<UnsafeCell<Block>>,
    width: usize,
    dimensions: usize,
}

// SAFETY: threads do race on the blocks, by design. They reach them only through the raw pointers of `read` and `add`,
// and the floats never decide an address or a length, so a race costs a stale number or a lost update.
unsafe impl Sync for Matrix {}

impl Matrix {
    pub(super) fn new(rows: usize, dimensions: usize, mut first: impl FnMut() -> f32) -> Self {
        let width = dimensions.div_ceil(LANES);
        let block = |at: usize| {
            let mut block = Block::default();
            block.0.iter_mut().take(dimensions - at % width * LANES).for_each(|number| *number = first());
            UnsafeCell::new(block)
        };
        Self { blocks: (0..rows * width).map(block).collect(), width, dimensions }
    }

    #[inline(always)]
    pub(super) fn read<S: Simd>(&self, simd: S, row: u32, block: usize) -> f32x16<S> {
        // SAFETY: the pointer is to a live block; see `Sync` above.
        unsafe { self.blocks[row as usize * self.width + block].get().read() }.load(simd)
    }

    #[inline(always)]
    pub(super) fn add<S: Simd>(&self, simd: S, row: u32, block: usize, change: f32x16<S>) {
        let sum = Block((self.read(simd, row, block) + change).to_array());
        // SAFETY: as in `read`.
        unsafe { self.blocks[row as usize * self.width + block].get().write(sum) }
    }

    /// Asks for a row's cache lines with the right to write them, which another core may hold. Only x86 gets the hint.
    #[inline(always)]
    pub(super) fn prefetch(&self, row: u32) {
        for _block in &self.blocks[row as usize * self.width..][..self.width] {
            // SAFETY: it changes nothing, and a processor without it passes over it.
            #[cfg(target_arch = "x86_64")]
            unsafe {
                std::arch::asm!("prefetchw [{}]", in(reg) _block.get(), options(nostack, readonly, preserves_flags));
            }
        }
    }

    pub(super) fn rows(&mut self) -> impl Iterator<Item = Vec<f32>> {
        let rows = self.blocks.chunks_mut(self.width);
        rows.map(|row| row.iter_mut().flat_map(|block| block.get_mut().0).take(self.dimensions).collect())
    }
}
