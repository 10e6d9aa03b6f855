// Decoding rows makes many small allocations, and the system allocator is slow at those across threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    curate::cli::run()
}
