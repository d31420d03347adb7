//! The Rust items that users see: kernel types and `Element` impls.
