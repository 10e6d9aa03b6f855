//! Making new samples from documents, tags or nothing but a topic.

mod examples;
mod output;
mod plan;
mod recipe;
mod reply;
mod sample;
mod sources;
mod split;

pub use examples::Examples;
pub use output::Output;
pub use plan::{Options, Outcome, Plan};
pub use recipe::Recipe;
pub use reply::read_reply;
pub use sample::{Kind, Sample};
pub use sources::{Document, documents};
