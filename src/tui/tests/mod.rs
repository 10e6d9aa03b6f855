//! The reviewer driven through its real keymap, with no terminal.

mod disputes;
mod driver;
mod heat;
mod hints;
mod labels;
mod looks;
mod marking;
mod random;
mod reviewing;
mod risk;
mod suggestions;
mod triage;
