//! What the two ends of the channel say, and how it travels.

pub(crate) mod messages;
pub(crate) mod wire;
