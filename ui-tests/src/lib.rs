//! Each refusal with its message.
