//! One suite, run on every backend.
