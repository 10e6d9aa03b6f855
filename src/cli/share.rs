//! `--shard` and `--overlap`

use crate::review::{Overlap, Shard, Share};

#[derive(clap::Args, Clone, Copy, Default)]
pub struct ShareArgs {
    /// Only one person's share of the items, such as 2/5; a note, admission or source stays whole
    #[arg(long, value_name = "K/N", allow_hyphen_values = true, help_heading = "Review")]
    shard: Option<Shard>,
    /// With --shard: the part that is in everyone's share, such as 10% or 0.1
    #[arg(long, value_name = "PART", requires = "shard", allow_hyphen_values = true, help_heading = "Review")]
    overlap: Option<Overlap>,
}

impl ShareArgs {
    pub fn get(self) -> Option<Share> {
        self.shard.map(|shard| Share { shard, overlap: self.overlap.unwrap_or_default() })
    }
}
