//! What the viewer asks of a tape.
