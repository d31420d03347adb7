//! Tests that cross the stages.

mod errors;
mod library;
