//! A regex is fastest on the thread that first used it, so each core has a copy.

pub struct PerCore<T>(Vec<T>);

impl<T: Clone> PerCore<T> {
    pub fn new(value: T) -> Self {
        Self(vec![value; std::thread::available_parallelism().map_or(1, usize::from) + 1])
    }

    pub fn get(&self) -> &T {
        &self.0[rayon::current_thread_index().map_or(0, |core| core + 1) % self.0.len()]
    }
}
