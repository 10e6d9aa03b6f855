//! Finding the stretches of a text that may hold words, 64 bytes at a time.

use super::ByteRange;

const BLOCK: usize = u64::BITS as usize;
const EACH_BYTE: u64 = u64::MAX / 0xFF;
const TOP_BITS: u64 = 0x80 * EACH_BYTE;

/// What lies between ASCII spaces and signs.
pub struct Runs<'t> {
    bytes: &'t [u8],
    /// Where the current block ends.
    read: usize,
    /// A bit for each byte of the block at which a run starts or ends, less those passed.
    edges: u64,
    /// Whether the block's last byte is in a run.
    carry: u64,
    /// All that has been read is ASCII from here on.
    ascii_from: usize,
}

impl<'t> Runs<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { bytes: text.as_bytes(), read: 0, edges: 0, carry: 0, ascii_from: 0 }
    }

    /// The next run, and whether it is known to be ASCII.
    #[inline]
    pub fn next_run(&mut self) -> Option<(ByteRange, bool)> {
        let run = self.next_edge()?..self.next_edge()?;
        let is_ascii = run.start >= self.ascii_from;
        Some((run, is_ascii))
    }

    #[inline]
    fn next_edge(&mut self) -> Option<usize> {
        while self.edges == 0 {
            self.read_block()?;
        }
        let edge = self.read - BLOCK + self.edges.trailing_zeros() as usize;
        self.edges &= self.edges - 1;
        Some(edge)
    }

    /// The last block is padded with zeros, which end the last run.
    fn read_block(&mut self) -> Option<()> {
        let (rest, mut padded) = (self.bytes.get(self.read..)?, [0; BLOCK]);
        let block = rest.first_chunk::<BLOCK>().unwrap_or_else(|| {
            padded[..rest.len()].copy_from_slice(rest);
            &padded
        });
        let (mut in_runs, mut any) = (0, 0);
        for (at, &eight) in block.as_chunks().0.iter().enumerate() {
            let eight = u64::from_le_bytes(eight);
            in_runs |= run_bits(eight) << (8 * at);
            any |= eight;
        }
        self.read += BLOCK;
        (self.edges, self.carry) = (in_runs ^ (in_runs << 1 | self.carry), in_runs >> (BLOCK - 1));
        if any & TOP_BITS != 0 {
            self.ascii_from = self.read;
        }
        Some(())
    }
}

/// A bit for each of eight bytes that is a letter, a digit or not ASCII.
fn run_bits(eight: u64) -> u64 {
    // Adding to a seven-bit value sets its top bit if it has reached a bound.
    let reaches = |bytes: u64, bound: u8| bytes + u64::from(0x80 - bound) * EACH_BYTE;
    let within = |bytes, first, last| reaches(bytes, first) & !reaches(bytes, last + 1);
    let low = eight & !TOP_BITS;
    let tops = (eight | within(low, b'0', b'9') | within(low | (0x20 * EACH_BYTE), b'a', b'z')) & TOP_BITS;
    // The product gathers the top bits in its highest byte.
    (tops >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56
}
