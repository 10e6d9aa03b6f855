//! Finding what is wrong with items, offline and with no model.
